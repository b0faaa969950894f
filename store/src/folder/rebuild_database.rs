//! Brings sled up to date with a journal whose end is intact. After a kill it adds the missing
//! blocks. If sled shows any damage, it builds a new database.

use std::path::Path;
use std::sync::Arc;

use super::erased::{AnyGame, AnyState};

use super::copies::Copies;
use super::database::{self, Database, NEW, Phase, ReadDatabase};
use super::unfinished::Unfinished;
use super::{disk, files, recover, repair_segment, snapshots};
use crate::error::Result;
use crate::log::block::Block;
use crate::log::mark::{Mark, Tip};
use crate::snapshot::Snapshot;
use crate::{Notice, archive, replay};

/// The log that sled is to hold.
pub struct Rebuild<'a> {
    pub game: AnyGame,
    pub save: &'a Path,
    pub genesis: &'a Block,
    /// The blocks from the last intact segment on.
    pub last_blocks: &'a [Block],
    /// Where the segments end and the commits start.
    pub sealed: Mark,
    pub acknowledged: u64,
    /// How many records sled had when the head was written.
    pub records_in_sled: u64,
    pub tip: Tip,
    pub has_old_layout: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Condition {
    Sound,
    /// Its state is of another schema, or the folder is of the old layout.
    Outdated,
    Damaged,
}

