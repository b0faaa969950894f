//! Bringing sled up to a journal whose end is whole: a catching up after a kill, and otherwise a
//! new database. One that has shown any damage is not trusted again.

use std::path::Path;
use std::sync::Arc;

use sunstone_core::{Game, State};

use super::copies::Copies;
use super::database::{self, Database, NEW, ReadDatabase};
use super::unfinished::Unfinished;
use super::{disk, files, healing, mending, snapshots};
use crate::error::Result;
use crate::log::block::Block;
use crate::log::mark::{Mark, Tip};
use crate::snapshot::Snapshot;
use crate::{Notice, archive, replay};

/// The log that sled is to hold.
pub struct Derivation<'a> {
    pub save: &'a Path,
    pub genesis: &'a Block,
    /// From the last whole segment on.
    pub last_blocks: &'a [Block],
    /// Where the segments end and the commits start.
    pub sealed: Mark,
    pub acknowledged: u64,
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

impl Derivation<'_> {
    /// Gives sled with all of the log in it, synced, and the state at the end. `copy` reads the
    /// one that was `found`, or its files if it did not open.
    pub fn derive<G: Game>(
        &self,
        mut found: Option<Database>,
        copy: Option<Arc<dyn ReadDatabase>>,
        is_suspect: bool,
        notices: &mut Vec<Notice>,
    ) -> Result<(Database, State<G>)> {
        for leftover in [NEW, files::DISCARDED].map(|name| self.save.join(name)) {
            // The new one is all there is if it was not opened, after a kill between the renames.
            if leftover.exists() && leftover != database::locate(self.save) {
                files::remove(&leftover)?;
            }
        }
        let mut condition = match &found {
            Some(database) if !is_suspect => self.judge::<G>(database),
            _ => Condition::Damaged,
        };
        if let Some(database) = found.take_if(|_| condition == Condition::Sound) {
            match self.catch_up(database) {
                Err(error) if database::is_damage(&error) => condition = Condition::Damaged,
                other => return other,
            }
        }
        let mended = self.mend_journal(copy.as_deref(), notices);
        drop(copy);
        match (mended, found) {
            // Its state and the snapshots are all that is left to go on from.
            (Err(hole), Some(database)) if hole.is_damage() && self.is_ours(&database) => {
                notices.push(healing::beyond_healing(&hole));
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
            let words = "The database was damaged or missing, and was rebuilt from the journal.";
            notices.push(Notice::Healed(words.to_owned()));
        }
        Ok(rebuilt)
    }

    fn is_ours(&self, database: &Database) -> bool {
        (database.block(0)).is_none_or(|block| block.end == self.genesis.end)
    }

    /// A kill leaves sled with all that was acknowledged, and nothing that the journal lacks.
    fn judge<G: Game>(&self, database: &Database) -> Condition {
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
            block.end.records > at.records || found.is_some_and(|it| it.start == block.start)
        };
        let is_on_chain = self.last_blocks.iter().any(|block| block.end == at);
        let is_ours = self.is_ours(database) && is_on_chain;
        let has_all = at.records >= self.acknowledged && self.last_blocks.iter().all(has);
        if !(is_ours && has_all && current.is_whole()) {
            Condition::Damaged
        } else if current.root.schema != G::SCHEMA
            || self.has_old_layout
            || database.has_old_layout()
        {
            Condition::Outdated
        } else {
            Condition::Sound
        }
    }

    /// The journal must have every segment before sled's copy of them is let go of.
    fn mend_journal(
        &self,
        database: Option<&dyn ReadDatabase>,
        notices: &mut Vec<Notice>,
    ) -> Result<()> {
        let mut next = Mark::default();
        while next != self.sealed {
            next = mending::mend_segment(self.save, database, (next, self.sealed), notices)?.end;
        }
        Ok(())
    }

    /// The new database takes the old one's place only when it is complete.
    fn rebuild<G: Game>(&self, condition: Condition) -> Result<(Database, State<G>)> {
        let folder = self.save.join(database::FOLDER);
        let new = Unfinished::at(self.save.join(NEW));
        self.catch_up::<G>(Database::open_new(new.path())?)?;
        new.keep();
        match condition == Condition::Damaged && self.acknowledged > 0 {
            true => files::set_aside(self.save, &folder)?,
            false => files::discard(self.save, &folder)?,
        }
        files::rename(&self.save.join(NEW), &folder, disk::rename)?;
        self.catch_up(Database::open_new(&folder)?)
    }

    /// Usually sled is up to date, and this only reads the state.
    fn catch_up<G: Game>(&self, database: Database) -> Result<(Database, State<G>)> {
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
    fn fill<G: Game>(&self, database: &Database) -> Result<State<G>> {
        let copies = Copies::new(self.save, None)?;
        let (mut state, mut commits) = (self.genesis.genesis()?.state()?, Vec::new());
        let mut places = Vec::new();
        database.seal(self.genesis)?;
        for block in archive::blocks(&copies, self.genesis.end, self.tip.mark) {
            let block = block?;
            replay::fold_block(&block, &mut state)?;
            if block.is_sealed() {
                snapshots::write(self.save, &block.end, &state)?;
                places.push(block.end.records);
                database.seal(&block)?;
            } else {
                commits.push(block);
            }
        }
        snapshots::remove_others(self.save, &places)?;
        database.commit(&commits, &Snapshot::of(&state, self.tip)?)?;
        Ok(state)
    }

    /// Gives sled the last blocks that a kill kept from it, and the state that they lead to.
    fn fold_on<G: Game>(&self, database: &Database, current: Option<Snapshot>) -> Result<State<G>> {
        let is_there = |block: &Block| database.block(block.start.records).as_ref() == Some(block);
        let first_lacking = self.last_blocks.iter().position(|it| !is_there(it));
        let lacking = &self.last_blocks[first_lacking.unwrap_or(self.last_blocks.len())..];
        let is_on_chain = |mark: &Mark| self.last_blocks.iter().any(|it| it.end == *mark);
        let resumed = current.filter(|it| is_on_chain(&it.root.at.mark));
        let resumed = resumed.and_then(|it| Some((it.restore()?, it.root.at.mark)));
        let (mut state, start) = match resumed {
            Some((state, mark)) if mark == self.tip.mark && lacking.is_empty() => return Ok(state),
            Some(resumed) => resumed,
            None => self.latest_snapshot()?,
        };
        let copies = Copies::new(self.save, Some(Arc::new(database.clone())))?;
        for block in archive::blocks(&copies, start, self.tip.mark) {
            replay::fold_block(&block?, &mut state)?;
        }
        let (segments, commits) = lacking.split_at(lacking.partition_point(Block::is_sealed));
        segments.iter().try_for_each(|it| database.seal(it))?;
        database.commit(commits, &Snapshot::of(&state, self.tip)?)?;
        Ok(state)
    }

    fn latest_snapshot<G: Game>(&self) -> Result<(State<G>, Mark)> {
        let (copies, places) = (Copies::new(self.save, None)?, snapshots::places(self.save)?);
        match replay::latest_snapshot((&copies, &places), self.tip.mark, |_| true) {
            Some(found) => Ok(found),
            None => Ok((self.genesis.genesis()?.state()?, self.genesis.end)),
        }
    }
}
