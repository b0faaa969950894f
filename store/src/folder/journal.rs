//! The journal: a copy of the log in plain files. Sealed segments never change, and commits are
//! appended to one tail until there are enough to seal.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use super::files;
use crate::Error;
use crate::error::{Doing, Result};
use crate::log::block::Block;
use crate::log::frame::Flaw;

pub const FOLDER: &str = "journal";
const TAIL: &str = "tail";
const SEGMENT: &str = ".segment";

fn segment_name(first_record: u64) -> String {
    format!("{first_record:012}{SEGMENT}")
}

pub fn segment_path(save: &Path, first_record: u64) -> PathBuf {
    save.join(FOLDER).join(segment_name(first_record))
}

pub fn tail_path(save: &Path) -> PathBuf {
    save.join(FOLDER).join(TAIL)
}

pub fn write_segment(save: &Path, block: &Block) -> Result<()> {
    files::make_folder(&save.join(FOLDER))?;
    files::replace(&segment_path(save, block.start.records), block.frame())
}

/// Whether a name in the journal's folder is one that a save would have.
pub fn is_ours(name: &str) -> bool {
    name == TAIL || name.ends_with(SEGMENT)
}

/// The journal as it was found.
pub struct Journal {
    save: PathBuf,
    /// The first record of each segment file, ascending.
    pub segments: Vec<u64>,
    /// The tail's blocks, as far as they are whole.
    pub tail: Vec<Block>,
    /// Whether the tail goes on after them, with a torn write or with damage.
    pub has_leftovers: bool,
}

impl Journal {
    pub fn read(save: &Path) -> Result<Self> {
        let bytes = files::read(&tail_path(save))?.unwrap_or_default();
        let (mut tail, mut rest) = (Vec::new(), &bytes[..]);
        loop {
            match Block::take(rest) {
                Ok((block, after)) => {
                    tail.push(block);
                    rest = after;
                }
                Err(flaw @ Flaw::Format(_)) => return Err(flaw.at(0, TAIL)),
                Err(_) => break,
            }
        }
        let names = files::list(&save.join(FOLDER))?;
        let mut segments: Vec<u64> = names
            .iter()
            .filter_map(|name| name.strip_suffix(SEGMENT)?.parse().ok())
            .collect();
        segments.sort_unstable();
        Ok(Self {
            save: save.to_owned(),
            segments,
            tail,
            has_leftovers: !rest.is_empty(),
        })
    }

    /// A segment that was sealed after the journal was read counts as missing. It could run past
    /// the end that was found then, and its records are in the tail that was read.
    pub fn segment(&self, first_record: u64) -> Result<Block> {
        let place = format!("{FOLDER}/{}", segment_name(first_record));
        let missing = || Error::damaged(first_record, format!("{place} is missing"));
        self.segments
            .binary_search(&first_record)
            .map_err(|_| missing())?;
        let bytes = files::read(&segment_path(&self.save, first_record))?.ok_or_else(missing)?;
        let block = Block::read(&bytes).map_err(|flaw| flaw.at(first_record, &place))?;
        if block.start.records != first_record {
            return Err(Error::damaged(
                first_record,
                format!("{place} holds other records"),
            ));
        }
        Ok(block)
    }
}

/// The tail, open to append to.
pub struct Tail {
    path: PathBuf,
    file: File,
}

impl Tail {
    /// Makes the tail hold just `blocks`. It is written anew even if it looks right, because after
    /// a kill or a failed sync what can be read from it may not be on the disk.
    pub fn reset(save: &Path, blocks: &[Block]) -> Result<Self> {
        let path = tail_path(save);
        files::replace(
            &path,
            &blocks
                .iter()
                .flat_map(Block::frame)
                .copied()
                .collect::<Vec<_>>(),
        )?;
        let file = File::options()
            .write(true)
            .open(&path)
            .and_then(|mut file| {
                file.seek(std::io::SeekFrom::End(0))?;
                Ok(file)
            });
        Ok(Self {
            file: file.doing(|| format!("open {path:?}"))?,
            path,
        })
    }

    pub fn append(&mut self, block: &Block) -> Result<()> {
        let written = self
            .file
            .write_all(block.frame())
            .and_then(|()| self.file.sync_data());
        written.doing(|| format!("write {:?}", self.path))
    }

    /// Empties it, once its blocks are in a segment.
    pub fn clear(&mut self) -> Result<()> {
        let mut clear = || {
            self.file.set_len(0)?;
            self.file.rewind()?;
            self.file.sync_data()
        };
        clear().doing(|| format!("empty {:?}", self.path))
    }
}
