//! All that touches sled. It holds a copy of the log, the current state and the snapshots.
//!
//! sled 0.34 needs care, which is all taken here. Its flush is no fsync, so its files are synced
//! after it. It never syncs large values, so values are cut into 4 KiB chunks. It can panic on
//! damaged files, so every call is guarded. It can also silently open with older data, so nothing
//! read from it is trusted until its checksum and its place on the chain have been checked.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sunstone_core::Digest;
use tempfile::TempDir;

use super::files;
use crate::Error;
use crate::error::{Doing, Result};
use crate::log::block::Block;
use crate::log::encode;
use crate::log::frame::{self, Kind};
use crate::snapshot::{Parts, Root, Snapshot};

pub const FOLDER: &str = "sled";
const CHUNK_BYTES: usize = 4096;
const CACHE_BYTES: u64 = 8 << 20;
/// sled's own threads keep its file locked for a moment after it is dropped.
const LOCK_TRIES: u32 = 1000;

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

pub struct Database {
    sled: sled::Db,
    folder: PathBuf,
    /// For a reader's copy. It is last, so that it is deleted after sled has closed.
    _scratch: Option<TempDir>,
}

impl Database {
    /// Opens a save's sled, creating it if it is absent. Gives nothing if it is too damaged to open.
    pub fn open(save: &Path) -> Result<Option<Self>> {
        let folder = save.join(FOLDER);
        files::make_folder(&folder)?;
        // A kill while sled was opening leaves this behind, and then it never opens again.
        for name in files::list(&folder)?
            .iter()
            .filter(|name| name.ends_with(".generating"))
        {
            fs::remove_file(folder.join(name)).doing(|| format!("tidy {folder:?}"))?;
        }
        let config = sled::Config::new()
            .path(&folder)
            .cache_capacity(CACHE_BYTES)
            .flush_every_ms(None);
        let mut opened = guarded(|| config.open());
        for _ in 0..LOCK_TRIES {
            if !opened
                .as_ref()
                .is_err_and(|error| error.to_string().contains("acquire lock"))
            {
                break;
            }
            std::thread::sleep(Duration::from_millis(5));
            opened = guarded(|| config.open());
        }
        match opened {
            Err(error) if is_damage(&error) => Ok(None),
            other => {
                let sled = other.doing(|| format!("open {folder:?}"))?;
                Ok(Some(Self {
                    sled,
                    folder,
                    _scratch: None,
                }))
            }
        }
    }

    /// Copies a save's sled to a scratch folder, which stands in for the save.
    pub fn copy(save: &Path) -> Result<TempDir> {
        let copy = || {
            let scratch = tempfile::tempdir()?;
            files::if_present(copy_folder(
                &save.join(FOLDER),
                &scratch.path().join(FOLDER),
            ))?;
            Ok(scratch)
        };
        copy().doing(|| format!("copy {:?} to a temporary folder", save.join(FOLDER)))
    }

    /// Opens what [`copy`](Self::copy) made. A reader can do without it, so it gives no error.
    pub fn open_copy(scratch: TempDir) -> Option<Self> {
        let database = Self::open(scratch.path()).ok()??;
        Some(Self {
            _scratch: Some(scratch),
            ..database
        })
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
        let stored = batch.check(self.keys_under(&Shelf::CurrentParts.key(&[])))?;
        batch.remove(
            stored
                .into_iter()
                .filter(|key| !key.get(..33).is_some_and(|k| wanted.contains(k))),
        );
        batch.put_snapshot(&Shelf::Current.key(&[]), Shelf::CurrentParts, current)?;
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
        guarded(|| self.sled.flush()).doing(|| format!("write {:?}", self.folder))?;
        files::sync_file(&self.folder.join("db"))?;
        let blobs = self.folder.join("blobs");
        let names = files::list(&blobs)?;
        for name in &names {
            match files::sync_file(&blobs.join(name)) {
                // sled has just removed it.
                Err(Error::Io { cause, .. }) if cause.kind() == ErrorKind::NotFound => {}
                other => other?,
            }
        }
        if names.is_empty() {
            Ok(())
        } else {
            files::sync_folder(&blobs)
        }
    }

    /// Makes durable the files that sled writes only as it opens.
    pub fn sync_layout(&self) -> Result<()> {
        for name in files::list(&self.folder)? {
            let path = self.folder.join(name);
            if path.is_file() {
                files::sync_file(&path)?;
            }
        }
        files::sync_folder(&self.folder)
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

    fn check<T>(&self, result: io::Result<T>) -> Result<T> {
        result.doing(|| format!("write {:?}", self.database.folder))
    }

    fn remove(&mut self, keys: impl IntoIterator<Item = sled::IVec>) {
        keys.into_iter().for_each(|key| self.changes.remove(key));
    }

    /// Writes a value, unless it is there already.
    fn put(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        if self.database.get(key).unwrap_or_default() != value {
            self.remove(self.check(self.database.keys_under(key))?);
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
        self.remove(self.check(self.database.keys(range))?);
        for block in blocks {
            self.insert(&Shelf::Log.numbered(block.start.records), block.frame());
        }
        Ok(())
    }

    fn put_snapshot(&mut self, key: &[u8], parts: Shelf, snapshot: &Snapshot) -> Result<()> {
        for (hash, bytes) in &snapshot.parts.0 {
            self.put(&parts.key(hash.as_bytes()), bytes)?;
        }
        self.put(key, &frame::wrap(Kind::Root, &encode(&snapshot.root)?)?)
    }

    fn apply(mut self) -> Result<()> {
        let changes = std::mem::take(&mut self.changes);
        self.check(guarded(|| self.database.sled.apply_batch(changes)))
    }
}

/// Runs a call into sled. A panic, or any failure but the system's, comes back as bad data.
fn guarded<T>(call: impl FnOnce() -> sled::Result<T>) -> io::Result<T> {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(sled::Error::Io(error))) => Err(error),
        Ok(Err(other)) => Err(io::Error::new(ErrorKind::InvalidData, other.to_string())),
        Err(_) => Err(io::Error::new(ErrorKind::InvalidData, "sled panicked")),
    }
}

/// Whether sled failed for what is in its files, and not for want of room or permission.
pub fn is_damage(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::InvalidData | ErrorKind::UnexpectedEof | ErrorKind::NotFound
    )
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &target)?;
        } else {
            // Not `fs::copy`, which would make the copy of a read-only save read-only too.
            io::copy(
                &mut fs::File::open(entry.path())?,
                &mut fs::File::create(target)?,
            )?;
        }
    }
    Ok(())
}
