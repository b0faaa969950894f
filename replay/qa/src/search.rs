//! Finds the first record of a log at which a condition holds.

use std::ops::ControlFlow::{self, Break, Continue};

use anyhow::Result;
use sunstone_engine::Tick;
use sunstone_plugin::erased::AnyGame;
use sunstone_store::Archive;

use crate::condition::Condition;
use crate::records::{self, RecordWithState};

/// A record's place in its log.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Position {
    pub tick: Tick,
    pub seq: u64,
    /// It is the state that the span starts with, and no record.
    pub is_start: bool,
}

impl Position {
    pub fn of(seen: &RecordWithState<'_>) -> Self {
        Self {
            tick: seen.tick,
            seq: seen.seq,
            is_start: seen.record.is_none(),
        }
    }
}

/// The ticks to look at. Both ends are included.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub from: Option<Tick>,
    pub to: Option<Tick>,
}

/// Calls `found` at each record of the span where the condition holds, in order, until it breaks.
pub fn matches<T>(
    game: &AnyGame,
    log: &Archive,
    span: Span,
    condition: &mut Condition<Position>,
    mut found: impl FnMut(Position) -> ControlFlow<T>,
) -> Result<Option<T>> {
    let mut take_answers = |condition: &mut Condition<Position>| {
        while let Some(position) = condition.next_held()? {
            if let Break(last) = found(position) {
                return Ok(Break(last));
            }
        }
        anyhow::Ok(Continue(()))
    };
    let searched = visit_span(game, log, span, |seen| {
        condition.ask(seen, || Ok(Position::of(seen)))?;
        if condition.is_full() {
            take_answers(condition)
        } else {
            Ok(Continue(()))
        }
    });
    // A match that is still queued in the condition comes before the error or the end of the span.
    match searched {
        Ok(Some(last)) => Ok(Some(last)),
        ended => take_answers(condition)?
            .break_value()
            .map_or(ended, |it| Ok(Some(it))),
    }
}

/// Calls `look` with the state at the start of the span and then with each record, until it breaks.
pub fn visit_span<T>(
    game: &AnyGame,
    log: &Archive,
    span: Span,
    mut look: impl FnMut(&RecordWithState<'_>) -> Result<ControlFlow<T>>,
) -> Result<Option<T>> {
    // The condition may hold already, before any record of the span.
    let from = span.from.unwrap_or_default().max(log.origin().tick);
    let (mut state, steps) = records::before(&*game.replay(log)?, span.from);
    let mut seq = log.end().records - 1;
    let mut steps = steps.peekable();
    if let Some(Ok(first)) = steps.peek() {
        seq = first.seq - 1;
    }
    while let Some(entry) = steps.next_if(|it| it.as_ref().is_ok_and(|it| it.step.tick() < from)) {
        let entry = entry?;
        records::fold_records(&mut *state, (entry.seq, &*entry.step), |_| {
            Ok(ControlFlow::<()>::Continue(()))
        })?;
        seq = entry.end.records - 1;
    }
    let start = RecordWithState {
        tick: from,
        seq,
        record: None,
        state: &*state,
    };
    if from <= log.through()
        && let Break(found) = look(&start)?
    {
        return Ok(Some(found));
    }
    for entry in steps {
        let entry = entry?;
        if span.to.is_some_and(|to| entry.step.tick() > to) {
            break;
        }
        if let Some(found) =
            records::fold_records(&mut *state, (entry.seq, &*entry.step), &mut look)?
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}
