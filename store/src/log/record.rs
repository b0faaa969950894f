//! The record envelope, which never changes, and steps to and from records.
//!
//! A record is a varint of `payload length × 8 + kind`; then, if it opens a step, a varint of the
//! ticks since the step before; then the payload.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sunstone_core::{Cause, Edition, Game, Seed, Step, Tick};

use super::mark::Mark;
use super::{decode, encode};
use crate::error::{Error, Result};

/// Far above any real step. What is larger is refused, so whatever is written can be read.
pub const LARGEST_STEP_BYTES: usize = 4 << 20;

const GENESIS: u64 = 0;
const UPGRADE: u64 = 1;
const INPUT: u64 = 2;
const TIMER: u64 = 3;
const EVENT: u64 = 4;
const REFUSAL: u64 = 5;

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
    fn of<G: Game>(edition: &Edition<G>) -> Result<Self> {
        let tuning = encode(&edition.tuning)?;
        decode::<G::Tuning>(&tuning).map_err(Error::unstorable)?;
        Ok(Self {
            schema: G::SCHEMA,
            rules: edition.rules,
            tuning,
        })
    }

    fn edition<G: Game>(&self, record: u64) -> Result<Edition<G>> {
        if self.schema != G::SCHEMA {
            return Err(Error::Version {
                what: "schema",
                found: self.schema,
                supported: G::SCHEMA,
            });
        }
        let tuning = decode(&self.tuning).map_err(|problem| Error::damaged(record, problem))?;
        Ok(Edition::new(self.rules, tuning))
    }
}

/// Record 0 of every log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Genesis {
    pub game: String,
    pub seed: Seed,
    pub versions: Versions,
}

impl Genesis {
    pub fn new<G: Game>(seed: Seed, edition: &Edition<G>) -> Result<Self> {
        Ok(Self {
            game: G::NAME.to_owned(),
            seed,
            versions: Versions::of(edition)?,
        })
    }

    pub fn to_step(&self) -> Result<EncodedStep> {
        let mut bytes = Vec::new();
        put(&mut bytes, GENESIS, 0, self)?;
        EncodedStep::after(&Mark::default(), bytes, 1, Tick(0))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match take(bytes) {
            Some((
                Envelope {
                    kind: GENESIS,
                    payload,
                    ..
                },
                [],
            )) => decode(payload).map_err(|problem| Error::damaged(0, problem)),
            _ => Err(Error::damaged(0, "the log does not start with a genesis")),
        }
    }

    /// The first edition, if this is a log of `G` that this build can read.
    pub fn edition<G: Game>(&self) -> Result<Edition<G>> {
        if self.game != G::NAME {
            return Err(Error::WrongGame {
                found: self.game.clone(),
                expected: G::NAME,
            });
        }
        self.versions.edition(0)
    }
}

/// A step's records, and the place in the log that they lead to.
#[derive(Debug, Clone)]
pub struct EncodedStep {
    pub bytes: Vec<u8>,
    pub end: Mark,
}

impl EncodedStep {
    pub fn new<G: Game>(start: &Mark, step: &Step<G>) -> Result<Self> {
        let gap = step.tick.0.checked_sub(start.tick.0);
        let gap = gap.ok_or_else(|| Error::unstorable("a step is earlier than the one before"))?;
        let mut bytes = Vec::new();
        match &step.cause {
            Cause::Input(input) => put(&mut bytes, INPUT, gap, input)?,
            Cause::Timer(timer) => put(&mut bytes, TIMER, gap, timer)?,
            Cause::Upgrade(edition) => put(&mut bytes, UPGRADE, gap, &Versions::of(edition)?)?,
            other => return Err(Error::unstorable(format!("no record holds {other:?}"))),
        }
        step.events
            .iter()
            .try_for_each(|event| put(&mut bytes, EVENT, 0, event))?;
        step.refusal
            .iter()
            .try_for_each(|refusal| put(&mut bytes, REFUSAL, 0, refusal))?;
        Self::after(start, bytes, step.record_count(), step.tick)
    }

