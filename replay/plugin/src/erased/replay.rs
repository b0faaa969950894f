//! Reading a log of any game.

use std::any::Any;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use serde_json::Value;
use sunstone_engine::{Digest, Game, Record, Tick};
use sunstone_store::transfer::Block;
use sunstone_store::{
    Archive, Cursor, Divergence, Entry, Error, Import, Mark, Moment, Notice, Provenance, Reason,
    Receipt, Replay, Rules, SeekIndex,
};

use super::{AnyState, AnyStep, Sort};
use crate::describe::{grant_data, record_json};
use crate::measure::{Measured, VisitRecord, measure};

type Result<T> = std::result::Result<T, Error>;
pub type Entries<'a> = Box<dyn Iterator<Item = Result<AnyEntry>> + 'a>;
/// A callback for each step, with the number of its first record.
type Visit<'a> = &'a mut dyn FnMut(u64, &dyn AnyStep) -> ControlFlow<()>;

/// The block that stands in for a verified log, or else the tick and the record at which it diverges.
pub type Checkpoint = std::result::Result<Option<Block>, (Tick, u64, Reason)>;

/// A type-erased [`Entry`].
pub struct AnyEntry {
    pub seq: u64,
    pub step: Box<dyn AnyStep>,
    pub end: Mark,
}

impl<G: Game> From<Entry<G>> for AnyEntry {
    fn from(Entry { seq, step, end, .. }: Entry<G>) -> Self {
        Self {
            seq,
            step: Box::new(step),
            end,
        }
    }
}

/// A type-erased [`Divergence`], with its records as JSON.
pub struct AnyDivergence {
    pub tick: Tick,
    pub seq: u64,
    pub reason: Reason,
    pub recorded: Option<Value>,
    pub replayed: Option<Value>,
    pub inputs: Vec<AnyEntry>,
    pub states: Option<[Box<dyn AnyState>; 2]>,
    pub steps: [Vec<Value>; 2],
}

fn json_of<G: Game>(record: Record<G>) -> serde_json::Result<Value> {
    let (sort, payload) = match &record {
        Record::Input(input) => (Sort::Input, serde_json::to_value(input)?),
        Record::Timer(timer) => (Sort::Timer, serde_json::to_value(timer)?),
        Record::Event(event) => (Sort::Event, serde_json::to_value(event)?),
        Record::Refusal(refusal) => (Sort::Refusal, serde_json::to_value(refusal)?),
        Record::Upgrade(edition) => (Sort::Upgrade, serde_json::json!({ "rules": edition.rules })),
        Record::Grant(grant) => (Sort::Grant, grant_data(grant)),
        _ => (Sort::Upgrade, Value::Null),
    };
    Ok(record_json(sort, payload))
}

/// A type-erased [`Receipt`].
pub struct AnyReceipt {
    pub from: Mark,
    pub to: Mark,
    pub before: Box<dyn AnyState>,
    pub after: Box<dyn AnyState>,
    pub stored_agrees: Option<bool>,
    pub unchecked: Option<&'static str>,
    pub backup: Option<PathBuf>,
    pub notices: Vec<Notice>,
}

impl<G: Game> From<Receipt<G>> for AnyReceipt {
    fn from(receipt: Receipt<G>) -> Self {
        let Receipt {
            from,
            to,
            before,
            after,
            stored_agrees,
            unchecked,
            backup,
            notices,
            ..
        } = receipt;
        Self {
            from,
            to,
            before: Box::new(before),
            after: Box::new(after),
            stored_agrees,
            unchecked,
            backup,
            notices,
        }
    }
}

/// A type-erased [`Moment`].
pub trait AnyMoment: Any + Send {
    fn tick(&self) -> Tick;
    fn state(&self) -> &dyn AnyState;
    fn state_hash(&self) -> Result<Digest>;
}

impl<G: Game> AnyMoment for Moment<G> {
    fn tick(&self) -> Tick {
        self.tick
    }

    fn state(&self) -> &dyn AnyState {
        &self.state
    }

    fn state_hash(&self) -> Result<Digest> {
        self.state_hash()
    }
}

/// A type-erased [`Replay`].
pub trait AnyReplay<'a>: Sync {
    fn genesis_state(&self) -> &dyn AnyState;
    fn steps(&self) -> Entries<'a>;
    fn steps_after(&self, mark: Mark) -> Entries<'a>;
    fn resume_by(&self, tick: Tick) -> (Box<dyn AnyState>, Entries<'a>);
    fn state_at(&self, tick: Tick) -> Result<Box<dyn AnyState>>;
    fn moment(&self, tick: Tick) -> Result<Box<dyn AnyMoment>>;
    fn provenance(&self) -> Result<Provenance>;
    fn verify(
        &self,
        threads: usize,
        rules: Rules,
        progress: &(dyn Fn(u64) + Sync),
    ) -> anyhow::Result<Option<AnyDivergence>>;
    fn verify_to_checkpoint(&self) -> Result<Checkpoint>;
    fn plan_migration(&self) -> Result<AnyReceipt>;
    fn measure(&self, log: &Archive, visit: Option<VisitRecord<'_>>) -> anyhow::Result<Measured>;
    fn trim(&self, tick: Tick) -> Result<Archive>;
    fn save_as(&self, folder: &Path) -> Result<()>;
    fn import(&self, folder: &Path) -> Result<Import>;
    fn restore(&self, folder: &Path) -> Result<()>;
}

fn erase<'a, G: Game>(entries: impl Iterator<Item = Result<Entry<G>>> + 'a) -> Entries<'a> {
    Box::new(entries.map(|entry| entry.map(AnyEntry::from)))
}

