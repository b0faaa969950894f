//! Blocks: runs of whole steps that say where in the chain they start and end.

use std::sync::OnceLock;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use serde::{Deserialize, Serialize};
use sunstone_engine::Digest;

use super::frame::{self, Flaw, Kind};
use super::genesis::Genesis;
use super::mark::Mark;
use super::record::{self, EncodedStep, Span};
use super::start::Start;
use crate::error::{Error, Result};
use crate::limits::{EXPANSION, SEGMENT_BYTES, STEP_BYTES};

/// Level 9 takes twice as long, and saves almost no space.
pub const DEFLATE_LEVEL: u8 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Codec {
    /// A commit, as it was written.
    Plain,
    /// A sealed segment.
    Deflate,
}

/// A block's records, and the steps among them.
pub type Unpacked = (Vec<u8>, Vec<Span>);

#[doc(hidden)]
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    pub start: Mark,
    pub end: Mark,
    codec: Codec,
    /// The frame, as it is stored.
    frame: Vec<u8>,
}

impl Block {
    fn new(
        (start, end): (Mark, Mark),
        records: &[u8],
        codec: Codec,
        payload: &[u8],
    ) -> Result<Self> {
        let body = [&super::encode(&(start, end, codec))?, payload].concat();
        Ok(Self {
            start,
            end,
            codec,
            frame: frame::wrap_in_format(
                Kind::Block,
                1 + u8::from(record::has_grant(records)),
                &body,
            )?,
        })
    }

    /// The first block of a log. The state that it starts from follows the deflated record.
    pub fn of_genesis(genesis: &Genesis) -> Result<Self> {
        Self::first(&genesis.to_step()?, genesis.start.as_ref())
    }

    /// Like `of_genesis`, for a genesis that is already encoded.
    pub fn first(step: &EncodedStep, start: Option<&Start>) -> Result<Self> {
        let start = start.map(Start::deflate).transpose()?;
        let payload = [deflate(&step.bytes), start.unwrap_or_default()].concat();
        Self::new(
            (step.start, step.end),
            &step.bytes,
            Codec::Deflate,
            &payload,
        )
    }

    /// Reads the block that `bytes` starts with. Also returns the bytes after it.
    pub fn take(bytes: &[u8]) -> std::result::Result<(Self, &[u8]), Flaw> {
        let (body, rest) = frame::unwrap(Kind::Block, bytes)?;
        let (start, end, codec): (Mark, Mark, _) =
            postcard::from_bytes(body).map_err(|_| Flaw::Malformed)?;
        if end.records <= start.records || end.tick < start.tick {
            return Err(Flaw::Malformed);
        }
        Ok((
            Self {
                start,
                end,
                codec,
                frame: bytes[..bytes.len() - rest.len()].to_vec(),
            },
            rest,
        ))
    }

    /// Reads a block that must take up all of `bytes`.
    pub fn read(bytes: &[u8]) -> std::result::Result<Self, Flaw> {
        let (block, rest) = Self::take(bytes)?;
        if rest.is_empty() {
            Ok(block)
        } else {
            Err(Flaw::Malformed)
        }
    }

    pub fn frame(&self) -> &[u8] {
        &self.frame
    }

    pub fn is_sealed(&self) -> bool {
        self.codec == Codec::Deflate
    }

    fn payload(&self) -> Result<&[u8]> {
        let header = postcard::take_from_bytes::<(Mark, Mark, Codec)>(frame::body(&self.frame));
        let malformed = |_| Error::damaged(self.start.records, "a block's header does not decode");
        header.map(|(_, payload)| payload).map_err(malformed)
    }

    /// Inflates the records, and checks them against the chain.
    pub fn unpack(&self) -> Result<Unpacked> {
        let damaged = |problem: &str| Error::damaged(self.start.records, problem);
        let payload = self.payload()?;
        let bytes = match self.codec {
            Codec::Plain => payload.to_vec(),
            Codec::Deflate => inflate(payload).map_err(|problem| damaged(&problem))?,
        };
        let spans = record::split(self.start, &bytes)?;
        if spans.last().map(|span| span.end) != Some(self.end) {
            return Err(damaged(
                "a block's records do not lead to the head that it names",
            ));
        }
        Ok((bytes, spans))
    }

    pub fn steps(&self) -> Result<Vec<EncodedStep>> {
        Ok(self.steps_of(&self.unpack()?).collect())
    }

