//! Opening a save to play: find its end, and bring the journal, sled and the head file up to it.
//!
//! The journal is made whole first. Only then is sled touched, so at no point does a record that
//! one copy had exist in neither.

use std::path::Path;

use sunstone_core::{Game, State, Tick};

use super::committer::Committer;
use super::copies::Copies;
use super::database::{self, Database};
use super::files;
use super::head::{self, HeadFile};
use super::journal::{self, Journal, Tail};
use crate::Error;
use crate::archive::{self, Source};
use crate::error::Result;
use crate::log::block::{Block, Run};
use crate::log::mark::{Mark, Tip};
use crate::replay::{self, is_recent};
use crate::snapshot::Snapshot;
use crate::verify::check_playable;

pub struct Whole<G: Game> {
    pub committer: Committer<G>,
    pub recent: Vec<(Tick, G::Event)>,
    /// What was damaged, in words for the player. What a kill leaves behind is not damage.
    pub healed: Vec<String>,
}

pub fn make_whole<G: Game>(save: &Path) -> Result<Whole<G>> {
    let head = head::read(save)?;
    let journal = Journal::read(save)?;
    // Opening sled writes to it, so a save that is not ours to open is refused before that.
    match journal
        .segment(0)
        .and_then(|block| block.genesis()?.edition::<G>())
    {
        Ok(edition) => check_playable::<G>(edition.rules)?,
        Err(error) if error.is_damage() => {}
        Err(error) => return Err(error),
    }
    let mut copies = Copies {
        journal,
        database: None,
    };
    // For the same reason, if the journal is not enough by itself, a copy of sled is tried first.
    // A save that cannot be opened then keeps every byte for whoever repairs it.
    if head.is_none() || copies.find_end(head, false).is_err() {
        copies.database = Database::open_copy(Database::copy(save)?);
        copies.find_end(head, false)?;
    }
    copies.database = Database::open(save)?;
    let (tip, blocks) = copies.find_end(head, false)?;
    let genesis = copies.block_after(&Mark::default())?;
    let recent = recent_events::<G>(&blocks, tip.through)?;
    let (segments, commits) = blocks.split_at(
        blocks
            .iter()
            .rposition(Block::is_sealed)
            .map_or(0, |i| i + 1),
    );

    let acknowledged = head.map_or(0, |head| head.mark.records);
    let mut healed = Vec::new();
    // Older segments are not read, but one that is gone altogether shows in the listing.
    let is_unlisted = |mark: &Mark| {
        copies
            .journal
            .segments
            .binary_search(&mark.records)
            .is_err()
    };
    let last_start = blocks.first().map_or(0, |block| block.start.records);
    let marks = copies
        .snapshot_marks()
        .into_iter()
        .filter(|m| m.records < last_start && is_unlisted(m));
    let gone: Vec<_> = marks
        .filter_map(|mark| copies.block_after(&mark).ok())
        .collect();
    for segment in [&genesis]
        .into_iter()
        .chain(&gone)
        .chain(segments)
        .filter(|b| b.is_sealed())
    {
        healed.extend(heal_segment(save, &copies.journal, segment)?);
    }
    let is_lacking =
        |block: &Block| block.end.records <= acknowledged && !copies.journal.tail.contains(block);
    let is_tail_damaged = commits.iter().any(is_lacking);
    if is_tail_damaged || copies.journal.has_leftovers {
        files::copy_aside(save, &journal::tail_path(save))?;
    }
    if is_tail_damaged {
        healed
            .push("The journal's tail was damaged, and was restored from the database.".to_owned());
    }
    let tail = Tail::reset(save, commits)?;
    copies.journal = Journal::read(save)?;

    let in_sled = copies.database.as_ref().and_then(Database::current_root);
    if in_sled.as_ref().map_or(0, |root| root.at.mark.records) < acknowledged {
        healed.push(
            "The database was damaged or missing, and was rebuilt from the journal.".to_owned(),
        );
    }
    let (database, state) = heal_database::<G>(save, copies, &genesis, &blocks, tip)?;
    check_playable::<G>(state.rules())?;
    if head.is_none() && tip.mark != genesis.end {
        files::copy_aside(save, &save.join(head::FILE))?;
        healed.push(match in_sled {
            Some(_) => "The head file was damaged, and was written again from the log.".to_owned(),
            None => "The head file and the database were both lost, so the end of the log may be missing.".to_owned(),
        });
    }
    let head = HeadFile::reset(save, &tip)?;

    let mut unsealed = Run::after(commits.first().map_or(tip.mark, |block| block.start));
    commits
        .iter()
        .try_for_each(|block| unsealed.push_block(block))?;
    let committer = Committer {
        save: save.to_owned(),
        tail,
        database,
        head,
        unsealed,
        state,
        tip,
    };
    Ok(Whole {
        committer,
        recent,
        healed,
    })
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

fn heal_segment(save: &Path, journal: &Journal, segment: &Block) -> Result<Option<String>> {
    let first = segment.start.records;
    if journal.segment(first).is_ok_and(|found| found == *segment) {
        return Ok(None);
    }
    files::copy_aside(save, &journal::segment_path(save, first))?;
    journal::write_segment(save, segment)?;
    let last = segment.end.records - 1;
    Ok(Some(format!(
        "Records {first} to {last} were damaged, and were restored from the database."
    )))
}

/// Gives sled with everything up to `tip` in it, and the state there.
fn heal_database<G: Game>(
    save: &Path,
    mut copies: Copies,
    genesis: &Block,
    last_blocks: &[Block],
    tip: Tip,
) -> Result<(Database, State<G>)> {
    let is_ours = |database: &Database| database.block(0).is_none_or(|block| block == *genesis);
    let mut caught_up = Err(Error::damaged(0, "the database does not open"));
    if copies.database.as_ref().is_some_and(is_ours) {
        caught_up = catch_up(&copies, genesis, last_blocks, tip);
    }
    let sled_failed = |error: &Error| match error {
        Error::Io { cause, .. } => database::is_damage(cause),
        _ => !copies.database.as_ref().is_some_and(is_ours),
    };
    if caught_up.as_ref().is_err_and(sled_failed) {
        copies.database = None;
        files::set_aside(save, &save.join(database::FOLDER))?;
        copies.database = Database::open(save)?;
        caught_up = catch_up(&copies, genesis, last_blocks, tip);
    }
    let state = caught_up?;
    let database = copies.database.ok_or_else(cannot_create)?;
    database.sync()?;
    database.sync_layout()?;
    Ok((database, state))
}

fn cannot_create() -> Error {
    Error::unstorable("a new database does not open")
}

/// Usually sled is up to date, and this only reads the state. Otherwise it folds on from sled's
/// last good snapshot, and writes again all that comes after it.
fn catch_up<G: Game>(
    copies: &Copies,
    genesis: &Block,
    last_blocks: &[Block],
    tip: Tip,
) -> Result<State<G>> {
    let database = copies.database.as_ref().ok_or_else(cannot_create)?;
    let has = |block: &Block| database.block(block.start.records).as_ref() == Some(block);
    let current = database
        .current()
        .filter(|snapshot| snapshot.root.at.mark == tip.mark);
    if let Some(state) = current.and_then(|snapshot| snapshot.restore())
        && last_blocks.iter().all(has)
    {
        return Ok(state);
    }

    let first_lacking = last_blocks
        .iter()
        .find(|block| !has(block))
        .map_or(tip.mark, |b| b.start);
    let ends_a_segment = |mark: &Mark| {
        mark.records <= first_lacking.records && database.snapshot(mark.records).is_some()
    };
    let (mut state, start) = match replay::latest_snapshot(copies, tip.mark, ends_a_segment) {
        Some(found) => found,
        None => {
            let record = genesis.genesis()?;
            let state = State::new(record.seed, record.edition()?);
            database.seal(genesis, &Snapshot::of(&state, Tip::after(genesis.end))?)?;
            (state, genesis.end)
        }
    };
    let mut commits = Vec::new();
    for block in archive::blocks(copies, start, tip.mark) {
        let block = block?;
        replay::entries(&block)?
            .iter()
            .try_for_each(|entry| entry.fold(&mut state))?;
        if block.is_sealed() {
            database.seal(&block, &Snapshot::of(&state, Tip::after(block.end))?)?;
        } else {
            commits.push(block);
        }
    }
    database.commit(&commits, &Snapshot::of(&state, tip)?)?;
    Ok(state)
}
