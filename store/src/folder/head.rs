//! The `head` file: how much of the log has been acknowledged. That distinguishes a torn write from
//! lost records. It has two slots, written alternately, so one is always intact. A slot also carries
//! the commits that sled does not have yet, and so is their second copy.

use std::cmp::Reverse;
use std::io::Write;
use std::path::Path;

use super::disk::Output;
use super::files::{self, Draft};
use crate::error::{IoContext, Result};
use crate::log::block::Block;
use crate::log::encode;
use crate::log::frame::{self, Flaw, Kind};
use crate::log::mark::Tip;

pub const FILE: &str = "head";
/// Each slot is one disk page, so that no torn write can damage both.
const SLOT_BYTES: usize = 4096;
/// What is left of a slot after its frame and the longest tip.
const CARRIED_BYTES: usize = SLOT_BYTES - 128;

/// The head file as it was found.
#[derive(Clone)]
pub struct Head {
    /// The later of the slots that can be read, if either can.
    pub tip: Option<Tip>,
    /// The commits that lead up to that tip from the end of sled's.
    pub carried: Vec<Block>,
    /// Whether every byte is as it was written.
    pub is_whole: bool,
    /// Whether the folder is laid out as formats 1 to 3 had it, with no snapshot files.
    pub has_old_layout: bool,
}

impl Head {
    /// How many records sled is known to have had.
    pub fn records_in_sled(&self) -> u64 {
        let first = self.carried.first().map(|it| it.start.records);
        first.or(self.tip.map(|it| it.acknowledged())).unwrap_or(0)
    }
}

pub fn can_carry(blocks: &[Block]) -> bool {
    blocks.iter().map(|it| it.frame().len()).sum::<usize>() <= CARRIED_BYTES
}

pub fn read(save: &Path) -> Result<Head> {
    read_file(&save.join(FILE))
}

/// Returns when a save's last commit was made, in seconds since 1970, if its head says. It reads nothing else.
pub fn saved_at(save: &Path) -> Option<u64> {
    read(save).ok()?.tip?.saved_at
}

pub fn read_file(path: &Path) -> Result<Head> {
    let bytes = files::read(path, 2 * SLOT_BYTES)?.unwrap_or_default();
    let mut head = Head {
        tip: None,
        carried: Vec::new(),
        is_whole: bytes.len() == 2 * SLOT_BYTES,
        has_old_layout: false,
    };
    for slot in bytes.chunks(SLOT_BYTES).take(2) {
        match read_slot(slot) {
            Ok((tip, carried, padding)) => {
                head.is_whole &= padding.iter().all(|&byte| byte == 0);
                head.has_old_layout |= frame::format(slot) == 1;
                // Of two slots with one tip, the later carries less.
                let order = |tip: Tip, carried: &[Block]| (tip.reach(), Reverse(carried.len()));
                let is_later = head
                    .tip
                    .is_none_or(|it| order(it, &head.carried) <= order(tip, &carried));
                if is_later && tip.through >= tip.mark.tick {
                    (head.tip, head.carried) = (Some(tip), carried);
                }
            }
            Err(flaw @ Flaw::Format { .. }) => return Err(flaw.at(0, FILE)),
            Err(_) => head.is_whole = false,
        }
    }
    Ok(head)
}

/// Returns a slot's tip, its blocks, and the bytes after its frame.
fn read_slot(slot: &[u8]) -> std::result::Result<(Tip, Vec<Block>, &[u8]), Flaw> {
    let (body, padding) = frame::unwrap(Kind::Head, slot)?;
    let (tip, mut rest) = postcard::take_from_bytes(body).map_err(|_| Flaw::Malformed)?;
    let mut carried = Vec::new();
    while !rest.is_empty() {
        let (block, after) = Block::take(rest)?;
        carried.push(block);
        rest = after;
    }
    Ok((tip, carried, padding))
}

fn slot(tip: &Tip, carried: &[Block]) -> Result<Vec<u8>> {
    let mut body = encode(tip)?;
    body.extend(carried.iter().flat_map(Block::frame));
    let mut bytes = frame::wrap(Kind::Head, &body)?;
    bytes.resize(SLOT_BYTES, 0);
    Ok(bytes)
}

pub struct HeadFile {
    output: Output,
    /// What was last written to it.
    bytes: Vec<u8>,
}

/// Creates the head of a new save. It is written before the journal, so a journal without a head is
/// always damage.
pub fn create(save: &Path, tip: &Tip) -> Result<()> {
    Draft::within(&save.join(FILE))?
        .holding(&slot(tip, &[])?.repeat(2))?
        .publish()
}

impl HeadFile {
    /// Whether the file is still the one that was written. Its bytes are compared too, since
    /// copying another head over it changes neither its inode nor its length.
    pub fn is_in_place(&self) -> std::io::Result<bool> {
        Ok(self.output.is_in_place(2 * SLOT_BYTES as u64)? && self.output.holds(&self.bytes)?)
    }

    /// Replaces the head file with one that has `tip` in both slots, and opens it.
    pub fn reset(save: &Path, tip: &Tip) -> Result<Self> {
        let path = save.join(FILE);
        let slots = slot(tip, &[])?.repeat(2);
        Draft::within(&path)?.holding(&slots)?.replace()?;
        let output = Output::open(&path, 0).io_context(|| format!("open {path:?}"))?;
        Ok(Self {
            output,
            bytes: slots,
        })
    }

    /// [`can_carry`] must hold of `carried`.
    pub fn write(&mut self, tip: &Tip, carried: &[Block]) -> Result<()> {
        let (file, slot) = (&mut self.output, slot(tip, carried)?);
        file.offset %= 2 * SLOT_BYTES as u64;
        self.bytes[file.offset as usize..][..SLOT_BYTES].copy_from_slice(&slot);
        let written = file.write_all(&slot).and_then(|()| file.sync());
        written.io_context(|| format!("write {:?}", file.path))
    }
}
