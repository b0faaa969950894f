//! The `.sunlog` bundle: a manifest frame, then the log's segments, and nothing after.

use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::archive::Source;
use crate::error::{Doing, Result};
use crate::log::block::{Block, Run};
use crate::log::encode;
use crate::log::frame::{self, Flaw, Kind};
use crate::log::mark::{Mark, Tip};

#[derive(Serialize, Deserialize)]
struct Manifest {
    tip: Tip,
}

/// Writes the blocks of a whole log. Commits that were never sealed become one last segment.
pub fn write(
    mut out: impl Write,
    tip: &Tip,
    blocks: impl IntoIterator<Item = Result<Block>>,
) -> Result<()> {
    let mut put = |frame: &[u8]| out.write_all(frame).doing(|| "write the bundle".to_owned());
    put(&frame::wrap(
        Kind::Manifest,
        &encode(&Manifest { tip: *tip })?,
    )?)?;
    let mut unsealed = Run::after(Mark::default());
    for block in blocks {
        let block = block?;
        if !unsealed.is_empty() && (block.is_sealed() || unsealed.is_full()) {
            put(unsealed.seal()?.frame())?;
        }
        if block.is_sealed() {
            put(block.frame())?;
            unsealed = Run::after(block.end);
        } else {
            unsealed.push_block(&block)?;
        }
    }
    if !unsealed.is_empty() {
        put(unsealed.seal()?.frame())?;
    }
    out.flush().doing(|| "write the bundle".to_owned())
}

/// A bundle whose every frame has been checked. Segments are read again when they are wanted, so
/// its size does not matter.
pub struct Bundle<R> {
    file: Mutex<R>,
    /// Where each segment is, by the number of its first record.
    offsets: BTreeMap<u64, u64>,
}

impl<R: Read + Seek> Bundle<R> {
    pub fn open(mut file: R) -> Result<(Self, Tip)> {
        let first = read_frame(&mut file, Kind::Manifest)?;
        let Manifest { tip } =
            frame::read_value(Kind::Manifest, &first).map_err(|flaw| match flaw {
                _ if first.is_empty() => Error::NotASave("the file is empty"),
                _ if first.starts_with(b"SUNH") || first.starts_with(b"SUNB") => {
                    Error::NotASave("the file is one part of a save folder; give the folder")
                }
                // With one byte of the signature wrong, it is a damaged bundle and not a stranger.
                Flaw::Foreign if first.iter().zip(b"SUNM").filter(|(a, b)| a == b).count() < 3 => {
                    Error::NotASave("the file is not a .sunlog bundle")
                }
                flaw => flaw.at(0, "the bundle's manifest"),
            })?;

        let mut offsets = BTreeMap::new();
        let (mut mark, mut offset) = (Mark::default(), first.len() as u64);
        while mark.records < tip.mark.records {
            let block = read_block(&mut file, &mark, offset)?;
            offsets.insert(mark.records, offset);
            (mark, offset) = (block.end, offset + block.frame().len() as u64);
        }
        if mark != tip.mark || tip.through < mark.tick {
            return Err(Error::damaged(
                mark.records,
                "the log does not end as the manifest says",
            ));
        }
        if !read_frame(&mut file, Kind::Block)?.is_empty() {
            let problem = format!("the bundle should end at byte {offset}, and goes on");
            return Err(Error::damaged(mark.records, problem));
        }
        Ok((
            Self {
                file: Mutex::new(file),
                offsets,
            },
            tip,
        ))
    }
}

impl<R: Read + Seek + Send> Source for Bundle<R> {
    fn block_after(&self, mark: &Mark) -> Result<Block> {
        let missing = || Error::damaged(mark.records, "no segment of the bundle starts here");
        let &offset = self.offsets.get(&mark.records).ok_or_else(missing)?;
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))
            .doing(|| "read the bundle".to_owned())?;
        read_block(&mut *file, mark, offset)
    }
}

fn read_block(file: &mut impl Read, start: &Mark, offset: u64) -> Result<Block> {
    let place = format!("the bundle's segment at byte {offset}");
    let block = Block::read(&read_frame(file, Kind::Block)?);
    let block = block.map_err(|flaw| flaw.at(start.records, &place))?;
    if block.start != *start {
        return Err(Error::damaged(
            start.records,
            format!("{place} is not the next in the chain"),
        ));
    }
    Ok(block)
}

/// Reads as much of the next frame as there is. The caller finds out what is wrong with it.
fn read_frame(file: &mut impl Read, kind: Kind) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut read = |count: usize, bytes: &mut Vec<u8>| {
        file.take(count as u64)
            .read_to_end(bytes)
            .doing(|| "read the bundle".to_owned())
    };
    read(frame::PREFIX_BYTES, &mut bytes)?;
    if let Ok(length) = frame::length(kind, &bytes) {
        read(length - frame::PREFIX_BYTES, &mut bytes)?;
    }
    Ok(bytes)
}
