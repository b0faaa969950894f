//! The `head` file: how much of the log has been acknowledged. It is what tells a torn write from
//! a loss. It has two slots, written in turn, so one is always whole.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::files;
use crate::error::{Doing, Result};
use crate::log::encode;
use crate::log::frame::{self, Flaw, Kind};
use crate::log::mark::Tip;

pub const FILE: &str = "head";
/// A page each, so that no torn write can reach both.
const SLOT_BYTES: usize = 4096;

/// The later of the slots that are whole, if either is.
pub fn read(save: &Path) -> Result<Option<Tip>> {
    let bytes = files::read(&save.join(FILE))?.unwrap_or_default();
    let mut tips = Vec::new();
    for slot in bytes.chunks(SLOT_BYTES).take(2) {
        match frame::read_value::<Tip>(Kind::Head, slot) {
            Ok(tip) => tips.push(tip),
            Err(flaw @ Flaw::Format(_)) => return Err(flaw.at(0, FILE)),
            Err(_) => {}
        }
    }
    Ok(tips
        .into_iter()
        .max_by_key(|tip| (tip.mark.records, tip.through)))
}

fn slot(tip: &Tip) -> Result<Vec<u8>> {
    let mut bytes = frame::wrap(Kind::Head, &encode(tip)?)?;
    bytes.resize(SLOT_BYTES, 0);
    Ok(bytes)
}

pub struct HeadFile {
    path: PathBuf,
    file: File,
    next_slot: usize,
}

impl HeadFile {
    /// Makes both slots say `tip`.
    pub fn reset(save: &Path, tip: &Tip) -> Result<Self> {
        let path = save.join(FILE);
        files::replace(&path, &slot(tip)?.repeat(2))?;
        let file = File::options()
            .write(true)
            .open(&path)
            .doing(|| format!("open {path:?}"))?;
        Ok(Self {
            path,
            file,
            next_slot: 0,
        })
    }

    pub fn write(&mut self, tip: &Tip) -> Result<()> {
        let bytes = slot(tip)?;
        let mut write = || {
            self.file
                .seek(SeekFrom::Start((self.next_slot * SLOT_BYTES) as u64))?;
            self.file.write_all(&bytes)?;
            self.file.sync_data()
        };
        write().doing(|| format!("write {:?}", self.path))?;
        self.next_slot = 1 - self.next_slot;
        Ok(())
    }
}
