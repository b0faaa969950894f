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
            condition: condition
                .map(|text| Condition::new(text, &state))
                .transpose()?,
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
        check(
            &mut self.condition,
            self.checks_invariants.then_some(view.cache),
            &seen,
        )
    }

    /// After a fault it must be started again.
    pub fn follow(&mut self, step: &Step<G>, cache: &G::Cache) -> Result<Option<Fault>> {
        let (seq, condition) = (self.seq, &mut self.condition);
        self.seq += step.record_count();
        unfold(&mut self.state, (seq, step), |seen| {
            let cache = (self.checks_invariants && seen.event().is_some()).then_some(cache);
            Ok(
                check(condition, cache, seen)?
                    .map_or(ControlFlow::Continue(()), ControlFlow::Break),
            )
        })
    }
}

/// The invariants are checked if there is a cache to check them with.
fn check<G: Game>(
    condition: &mut Option<Condition<G>>,
    cache: Option<&G::Cache>,
    seen: &Seen<'_, G>,
) -> Result<Option<Fault>> {
    let fault = |kind, problem| {
        Some(Fault {
            kind,
            tick: seen.tick,
            problem,
        })
    };
    if let Some(view) = cache.map(|cache| View::new(seen.state, cache, seen.tick))
        && let Err(misfit) = unpanicking(|| G::check_invariants(view))
    {
        return Ok(fault(Kind::Invariant, misfit.to_string()));
    }
    match condition {
        Some(condition) => Ok(condition
            .holds(seen)?
            .then(|| fault(Kind::Condition, condition.text.clone()))
            .flatten()),
        None => Ok(None),
    }
}
