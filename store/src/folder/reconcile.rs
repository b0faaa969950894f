//! Opening a save whose files do not agree, as after a sync tool or a person has mixed two copies,
//! put old files back, or removed the folder from under a running game.
//!
//! Every history in the folder is first written to a bundle in `backups/`. Only then are the
//! journal and sled rewritten to hold one of them, so this can be interrupted and run again.

use std::path::Path;

use super::erased::AnyGame;

use super::database::image;
use super::file_tips::{self, FileTip, FileTips};
use super::histories::{Histories, History};
use super::journal::{self, Journal};
use super::log_files::Content;
use super::recover::Survey;
use super::{backups, bookmarks, files, head};
use crate::error::Result;
use crate::log::block::Block;
use crate::log::mark::{Mark, Tip};
use crate::{Archive, Branch, Error, Notice};

/// What a running game knows of its save, whatever has been done to the folder.
pub struct Running<'a> {
    /// The last acknowledged mark, and then the end of each step that it has played since.
    pub marks: &'a [Mark],
    /// Returns the blocks that it still has in memory or in an open file.
    pub blocks: &'a dyn Fn() -> Result<Vec<Block>>,
}

/// Surveys a save whose lock is held. If its files disagree, first rewrites them to hold one history.
pub fn survey(
    game: AnyGame,
    save: &Path,
    running: Option<&Running<'_>>,
    notices: &mut Vec<Notice>,
) -> Result<Survey> {
    let in_sled = image::latest_tip(&file_tips::database_file(save).path)?;
    let found = match (Survey::of(game, save, in_sled), running) {
        (Ok(found), Some(running)) if !running.marks.contains(&found.tip.mark) => {
            let problem = "the save was changed while it was being played";
            Err(Error::damaged(found.tip.mark.records, problem))
        }
        (Err(error), None) if !error.is_damage() => return Err(error),
        (Err(error @ Error::Io { .. }), _) => return Err(error),
        (other, _) => other,
    };
    let file_tips = match &found {
        Ok(found) => FileTips::read(save, &found.copies.journal, in_sled)?,
        Err(_) => FileTips::read(save, &Journal::read(save)?, in_sled)?,
    };
    notices.extend(file_tips.notices().filter(|_| running.is_none()));
    if let Ok(survey) = &found
        && file_tips.agree(&survey.copies, &survey.tip.mark)?
    {
        return found;
    }

    let held = running.map_or(Ok(Vec::new()), |running| (running.blocks)())?;
    let histories = Histories::gather(save, &file_tips, held)?;
    let in_head = head::read(save)?.tip;
    let saved = (found.as_ref().ok().map(|it| it.tip)).or(in_head.or(in_sled));
    let main = match running {
        Some(running) => (running.marks.iter().rev()).find_map(|mark| histories.up_to(mark)),
        None => histories.main(saved),
    };
    let folder = Folder {
        save,
        file_tips,
        histories,
    };
    let Some(main) = main else {
        return found.and_then(|survey| folder.keep_branches_despite_gap(survey));
    };
    let log = folder.histories.archive(&main)?;
    // Check that the log loads before writing any of it.
    game.check_playable(&log.end())?;
    game.last_state(&log)?;

    let branches = folder.keep_others(|mark| main.passes(mark), |it| it.last_shared(&log))?;
    let told = notices.len();
    backups::write(save, &log)?;
    folder.set_aside_fragments(&main, notices)?;
    install(save, &log)?;
    if running.is_some() {
        notices.push(Notice::Healed(
            "The save's files were replaced or removed during play, and have been written again. \
             Nothing is lost."
                .to_owned(),
        ));
    } else if saved.is_none_or(|saved| saved.mark.records < log.end().records) {
        notices.push(brought_up(in_head.or(saved), &log));
    } else if branches.is_empty() && notices.len() == told {
        let words = "The save was damaged, and was restored from other files in its folder.";
        notices.push(Notice::Healed(words.to_owned()));
    }
    Ok(Survey {
        branches,
        ..Survey::of_new(game, save, log.tip)?
    })
}

fn brought_up(was: Option<Tip>, log: &Archive) -> Notice {
    let cause = match was {
        Some(was) => format!("had been replaced by older ones, from {}", was.through),
        None => "were damaged or missing".to_owned(),
    };
    Notice::Damaged(format!(
        "The save's files {cause}. It was brought up to {} from a backup or another copy in its \
         folder. Nothing is missing, unless it was played past that.",
        log.through()
    ))
}

struct Folder<'a> {
    save: &'a Path,
    file_tips: FileTips,
    histories: Histories,
}

