//! All that touches sled. It holds a copy of the log, the current state and the snapshots.
//!
//! sled 0.34 never syncs large values, so values are cut into 4 KiB chunks. It can also silently
//! open with older data, so nothing read from it is trusted until its checksum and its place on the
//! chain have been checked.

mod guard;

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sunstone_core::Digest;
use tempfile::TempDir;

use self::guard::guarded;
use super::disk::{self, Call};
use super::files;
use crate::Error;
use crate::error::{Doing, Result};
use crate::log::block::Block;
use crate::log::encode;
use crate::log::frame::{self, Kind};
use crate::snapshot::{Contents, Parts, Root, Snapshot};

pub const FOLDER: &str = "sled";
/// Where a new one is built.
pub const NEW: &str = "new-sled.unfinished";
const CHUNK_BYTES: usize = 4096;
const USING: &str = "use the database";

/// A key is one of these bytes, then a name, then a chunk number.
#[derive(Clone, Copy)]
#[repr(u8)]
enum Shelf {
    /// Blocks, by their first record.
    Log = b'l',
    /// The root of the state at the last commit. It has no name.
    Current = b'n',
    /// The parts of that state, by hash. They are removed as they go out of date.
    CurrentParts = b'c',
    /// The root at the end of each segment, by its count of records.
    Snapshots = b's',
    /// Their parts, by hash.
    SnapshotParts = b'p',
}

impl Shelf {
    fn key(self, name: &[u8]) -> Vec<u8> {
        [&[self as u8], name].concat()
    }

    fn numbered(self, number: u64) -> Vec<u8> {
        self.key(&number.to_be_bytes())
    }
}

#[derive(Clone)]
pub struct Database {
    sled: sled::Db,
    folder: PathBuf,
    /// For a reader's copy. It is last, so that it is deleted after sled has closed.
    _scratch: Option<Arc<TempDir>>,
}

/// A save's sled. A kill between the two renames that end a rebuilding leaves only the new one.
pub fn locate(save: &Path) -> PathBuf {
    let [folder, new] = [FOLDER, NEW].map(|name| save.join(name));
    if !folder.exists() && new.exists() {
        new
    } else {
        folder
    }
}

/// An error that a new database would cure.
pub fn damage(problem: &str) -> Error {
    Error::Io {
        action: USING.to_owned(),
        cause: io::Error::new(ErrorKind::InvalidData, problem),
    }
}

pub fn is_damage(error: &Error) -> bool {
    matches!(error, Error::Io { action, cause } if action.starts_with(USING) && guard::is_damage(cause))
}

