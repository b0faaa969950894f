//! All the code that uses sled, which holds a copy of the log and the current state.
//!
//! sled 0.34 never syncs large values, so values are cut into 4 KiB chunks. It can also silently
//! open with older data, so nothing read from it is trusted until its checksum and its place on the
//! chain have been checked.

mod guard;
pub mod image;
mod layout;
mod messages;
mod pages;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sunstone_engine::Digest;

use self::guard::{Sled, guarded};
pub use self::layout::ReadDatabase;
use self::layout::Table;
use super::disk::{self, Call};
use super::files;
use crate::Error;
use crate::error::{IoContext, Result};
use crate::log::block::Block;
use crate::log::encode;
use crate::log::frame::{self, Kind};
use crate::snapshot::{Contents, Root, Snapshot};

pub const FOLDER: &str = "sled";
/// The file in that folder that has sled's own log.
pub const DB_FILE: &str = "db";
/// The folder in which a new database is built.
pub const NEW: &str = "new-sled.unfinished";
const CHUNK_BYTES: usize = 4096;
const USING: &str = "use the database";

/// Whether the head may carry commits past sled's last.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Playing,
    Closed,
}

/// A running sled. Only the writer has one.
#[derive(Clone)]
pub struct Database {
    sled: Arc<Sled>,
    folder: PathBuf,
    /// An open handle to its `db` file, which stays readable even after the file is deleted.
    pub file: Arc<File>,
}

/// Returns the path of a save's sled folder. That is [`NEW`] if a kill came between the two renames
/// that end a rebuild.
pub fn locate(save: &Path) -> PathBuf {
    let [folder, new] = [FOLDER, NEW].map(|name| save.join(name));
    if !folder.exists() && new.exists() {
        new
    } else {
        folder
    }
}

/// Returns an error that means the database is damaged and should be rebuilt.
pub fn damage(problem: &str) -> Error {
    Error::Io {
        action: USING.to_owned(),
        cause: io::Error::new(ErrorKind::InvalidData, problem),
    }
}

pub fn is_damage(error: &Error) -> bool {
    matches!(error, Error::Io { action, cause } if action.starts_with(USING) && guard::is_damage(cause))
}

impl ReadDatabase for Database {
    fn get(&self, key: &[u8]) -> Option<Vec<u8>> {
        let chunks = || self.sled.scan_prefix(key).values().collect();
        let chunks: Vec<_> = guarded(chunks).ok()?;
        (!chunks.is_empty()).then(|| chunks.concat())
    }

    fn keys(&self, table: Table) -> Vec<Vec<u8>> {
        let keys = self.keys_under(&table.key(&[])).unwrap_or_default();
        keys.iter().map(|key| key.to_vec()).collect()
    }
}

