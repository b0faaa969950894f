//! Opening a save to play: find its end, and bring the journal, sled and the head file up to it.
//!
//! The journal is made whole first. Only then is sled touched, so at no point does a record that
//! one copy had exist in neither.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sunstone_core::{Game, Tick};

use super::committer::Committer;
use super::copies::{self, Access, Copies};
use super::database::{self, Database, image};
use super::head::{self, Head, HeadFile};
use super::journal::{self, Journal, Tail};
use super::rebuilding::Derivation;
use super::{backups, disk, files, mending};
use crate::archive::Source;
use crate::error::Result;
use crate::log::block::{Block, Run};
use crate::log::genesis::Genesis;
use crate::log::mark::{Mark, Tip};
use crate::log::start::Start;
use crate::migration::check_playable;
use crate::replay::{self, is_recent};
use crate::{Branch, Error, Notice, limits};

/// A save that this build can play, with nothing written yet. Even opening sled writes to it, so
/// whatever is refused is refused here, and keeps every byte for whoever repairs it.
pub struct Survey {
    pub save: PathBuf,
    pub head: Head,
    pub copies: Copies,
    pub tip: Tip,
    pub is_new: bool,
    /// Other histories that have been put in bundles, and that the player is still to be told of.
    pub branches: Vec<Branch>,
}

impl Survey {
    /// `in_sled` is the latest tip that sled names.
    pub fn of<G: Game>(save: &Path, in_sled: Option<Tip>) -> Result<Self> {
        let head = head::read(save)?;
        let check_game = || {
            let genesis = journal::read_segment(save, 0).and_then(|block| block.genesis());
            genesis.map_or(Ok(()), |genesis| genesis.check_game::<G>())
        };
        if let Some(tip) = &head.tip {
            // Before anything else of a newer build's can be taken for damage.
            check_playable::<G>(&tip.mark).map_err(|newer| check_game().err().unwrap_or(newer))?;
        }
        let (copies, tip) = Copies::open(save, &head, in_sled, Access::Writer)?;
        let genesis = copies.block_after(&Mark::default())?;
        genesis.genesis()?.state::<G>()?;
        check_playable::<G>(&tip.mark)?;
        Error::if_past("a log", tip.through.0, limits::TICKS, "ticks")?;
        Ok(Self {
            save: save.to_owned(),
            head,
            copies,
            tip,
            is_new: false,
            branches: Vec::new(),
        })
    }

    /// For a journal that has just been written, from which all the rest is still to be derived.
    pub fn of_new(save: &Path, tip: Tip) -> Result<Self> {
        Ok(Self {
            save: save.to_owned(),
            head: Head {
                tip: Some(tip),
                is_whole: true,
                has_old_layout: false,
            },
            copies: Copies::new(save, None)?,
            tip,
            is_new: true,
            branches: Vec::new(),
        })
    }
}

pub struct Whole<G: Game> {
    pub committer: Committer<G>,
    pub recent: Vec<(Tick, G::Event)>,
    pub branches: Vec<Branch>,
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
        copies,
        tip: surveyed,
        is_new,
        branches,
    } = survey;
    let (folder, found) = (save.join(database::FOLDER), database::locate(&save));
    let genesis = copies.block_after(&Mark::default())?;
    let is_sled_suspect = is_sled_suspect || image::read_side_files(&found)?.1.is_some();
    // If the journal was not enough, sled's files have been read, and what was found there counts.
    let (mut copies, image) = copies.without_sled();
    let mut database = None;
    if image.is_none() || !is_sled_suspect {
        if found != folder {
            files::rename(&found, &folder, disk::rename)?;
        }
        database = Database::open(&files::make_own_folder(&save, database::FOLDER)?)?;
    }
    copies.database = image.or(database.clone().map(|it| Arc::new(it) as _));
    let (tip, mut blocks) = copies.find_end(head.tip, false)?;
    if tip.mark.records < surveyed.mark.records {
        return Err(database::damage("it has less than it had a moment ago"));
    }
    check_playable::<G>(&tip.mark)?;
    let genesis = with_start::<G>(genesis)?;
    if let Some(first) = blocks.first_mut().filter(|it| it.start.records == 0) {
        first.clone_from(&genesis);
    }
    let recent = recent_events::<G>(&blocks, tip.through)?;
    let sealed = blocks.iter().rposition(Block::is_sealed);
    let (segments, commits) = blocks.split_at(sealed.map_or(0, |last| last + 1));
    let mut unsealed = Run::after(commits.first().map_or(tip.mark, |block| block.start));
    (commits.iter()).try_for_each(|block| unsealed.push_block(block))?;

    let acknowledged = copies::acknowledged(head.tip, &blocks);
    files::sync_name(&save)?;
    files::make_own_folder(&save, journal::FOLDER)?;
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
        has_old_layout: head.has_old_layout,
    };
    let (database, state) =
        derivation.derive::<G>(database, copies.database, is_sled_suspect, notices)?;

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
    for branch in &branches {
        backups::mark_as_told(&branch.bundle)?;
        notices.push(Notice::Damaged(branch.to_string()));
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
    Ok(Whole {
        committer,
        recent,
        branches,
    })
}

/// A log that does not say what it starts from is given this build's start, and keeps it from now on.
fn with_start<G: Game>(first: Block) -> Result<Block> {
    let genesis = first.genesis()?;
    if !genesis.lacks_start() {
        return Ok(first);
    }
    let start = Some(Start::new::<G>(genesis.state::<G>()?.tuning())?);
    Block::of_genesis(&Genesis { start, ..genesis })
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
        match journal.segment(segment.start.records) {
            Ok(found) if found == *segment => {}
            // The same records, as when the genesis gains what its log starts from.
            Ok(found) if found.end == segment.end => {
                journal::draft_segment(save, segment)?.replace()?;
            }
            Err(error) if !error.is_damage() => return Err(error),
            _ => notices.push(mending::restore_segment(save, segment, "the database")?),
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