impl Database {
    /// Opens sled, creating it if it is absent. Gives nothing if it is too damaged to open.
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        files::make_folder(folder)?;
        Self::open_in(folder, None)
    }

    fn open_in(folder: &Path, scratch: Option<TempDir>) -> Result<Option<Self>> {
        match disk::perform(folder, Call::SledWrite, || guard::open(folder)) {
            Err(error) if guard::is_damage(&error) => Ok(None),
            other => Ok(Some(Self {
                sled: other.doing(|| format!("open {folder:?}"))?,
                folder: folder.to_owned(),
                _scratch: scratch.map(Arc::new),
            })),
        }
    }

    /// Copies a save's sled to a scratch folder, because opening sled writes to it.
    pub fn copy(save: &Path) -> Result<TempDir> {
        let folder = locate(save);
        let copy = || {
            let scratch = tempfile::tempdir()?;
            let copy = || guard::copy_folder(&folder, scratch.path());
            match disk::perform(&folder, Call::Read, copy) {
                Err(error) if !guard::is_damage(&error) => Err(error),
                _ => Ok(scratch),
            }
        };
        copy().doing(|| format!("copy {folder:?} to a temporary folder"))
    }

    /// Opens what [`copy`](Self::copy) made.
    pub fn open_copy(scratch: TempDir) -> Result<Option<Self>> {
        let folder = scratch.path().to_owned();
        Self::open_in(&folder, Some(scratch))
    }

    fn perform<T>(&self, call: Call<'_>, real: impl FnOnce() -> io::Result<T>) -> Result<T> {
        self.check(disk::perform(&self.folder, call, real))
    }

    fn check<T>(&self, result: io::Result<T>) -> Result<T> {
        result.doing(|| format!("{USING} {:?}", self.folder))
    }

    /// A value, put together from its chunks. One that cannot be read is as good as absent.
    fn get(&self, key: &[u8]) -> Option<Vec<u8>> {
        let chunks = guarded(|| {
            self.sled
                .scan_prefix(key)
                .values()
                .collect::<sled::Result<Vec<_>>>()
        });
        chunks
            .ok()
            .filter(|chunks| !chunks.is_empty())
            .map(|chunks| chunks.concat())
    }

    fn keys(&self, range: Range<Vec<u8>>) -> io::Result<Vec<sled::IVec>> {
        guarded(|| self.sled.range(range).keys().collect())
    }

    fn keys_under(&self, prefix: &[u8]) -> io::Result<Vec<sled::IVec>> {
        guarded(|| self.sled.scan_prefix(prefix).keys().collect())
    }

    pub fn block(&self, first_record: u64) -> Option<Block> {
        Block::read(&self.get(&Shelf::Log.numbered(first_record))?).ok()
    }

    /// The first record of each block.
    pub fn block_starts(&self) -> BTreeSet<u64> {
        let keys = self.keys_under(&Shelf::Log.key(&[])).unwrap_or_default();
        let start = |key: &sled::IVec| Some(u64::from_be_bytes(*key.get(1..)?.first_chunk()?));
        keys.iter().filter_map(start).collect()
    }

    /// Whether it has this segment and the snapshot at its end, whole.
    pub fn has_sealed(&self, segment: &Block) -> bool {
        let found = self.block(segment.start.records);
        let is_it = |it: Snapshot| it.root.at.mark == segment.end && it.is_whole();
        found.is_some_and(|block| (block.start, block.end) == (segment.start, segment.end))
            && self.snapshot(segment.end.records).is_some_and(is_it)
    }

    fn root(&self, key: &[u8]) -> Option<Root> {
        frame::read_value(Kind::Root, &self.get(key)?).ok()
    }

    pub fn current_root(&self) -> Option<Root> {
        self.root(&Shelf::Current.key(&[]))
    }

    /// The roots of the snapshots, in the order of the log.
    pub fn snapshot_roots(&self) -> Vec<Root> {
        let keys = self
            .keys_under(&Shelf::Snapshots.key(&[]))
            .unwrap_or_default();
        let names: BTreeSet<_> = keys.iter().filter_map(|key| key.get(..9)).collect();
        names
            .into_iter()
            .filter_map(|name| self.root(name))
            .collect()
    }

    pub fn current(&self) -> Option<Snapshot> {
        Some(self.with_parts(self.current_root()?, Shelf::CurrentParts))
    }

    pub fn snapshot(&self, records: u64) -> Option<Snapshot> {
        let root = self.root(&Shelf::Snapshots.numbered(records))?;
        Some(self.with_parts(root, Shelf::SnapshotParts))
    }

    fn with_parts(&self, root: Root, shelf: Shelf) -> Snapshot {
        // An empty part has no chunks. A missing one reads the same, and then fails its hash.
        let part = |hash: Digest| {
            (
                hash,
                self.get(&shelf.key(hash.as_bytes())).unwrap_or_default(),
            )
        };
        Snapshot {
            parts: Parts(root.contents.parts().map(part).collect()),
            root,
        }
    }

    /// Writes blocks and the state that they lead to, as one. The blocks take the place of
    /// whatever the log has from the first of them on.
    pub fn commit(&self, blocks: &[Block], current: &Snapshot) -> Result<()> {
        let mut batch = Batch::new(self);
        if let Some(first) = blocks.first() {
            batch.put_blocks(first.start.records..u64::MAX, blocks)?;
        }
        let wanted: BTreeSet<_> = current
            .parts
            .0
            .keys()
            .map(|hash| Shelf::CurrentParts.key(hash.as_bytes()))
            .collect();
        let stored = self.check(self.keys_under(&Shelf::CurrentParts.key(&[])))?;
        batch.remove(
            stored
                .into_iter()
                .filter(|key| !key.get(..33).is_some_and(|k| wanted.contains(k))),
        );
        batch.put_snapshot(&Shelf::Current.key(&[]), Shelf::CurrentParts, current)?;
        batch.apply()
    }

    /// The same for a block at the end, when the state that is there is known to be `stored`.
    pub fn append(
        &self,
        block: Option<&Block>,
        changes: &Snapshot,
        stored: &Contents,
    ) -> Result<()> {
        let mut batch = Batch::new(self);
        if let Some(block) = block {
            batch.insert(&Shelf::Log.numbered(block.start.records), block.frame());
        }
        let key = |hash: &Digest| Shelf::CurrentParts.key(hash.as_bytes());
        let [old, new]: [BTreeSet<_>; 2] =
            [stored, &changes.root.contents].map(|it| it.parts().collect());
        for hash in old.difference(&new) {
            batch.remove(self.check(self.keys_under(&key(hash)))?);
        }
        for (hash, bytes) in changes.parts.0.iter().filter(|it| !old.contains(it.0)) {
            batch.insert(&key(hash), bytes);
        }
        batch.put_root(&Shelf::Current.key(&[]), &changes.root)?;
        batch.apply()
    }

    /// Swaps the commits of a segment for the segment, and keeps the state at its end.
    pub fn seal(&self, segment: &Block, snapshot: &Snapshot) -> Result<()> {
        let mut batch = Batch::new(self);
        batch.put_blocks(
            segment.start.records..segment.end.records,
            std::slice::from_ref(segment),
        )?;
        let key = Shelf::Snapshots.numbered(segment.end.records);
        batch.put_snapshot(&key, Shelf::SnapshotParts, snapshot)?;
        batch.apply()
    }

    /// Makes every batch so far durable.
    pub fn sync(&self) -> Result<()> {
        self.perform(Call::SledSync, || guard::sync(&self.sled, &self.folder))
    }

    /// Makes durable the files that sled writes only as it opens.
    pub fn sync_layout(&self) -> Result<()> {
        self.perform(Call::SledWrite, || guard::sync_all_in(&self.folder))
    }
}

