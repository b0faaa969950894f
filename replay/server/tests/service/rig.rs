//! Two devices and a remote whose traffic is counted, for the suite.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use sunstone_sync::Outcome::{Created, Pushed};
use sunstone_sync::id::Id;
use sunstone_sync::keys::Key;
use sunstone_sync::{Entry, Objects, Remote};

use crate::device::{Device, LARGE};
use crate::servers::{Data, Server};

/// Counts the requests to a remote, and the bytes that are put.
struct Counted(Remote, Arc<[AtomicUsize; 2]>);

impl Counted {
    fn count(&self, bytes: usize) -> &dyn Objects {
        self.1[0].fetch_add(1, Relaxed);
        self.1[1].fetch_add(bytes, Relaxed);
        self.0.objects()
    }
}

impl Objects for Counted {
    fn list(&self, save: Option<Id>) -> Result<Vec<Entry>> {
        self.count(0).list(save)
    }

    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>> {
        self.count(0).get(key)
    }

    fn put(&self, key: &Key, bytes: &[u8]) -> Result<()> {
        self.count(bytes.len()).put(key, bytes)
    }

    fn remove(&self, keys: &[Key]) -> Result<()> {
        // A removal can come late, so one of something that is not there could take what is sent next.
        assert!(
            keys.iter()
                .all(|it| self.0.objects().get(it).unwrap().is_some())
        );
        self.count(0).remove(keys)
    }
}

pub struct Rig {
    pub remote: Remote,
    counts: Arc<[AtomicUsize; 2]>,
    /// Where its objects are files, if they are.
    pub files: Option<PathBuf>,
    pub a: Device,
    pub b: Device,
}

impl Rig {
    pub fn new(remote: Remote, files: Option<PathBuf>) -> Self {
        let counts = Arc::default();
        Self {
            remote: Remote::new(Id(1), Counted(remote, Arc::clone(&counts))),
            counts,
            files,
            a: Device::new(),
            b: Device::new(),
        }
    }

    pub fn on(server: &Server) -> Self {
        let files = matches!(server.data, Data::Folder(_)).then(|| server.folder().to_owned());
        Self::new(server.new_remote().1, files)
    }

    /// The requests and the bytes since this was last asked.
    pub fn traffic(&self) -> [usize; 2] {
        [0, 1].map(|it| self.counts[it].swap(0, Relaxed))
    }

    /// Both devices have the save "home", of two segments and a bit.
    pub fn shared(&self) -> (&Device, &Device, &Remote) {
        assert_eq!(
            self.a.play("home", &[LARGE; 9]).sync(&self.remote),
            [Pushed]
        );
        assert_eq!(self.b.sync(&self.remote), [Created]);
        (&self.a, &self.b, &self.remote)
    }

    pub fn keys(&self) -> Vec<Key> {
        self.remote
            .objects()
            .list(None)
            .unwrap()
            .iter()
            .map(|it| it.key)
            .collect()
    }

    /// The pages of each save that a new device gets.
    pub fn restored(&self) -> Vec<Vec<u64>> {
        let device = Device::new();
        device.sync(&self.remote);
        let mut all: Vec<_> = device
            .folders()
            .iter()
            .map(|it| crate::device::pages(it))
            .collect();
        all.sort();
        all
    }
}
