//! Opening a save to play: find its end, and bring the journal, sled and the head file up to it.
//!
//! The journal is repaired first, and sled only after that, so a record that one copy had is never
//! missing from both.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sunstone_engine::Tick;

use super::committer::Committer;
use super::copies::{self, Access, Copies};
use super::database::{self, Database, image};
use super::erased::AnyGame;
use super::head::{self, Head, HeadFile};
use super::journal::{self, Journal, Tail};
use super::rebuild_database::Rebuild;
use super::{backups, disk, files, repair_segment};
use crate::archive::Source;
use crate::error::Result;
use crate::log::block::{Block, Run};
use crate::log::genesis::Genesis;
use crate::log::mark::{Mark, Tip};
use crate::log::record::EncodedStep;
use crate::replay::is_recent;
use crate::{Branch, Error, Notice, limits};

/// The result of checking, without writing, that this build can play a save. Even opening sled
/// writes to it, so a bad save is refused here, and stays unchanged for a repair.
pub struct Survey {
    pub game: AnyGame,
    pub save: PathBuf,
    pub head: Head,
    pub copies: Copies,
    pub tip: Tip,
    pub is_new: bool,
    /// Other histories that have been put in bundles, and that the player is still to be told of.
    pub branches: Vec<Branch>,
}

impl Survey {
    /// Surveys a save. `in_sled` is the latest tip stored in sled.
    pub fn of(game: AnyGame, save: &Path, in_sled: Option<Tip>) -> Result<Self> {
        let head = head::read(save)?;
        let check_game = || {
            let genesis = journal::read_segment(save, 0).and_then(|block| block.genesis());
            genesis.map_or(Ok(()), |genesis| game.check_name(&genesis))
        };
        if let Some(tip) = &head.tip {
            // Check the versions first, so that a newer build's data is not mistaken for damage.
            game.check_playable(&tip.mark)
                .map_err(|newer| check_game().err().unwrap_or(newer))?;
        }
        let (copies, tip) = Copies::open(save, &head, in_sled, Access::Writer)?;
        let genesis = copies.block_after(&Mark::default())?;
        game.first_state(&genesis.genesis()?)?;
        game.check_playable(&tip.mark)?;
        Error::if_past("a log", tip.through.0, limits::TICKS, "ticks")?;
        Ok(Self {
            game,
            save: save.to_owned(),
            head,
            copies,
            tip,
            is_new: false,
            branches: Vec::new(),
        })
    }

