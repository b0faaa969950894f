//! The `head` file: how much of the log has been acknowledged. That distinguishes a torn write from
//! lost records. It has two slots, written alternately, so one is always intact.

use std::io::Write;
use std::path::Path;

use super::disk::{self, Output};
use super::files::{self, Draft};
use crate::error::{IoContext, Result};
use crate::log::encode;
use crate::log::frame::{self, Flaw, Kind};
use crate::log::mark::Tip;

pub const FILE: &str = "head";
/// Each slot is one disk page, so that no torn write can damage both.
const SLOT_BYTES: usize = 4096;

/// The head file as it was found.
#[derive(Clone, Copy)]
pub struct Head {
    /// The later of the slots that can be read, if either can.
    pub tip: Option<Tip>,
    /// Whether every byte is as it was written.
    pub is_whole: bool,
    /// Whether the folder is laid out as formats 1 to 3 had it, with no snapshot files.
    pub has_old_layout: bool,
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
        is_whole: bytes.len() == 2 * SLOT_BYTES,
        has_old_layout: false,
    };
    for slot in bytes.chunks(SLOT_BYTES).take(2) {
        match frame::read_value::<Tip>(Kind::Head, slot) {
            Ok(tip) => {
                let padding = frame::unwrap(Kind::Head, slot).map_or(slot, |(_, rest)| rest);
                head.is_whole &= padding.iter().all(|&byte| byte == 0);
                head.has_old_layout |= frame::format(slot) == 1;
                let possible = Some(tip).filter(|tip| tip.through >= tip.mark.tick);
                head.tip = head.tip.into_iter().chain(possible).max_by_key(Tip::reach);
            }
            Err(flaw @ Flaw::Format { .. }) => return Err(flaw.at(0, FILE)),
            Err(_) => head.is_whole = false,
        }
    }
    Ok(head)
}

fn slot(tip: &Tip) -> Result<Vec<u8>> {
    let mut bytes = frame::wrap(Kind::Head, &encode(tip)?)?;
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
        .holding(&slot(tip)?.repeat(2))?
        .publish()
}

impl HeadFile {
    /// Whether the file is still the one that was written. Its bytes are compared too, since
    /// copying another head over it changes neither its inode nor its length.
    pub fn is_in_place(&self) -> std::io::Result<bool> {
        Ok(self.output.is_in_place(2 * SLOT_BYTES as u64)?
            && disk::read(&self.output.path, 2 * SLOT_BYTES)? == self.bytes)
    }

    /// Replaces the head file with one that has `tip` in both slots, and opens it.
    pub fn reset(save: &Path, tip: &Tip) -> Result<Self> {
        let path = save.join(FILE);
        let slots = slot(tip)?.repeat(2);
        Draft::within(&path)?.holding(&slots)?.replace()?;
        let output = Output::open(&path, 0).io_context(|| format!("open {path:?}"))?;
        Ok(Self {
            output,
            bytes: slots,
        })
    }

    pub fn write(&mut self, tip: &Tip) -> Result<()> {
        let (file, slot) = (&mut self.output, slot(tip)?);
        file.offset %= 2 * SLOT_BYTES as u64;
        self.bytes[file.offset as usize..][..SLOT_BYTES].copy_from_slice(&slot);
        let written = file.write_all(&slot).and_then(|()| file.sync());
        written.io_context(|| format!("write {:?}", file.path))
    }
}