impl<'a, G: Game> AnyReplay<'a> for Replay<'a, G> {
    fn genesis_state(&self) -> &dyn AnyState {
        self.genesis_state()
    }

    fn steps(&self) -> Entries<'a> {
        erase(self.steps())
    }

    fn steps_after(&self, mark: Mark) -> Entries<'a> {
        erase(self.steps_after(mark))
    }

    fn resume_by(&self, tick: Tick) -> (Box<dyn AnyState>, Entries<'a>) {
        let (state, steps) = self.resume_by(tick);
        (Box::new(state), erase(steps))
    }

    fn state_at(&self, tick: Tick) -> Result<Box<dyn AnyState>> {
        Ok(Box::new(self.state_at(tick)?))
    }

    fn moment(&self, tick: Tick) -> Result<Box<dyn AnyMoment>> {
        Ok(Box::new(self.moment(tick)?))
    }

    fn provenance(&self) -> Result<Provenance> {
        self.provenance()
    }

    fn verify(
        &self,
        threads: usize,
        rules: Rules,
        progress: &(dyn Fn(u64) + Sync),
    ) -> anyhow::Result<Option<AnyDivergence>> {
        let Some(found) = self.verify_on(threads, rules, progress)? else {
            return Ok(None);
        };
        let Divergence {
            tick,
            seq,
            reason,
            recorded,
            replayed,
            inputs,
            states,
            steps,
            ..
        } = found;
        let [ours, theirs] = steps.map(|it| {
            it.into_iter()
                .map(json_of)
                .collect::<serde_json::Result<_>>()
        });
        Ok(Some(AnyDivergence {
            tick,
            seq,
            reason,
            recorded: recorded.map(json_of).transpose()?,
            replayed: replayed.map(json_of).transpose()?,
            inputs: inputs.into_iter().map(AnyEntry::from).collect(),
            steps: [ours?, theirs?],
            states: states.map(|both| both.map(|it| Box::new(it) as _)),
        }))
    }

    fn verify_to_checkpoint(&self) -> Result<Checkpoint> {
        Ok(self
            .verify_to_checkpoint()?
            .map_err(|it| (it.tick, it.seq, it.reason)))
    }

    fn restore(&self, folder: &Path) -> Result<()> {
        self.restore(folder)
    }

    fn plan_migration(&self) -> Result<AnyReceipt> {
        self.plan_migration().map(AnyReceipt::from)
    }

    fn measure(&self, log: &Archive, visit: Option<VisitRecord<'_>>) -> anyhow::Result<Measured> {
        measure(self, log, visit)
    }

    fn trim(&self, tick: Tick) -> Result<Archive> {
        self.trim(tick)
    }

    fn save_as(&self, folder: &Path) -> Result<()> {
        self.save_as(folder)
    }

    fn import(&self, folder: &Path) -> Result<Import> {
        self.import(folder)
    }
}

/// A type-erased [`SeekIndex`].
pub trait AnySeekIndex: Send {
    fn archive(&self) -> &Archive;
    fn end(&self) -> Cursor;
    fn damage(&self) -> Option<&Error>;
    fn at(&mut self, tick: Tick) -> Result<Cursor>;
    fn moment(&mut self, cursor: Cursor) -> Result<Box<dyn AnyMoment>>;
    fn back_from(&mut self, records: u64, visit: Visit<'_>) -> Result<()>;
    fn on_from(&mut self, records: u64, visit: Visit<'_>) -> Result<()>;
}

impl<G: Game> AnySeekIndex for SeekIndex<G> {
    fn archive(&self) -> &Archive {
        self.archive()
    }

    fn end(&self) -> Cursor {
        self.end()
    }

    fn damage(&self) -> Option<&Error> {
        self.damage()
    }

    fn at(&mut self, tick: Tick) -> Result<Cursor> {
        self.at(tick)
    }

    fn moment(&mut self, cursor: Cursor) -> Result<Box<dyn AnyMoment>> {
        Ok(Box::new(self.moment(cursor)?))
    }

    fn back_from(&mut self, records: u64, visit: Visit<'_>) -> Result<()> {
        self.back_from(records, |it| visit(it.seq, &it.step))
            .map(drop)
    }

    fn on_from(&mut self, records: u64, visit: Visit<'_>) -> Result<()> {
        self.on_from(records, |it| visit(it.seq, &it.step))
            .map(drop)
    }
}