    /// Returns the survey of a journal that has just been written, with no other files derived yet.
    pub fn of_new(game: AnyGame, save: &Path, tip: Tip) -> Result<Self> {
        Ok(Self {
            game,
            save: save.to_owned(),
            head: Head {
                tip: Some(tip),
                carried: Vec::new(),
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

pub struct Recovered {
    pub committer: Committer,
    pub recent: Vec<EncodedStep>,
    pub branches: Vec<Branch>,
}

/// Heals the save and opens it to write. Adds a notice for any damage. What a kill leaves behind is
/// not damage.
pub fn recover(
    survey: Survey,
    is_sled_suspect: bool,
    notices: &mut Vec<Notice>,
) -> Result<Recovered> {
    let Survey {
        game,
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
    // If the survey had to read sled's files, that image is used in place of the running sled.
    let (mut copies, mut image) = copies.without_sled();
    let mut database = None;
    if image.is_none() || !is_sled_suspect {
        if found != folder {
            files::rename(&found, &folder, disk::rename)?;
            if image.is_some() {
                image = image::Image::open(&folder)?.map(|it| Arc::new(it) as _);
            }
        }
        database = Database::open(&files::make_own_folder(&save, database::FOLDER)?)?;
    }
    copies.database = image.or(database.clone().map(|it| Arc::new(it) as _));
    let (tip, mut blocks) = copies.find_end(head.tip, false)?;
    if tip.mark.records < surveyed.mark.records {
        return Err(database::damage("it has less than it had a moment ago"));
    }
    game.check_playable(&tip.mark)?;
    let genesis = with_start(game, genesis)?;
    if let Some(first) = blocks.first_mut().filter(|it| it.start.records == 0) {
        first.clone_from(&genesis);
    }
    let recent = recent_steps(&blocks, tip.through)?;
    let sealed = blocks.iter().rposition(Block::is_sealed);
    let (segments, commits) = blocks.split_at(sealed.map_or(0, |last| last + 1));
    let mut unsealed = Run::after(commits.first().map_or(tip.mark, |block| block.start));
    (commits.iter()).try_for_each(|block| unsealed.push_block(block))?;

    let acknowledged = copies::acknowledged(head.tip, &blocks);
    if copies.may_have_lost_its_end(&head) {
        notices.push(Notice::Damaged(format!(
            "The head file is damaged, {}.",
            copies::END_MAY_BE_LOST
        )));
    }
    files::sync_name(&save)?;
    files::make_own_folder(&save, journal::FOLDER)?;
    let segments = [&genesis]
        .into_iter()
        .chain(segments.iter().filter(|it| it.start.records > 0));
    heal_segments(&save, &copies.journal, segments, &unsealed.start, notices)?;
    let tail = heal_tail(&save, &copies.journal, commits, acknowledged, notices)?;

    let rebuild = Rebuild {
        game,
        save: &save,
        genesis: &genesis,
        last_blocks: &blocks,
        sealed: unsealed.start,
        acknowledged: if is_new { 0 } else { acknowledged },
        records_in_sled: if is_new { 0 } else { head.records_in_sled() },
        tip,
        has_old_layout: head.has_old_layout,
    };
    let (database, state) = rebuild.run(database, copies.database, is_sled_suspect, notices)?;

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
        backups::mark_as_reported(&branch.bundle)?;
        notices.push(Notice::Damaged(branch.to_string()));
    }
    let committer = Committer {
        game,
        head,
        save,
        tail,
        database,
        unsealed,
        state,
        tip,
        carried: Vec::new(),
        stored: None,
    };
    Ok(Recovered {
        committer,
        recent,
        branches,
    })
}

/// Adds the game's legacy start state to a genesis block that stores none. The save then keeps it.
pub fn with_start(game: AnyGame, first: Block) -> Result<Block> {
    let genesis = first.genesis()?;
    if !genesis.lacks_start() {
        return Ok(first);
    }
    let start = Some(game.first_state(&genesis)?.to_start()?);
    Block::of_genesis(&Genesis { start, ..genesis })
}

pub fn unrecoverable(damage: &Error) -> Notice {
    Notice::Damaged(format!(
        "Part of this save's history cannot be healed ({damage}). The game goes on from where it \
         was, but it cannot be backed up or replayed past there. An audit says exactly what is lost."
    ))
}

fn recent_steps(blocks: &[Block], now: Tick) -> Result<Vec<EncodedStep>> {
    let mut recent = Vec::new();
    for block in blocks
        .iter()
        .filter(|b| b.start.records > 0 && is_recent(b.end.tick, now))
    {
        recent.extend(
            block
                .steps()?
                .into_iter()
                .filter(|step| is_recent(step.end.tick, now)),
        );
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
            // The same records in different bytes, as when the genesis gains its start state.
            Ok(found) if found.end == segment.end => {
                journal::draft_segment(save, segment)?.replace()?;
            }
            Err(error) if !error.is_damage() => return Err(error),
            _ => notices.push(repair_segment::restore_segment(
                save,
                segment,
                "the database",
            )?),
        }
    }
    // A segment file past the sealed part was damaged before sealing finished, or is of another log.
    for &first in journal.segments.iter().filter(|&&it| it >= sealed.records) {
        let file = journal::segment_file(first);
        files::set_aside(save, &save.join(&file))?;
        let words = format!("{file} was damaged, and was set aside. Its records are in the tail.");
        notices.push(Notice::Healed(words));
    }
    // After a kill a segment's rename may not be fsynced yet, and the tail is about to be rewritten
    // without its records.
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
        let words = "The journal's tail was damaged, and was restored from its other copy.";
        notices.push(Notice::Healed(words.to_owned()));
    }
    Ok(tail)
}
