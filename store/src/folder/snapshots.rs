//! A save's `snapshots/`: the state at the end of each segment, so that a reader never folds far.
//! They can all be derived again from the log.

use std::path::Path;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::erased::StateType;
use super::files::{self, Draft};
use crate::error::Result;
use crate::limits;
use crate::log::block::DEFLATE_LEVEL;
use crate::log::frame::{self, Kind};
use crate::log::mark::{Mark, Tip};
use crate::log::{decode, encode};
use crate::snapshot::{Packed, Snapshot};

pub const FOLDER: &str = "snapshots";
const ENDING: &str = ".snapshot";
/// A state of N times this size is stored at about one segment in N. That keeps the snapshots' disk
/// use in proportion to the log, and a reader's folding in proportion to the state.
const BYTES_A_SEGMENT: usize = 256 << 10;

/// Returns a snapshot's path within the save.
pub fn file(records: u64) -> String {
    format!("{FOLDER}/{records:012}{ENDING}")
}

/// Returns the record count of each snapshot, ascending.
pub fn places(save: &Path) -> Result<Vec<u64>> {
    let names = files::list(&save.join(FOLDER))?;
    Ok((names.iter().filter_map(|it| files::number_in(it, ENDING))).collect())
}

/// A snapshot file whose checksum is right.
pub struct SnapshotFile {
    pub mark: Mark,
    pub schema: u32,
    /// The compressed state. It is empty where a large state was skipped: see `BYTES_A_SEGMENT`.
    deflated: Vec<u8>,
}

/// Reads a snapshot file. Returns `None` if it is missing or damaged.
pub fn read(save: &Path, records: u64) -> Result<Option<SnapshotFile>> {
    let bytes = files::read(&save.join(file(records)), frame::LARGEST_BYTES)?;
    Ok(bytes.and_then(|bytes| {
        let (body, []) = frame::unwrap(Kind::Snapshot, &bytes).ok()? else {
            return None;
        };
        let ((mark, schema), deflated): ((Mark, _), _) = postcard::take_from_bytes(body).ok()?;
        (mark.records == records).then(|| SnapshotFile {
            mark,
            schema,
            deflated: deflated.to_vec(),
        })
    }))
}

impl SnapshotFile {
    pub fn has_state(&self) -> bool {
        !self.deflated.is_empty()
    }

    pub fn unpack(&self) -> Option<Snapshot> {
        let bytes = decompress_to_vec_with_limit(&self.deflated, limits::STATE_BYTES).ok()?;
        let packed: Packed = decode(&bytes).ok()?;
        Some(packed.into_snapshot(Tip::after(self.mark), self.schema))
    }
}

/// Returns the bytes of the snapshot file at the end of a segment.
pub fn frame(mark: &Mark, state: &dyn StateType) -> Result<Vec<u8>> {
    let (mut body, packed) = (encode(&(mark, state.schema()))?, encode(&state.pack()?)?);
    // The head hash decides which segments get a state, so every copy of a log picks the same ones.
    let [a, b, ..] = *mark.head.as_bytes();
    let one_in = packed.len().div_ceil(BYTES_A_SEGMENT);
    if packed.len() <= limits::STATE_BYTES && usize::from(u16::from_le_bytes([a, b])) % one_in == 0
    {
        let deflated = compress_to_vec(&packed, DEFLATE_LEVEL);
        if body.len() + deflated.len() <= limits::FRAME_BODY_BYTES {
            body.extend(deflated);
        }
    }
    frame::wrap(Kind::Snapshot, &body)
}

/// Writes the snapshot at the end of a segment, unless the file already has the same bytes.
pub fn write(save: &Path, mark: &Mark, state: &dyn StateType) -> Result<()> {
    let (path, bytes) = (save.join(file(mark.records)), frame(mark, state)?);
    let folder = files::make_own_folder(save, FOLDER)?;
    if files::read(&path, frame::LARGEST_BYTES)?.is_some_and(|found| found == bytes) {
        // After a failure its rename may not be fsynced yet.
        return files::sync_folder(&folder);
    }
    if path.is_dir() {
        files::set_aside(save, &path)?;
    }
    Draft::within(&path)?.holding(&bytes)?.replace()
}

/// Removes every snapshot whose record count is not in `kept`, which must be sorted.
pub fn remove_others(save: &Path, kept: &[u64]) -> Result<()> {
    (places(save)?.into_iter())
        .filter(|records| kept.binary_search(records).is_err())
        .try_for_each(|records| files::remove(&save.join(file(records))))
}