impl Rebuild<'_> {
    /// Returns a synced sled that holds the whole log, and the state at the end. `copy` reads the
    /// old database: through `found`, or from its files if it did not open.
    pub fn run(
        &self,
        mut found: Option<Database>,
        copy: Option<Arc<dyn ReadDatabase>>,
        is_suspect: bool,
        notices: &mut Vec<Notice>,
    ) -> Result<(Database, AnyState)> {
        for leftover in [NEW, files::DISCARDED].map(|name| self.save.join(name)) {
            // Keep `NEW` if it is the only database, as after a kill between the two renames.
            if leftover.exists() && leftover != database::locate(self.save) {
                files::remove(&leftover)?;
            }
        }
        let mut condition = match &found {
            Some(database) if !is_suspect => self.condition(database),
            _ => Condition::Damaged,
        };
        if let Some(database) = found.take_if(|_| condition == Condition::Sound) {
            match self.catch_up(database) {
                Err(error) if database::is_damage(&error) => condition = Condition::Damaged,
                other => return other,
            }
        }
        let mended = self.repair_journal(copy.as_deref(), notices);
        drop(copy);
        match (mended, found) {
            // The journal has a gap, so only sled's state and the snapshots are left to resume from.
            (Err(hole), Some(database)) if hole.is_damage() && self.is_ours(&database) => {
                notices.push(recover::unrecoverable(&hole));
                let is_no_help = |error| {
                    if database::is_damage(&error) {
                        hole
                    } else {
                        error
                    }
                };
                return self.catch_up(database).map_err(is_no_help);
            }
            (mended, _closed) => mended?,
        }
        let rebuilt = self.rebuild(condition)?;
        if condition == Condition::Damaged && self.acknowledged > 0 {
            let words = "The database was damaged, missing or mixed with files that were put back, and was rebuilt from the journal.";
            notices.push(Notice::Healed(words.to_owned()));
        }
        Ok(rebuilt)
    }

    fn is_ours(&self, database: &Database) -> bool {
        (database.block(0)).is_none_or(|block| block.end == self.genesis.end)
    }

    /// Classifies sled. After a kill it has all that the head does not carry, and nothing that the
    /// journal lacks, so anything else is damage.
    fn condition(&self, database: &Database) -> Condition {
        let Some(current) = database.current() else {
            let is_new = self.acknowledged == 0 && self.is_ours(database);
            return if is_new {
                Condition::Sound
            } else {
                Condition::Damaged
            };
        };
        let at = current.root.at.mark;
        let has = |block: &Block| {
            // A kill while sealing leaves the segment's commits in its place.
            let found = database.block(block.start.records);
            block.end.records > at.records.max(self.records_in_sled)
                || found.is_some_and(|it| it.start == block.start)
        };
        let is_on_chain = self.last_blocks.iter().any(|block| block.end == at);
        let is_ours = self.is_ours(database) && is_on_chain;
        let has_all = self.last_blocks.iter().all(has);
        if !(is_ours && has_all && current.is_whole()) {
            Condition::Damaged
        } else if current.root.schema != self.game.schema()
            || self.has_old_layout
            || database.has_old_layout()
        {
            Condition::Outdated
        } else {
            Condition::Sound
        }
    }

    /// Repairs every segment of the journal. This must be done before the old sled is discarded.
    fn repair_journal(
        &self,
        database: Option<&dyn ReadDatabase>,
        notices: &mut Vec<Notice>,
    ) -> Result<()> {
        let mut next = Mark::default();
        while next != self.sealed {
            next =
                repair_segment::repair_segment(self.save, database, (next, self.sealed), notices)?
                    .end;
        }
        Ok(())
    }

    /// Builds a new database, which replaces the old one only when it is complete.
    fn rebuild(&self, condition: Condition) -> Result<(Database, AnyState)> {
        let folder = self.save.join(database::FOLDER);
        let new = Unfinished::at(self.save.join(NEW));
        self.catch_up(Database::open_new(new.path())?)?;
        new.keep();
        match condition == Condition::Damaged && self.acknowledged > 0 {
            true => files::set_aside(self.save, &folder)?,
            false => files::discard(self.save, &folder)?,
        }
        files::rename(&self.save.join(NEW), &folder, disk::rename)?;
        self.catch_up(Database::open_new(&folder)?)
    }

    /// Brings sled up to the tip, and syncs it. Usually it is up to date, and this only reads the
    /// state.
    fn catch_up(&self, database: Database) -> Result<(Database, AnyState)> {
        let state = match database.current() {
            None if database.block_starts().len() <= 1 || self.acknowledged == 0 => {
                self.fill(&database)?
            }
            current => self.fold_on(&database, current)?,
        };
        database.sync_layout()?;
        database.sync()?;
        Ok((database, state))
    }

    /// Folds the whole log into an empty sled, and makes every snapshot anew.
    fn fill(&self, database: &Database) -> Result<AnyState> {
        let copies = Copies::new(self.save, None)?;
        let (mut state, mut commits) =
            (self.game.first_state(&self.genesis.genesis()?)?, Vec::new());
        let mut places = Vec::new();
        database.seal(self.genesis)?;
        for block in archive::blocks(&copies, self.genesis.end, self.tip.mark) {
            let block = block?;
            state.fold_block(block.unpack()?)?;
            if block.is_sealed() {
                snapshots::write(self.save, &block.end, &*state)?;
                places.push(block.end.records);
                database.seal(&block)?;
            } else {
                commits.push(block);
            }
        }
        snapshots::remove_others(self.save, &places)?;
        database.commit(&commits, &state.snapshot(self.tip, None)?, Phase::Closed)?;
        Ok(state)
    }

    /// Writes to sled the last blocks that it missed because of a kill, and the state after them.
    fn fold_on(&self, database: &Database, current: Option<Snapshot>) -> Result<AnyState> {
        let is_there = |block: &Block| database.block(block.start.records).as_ref() == Some(block);
        let first_lacking = self.last_blocks.iter().position(|it| !is_there(it));
        let lacking = &self.last_blocks[first_lacking.unwrap_or(self.last_blocks.len())..];
        let is_on_chain = |mark: &Mark| self.last_blocks.iter().any(|it| it.end == *mark);
        let resumed = current.filter(|it| is_on_chain(&it.root.at.mark));
        let resumed = resumed.and_then(|it| Some((self.game.restore(&it)?, it.root.at.mark)));
        let (mut state, start) = match resumed {
            Some((state, mark))
                if mark == self.tip.mark && lacking.is_empty() && !database.is_left_open() =>
            {
                return Ok(state);
            }
            Some(resumed) => resumed,
            None => self.latest_snapshot()?,
        };
        let copies = Copies::new(self.save, Some(Arc::new(database.clone())))?;
        for block in archive::blocks(&copies, start, self.tip.mark) {
            state.fold_block(block?.unpack()?)?;
        }
        let (segments, commits) = lacking.split_at(lacking.partition_point(Block::is_sealed));
        segments.iter().try_for_each(|it| database.seal(it))?;
        database.commit(commits, &state.snapshot(self.tip, None)?, Phase::Closed)?;
        Ok(state)
    }

    fn latest_snapshot(&self) -> Result<(AnyState, Mark)> {
        let (copies, places) = (Copies::new(self.save, None)?, snapshots::places(self.save)?);
        match replay::latest_snapshot(
            (&copies, &places),
            self.tip.mark,
            |_| true,
            |it| self.game.restore(it),
        ) {
            Some(found) => Ok(found),
            None => Ok((
                self.game.first_state(&self.genesis.genesis()?)?,
                self.genesis.end,
            )),
        }
    }
}
