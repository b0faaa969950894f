//! The journal: a copy of the log in plain files. Sealed segments never change, and commits are
//! appended to one tail until there are enough to seal.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::disk::Output;
use super::files::{self, Draft};
use crate::error::{IoContext, Result};
use crate::log::block::Block;
use crate::log::frame::{self, Flaw};
use crate::{Error, Mark, limits};

pub const FOLDER: &str = "journal";
/// Its path within the save, as for [`segment_file`].
pub const TAIL_FILE: &str = "journal/tail";
const SEGMENT: &str = ".segment";

pub fn segment_file(first_record: u64) -> String {
    format!("{FOLDER}/{first_record:012}{SEGMENT}")
}

pub fn draft_segment(save: &Path, block: &Block) -> Result<Draft> {
    Draft::within(&save.join(segment_file(block.start.records)))?.holding(block.frame())
}

pub fn read_segment(save: &Path, first_record: u64) -> Result<Block> {
    let file = segment_file(first_record);
    let bytes = files::read(&save.join(&file), frame::LARGEST_BYTES)?;
    let bytes = bytes.ok_or_else(|| missing(first_record))?;
    let block = Block::read(&bytes).map_err(|flaw| flaw.at(first_record, &file))?;
    if block.start.records != first_record || !block.is_sealed() {
        let problem = format!("{file} holds other records");
        return Err(Error::damaged(first_record, problem));
    }
    Ok(block)
}

fn missing(first_record: u64) -> Error {
    let file = segment_file(first_record);
    Error::damaged(first_record, format!("{file} is missing"))
}

/// Whether a name in `journal/` is one that the store writes, or a sync tool's conflict copy of one.
pub fn is_ours(name: &str) -> bool {
    name.starts_with("tail") || name.contains(SEGMENT)
}

/// The first record of the segment that has exactly this name.
pub fn segment_number(name: &str) -> Option<u64> {
    files::number_in(name, SEGMENT)
}

/// The journal as it was found.
pub struct Journal {
    save: PathBuf,
    /// The first record of each segment file, ascending.
    pub segments: Vec<u64>,
    /// The tail's blocks, up to the first damaged one.
    pub tail: Vec<Block>,
    pub has_tail: bool,
    /// Whether the tail has more bytes after those blocks: a torn write, or damage.
    pub has_leftovers: bool,
}

impl Journal {
    pub fn read(save: &Path) -> Result<Self> {
        let bytes = files::read(&save.join(TAIL_FILE), limits::TAIL_BYTES)?;
        let (mut tail, mut rest) = (Vec::new(), bytes.as_deref().unwrap_or_default());
        loop {
            match Block::take(rest) {
                Ok((block, after)) if !block.is_sealed() => {
                    tail.push(block);
                    rest = after;
                }
                Err(flaw @ Flaw::Format { .. }) => return Err(flaw.at(0, TAIL_FILE)),
                _ => break,
            }
        }
        let names = files::list(&save.join(FOLDER))?;
        let segments = names.iter().filter_map(|it| segment_number(it)).collect();
        Ok(Self {
            save: save.to_owned(),
            segments,
            tail,
            has_tail: bytes.is_some(),
            has_leftovers: !rest.is_empty(),
        })
    }

    /// Reads the segment that starts at `first_record`. One that was sealed after the journal was
    /// read counts as missing: it could run past the end that was found, and `tail` has its
    /// records.
    pub fn segment(&self, first_record: u64) -> Result<Block> {
        self.segments
            .binary_search(&first_record)
            .map_err(|_| missing(first_record))?;
        read_segment(&self.save, first_record)
    }

    /// Whether `mark` lies between two steps of a whole segment.
    pub fn is_within_a_segment(&self, mark: &Mark) -> bool {
        let earlier = &self.segments[..self.segments.partition_point(|&it| it < mark.records)];
        let tail_starts = self.tail.first().map(|it| it.start.records);
        // The usual mark is in a tail that follows the last segment, and then no file is read.
        let is_passed = |first: u64| tail_starts.is_some_and(|it| first < it && it <= mark.records);
        let around = earlier
            .last()
            .filter(|&&first| !is_passed(first))
            .and_then(|&first| self.segment(first).ok());
        around.is_some_and(|it| mark.records < it.end.records && it.passes(mark).unwrap_or(false))
    }

    /// Rewrites the tail to hold only `blocks`. It does so even if the tail looks right, because
    /// after a kill or a failed fsync its bytes may be only in the page cache.
    pub fn reset_tail(&self, blocks: &[Block]) -> Result<Tail> {
        let path = self.save.join(TAIL_FILE);
        let bytes: Vec<_> = blocks.iter().flat_map(Block::frame).copied().collect();
        let draft = Draft::within(&path)?.holding(&bytes)?;
        // If the tail was missing and has reappeared, it has unread records, so do not replace it.
        match self.has_tail {
            true => draft.replace()?,
            false => draft.publish().map_err(|error| match error {
                Error::AlreadyExists(_) => Error::Io {
                    action: format!("read {path:?}"),
                    cause: std::io::Error::other("it was missing for a moment; try again"),
                },
                other => other,
            })?,
        }
        let output = Output::open(&path, bytes.len() as u64);
        Ok(Tail(output.io_context(|| format!("open {path:?}"))?))
    }
}

/// The tail, open to append to.
pub struct Tail(Output);

impl Tail {
    pub fn is_in_place(&self) -> std::io::Result<bool> {
        self.0.is_in_place(self.0.offset)
    }

    pub fn append(&mut self, block: &Block) -> Result<()> {
        let file = &mut self.0;
        let written = file.write_all(block.frame()).and_then(|()| file.sync());
        written.io_context(|| format!("write {:?}", file.path))
    }

    /// Empties it, once its blocks are in a segment.
    pub fn clear(&mut self) -> Result<()> {
        let file = &mut self.0;
        let cleared = file.empty().and_then(|()| file.sync());
        cleared.io_context(|| format!("empty {:?}", file.path))
    }
}
