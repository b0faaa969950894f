//! Walks a log one record at a time, each with the state just after it.

use std::ops::ControlFlow;

use anyhow::Result;
use serde_json::{Value, json};
use sunstone_engine::Tick;
use sunstone_plugin::describe::{describe_record, inline};
use sunstone_plugin::erased::{AnyRecord, AnyReplay, AnyState, AnyStep, Entries, Sort};
use sunstone_store::Error;

pub struct RecordWithState<'a> {
    pub tick: Tick,
    pub seq: u64,
    /// The record, or `None` for the state at the start.
    pub record: Option<AnyRecord<'a>>,
    pub state: &'a dyn AnyState,
}

impl RecordWithState<'_> {
    pub fn is(&self, sort: Sort) -> bool {
        self.record.is_some_and(|it| it.sort() == sort)
    }

    /// Returns the record as `events --json` prints it.
    pub fn json(&self) -> Result<Value> {
        let mut line = json!({ "seq": self.seq, "tick": self.tick, "place": self.state.place_json(self.record)? });
        let start = || Ok(json!({ "record": "start", "kind": "start", "data": null }));
        let mut record = self.record.map_or_else(start, AnyRecord::json)?;
        for field in ["record", "kind", "data"] {
            line[field] = record[field].take();
        }
        Ok(line)
    }
}

/// Adds a record's number and its tick to its JSON, where there is no state to say its place.
pub fn with_tick_and_seq(tick: Tick, seq: u64, mut record: Value) -> Value {
    (record["seq"], record["tick"]) = (json!(seq), json!(tick));
    record
}

/// Formats the output of [`RecordWithState::json`] or [`with_tick_and_seq`] as a line of a listing.
pub fn describe_line(line: &Value) -> String {
    let (seq, tick) = (
        inline(&line["seq"]),
        Tick(line["tick"].as_u64().unwrap_or(0)),
    );
    let place = line
        .get("place")
        .map_or(String::new(), |it| format!("{:<5} ", inline(it)));
    format!(
        "#{seq:<7} {tick:>8}  tick {:<8} {place}{}",
        tick.0,
        describe_record(line)
    )
}

/// Applies a step whose first record is number `seq`, and calls `visit` after each record, until it
/// breaks.
pub fn fold_records<T>(
    state: &mut dyn AnyState,
    (seq, step): (u64, &dyn AnyStep),
    mut visit: impl FnMut(&RecordWithState<'_>) -> Result<ControlFlow<T>>,
) -> Result<Option<T>> {
    for (record, seq) in step.records().zip(seq..) {
        (state.apply_record(record)).map_err(|misfit| Error::Damaged {
            record: seq,
            problem: misfit.to_string(),
        })?;
        let seen = RecordWithState {
            tick: step.tick(),
            seq,
            record: Some(record),
            state,
        };
        if let ControlFlow::Break(found) = visit(&seen)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// A state from before `from`, and the steps after it.
pub fn before<'a>(
    replay: &dyn AnyReplay<'a>,
    from: Option<Tick>,
) -> (Box<dyn AnyState>, Entries<'a>) {
    match from.and_then(|from| from.0.checked_sub(1)) {
        Some(before) => replay.resume_by(Tick(before)),
        None => (replay.genesis_state().clone_box(), replay.steps()),
    }
}