    fn after(start: &Mark, bytes: Vec<u8>, records: u64, tick: Tick) -> Result<Self> {
        if bytes.len() > LARGEST_STEP_BYTES {
            return Err(Error::unstorable(format!(
                "a step is limited to {LARGEST_STEP_BYTES} bytes"
            )));
        }
        Ok(Self {
            end: start.after(&bytes, records, tick),
            bytes,
        })
    }
}

fn put(bytes: &mut Vec<u8>, kind: u64, gap_ticks: u64, value: &impl Serialize) -> Result<()> {
    let payload = encode(value)?;
    let mut varint = |number: u64| postcard::to_io(&number, &mut *bytes).map(drop);
    varint((payload.len() as u64) << 3 | kind).map_err(Error::unstorable)?;
    if opens_a_step(kind) {
        varint(gap_ticks).map_err(Error::unstorable)?;
    }
    bytes.extend(payload);
    Ok(())
}

struct Envelope<'a> {
    kind: u64,
    gap_ticks: u64,
    payload: &'a [u8],
}

fn take(bytes: &[u8]) -> Option<(Envelope<'_>, &[u8])> {
    let (tag, rest) = postcard::take_from_bytes::<u64>(bytes).ok()?;
    let kind = tag & 7;
    let (gap_ticks, rest) = if opens_a_step(kind) {
        postcard::take_from_bytes(rest).ok()?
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

/// Where one step lies in a run of records.
pub struct Span {
    pub bytes: Range<usize>,
    /// The number of its first record.
    pub seq: u64,
    pub end: Mark,
}

/// Cuts a run of records into steps and follows the chain along them. It needs no game.
pub fn split(start: Mark, bytes: &[u8]) -> Result<Vec<Span>> {
    let mut spans = Vec::new();
    let (mut mark, mut rest) = (start, bytes);
    while !rest.is_empty() {
        let seq = mark.records;
        let broken = || Error::damaged(seq, "a step's records are malformed");
        let from = bytes.len() - rest.len();
        let (opener, after) = take(rest)
            .filter(|(r, _)| opens_a_step(r.kind))
            .ok_or_else(broken)?;
        let tick = Tick(
            mark.tick
                .0
                .checked_add(opener.gap_ticks)
                .ok_or_else(broken)?,
        );
        let mut records = 1;
        rest = after;
        while let Some((_, after)) = take(rest).filter(|(r, _)| !opens_a_step(r.kind)) {
            (records, rest) = (records + 1, after);
        }
        let range = from..bytes.len() - rest.len();
        mark = mark.after(&bytes[range.clone()], records, tick);
        spans.push(Span {
            bytes: range,
            seq,
            end: mark,
        });
    }
    Ok(spans)
}

/// Decodes the records of one step, the first of which is number `seq`.
pub fn read_step<G: Game>(bytes: &[u8], seq: u64, tick: Tick) -> Result<Step<G>> {
    let damaged = |problem| Error::damaged(seq, problem);
    let malformed = || damaged("a step's records are malformed".to_owned());
    let (opener, mut rest) = take(bytes).ok_or_else(malformed)?;
    let cause = match opener.kind {
        INPUT => Cause::Input(decode(opener.payload).map_err(damaged)?),
        TIMER => Cause::Timer(decode(opener.payload).map_err(damaged)?),
        UPGRADE => Cause::Upgrade(
            decode::<Versions>(opener.payload)
                .map_err(damaged)?
                .edition(seq)?,
        ),
        _ => return Err(malformed()),
    };
    let mut step = Step::new(tick, cause);
    while !rest.is_empty() {
        let damaged = |problem| Error::damaged(seq.saturating_add(step.record_count()), problem);
        let (record, after) = take(rest).ok_or_else(malformed)?;
        match (record.kind, &step.refusal) {
            (EVENT, None) => {
                let event = decode(record.payload).map_err(damaged)?;
                step.events.push(event);
            }
            (REFUSAL, None) => step.refusal = Some(decode(record.payload).map_err(damaged)?),
            _ => return Err(malformed()),
        }
        rest = after;
    }
    Ok(step)
}
