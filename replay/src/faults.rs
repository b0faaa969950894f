//! What can go wrong in a game that is being played again: a panic, a broken invariant, or a
//! condition that should never hold.

use std::fmt;
use std::ops::ControlFlow;

use anyhow::Result;
use sunstone_core::{Game, State, Step, Tick, View};
use sunstone_store::unpanicking;

use crate::condition::Condition;
use crate::panics;
use crate::records::{Seen, unfold};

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
    pub problem: String,
}

impl Fault {
    /// Counts and positions may differ between two showings of one bug.
    pub fn is_like(&self, other: &Self) -> bool {
        let gist = |it: &Self| it.problem.replace(|it: char| it.is_ascii_digit(), "");
        self.kind == other.kind && gist(self) == gist(other)
    }
}

impl From<sunstone_core::Fault> for Fault {
    fn from(fault: sunstone_core::Fault) -> Self {
        Self {
            kind: Kind::Panic,
            tick: fault.tick,
            problem: panics::located(&fault.problem),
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
            self.tick.0, self.tick, self.problem
        )
    }
}

/// Follows a game's steps, and looks for a fault after each record.
pub struct Lookout<G: Game> {
    pub condition: Option<Condition<G>>,
    pub checks_invariants: bool,
    state: State<G>,
    seq: u64,
}

impl<G: Game> Lookout<G> {
    pub fn new(state: State<G>, condition: Option<&str>, checks_invariants: bool) -> Result<Self> {
        Ok(Self {
            condition: condition.map(Condition::new).transpose()?,
            checks_invariants,
            state,
            seq: 1,
        })
    }

    /// Takes up at the start of a log, and looks at the state there.
    pub fn start(&mut self, view: View<'_, G>) -> Result<Option<Fault>> {
        (self.state, self.seq) = (view.state.clone(), 1);
        let seen = Seen {
            tick: view.now,
            seq: 0,
            record: None,
            state: view.state,
        };
        let cache = self.checks_invariants.then_some(view.cache);
        let fault = check(&mut self.condition, cache, &seen)?;
        Ok(take_answers(&mut self.condition, view.now)?.or(fault))
    }

    /// After a fault it must be started again.
    pub fn follow(&mut self, step: &Step<G>, cache: &G::Cache) -> Result<Option<Fault>> {
        let (seq, condition) = (self.seq, &mut self.condition);
        self.seq += step.record_count();
        let fault =
            unfold(&mut self.state, (seq, step), |seen| {
                let cache = (self.checks_invariants && seen.event().is_some()).then_some(cache);
                Ok(check(condition, cache, seen)?
                    .map_or(ControlFlow::Continue(()), ControlFlow::Break))
            })?;
        // The records that still wait for an answer come before a broken invariant.
        Ok(take_answers(&mut self.condition, step.tick)?.or(fault))
    }
}

/// The invariants are checked if there is a cache to check them with. The condition's answer may
/// be left for [`take_answers`].
fn check<G: Game>(
    condition: &mut Option<Condition<G>>,
    cache: Option<&G::Cache>,
    seen: &Seen<'_, G>,
) -> Result<Option<Fault>> {
    if let Some(view) = cache.map(|cache| View::new(seen.state, cache, seen.tick))
        && let Err(misfit) = unpanicking(|| G::check_invariants(view))
    {
        return Ok(Some(Fault {
            kind: Kind::Invariant,
            tick: seen.tick,
            problem: misfit.to_string(),
        }));
    }
    if let Some(asked) = condition {
        asked.ask(seen.json()?, seen.state, ())?;
        if asked.is_full() {
            return take_answers(condition, seen.tick);
        }
    }
    Ok(None)
}

/// Waits for every answer, so that none is left over for a later step.
fn take_answers<G: Game>(
    condition: &mut Option<Condition<G>>,
    tick: Tick,
) -> Result<Option<Fault>> {
    let mut fault = None;
    while let Some(condition) = condition
        && condition.next_held()?.is_some()
    {
        fault = Some(Fault {
            kind: Kind::Condition,
            tick,
            problem: condition.text.clone(),
        });
    }
    Ok(fault)
}
