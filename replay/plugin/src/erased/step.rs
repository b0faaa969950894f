//! A step of any game, and its records.

use std::any::Any;
use std::borrow::Cow;

use serde_json::{Result, Value, json, to_value};
use sunstone_engine::{Cause, Game, Step, Tick};

use super::AnyValue;
use crate::describe::{grant_data, inline, record_json};
use crate::walk::{JsonWriter, Selection, VariantData, VariantName, Visitor, walk};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Input,
    Timer,
    Upgrade,
    Event,
    Refusal,
    Grant,
}

/// A type-erased [`Step`]. Its records are numbered from 0, which is its cause.
pub trait AnyStep: Any + Send + Sync {
    fn tick(&self) -> Tick;
    fn cause(&self) -> Sort;
    fn event_count(&self) -> usize;
    fn is_refused(&self) -> bool;
    fn input(&self) -> Option<AnyValue>;
    /// Returns a record's value as JSON.
    fn payload(&self, record: usize) -> Result<Value>;
    /// Walks the same value. An upgrade or a grant has none to walk.
    fn walk(&self, record: usize, visitor: &mut dyn Visitor) -> Result<()>;
    fn is_progression(&self, record: usize) -> bool;
}

impl dyn AnyStep {
    pub fn records(&self) -> impl DoubleEndedIterator<Item = AnyRecord<'_>> {
        (0..self.record_count() as usize).map(|index| AnyRecord { step: self, index })
    }

    pub fn record_count(&self) -> u64 {
        1 + self.event_count() as u64 + u64::from(self.is_refused())
    }

    pub fn refusal(&self) -> Result<Option<Value>> {
        self.is_refused()
            .then(|| self.payload(1 + self.event_count()))
            .transpose()
    }
}

#[derive(Clone, Copy)]
pub struct AnyRecord<'a> {
    pub step: &'a dyn AnyStep,
    pub index: usize,
}

impl AnyRecord<'_> {
    pub fn sort(self) -> Sort {
        match self.index {
            0 => self.step.cause(),
            index if index <= self.step.event_count() => Sort::Event,
            _ => Sort::Refusal,
        }
    }

    /// Returns the record as JSON, with the fields `record`, `kind` and `data`.
    pub fn json(self) -> Result<Value> {
        Ok(record_json(self.sort(), self.step.payload(self.index)?))
    }

    fn variant(self) -> Result<Option<&'static str>> {
        let mut name = VariantName::default();
        self.step.walk(self.index, &mut name).map(|()| name.0)
    }

    /// Returns the `kind` of [`json`](Self::json). For an enum, that takes no JSON.
    pub fn kind(self) -> Result<Cow<'static, str>> {
        Ok(match self.variant()? {
            Some(name) => name.into(),
            None => inline(&self.json()?["kind"]).into(),
        })
    }

    /// Writes at least the chosen parts of the `data` of [`json`](Self::json).
    pub fn write_data(self, selection: &Selection, out: &mut Vec<u8>) -> Result<()> {
        match self.variant()? {
            Some(_) => self.step.walk(
                self.index,
                &mut VariantData::to(&mut JsonWriter::new(selection, out)),
            ),
            None => serde_json::to_writer(out, &self.json()?["data"]),
        }
    }

    pub fn is_progression(self) -> bool {
        self.step.is_progression(self.index)
    }

    pub fn event<G: Game>(&self) -> Option<&G::Event> {
        event(super::typed::<Step<G>>(self.step), self.index)
    }
}

fn event<G: Game>(step: &Step<G>, record: usize) -> Option<&G::Event> {
    step.events.get(record.checked_sub(1)?)
}

impl<G: Game> AnyStep for Step<G> {
    fn tick(&self) -> Tick {
        self.tick
    }

    fn cause(&self) -> Sort {
        match self.cause {
            Cause::Input(_) => Sort::Input,
            Cause::Timer(_) => Sort::Timer,
            Cause::Grant(_) => Sort::Grant,
            _ => Sort::Upgrade,
        }
    }

    fn event_count(&self) -> usize {
        self.events.len()
    }

    fn is_refused(&self) -> bool {
        self.refusal.is_some()
    }

    fn input(&self) -> Option<AnyValue> {
        match &self.cause {
            Cause::Input(input) => Some(AnyValue::new(input.clone())),
            _ => None,
        }
    }

    fn payload(&self, record: usize) -> Result<Value> {
        match (&self.cause, record, event(self, record)) {
            (.., Some(event)) => to_value(event),
            (Cause::Input(input), 0, _) => to_value(input),
            (Cause::Timer(timer), 0, _) => to_value(timer),
            (Cause::Upgrade(edition), 0, _) => Ok(json!({ "rules": edition.rules })),
            (Cause::Grant(grant), 0, _) => Ok(grant_data(grant)),
            _ => to_value(&self.refusal),
        }
    }

    fn walk(&self, record: usize, visitor: &mut dyn Visitor) -> Result<()> {
        match (&self.cause, record, event(self, record)) {
            (.., Some(event)) => walk(event, visitor),
            (Cause::Input(input), 0, _) => walk(input, visitor),
            (Cause::Timer(timer), 0, _) => walk(timer, visitor),
            (_, 0, _) => Ok(()),
            _ => walk(&self.refusal, visitor),
        }
    }

    fn is_progression(&self, record: usize) -> bool {
        event(self, record).is_some_and(G::is_progression)
    }
}
