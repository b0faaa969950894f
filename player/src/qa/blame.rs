//! The events that changed something, each with the input behind it.

use std::collections::VecDeque;

use serde_json::Value;
use sunstone_core::{Cause, Misfit, Record, State, Step, Tick};

use super::Inspect;

/// No timer outlasts this many inputs of real play. Past that, none is named.
const INPUTS_KEPT: usize = 4096;

/// An input, with its tick and the number of its record.
pub type Asked<G> = (Tick, u64, Record<G>);

#[derive(Debug, Clone)]
pub struct Change<G: Inspect> {
    pub tick: Tick,
    pub seq: u64,
    pub event: Record<G>,
    pub before: Value,
    pub after: Value,
    /// The timer whose step it was, if it was a timer's.
    pub timer: Option<Record<G>>,
    /// The step's own input, or the one that set that timer.
    pub input: Option<Asked<G>>,
}

/// Folds a log an event at a time, and watches one value of the state.
pub struct Blame<G: Inspect, F> {
    state: State<G>,
    look: F,
    pub value: Value,
    accepted: VecDeque<(Tick, u64, G::Input)>,
}

impl<G: Inspect, F: FnMut(&State<G>) -> Value> Blame<G, F> {
    pub fn new(state: State<G>, mut look: F) -> Self {
        Self {
            value: look(&state),
            state,
            look,
            accepted: VecDeque::new(),
        }
    }

    pub fn state(&self) -> &State<G> {
        &self.state
    }

    /// Takes the step whose first record is number `seq`, and gives what it changed.
    pub fn fold(&mut self, seq: u64, step: &Step<G>) -> Result<Vec<Change<G>>, Misfit> {
        if let (Cause::Input(input), None) = (&step.cause, &step.refusal) {
            self.accepted.truncate(INPUTS_KEPT);
            self.accepted.push_front((step.tick, seq, input.clone()));
        }
        self.state.begin(&step.cause);
        let mut changes = Vec::new();
        for (record, seq) in step.records().zip(seq..) {
            match &record {
                Record::Event(event) => self.state.apply(step.tick, event)?,
                Record::Upgrade(_) => {}
                _ => continue,
            }
            let after = (self.look)(&self.state);
            if after != self.value {
                changes.push(Change {
                    tick: step.tick,
                    seq,
                    event: record,
                    before: std::mem::replace(&mut self.value, after.clone()),
                    after,
                    timer: step
                        .records()
                        .next()
                        .filter(|it| matches!(it, Record::Timer(_))),
                    input: self.input_behind(&step.cause),
                });
            }
        }
        Ok(changes)
    }

    fn input_behind(&self, cause: &Cause<G>) -> Option<Asked<G>> {
        let (tick, seq, input) = match cause {
            Cause::Input(_) => self.accepted.front()?,
            Cause::Timer(timer) => self.accepted.iter().find(|it| G::sets(&it.2, timer))?,
            _ => return None,
        };
        Some((*tick, *seq, Record::Input(input.clone())))
    }
}
