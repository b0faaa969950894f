//! What is kept in sled under which key, and reading it back, from a running sled or from its files.

use std::collections::BTreeSet;

use sunstone_engine::Digest;

use crate::log::block::Block;
use crate::log::frame::{self, Kind};
use crate::log::mark::Mark;
use crate::log::start::Start;
use crate::snapshot::{Parts, Root, Snapshot};

/// A key is one of these bytes, then a name, then a chunk number.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Table {
    /// Blocks, by their first record.
    Log = b'l',
    /// The root of the current state. The name in its key is empty.
    Current = b'n',
    /// The parts of that state, by hash. They are removed as they go out of date.
    CurrentParts = b'c',
    /// It has a value from a session's first commit until it closes. The name in its key is empty.
    Playing = b'o',
    /// In the first layout of a folder: the root at the end of each segment, by its count of records.
    OldSnapshots = b's',
    /// The parts of those old snapshots, by hash.
    OldSnapshotParts = b'p',
}

impl Table {
    pub fn key(self, name: &[u8]) -> Vec<u8> {
        [&[self as u8], name].concat()
    }

    pub fn numbered(self, number: u64) -> Vec<u8> {
        self.key(&number.to_be_bytes())
    }
}

/// Read access to sled. An unreadable value is returned as `None`, which callers treat as damage.
pub trait ReadDatabase: Send + Sync {
    /// A value, put together from its chunks.
    fn get(&self, key: &[u8]) -> Option<Vec<u8>>;

    /// The keys of the chunks in a table.
    fn keys(&self, table: Table) -> Vec<Vec<u8>>;

    fn block(&self, first_record: u64) -> Option<Block> {
        Block::read(&self.get(&Table::Log.numbered(first_record))?).ok()
    }

    /// The first record of each block.
    fn block_starts(&self) -> BTreeSet<u64> {
        let start = |key: &Vec<u8>| Some(u64::from_be_bytes(*key.get(1..)?.first_chunk()?));
        self.keys(Table::Log).iter().filter_map(start).collect()
    }

    fn current_root(&self) -> Option<Root> {
        frame::read_value(Kind::Root, &self.get(&Table::Current.key(&[]))?).ok()
    }

    fn current(&self) -> Option<Snapshot> {
        Some(with_parts(self, self.current_root()?, Table::CurrentParts))
    }

    /// Whether the game stopped without closing the save, so that the head may have carried more.
    fn is_left_open(&self) -> bool {
        self.get(&Table::Playing.key(&[])).is_some()
    }

    fn has_old_layout(&self) -> bool {
        self.get(&Table::OldSnapshots.numbered(1)).is_some()
    }

    /// Returns the start state of the log whose genesis ends at `genesis`. In the old layout, that
    /// is its first snapshot.
    fn start(&self, genesis: &Mark) -> Option<Start> {
        let first = self.block(0).filter(|block| block.end == *genesis);
        first.and_then(|it| it.genesis().ok()?.start).or_else(|| {
            let root = self.get(&Table::OldSnapshots.numbered(genesis.records))?;
            let root: Root = frame::read_value(Kind::Root, &root).ok()?;
            let root = Some(root).filter(|root| root.at.mark == *genesis)?;
            with_parts(self, root, Table::OldSnapshotParts).to_start()
        })
    }
}

fn with_parts(database: &(impl ReadDatabase + ?Sized), root: Root, table: Table) -> Snapshot {
    // An empty part has no chunks. A missing one reads the same, and then fails its hash.
    let part = |hash: Digest| {
        let bytes = database.get(&table.key(hash.as_bytes()));
        (hash, bytes.unwrap_or_default())
    };
    Snapshot {
        parts: Parts(root.contents.parts().map(part).collect()),
        root,
    }
}
