//! Scans a file for intact blocks, skipping any other bytes between them.

use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use crate::bundle::read_frame;
use crate::error::{IoContext, Result};
use crate::folder::disk;
use crate::limits;
use crate::log::block::Block;
use crate::log::frame::Kind;

const START: u32 = u32::from_be_bytes(*b"SUNB");
/// The most bytes that are read in frames that turn out to be bad. A file full of false signatures
/// would otherwise take quadratic time.
const MOST_WASTED_BYTES: usize = 256 << 20;

/// Calls `found` with each block and its offset. An error ends the scan with what was found so far.
pub fn scan(path: &Path, mut found: impl FnMut(u64, &Block)) -> Result<()> {
    let action = || format!("read {path:?}");
    let mut file = BufReader::new(disk::open(path).io_context(action)?);
    let (mut offset, mut last_four, mut wasted, mut blocks) = (0, 0u32, 0, 0);
    while offset < limits::BUNDLE_BYTES && wasted < MOST_WASTED_BYTES {
        let Some(byte) = (&mut file).bytes().next() else {
            break;
        };
        last_four = last_four << 8 | u32::from(byte.io_context(action)?);
        offset += 1;
        if last_four != START {
            continue;
        }
        file.seek_relative(-4).io_context(action)?;
        let bytes = read_frame(&mut file, Kind::Block)?;
        match Block::read(&bytes) {
            Ok(_) if blocks == limits::BUNDLE_SEGMENTS => break,
            Ok(block) => {
                found(offset - 4, &block);
                (offset, last_four, blocks) = (offset - 4 + bytes.len() as u64, 0, blocks + 1);
            }
            Err(_) => {
                wasted += bytes.len() + file.capacity();
                file.seek(SeekFrom::Start(offset)).io_context(action)?;
            }
        }
    }
    Ok(())
}

pub fn block_at(path: &Path, offset: u64) -> Option<Block> {
    let mut file = disk::open(path).ok()?;
    file.seek(SeekFrom::Start(offset)).ok()?;
    Block::read(&read_frame(&mut file, Kind::Block).ok()?).ok()
}
