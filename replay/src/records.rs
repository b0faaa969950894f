//! A log a record at a time, each with the state just after it.

use std::ops::ControlFlow;

use anyhow::Result;
use serde_json::{Value, json};
use sunstone::qa::readable::{inline, record_json, record_words};
use sunstone_core::{Game, Record, State, Step, Tick};
use sunstone_store::{Entry, Error, Replay};

pub struct Seen<'a, G: Game> {
    pub tick: Tick,
    pub seq: u64,
    /// The state that a log starts with has none.
    pub record: Option<&'a Record<G>>,
    pub state: &'a State<G>,
}

impl<G: Game> Seen<'_, G> {
    pub fn event(&self) -> Option<&G::Event> {
        match self.record {
            Some(Record::Event(event)) => Some(event),
            _ => None,
        }
    }

    pub fn place(&self) -> Option<G::Place> {
        G::place(self.state.live(), self.event())
    }

    /// As `events` lists it.
    pub fn json(&self) -> Result<Value> {
        let mut line = json!({ "seq": self.seq, "tick": self.tick, "place": self.place() });
        let start = json!({ "record": "start", "kind": "start", "data": null });
        let mut record = self.record.map_or(Ok(start), record_json)?;
        for field in ["record", "kind", "data"] {
            line[field] = record[field].take();
        }
        Ok(line)
    }
}

/// A record with its number and its tick, where there is no state to say its place.
pub fn dated<G: Game>(tick: Tick, seq: u64, record: &Record<G>) -> Result<Value> {
    let mut line = record_json(record)?;
    (line["seq"], line["tick"]) = (json!(seq), json!(tick));
    Ok(line)
}

/// What [`Seen::json`] or [`dated`] gives, as a line of a listing.
pub fn line_words(line: &Value) -> String {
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
        record_words(line)
    )
}

/// Applies a step whose first record is number `seq`, and shows `visit` each record, until it
/// breaks off.
pub fn unfold<G: Game, T>(
    state: &mut State<G>,
    (seq, step): (u64, &Step<G>),
    mut visit: impl FnMut(&Seen<'_, G>) -> Result<ControlFlow<T>>,
) -> Result<Option<T>> {
    state.begin(&step.cause);
    for (record, seq) in step.records().zip(seq..) {
        if let Record::Event(event) = &record {
            state
                .apply(step.tick, event)
                .map_err(|misfit| Error::Damaged {
                    record: seq,
                    problem: misfit.to_string(),
                })?;
        }
        let (tick, record) = (step.tick, Some(&record));
        if let ControlFlow::Break(found) = visit(&Seen {
            tick,
            seq,
            record,
            state,
        })? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

pub type Steps<'a, G> = Box<dyn Iterator<Item = Result<Entry<G>, Error>> + 'a>;

/// A state from before `from`, and the steps after it.
pub fn before<'a, G: Game>(replay: &Replay<'a, G>, from: Option<Tick>) -> (State<G>, Steps<'a, G>) {
    match from.and_then(|from| from.0.checked_sub(1)) {
        Some(before) => {
            let (state, steps) = replay.resume_by(Tick(before));
            (state, Box::new(steps))
        }
        None => (replay.genesis_state().clone(), Box::new(replay.steps())),
    }
}
