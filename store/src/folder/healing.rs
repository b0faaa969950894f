//! Opening a save to play: find its end, and bring the journal, sled and the head file up to it.
//!
//! The journal is made whole first. Only then is sled touched, so at no point does a record that
//! one copy had exist in neither.

use std::path::{Path, PathBuf};

use sunstone_core::{Game, Tick};

use super::committer::Committer;
use super::copies::{self, Copies};
use super::database::{self, Database};
use super::head::{self, Head, HeadFile};
use super::journal::{self, Journal, Tail};
use super::rebuilding::Derivation;
use super::{disk, files, mending};
use crate::archive::Source;
use crate::error::Result;
use crate::log::block::{Block, Run};
use crate::log::mark::{Mark, Tip};
use crate::migration::check_playable;
use crate::replay::{self, is_recent};
use crate::{Error, Notice};

/// A save that this build can play, with nothing written yet. Even opening sled writes to it, so
/// whatever is refused is refused here, and keeps every byte for whoever repairs it.
pub struct Survey {
    save: PathBuf,
    head: Head,
    copies: Copies,
    pub tip: Tip,
    is_new: bool,
}

impl Survey {
    pub fn of<G: Game>(save: &Path) -> Result<Self> {
        let head = head::read(save)?;
        if let Some(tip) = &head.tip {
            // Before anything else of a newer build's can be taken for damage.
            let genesis = journal::read_segment(save, 0).and_then(|block| block.genesis());
            genesis.map_or(Ok(()), |genesis| genesis.check_game::<G>())?;
            check_playable::<G>(&tip.mark)?;
        }
        let mut copies = Copies::new(Journal::read(save)?, None);
        let find = |copies: &mut Copies| {
            let (tip, _) = copies.find_end(head.tip, false)?;
            Ok::<_, Error>((tip, copies.block_after(&Mark::default())?))
        };
        let (tip, genesis) = match find(&mut copies) {
            Ok(found) if head.is_whole => found,
            _ => {
                copies.database = Database::open_copy(Database::copy(save)?)?;
                find(&mut copies)?
            }
        };
        genesis.genesis()?.state::<G>()?;
        check_playable::<G>(&tip.mark)?;
        Ok(Self {
            save: save.to_owned(),
            head,
            copies,
            tip,
            is_new: false,
        })
    }

    /// For a journal that has just been written, from which all the rest is still to be derived.
    pub fn of_new(save: &Path, tip: Tip) -> Result<Self> {
        Ok(Self {
            save: save.to_owned(),
            head: Head {
                tip: Some(tip),
                is_whole: true,
            },
            copies: Copies::new(Journal::read(save)?, None),
            tip,
            is_new: true,
        })
    }
}

pub struct Whole<G: Game> {
    pub committer: Committer<G>,
    pub recent: Vec<(Tick, G::Event)>,
}

