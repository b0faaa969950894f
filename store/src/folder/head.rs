//! The `head` file: how much of the log has been acknowledged. It is what tells a torn write from
//! a loss. It has two slots, written in turn, so one is always whole.

use std::io::Write;
use std::path::Path;

use super::disk::Output;
use super::files::{self, Draft};
use crate::error::{Doing, Result};
use crate::log::encode;
use crate::log::frame::{self, Flaw, Kind};
use crate::log::mark::Tip;

pub const FILE: &str = "head";
/// A page each, so that no torn write can reach both.
const SLOT_BYTES: usize = 4096;

/// The head file as it was found.
#[derive(Clone, Copy)]
pub struct Head {
    /// The later of the slots that can be read, if either can.
    pub tip: Option<Tip>,
    /// Whether every byte is as it was written.
    pub is_whole: bool,
}

pub fn read(save: &Path) -> Result<Head> {
    let bytes = files::read(&save.join(FILE), 2 * SLOT_BYTES)?.unwrap_or_default();
    let mut tips = Vec::new();
    for slot in bytes.chunks(SLOT_BYTES).take(2) {
        match frame::read_value::<Tip>(Kind::Head, slot) {
            Ok(tip) => tips.push(tip),
            Err(flaw @ Flaw::Format(_)) => return Err(flaw.at(0, FILE)),
            Err(_) => {}
        }
    }
    let slots = tips.iter().map(slot).collect::<Result<Vec<_>>>()?;
    let possible = tips.into_iter().filter(|tip| tip.through >= tip.mark.tick);
    Ok(Head {
        is_whole: slots.len() == 2 && slots.concat() == bytes,
        tip: possible.max_by_key(|tip| (tip.mark.records, tip.through)),
    })
}

fn slot(tip: &Tip) -> Result<Vec<u8>> {
    let mut bytes = frame::wrap(Kind::Head, &encode(tip)?)?;
    bytes.resize(SLOT_BYTES, 0);
    Ok(bytes)
}

pub struct HeadFile(Output);

/// The head of a new save. It comes before the journal, so a journal without one is always damage.
pub fn create(save: &Path, tip: &Tip) -> Result<()> {
    Draft::within(&save.join(FILE))?
        .holding(&slot(tip)?.repeat(2))?
        .publish()
}

impl HeadFile {
    pub fn is_in_place(&self) -> std::io::Result<bool> {
        self.0.is_in_place(2 * SLOT_BYTES as u64)
    }

    /// Makes both slots say `tip`.
    pub fn reset(save: &Path, tip: &Tip) -> Result<Self> {
        let path = save.join(FILE);
        let slots = slot(tip)?.repeat(2);
        Draft::within(&path)?.holding(&slots)?.replace()?;
        let output = Output::open(&path, 0).doing(|| format!("open {path:?}"))?;
        Ok(Self(output))
    }

    pub fn write(&mut self, tip: &Tip) -> Result<()> {
        let file = &mut self.0;
        file.offset %= 2 * SLOT_BYTES as u64;
        let written = file.write_all(&slot(tip)?).and_then(|()| file.sync());
        written.doing(|| format!("write {:?}", file.path))
    }
}