impl Folder<'_> {
    /// Writes a bundle of each history that is not `is_ours` and has not been kept before.
    fn keep_others(
        &self,
        is_ours: impl Fn(&Mark) -> bool,
        shared: impl Fn(&Archive) -> Result<Mark>,
    ) -> Result<Vec<Branch>> {
        let mut branches = Vec::new();
        for history in self.histories.all() {
            if is_ours(&history.tip.mark) {
                continue;
            }
            if !self.file_tips.is_kept(&history.tip.mark) {
                let log = self.histories.archive(&history)?;
                branches.push(Branch {
                    shared: shared(&log)?,
                    through: log.through(),
                    bundle: backups::write_branch(self.save, &log)?,
                });
            }
            // Remove the branch's rotating backups, so that they are not rotated with this save's.
            for FileTip { file, tip } in &self.file_tips.file_tips {
                if backups::is_rotating(&file.name)
                    && history.passes(&tip.mark)
                    && !is_ours(&tip.mark)
                {
                    files::remove(&file.path)?;
                }
            }
        }
        Ok(branches)
    }

    /// Keeps the other histories of a save that is playable but has a gap earlier in its log. Of those that end before the
    /// last segment, one may be this save's own beginning. It is left as it is, if it is the only one that no head, tail or
    /// database ends with.
    fn keep_branches_despite_gap(&self, survey: Survey) -> Result<Survey> {
        let (copies, end) = (&survey.copies, survey.tip.mark);
        let last_segment = copies.journal.segments.last().copied().unwrap_or(0);
        let ends_a_game = |history: &History| {
            let has_commits = history.blocks.last().is_some_and(|it| !it.is_sealed());
            let is_named = |it: &FileTip| {
                it.tip.mark == history.tip.mark
                    && matches!(it.file.content, Content::Head | Content::Database)
            };
            has_commits || self.file_tips.file_tips.iter().any(is_named)
        };
        let mut beginnings = self.histories.all();
        beginnings.retain(|it| it.tip.mark.records <= last_segment && !ends_a_game(it));
        let is_ours = |mark: &Mark| {
            matches!(&beginnings[..], [only] if only.passes(mark))
                || copies.passes(mark, &end).unwrap_or(false)
        };
        let before_the_hole = self
            .histories
            .all()
            .into_iter()
            .find(|it| is_ours(&it.tip.mark));
        let ours = (before_the_hole.map(|it| self.histories.archive(&it))).transpose()?;
        let shared =
            |log: &Archive| (ours.as_ref()).map_or(Ok(Mark::default()), |it| it.last_shared(log));
        let branches = self.keep_others(is_ours, shared)?;
        Ok(Survey { branches, ..survey })
    }

    /// Moves to `damaged/` each file whose history the folder has no complete copy of. sled goes
    /// there too, unless a bundle now has all of its log, and then it is deleted.
    fn set_aside_fragments(&self, main: &History, notices: &mut Vec<Notice>) -> Result<()> {
        let (all, mut is_sled_kept) = (self.histories.all(), false);
        let sled = file_tips::database_file(self.save).path;
        for claim @ FileTip { file, tip } in &self.file_tips.file_tips {
            if std::iter::once(main)
                .chain(&all)
                .any(|it| it.passes(&tip.mark))
            {
                is_sled_kept |= file.path == sled;
                continue;
            }
            if !file.is_own() {
                files::set_aside(self.save, &file.path)?;
            }
            notices.push(Notice::Damaged(format!(
                "{:?} was set aside as damaged: {}.",
                file.name,
                claim.incomplete()
            )));
        }
        match is_sled_kept {
            true => files::discard(self.save, files::parent(&sled)),
            false => files::set_aside(self.save, files::parent(&sled)),
        }
    }
}

/// Makes the journal hold just this log. Whatever else it had is set aside.
pub fn install(save: &Path, log: &Archive) -> Result<()> {
    let mut recording = log.recording(log.through())?;
    let segments = recording.take_segments()?;
    files::make_own_folder(save, journal::FOLDER)?;
    let found = Journal::read(save)?;
    for &first in &found.segments {
        let ours = segments.binary_search_by_key(&first, |it| it.start.records);
        if ours.is_err() {
            files::set_aside(save, &save.join(journal::segment_file(first)))?;
        }
    }
    for segment in &segments {
        match found.segment(segment.start.records) {
            Ok(there) if there == *segment => continue,
            Err(error) if !error.is_damage() => return Err(error),
            _ => files::set_aside(
                save,
                &save.join(journal::segment_file(segment.start.records)),
            )?,
        }
        journal::draft_segment(save, segment)?.replace()?;
    }
    if found.has_tail {
        files::copy_aside(save, &save.join(journal::TAIL_FILE))?;
    }
    found.reset_tail(recording.take_commit()?.as_slice())?;
    bookmarks::add(save, log.annotations()).map(drop)
}