/// Tells in `notices` what was damaged. What a kill leaves behind is not damage.
pub fn make_whole<G: Game>(
    survey: Survey,
    is_sled_suspect: bool,
    notices: &mut Vec<Notice>,
) -> Result<Whole<G>> {
    let Survey {
        save,
        head,
        mut copies,
        tip: surveyed,
        is_new,
    } = survey;
    let (folder, found) = (save.join(database::FOLDER), database::locate(&save));
    if found != folder {
        files::rename(&found, &folder, disk::rename)?;
    }
    copies.database = Database::open(&folder)?;
    let (tip, blocks) = copies.find_end(head.tip, false)?;
    if tip.mark.records < surveyed.mark.records {
        return Err(database::damage("it has less than it had a moment ago"));
    }
    check_playable::<G>(&tip.mark)?;
    let genesis = copies.block_after(&Mark::default())?;
    let recent = recent_events::<G>(&blocks, tip.through)?;
    let sealed = blocks.iter().rposition(Block::is_sealed);
    let (segments, commits) = blocks.split_at(sealed.map_or(0, |last| last + 1));
    let mut unsealed = Run::after(commits.first().map_or(tip.mark, |block| block.start));
    (commits.iter()).try_for_each(|block| unsealed.push_block(block))?;

    let acknowledged = copies::acknowledged(head.tip, &blocks);
    files::sync_name(&save)?;
    files::make_folder(&save.join(journal::FOLDER))?;
    let segments = [&genesis]
        .into_iter()
        .chain(segments.iter().filter(|it| it.start.records > 0));
    heal_segments(&save, &copies.journal, segments, &unsealed.start, notices)?;
    let tail = heal_tail(&save, &copies.journal, commits, acknowledged, notices)?;

    let derivation = Derivation {
        save: &save,
        genesis: &genesis,
        last_blocks: &blocks,
        sealed: unsealed.start,
        acknowledged: if is_new { 0 } else { acknowledged },
        tip,
    };
    let (database, state) = derivation.derive::<G>(copies.database, is_sled_suspect, notices)?;

    let is_behind = head.tip.is_some_and(|it| it.acknowledged() < acknowledged);
    let is_head_damaged = !head.is_whole || is_behind;
    if is_head_damaged {
        files::copy_aside(&save, &save.join(head::FILE))?;
    }
    let head = HeadFile::reset(&save, &tip)?;
    if is_head_damaged {
        let words = "The head file was damaged, and was written again.";
        notices.push(Notice::Healed(words.to_owned()));
    }
    let committer = Committer {
        head,
        save,
        tail,
        database,
        unsealed,
        state,
        tip,
        stored: None,
    };
    Ok(Whole { committer, recent })
}

pub fn beyond_healing(damage: &Error) -> Notice {
    Notice::Damaged(format!(
        "Part of this save's history cannot be healed ({damage}). The game goes on from where it \
         was, but it cannot be backed up or replayed past there. An audit says exactly what is lost."
    ))
}

fn recent_events<G: Game>(blocks: &[Block], now: Tick) -> Result<Vec<(Tick, G::Event)>> {
    let mut recent = Vec::new();
    for block in blocks
        .iter()
        .filter(|b| b.start.records > 0 && is_recent(b.end.tick, now))
    {
        let steps = replay::entries::<G>(block)?
            .into_iter()
            .map(|entry| entry.step);
        for step in steps.filter(|step| is_recent(step.tick, now)) {
            recent.extend(step.events.into_iter().map(|event| (step.tick, event)));
        }
    }
    Ok(recent)
}

fn heal_segments<'a>(
    save: &Path,
    journal: &Journal,
    segments: impl Iterator<Item = &'a Block>,
    sealed: &Mark,
    notices: &mut Vec<Notice>,
) -> Result<()> {
    for segment in segments.filter(|block| block.is_sealed()) {
        let found = journal.segment(segment.start.records);
        if !found.is_ok_and(|found| found.end == segment.end) {
            notices.push(mending::restore_segment(save, segment, "the database")?);
        }
    }
    // One that was damaged before the sealing of its commits was finished, or is of another log.
    for &first in journal.segments.iter().filter(|&&it| it >= sealed.records) {
        let file = journal::segment_file(first);
        files::set_aside(save, &save.join(&file))?;
        let words = format!("{file} was damaged, and was set aside. Its records are in the tail.");
        notices.push(Notice::Healed(words));
    }
    // After a kill a segment's name may not be durable yet, and the tail is about to rely on it.
    files::sync_folder(&save.join(journal::FOLDER))
}

fn heal_tail(
    save: &Path,
    journal: &Journal,
    commits: &[Block],
    acknowledged: u64,
    notices: &mut Vec<Notice>,
) -> Result<Tail> {
    let is_lacking = |block: &Block| {
        let by_start = |it: &Block| it.start.records;
        let found = journal
            .tail
            .binary_search_by_key(&block.start.records, by_start);
        block.end.records <= acknowledged && !found.is_ok_and(|at| journal.tail[at] == *block)
    };
    let is_damaged = commits.iter().any(is_lacking);
    if is_damaged || journal.has_leftovers {
        files::copy_aside(save, &save.join(journal::TAIL_FILE))?;
    }
    let tail = journal.reset_tail(commits)?;
    if is_damaged {
        let words = "The journal's tail was damaged, and was restored from the database.";
        notices.push(Notice::Healed(words.to_owned()));
    }
    Ok(tail)
}