    pub fn steps_of(&self, (bytes, spans): &Unpacked) -> impl Iterator<Item = EncodedStep> {
        let mut start = self.start;
        spans.iter().map(move |span| EncodedStep {
            bytes: bytes[span.bytes.clone()].to_vec(),
            start: std::mem::replace(&mut start, span.end),
            end: span.end,
        })
    }

    /// Whether the chain goes through `mark` within this block.
    #[cfg(feature = "disk")]
    pub fn passes(&self, mark: &Mark) -> Result<bool> {
        Ok([self.start, self.end].contains(mark)
            || self.unpack()?.1.iter().any(|it| it.end == *mark))
    }

    /// Whether one of its steps ends at this head, after so many records.
    pub fn has_head(&self, records: u64, head: &Digest) -> Result<bool> {
        Ok(self
            .unpack()?
            .1
            .iter()
            .any(|it| (it.end.records, &it.end.head) == (records, head)))
    }

    pub fn genesis(&self) -> Result<Genesis> {
        let (mut record, payload) = (self.unpack()?.0, self.payload()?);
        let mut genesis = Genesis::from_bytes(&record)?;
        if self.is_sealed() && genesis.base.is_none() {
            // Inflating it again shows where the deflated record ends.
            let flags = inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
            let (_, used, _) = decompress(
                &mut DecompressorOxide::new(),
                payload,
                &mut record,
                0,
                flags,
            );
            let rest = Some(&payload[used..]).filter(|rest| !rest.is_empty());
            genesis.start = rest.map(Start::inflate).transpose()?;
        }
        Ok(genesis)
    }
}

/// Compresses records. If the ratio would exceed `EXPANSION`, uses deflate's uncompressed blocks.
fn deflate(records: &[u8]) -> Vec<u8> {
    let payload = compress_to_vec(records, DEFLATE_LEVEL);
    match payload.len() * EXPANSION <= records.len() {
        true => compress_to_vec(records, 0),
        false => payload,
    }
}

fn inflate(payload: &[u8]) -> std::result::Result<Vec<u8>, String> {
    let largest = SEGMENT_BYTES + STEP_BYTES;
    let limit = largest.min(payload.len() * EXPANSION);
    decompress_to_vec_with_limit(payload, limit).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => format!(
            "a segment inflates past its limit, which is {EXPANSION} times its size, \
             and at most {largest} bytes"
        ),
        _ => "a segment does not inflate".to_owned(),
    })
}

/// Whether it is time to seal these records. The genesis is a segment by itself, so that a save's game can be read quickly.
pub fn fill_a_segment(start: &Mark, records: &[u8]) -> bool {
    records.len() >= SEGMENT_BYTES || (start.records == 0 && !records.is_empty())
}

/// A run that is compressed once, by whichever thread comes to it first.
pub struct Sealing {
    run: Run,
    payload: OnceLock<Vec<u8>>,
}

impl Sealing {
    pub fn compress(&self) -> &[u8] {
        self.payload.get_or_init(|| deflate(&self.run.bytes))
    }

    pub fn finish(&self) -> Result<Block> {
        let Run { start, end, bytes } = &self.run;
        Block::new((*start, *end), bytes, Codec::Deflate, self.compress())
    }
}

/// Steps that are being gathered into a block.
#[derive(Clone, Default)]
pub struct Run {
    pub start: Mark,
    pub end: Mark,
    bytes: Vec<u8>,
}

impl Run {
    pub fn after(start: Mark) -> Self {
        Self {
            start,
            end: start,
            bytes: Vec::new(),
        }
    }

    pub fn push(&mut self, step: &EncodedStep) {
        self.bytes.extend(&step.bytes);
        self.end = step.end;
    }

    pub fn push_block(&mut self, block: &Block) -> Result<()> {
        self.bytes.extend(block.unpack()?.0);
        self.end = block.end;
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn is_full(&self) -> bool {
        fill_a_segment(&self.start, &self.bytes)
    }

    /// Takes the steps out as a compressed segment.
    pub fn seal(&mut self) -> Result<Block> {
        self.take_to_seal().finish()
    }

    pub fn take_to_seal(&mut self) -> Sealing {
        Sealing {
            run: std::mem::replace(self, Self::after(self.end)),
            payload: OnceLock::new(),
        }
    }

    /// Takes the steps out as an uncompressed block, for a commit.
    #[cfg(feature = "disk")]
    pub fn cut(&mut self) -> Result<Block> {
        let run = std::mem::replace(self, Self::after(self.end));
        Block::new((run.start, run.end), &run.bytes, Codec::Plain, &run.bytes)
    }
}
