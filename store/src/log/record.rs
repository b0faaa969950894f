//! Encodes steps as records, and decodes them. The record envelope never changes.
//!
//! A record is a varint of `payload length × 8 + kind`; then, if it opens a step, a varint of the
//! ticks since the step before; then the payload.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sunstone_engine::{Cause, Edition, Game, Part, Step, Tick};

use super::genesis::Genesis;
use super::mark::Mark;
use super::{decode, decode_as, round_trip};
use crate::error::{Error, Result};
use crate::limits;
use crate::migration::check_readable;

pub(super) const GENESIS: u64 = 0;
const UPGRADE: u64 = 1;
const INPUT: u64 = 2;
const TIMER: u64 = 3;
const EVENT: u64 = 4;
const REFUSAL: u64 = 5;
pub(super) const BASE: u64 = 6;
const GRANT: u64 = 7;

fn opens_a_step(kind: u64) -> bool {
    !matches!(kind, EVENT | REFUSAL)
}

/// The payload of an upgrade, and the end of a genesis. It can be read without knowing the game.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versions {
    pub schema: u32,
    pub rules: u32,
    tuning: Vec<u8>,
}

impl Versions {
    pub(super) fn of<G: Game>(edition: &Edition<G>) -> Result<Self> {
        let tuning = round_trip::encode::<G::Tuning>(&edition.tuning).map_err(Error::unstorable)?;
        Ok(Self {
            schema: G::SCHEMA,
            rules: edition.rules,
            tuning,
        })
    }

    pub(super) fn edition<G: Game>(&self, record: u64) -> Result<Edition<G>> {
        check_readable::<G>(self.schema)?;
        let tuning = decode_as::<G, _>(Part::Tuning, self.schema, &self.tuning)
            .map_err(|problem| Error::unreadable(record, problem))?;
        Ok(Edition::new(self.rules, tuning))
    }
}

/// A step's records, and the places in the log that they lie between.
#[derive(Debug, Clone)]
pub struct EncodedStep {
    pub bytes: Vec<u8>,
    pub start: Mark,
    pub end: Mark,
}

impl EncodedStep {
    pub fn new<G: Game>(start: &Mark, step: &Step<G>) -> Result<Self> {
        let gap = step.tick.0.checked_sub(start.tick.0);
        let gap = gap.ok_or_else(|| Error::unstorable("a step is earlier than the one before"))?;
        let mut bytes = Vec::with_capacity(64);
        match &step.cause {
            Cause::Input(input) => put(&mut bytes, INPUT, gap, input)?,
            Cause::Timer(timer) => put(&mut bytes, TIMER, gap, timer)?,
            Cause::Upgrade(edition) => put(&mut bytes, UPGRADE, gap, &Versions::of(edition)?)?,
            Cause::Grant(grant) => put(&mut bytes, GRANT, gap, grant)?,
            other => return Err(Error::unstorable(format!("no record holds {other:?}"))),
        }
        step.events
            .iter()
            .try_for_each(|event| put(&mut bytes, EVENT, 0, event))?;
        step.refusal
            .iter()
            .try_for_each(|refusal| put(&mut bytes, REFUSAL, 0, refusal))?;
        Self::after(start, bytes)
    }

    /// Makes a step from encoded records. It finds the end by parsing them as a reader would, so a
    /// step that is past a limit is refused on write.
    pub(super) fn after(start: &Mark, bytes: Vec<u8>) -> Result<Self> {
        let (end, _) = follow(start, &bytes)?;
        let start = *start;
        Ok(Self { bytes, start, end })
    }

    #[cfg(feature = "disk")]
    pub fn decode<G: Game>(&self) -> Result<Step<G>> {
        read_step(&self.bytes, self.start.records, &self.end)
    }
}

pub(super) fn put(
    bytes: &mut Vec<u8>,
    kind: u64,
    gap_ticks: u64,
    value: &impl Serialize,
) -> Result<()> {
    // The tag needs the payload's length, so a byte is left for it, which is enough for most.
    let at = bytes.len();
    bytes.push(0);
    if opens_a_step(kind) {
        append(bytes, &gap_ticks)?;
    }
    let payload = bytes.len();
    append(bytes, value)?;
    match ((bytes.len() - payload) as u64) << 3 | kind {
        tag @ ..0x80 => bytes[at] = tag as u8,
        tag => _ = bytes.splice(at..=at, super::encode(&tag)?),
    }
    Ok(())
}

fn append(bytes: &mut Vec<u8>, value: &impl Serialize) -> Result<()> {
    postcard::to_io(value, bytes)
        .map(drop)
        .map_err(Error::unstorable)
}

/// Reads a varint, with a fast path for the usual single byte.
#[inline]
fn take_varint(bytes: &[u8]) -> Option<(u64, &[u8])> {
    match bytes.split_first()? {
        (&byte @ ..0x80, rest) => Some((byte.into(), rest)),
        _ => postcard::take_from_bytes(bytes).ok(),
    }
}

pub(super) struct Envelope<'a> {
    pub kind: u64,
    gap_ticks: u64,
    pub payload: &'a [u8],
}

#[inline]
pub(super) fn take(bytes: &[u8]) -> Option<(Envelope<'_>, &[u8])> {
    let (tag, rest) = take_varint(bytes)?;
    let kind = tag & 7;
    let (gap_ticks, rest) = if opens_a_step(kind) {
        take_varint(rest)?
    } else {
        (0, rest)
    };
    let (payload, rest) = rest.split_at_checked(usize::try_from(tag >> 3).ok()?)?;
    Some((
        Envelope {
            kind,
            gap_ticks,
            payload,
        },
        rest,
    ))
}

