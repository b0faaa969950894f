//! Steps, which are stored whole or not at all, and the records that they are made of.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Game, Grant, Tick};

/// A rules version with a tuning: what a stretch of the log was played under.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Edition<G: Game> {
    /// The version of the rules.
    pub rules: u32,
    /// The whole tuning, as parsed values.
    pub tuning: Arc<G::Tuning>,
}

impl<G: Game> Edition<G> {
    /// A tuning under one version of the rules.
    #[doc(hidden)]
    pub fn new(rules: u32, tuning: G::Tuning) -> Self {
        Self {
            rules,
            tuning: Arc::new(tuning),
        }
    }
}

/// What set a step off.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Cause<G: Game> {
    /// The player asked for something.
    Input(G::Input),
    /// A timer was due.
    Timer(G::Timer),
    /// The rules or the tuning changed.
    Upgrade(Edition<G>),
    /// The game's support sent a gift.
    Grant(Arc<Grant>),
}

/// One cause with all its events. Commits, snapshots and exports cut only between steps.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Step<G: Game> {
    /// When it happened.
    pub tick: Tick,
    /// Why it happened.
    pub cause: Cause<G>,
    /// What happened, in order.
    pub events: Vec<G::Event>,
    /// Why the input was refused, if it was. A refused step has no events.
    pub refusal: Option<G::Refusal>,
}

impl<G: Game> Step<G> {
    /// Creates a step with no events and no refusal.
    #[doc(hidden)]
    pub fn new(tick: Tick, cause: Cause<G>) -> Self {
        Self {
            tick,
            cause,
            events: Vec::new(),
            refusal: None,
        }
    }

    /// The step's records in the order of the log: the cause, then the events or the refusal.
    pub fn records(&self) -> impl Iterator<Item = Record<G>> + '_ {
        let cause = match self.cause.clone() {
            Cause::Input(input) => Record::Input(input),
            Cause::Timer(timer) => Record::Timer(timer),
            Cause::Upgrade(edition) => Record::Upgrade(edition),
            Cause::Grant(grant) => Record::Grant(grant),
        };
        std::iter::once(cause)
            .chain(self.events.iter().cloned().map(Record::Event))
            .chain(self.refusal.iter().cloned().map(Record::Refusal))
    }

    /// How many records the step takes in the log.
    pub fn record_count(&self) -> u64 {
        1 + self.events.len() as u64 + u64::from(self.refusal.is_some())
    }
}

/// One record of a step.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(bound = "", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Record<G: Game> {
    /// What the player asked for.
    Input(G::Input),
    /// A timer that was due.
    Timer(G::Timer),
    /// A change of rules or tuning.
    Upgrade(Edition<G>),
    /// Something that happened.
    Event(G::Event),
    /// Why the input before it was refused.
    Refusal(G::Refusal),
    /// A gift from the game's support.
    Grant(Arc<Grant>),
}
