//! What can go wrong in a game that is being played again: a panic, a broken invariant, or a
//! condition that should never hold.

use std::any::Any;
use std::fmt;
use std::ops::ControlFlow;

use anyhow::Result;
use sunstone_engine::Tick;
use sunstone_plugin::erased::{AnyGame, AnyState, AnyStep, Sort};

use crate::condition::Condition;
use crate::panics;
use crate::records::{RecordWithState, fold_records};
use crate::triage::gist;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Panic,
    Invariant,
    Condition,
}

#[derive(Debug, Clone)]
pub struct Fault {
    pub kind: Kind,
    pub tick: Tick,
    pub message: String,
    /// For a panic: its file and line.
    pub location: Option<String>,
}

impl Fault {
    pub fn new(kind: Kind, tick: Tick, message: String) -> Self {
        Self {
            kind,
            tick,
            message,
            location: None,
        }
    }

    /// The message, with the location if there is one.
    pub fn problem(&self) -> String {
        self.location.as_ref().map_or(self.message.clone(), |it| {
            format!("{}, at {it}", self.message)
        })
    }

    /// Whether two faults are the same bug, though their counts, positions and items may differ.
    pub fn is_like(&self, other: &Self, game: &AnyGame) -> bool {
        (self.kind, &self.location) == (other.kind, &other.location)
            && gist(game, &self.message) == gist(game, &other.message)
    }
}

impl From<sunstone_engine::Fault> for Fault {
    fn from(fault: sunstone_engine::Fault) -> Self {
        Self {
            kind: Kind::Panic,
            tick: fault.tick,
            location: panics::location(&fault.problem),
            message: fault.problem,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            Kind::Panic => "the rules panic",
            Kind::Invariant => "an invariant is broken",
            Kind::Condition => "the condition holds",
        };
        write!(
            f,
            "{what} at tick {} ({}): {}",
            self.tick.0,
            self.tick,
            self.problem()
        )
    }
}

/// Follows a game's steps, and looks for a fault after each record.
pub struct FaultDetector {
    pub condition: Option<Condition>,
    pub checks_invariants: bool,
    state: Box<dyn AnyState>,
    seq: u64,
}

impl FaultDetector {
    pub fn new(
        game: &AnyGame,
        state: Box<dyn AnyState>,
        condition: Option<&str>,
        checks_invariants: bool,
    ) -> Result<Self> {
        Ok(Self {
            condition: condition.map(|it| Condition::new(game, it)).transpose()?,
            checks_invariants,
            state,
            seq: 1,
        })
    }

    /// Resets the detector to `state`, and checks that state for a fault.
    pub fn start(
        &mut self,
        state: &dyn AnyState,
        cache: &dyn Any,
        now: Tick,
    ) -> Result<Option<Fault>> {
        (self.state, self.seq) = (state.clone_box(), 1);
        let seen = RecordWithState {
            tick: now,
            seq: 0,
            record: None,
            state,
        };
        let fault = check(
            &mut self.condition,
            self.checks_invariants.then_some(cache),
            &seen,
        )?;
        Ok(take_answers(&mut self.condition, now)?.or(fault))
    }

    /// Applies a step and checks each record. After a fault, call `start` before using it again.
    pub fn follow(&mut self, step: &dyn AnyStep, cache: &dyn Any) -> Result<Option<Fault>> {
        let (seq, condition) = (self.seq, &mut self.condition);
        self.seq += step.record_count();
        let fault =
            fold_records(&mut *self.state, (seq, step), |seen| {
                let cache = (self.checks_invariants && seen.is(Sort::Event)).then_some(cache);
                Ok(check(condition, cache, seen)?
                    .map_or(ControlFlow::Continue(()), ControlFlow::Break))
            })?;
        // A queued match of the condition is from an earlier record, so it wins over an invariant.
        Ok(take_answers(&mut self.condition, step.tick())?.or(fault))
    }
}

/// Checks the invariants if `cache` is given, and sends the record to the condition. Its answer may
/// be left for [`take_answers`].
fn check(
    condition: &mut Option<Condition>,
    cache: Option<&dyn Any>,
    seen: &RecordWithState<'_>,
) -> Result<Option<Fault>> {
    if let Some(Err(misfit)) = cache.map(|cache| seen.state.check_invariants(cache, seen.tick)) {
        return Ok(Some(Fault::new(
            Kind::Invariant,
            seen.tick,
            misfit.to_string(),
        )));
    }
    if let Some(asked) = condition {
        asked.ask(seen, || Ok(()))?;
        if asked.is_full() {
            return take_answers(condition, seen.tick);
        }
    }
    Ok(None)
}

/// Waits for every answer, so that none is left over for a later step.
fn take_answers(condition: &mut Option<Condition>, tick: Tick) -> Result<Option<Fault>> {
    let mut fault = None;
    while let Some(condition) = condition
        && condition.next_held()?.is_some()
    {
        fault = Some(Fault::new(Kind::Condition, tick, condition.text.clone()));
    }
    Ok(fault)
}
