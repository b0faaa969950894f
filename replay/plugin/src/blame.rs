//! The events that changed something, each with the input behind it.

use std::collections::VecDeque;

use anyhow::Result;
use serde_json::Value;
use sunstone_engine::Tick;
use sunstone_store::Error;

use crate::describe::record_json;
use crate::erased::{AnyGame, AnyRecord, AnyState, AnyStep, AnyValue, Sort};

/// How many inputs are searched for the one that set a timer. No timer in real play lasts longer.
const INPUTS_KEPT: usize = 4096;

/// One change to the watched value. Its records are in the JSON form of [`record_json`].
#[derive(Debug, Clone)]
pub struct Change {
    pub tick: Tick,
    pub seq: u64,
    pub event: Value,
    pub is_progression: bool,
    pub before: Value,
    pub after: Value,
    /// The timer that caused the step, if a timer did.
    pub timer: Option<Value>,
    /// The grant that caused the step, if a grant did.
    pub grant: Option<Value>,
    /// The step's own input, or the one that set that timer, with its tick and its number.
    pub input: Option<(Tick, u64, Value)>,
}

/// Returns the watched value. After the first time, it may return `None` if that is as it was.
pub type Look<'a> = &'a mut dyn FnMut(&dyn AnyState) -> Option<Value>;

/// Folds a log a record at a time, and watches one value of the state.
pub struct Blame<'a> {
    game: &'a AnyGame,
    state: Box<dyn AnyState>,
    look: Look<'a>,
    pub value: Value,
    accepted: VecDeque<(Tick, u64, AnyValue)>,
}

impl<'a> Blame<'a> {
    pub fn new(game: &'a AnyGame, state: &dyn AnyState, look: Look<'a>) -> Self {
        Self {
            game,
            value: look(state).unwrap_or_default(),
            state: state.clone_box(),
            look,
            accepted: VecDeque::new(),
        }
    }

    fn note_input(&mut self, seq: u64, step: &dyn AnyStep) {
        if let Some(input) = step.input().filter(|_| !step.is_refused()) {
            self.accepted.truncate(INPUTS_KEPT);
            self.accepted.push_front((step.tick(), seq, input));
        }
    }

    fn apply(&mut self, seq: u64, record: AnyRecord<'_>) -> Result<(), Error> {
        (self.state.apply_record(record)).map_err(|misfit| Error::Damaged {
            record: seq,
            problem: misfit.to_string(),
        })
    }

    /// Applies a step without looking at the value. [`look_again`](Self::look_again) must come before the next `fold`.
    pub fn skip(&mut self, seq: u64, step: &dyn AnyStep) -> Result<()> {
        self.note_input(seq, step);
        Ok(step
            .records()
            .try_for_each(|record| self.apply(seq, record))?)
    }

    pub fn look_again(&mut self) {
        if let Some(value) = (self.look)(&*self.state) {
            self.value = value;
        }
    }

    /// Applies the step whose first record is number `seq`, and returns its changes to the value.
    pub fn fold(&mut self, seq: u64, step: &dyn AnyStep) -> Result<Vec<Change>> {
        self.note_input(seq, step);
        let mut changes = Vec::new();
        let records = step
            .records()
            .filter(|it| matches!(it.sort(), Sort::Event | Sort::Upgrade | Sort::Grant));
        for record in records {
            self.apply(seq, record)?;
            if let Some(after) = (self.look)(&*self.state).filter(|it| *it != self.value) {
                let cause = |sort| {
                    let first = step.records().next().filter(|it| it.sort() == sort);
                    first.map(|it| it.json()).transpose()
                };
                changes.push(Change {
                    tick: step.tick(),
                    seq: seq + record.index as u64,
                    event: record.json()?,
                    is_progression: record.is_progression(),
                    before: std::mem::replace(&mut self.value, after.clone()),
                    after,
                    timer: cause(Sort::Timer)?,
                    grant: cause(Sort::Grant)?,
                    input: match self.input_behind(step) {
                        Some((tick, seq, input)) => {
                            Some((*tick, *seq, record_json(Sort::Input, input.json()?)))
                        }
                        None => None,
                    },
                });
            }
        }
        Ok(changes)
    }

    fn input_behind(&self, step: &dyn AnyStep) -> Option<&(Tick, u64, AnyValue)> {
        match step.cause() {
            Sort::Input => self.accepted.front(),
            Sort::Timer => {
                let renderer = self.game.renderer?;
                self.accepted
                    .iter()
                    .find(|it| renderer.sets_timer_of(&it.2, step))
            }
            _ => None,
        }
    }
}