/// Changes that sled applies all together or not at all.
struct Batch<'a> {
    database: &'a Database,
    changes: sled::Batch,
}

impl<'a> Batch<'a> {
    fn new(database: &'a Database) -> Self {
        Self {
            database,
            changes: sled::Batch::default(),
        }
    }

    fn remove(&mut self, keys: impl IntoIterator<Item = sled::IVec>) {
        keys.into_iter().for_each(|key| self.changes.remove(key));
    }

    /// Writes a value, unless it is there already.
    fn put(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        if self.database.get(key).unwrap_or_default() != value {
            self.remove(self.database.check(self.database.keys_under(key))?);
            self.insert(key, value);
        }
        Ok(())
    }

    fn insert(&mut self, key: &[u8], value: &[u8]) {
        for (chunk, number) in value.chunks(CHUNK_BYTES).zip(0u32..) {
            self.changes
                .insert([key, &number.to_be_bytes()].concat(), chunk);
        }
    }

    fn put_blocks(&mut self, replacing: Range<u64>, blocks: &[Block]) -> Result<()> {
        let range = Shelf::Log.numbered(replacing.start)..Shelf::Log.numbered(replacing.end);
        self.remove(self.database.check(self.database.keys(range))?);
        for block in blocks {
            self.insert(&Shelf::Log.numbered(block.start.records), block.frame());
        }
        Ok(())
    }

    fn put_snapshot(&mut self, key: &[u8], parts: Shelf, snapshot: &Snapshot) -> Result<()> {
        for (hash, bytes) in &snapshot.parts.0 {
            self.put(&parts.key(hash.as_bytes()), bytes)?;
        }
        self.put_root(key, &snapshot.root)
    }

    fn put_root(&mut self, key: &[u8], root: &Root) -> Result<()> {
        self.put(key, &frame::wrap(Kind::Root, &encode(root)?)?)
    }

    fn apply(self) -> Result<()> {
        let apply = || guarded(|| self.database.sled.apply_batch(self.changes));
        self.database.perform(Call::SledWrite, apply)
    }
}
