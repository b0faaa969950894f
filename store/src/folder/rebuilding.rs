//! Bringing sled up to a journal whose end is whole: a catching up after a kill, and otherwise a
//! new database. One that has shown any damage is not trusted again.

use std::path::Path;

use sunstone_core::{Game, State};

use super::copies::Copies;
use super::database::{self, Database, NEW};
use super::journal::Journal;
use super::{disk, files, healing, mending};
use crate::archive::Source;
use crate::error::Result;
use crate::log::block::Block;
use crate::log::mark::{Mark, Tip};
use crate::snapshot::Snapshot;
use crate::{Notice, archive, replay};

/// Where a database that has been replaced waits to be removed.
const OLD: &str = "old-sled.unfinished";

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
}

#[derive(Clone, Copy, PartialEq)]
enum Condition {
    Sound,
    /// Its states are of another schema.
    Outdated,
    Damaged,
}

impl Derivation<'_> {
    /// Gives sled with all of the log in it, synced, and the state at the end.
    pub fn derive<G: Game>(
        &self,
        mut found: Option<Database>,
        is_suspect: bool,
        notices: &mut Vec<Notice>,
    ) -> Result<(Database, State<G>)> {
        for leftover in [NEW, OLD].map(|name| self.save.join(name)) {
            if leftover.exists() {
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
        match (self.mend_journal(found.as_ref(), notices), found) {
            // Its snapshots are all that is left to go on from.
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
        } else if current.root.schema != G::SCHEMA {
            Condition::Outdated
        } else {
            Condition::Sound
        }
    }

    /// The journal must have every segment before sled's copy of them is let go of.
    fn mend_journal(&self, database: Option<&Database>, notices: &mut Vec<Notice>) -> Result<()> {
        let mut next = Mark::default();
        while next != self.sealed {
            next = mending::mend_segment(self.save, database, (next, self.sealed), notices)?.end;
        }
        Ok(())
    }

    /// The new database takes the old one's place only when it is complete.
    fn rebuild<G: Game>(&self, condition: Condition) -> Result<(Database, State<G>)> {
        let [folder, new, old] = [database::FOLDER, NEW, OLD].map(|name| self.save.join(name));
        let open = |folder: &Path| {
            Database::open(folder)?.ok_or_else(|| database::damage("a new one does not open"))
        };
        let built = open(&new).and_then(|database| self.catch_up::<G>(database).map(drop));
        built.inspect_err(|_| _ = files::remove(&new))?;
        let is_worth_keeping = condition == Condition::Damaged && self.acknowledged > 0;
        if is_worth_keeping {
            files::set_aside(self.save, &folder)?;
        } else {
            files::rename(&folder, &old, disk::rename)?;
        }
        files::rename(&new, &folder, disk::rename)?;
        files::remove(&old)?;
        self.catch_up(open(&folder)?)
    }

    /// Usually sled is up to date, and this only reads the state. Otherwise it folds on from sled's
    /// last good snapshot, and writes again all that comes after it.
    fn catch_up<G: Game>(&self, database: Database) -> Result<(Database, State<G>)> {
        let lacking = |block: &&Block| database.block(block.start.records).as_ref() != Some(block);
        let first_lacking = self.last_blocks.iter().find(lacking);
        let current = database
            .current()
            .filter(|it| it.root.at.mark == self.tip.mark);
        let state = match current.and_then(|snapshot| snapshot.restore()) {
            Some(state) if first_lacking.is_none() => state,
            _ => self.fold_on(
                &database,
                first_lacking.map_or(self.tip.mark, |it| it.start),
            )?,
        };
        database.sync_layout()?;
        database.sync()?;
        Ok((database, state))
    }

    fn fold_on<G: Game>(&self, database: &Database, whole_until: Mark) -> Result<State<G>> {
        let copies = Copies::new(Journal::read(self.save)?, Some(database.clone()));
        let ends_a_segment = |mark: &Mark| {
            mark.records <= whole_until.records && database.snapshot(mark.records).is_some()
        };
        let latest = replay::latest_snapshot(
            (&copies, &copies.snapshot_marks()),
            self.tip.mark,
            ends_a_segment,
        );
        let (mut state, start) = match latest {
            Some(found) => found,
            None => {
                let (state, end) = (self.genesis.genesis()?.state()?, self.genesis.end);
                database.seal(self.genesis, &Snapshot::of(&state, Tip::after(end))?)?;
                (state, end)
            }
        };
        let mut commits = Vec::new();
        for block in archive::blocks(&copies, start, self.tip.mark) {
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
        database.commit(&commits, &Snapshot::of(&state, self.tip)?)?;
        Ok(state)
    }
}