/// Whether any of these records is a grant, or a base whose state has taken one.
pub(super) fn has_grant(bytes: &[u8]) -> bool {
    std::iter::successors(take(bytes), |(_, rest)| take(rest)).any(|(record, _)| {
        match record.kind {
            BASE => Genesis::read(&record)
                .is_ok_and(|it| it.base.is_some_and(|base| base.state.has_grants())),
            kind => kind == GRANT,
        }
    })
}

/// Where one step lies in a run of records.
pub struct Span {
    pub bytes: Range<usize>,
    /// The number of its first record.
    pub seq: u64,
    pub end: Mark,
}

/// Follows the chain over the step that `bytes` starts with. Returns its end mark and its length.
fn follow(start: &Mark, bytes: &[u8]) -> Result<(Mark, usize)> {
    let broken = || Error::damaged(start.records, "a step's records are malformed");
    let (opener, mut rest) = take(bytes).ok_or_else(broken)?;
    let mut parent = None;
    let versions = match (opener.kind, start.records) {
        (GENESIS | BASE, 0) => {
            let first = Genesis::read(&opener).map_err(|_| broken())?;
            if first.tick() != Tick(opener.gap_ticks) {
                return Err(broken());
            }
            parent = first.base.and_then(|base| base.parent);
            Some(Ok(first.versions))
        }
        (UPGRADE, 1..) => Some(decode::<Versions>(opener.payload)),
        (INPUT | TIMER | GRANT, 1..) => None,
        _ => return Err(broken()),
    };
    let tick = start.tick.0.checked_add(opener.gap_ticks);
    let mut records = 1;
    while let Some((_, after)) = take(rest).filter(|(r, _)| !opens_a_step(r.kind)) {
        (records, rest) = (records + 1, after);
    }
    let length = bytes.len() - rest.len();
    Error::if_past("a step", length, limits::STEP_BYTES, "bytes")?;
    Error::if_past("a step", records, limits::STEP_RECORDS, "records")?;

    let mut end = start.after(&bytes[..length], records, Tick(tick.ok_or_else(broken)?));
    if let Some(versions) = versions {
        let versions = versions.ok().filter(|new| new.schema >= start.schema);
        let versions = versions.ok_or_else(broken)?;
        (end.schema, end.rules) = (versions.schema, versions.rules);
    }
    // A trimmed log continues its parent's chain, so its later heads and record numbers match.
    Ok((parent.unwrap_or(end), length))
}

/// Cuts a block's records into steps and follows the chain along them. It needs no game.
pub fn split(start: Mark, bytes: &[u8]) -> Result<Vec<Span>> {
    let mut spans = Vec::with_capacity(bytes.len() / 16);
    let (mut mark, mut from) = (start, 0);
    while from < bytes.len() {
        let seq = mark.records;
        if from >= limits::SEGMENT_BYTES || (from > 0 && start.records == 0) {
            let problem = "a block goes on past the step that should end it";
            return Err(Error::damaged(seq, problem));
        }
        let (end, length) = follow(&mark, &bytes[from..]).map_err(|error| match error {
            Error::TooLarge { .. } => Error::damaged(seq, error),
            other => other,
        })?;
        spans.push(Span {
            bytes: from..from + length,
            seq,
            end,
        });
        (mark, from) = (end, from + length);
    }
    Ok(spans)
}

/// Decodes the records of one step, the first of which is number `seq`.
pub fn read_step<G: Game>(bytes: &[u8], seq: u64, end: &Mark) -> Result<Step<G>> {
    let schema = end.schema;
    check_readable::<G>(schema)?;
    let damaged = |problem| Error::damaged(seq, problem);
    let unreadable = |problem| Error::unreadable(seq, problem);
    let malformed = || damaged("a step's records are malformed".to_owned());
    let (Envelope { kind, payload, .. }, mut rest) = take(bytes).ok_or_else(malformed)?;
    let cause = match kind {
        INPUT => Cause::Input(decode_as::<G, _>(Part::Input, schema, payload).map_err(unreadable)?),
        TIMER => Cause::Timer(decode_as::<G, _>(Part::Timer, schema, payload).map_err(unreadable)?),
        UPGRADE => Cause::Upgrade(decode::<Versions>(payload).map_err(damaged)?.edition(seq)?),
        GRANT => Cause::Grant(decode(payload).map_err(damaged)?),
        _ => return Err(malformed()),
    };
    let mut step = Step::new(end.tick, cause);
    while !rest.is_empty() {
        let record = seq.saturating_add(step.record_count());
        let unreadable = |problem| Error::unreadable(record, problem);
        let (Envelope { kind, payload, .. }, after) = take(rest).ok_or_else(malformed)?;
        match (kind, &step.refusal) {
            (EVENT, None) => {
                let event = decode_as::<G, _>(Part::Event, schema, payload).map_err(unreadable)?;
                step.events.push(event);
            }
            (REFUSAL, None) => {
                let refusal = decode_as::<G, _>(Part::Refusal, schema, payload);
                step.refusal = Some(refusal.map_err(unreadable)?);
            }
            _ => return Err(malformed()),
        }
        rest = after;
    }
    Ok(step)
}