impl Database {
    /// Opens sled, creating it if it is absent. Returns `None` if it is too damaged to open.
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        files::make_folder(folder)?;
        match Self::start(folder) {
            Err(error) if guard::is_damage(&error) => Ok(None),
            other => other.map(Some).io_context(|| format!("open {folder:?}")),
        }
    }

    /// Opens a sled that this process is building. Unlike in `open`, damage is returned as an error.
    pub fn open_new(folder: &Path) -> Result<Self> {
        files::make_folder(folder)?;
        Self::start(folder).io_context(|| format!("{USING} {folder:?}"))
    }

    fn start(folder: &Path) -> io::Result<Self> {
        disk::perform(folder, Call::SledWrite, || {
            Ok(Self {
                sled: Arc::new(guard::open(folder)?),
                file: Arc::new(File::open(folder.join(DB_FILE))?),
                folder: folder.to_owned(),
            })
        })
    }

    pub fn is_in_place(&self) -> io::Result<bool> {
        disk::is_at(&self.file, &self.folder.join(DB_FILE))
    }

    fn perform<T>(&self, call: Call<'_>, real: impl FnOnce() -> io::Result<T>) -> Result<T> {
        self.check(disk::perform(&self.folder, call, real))
    }

    fn check<T>(&self, result: io::Result<T>) -> Result<T> {
        result.io_context(|| format!("{USING} {:?}", self.folder))
    }

    fn keys_in(&self, range: Range<Vec<u8>>) -> io::Result<Vec<sled::IVec>> {
        guarded(|| self.sled.range(range).keys().collect())
    }

    fn keys_under(&self, prefix: &[u8]) -> io::Result<Vec<sled::IVec>> {
        guarded(|| self.sled.scan_prefix(prefix).keys().collect())
    }

    /// Reads every page to find damage, including pages that hold none of the store's values.
    pub fn check_pages(&self) -> Result<()> {
        self.check(self.keys_under(&[]).map(drop))
    }

    /// Writes blocks and the state after them in one atomic batch. The blocks replace whatever the
    /// log has from the first of them on.
    pub fn commit(&self, blocks: &[Block], current: &Snapshot, phase: Phase) -> Result<()> {
        let mut batch = Batch::new(self);
        if let Some(first) = blocks.first() {
            batch.put_blocks(first.start.records..u64::MAX, blocks)?;
        }
        let wanted: BTreeSet<_> = current
            .parts
            .0
            .keys()
            .map(|hash| Table::CurrentParts.key(hash.as_bytes()))
            .collect();
        let stored = self.check(self.keys_under(&Table::CurrentParts.key(&[])))?;
        batch.remove(
            stored
                .into_iter()
                .filter(|key| !key.get(..33).is_some_and(|k| wanted.contains(k))),
        );
        for (hash, bytes) in &current.parts.0 {
            batch.put(&Table::CurrentParts.key(hash.as_bytes()), bytes)?;
        }
        batch.put_root(&current.root, phase)?;
        batch.apply()
    }

    pub fn append_blocks(&self, blocks: &[Block]) -> Result<()> {
        let mut batch = Batch::new(self);
        batch.insert_blocks(blocks);
        batch.apply()
    }

    /// Appends blocks and updates the state in one atomic batch. `stored` must describe the state
    /// that is in sled now, so that only the changed parts are written.
    pub fn append(
        &self,
        blocks: &[Block],
        changes: &Snapshot,
        stored: &Contents,
        phase: Phase,
    ) -> Result<()> {
        let mut batch = Batch::new(self);
        batch.insert_blocks(blocks);
        let key = |hash: &Digest| Table::CurrentParts.key(hash.as_bytes());
        let [old, new]: [BTreeSet<_>; 2] =
            [stored, &changes.root.contents].map(|it| it.parts().collect());
        for hash in old.difference(&new) {
            batch.remove(self.check(self.keys_under(&key(hash)))?);
        }
        for (hash, bytes) in changes.parts.0.iter().filter(|it| !old.contains(it.0)) {
            batch.insert(&key(hash), bytes);
        }
        batch.put_root(&changes.root, phase)?;
        batch.apply()
    }

    /// Replaces a segment's commits with the sealed segment.
    pub fn seal(&self, segment: &Block) -> Result<()> {
        let mut batch = Batch::new(self);
        batch.put_blocks(
            segment.start.records..segment.end.records,
            std::slice::from_ref(segment),
        )?;
        batch.apply()
    }

    /// Flushes sled and fsyncs its files, which makes every batch so far durable.
    pub fn sync(&self) -> Result<()> {
        self.perform(Call::SledSync, || guard::sync(&self.sled, &self.folder))
    }

    /// Fsyncs the files that sled writes only when it opens.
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
        let range = Table::Log.numbered(replacing.start)..Table::Log.numbered(replacing.end);
        self.remove(self.database.check(self.database.keys_in(range))?);
        self.insert_blocks(blocks);
        Ok(())
    }

    fn insert_blocks(&mut self, blocks: &[Block]) {
        for block in blocks {
            self.insert(&Table::Log.numbered(block.start.records), block.frame());
        }
    }

    fn put_root(&mut self, root: &Root, phase: Phase) -> Result<()> {
        let mark: &[u8] = if phase == Phase::Playing { &[1] } else { &[] };
        self.put(&Table::Playing.key(&[]), mark)?;
        let frame = frame::wrap(Kind::Root, &encode(root)?)?;
        self.put(&Table::Current.key(&[]), &frame)
    }

    fn apply(self) -> Result<()> {
        let apply = || guard::apply(&self.database.sled, self.changes);
        self.database.perform(Call::SledWrite, apply)
    }
}
