//! A remote: somewhere that lists, reads, creates and removes objects, and never overwrites one.

mod folder;
pub mod server;

use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use self::folder::Folder;
use self::server::Server;
use crate::Credentials;
use crate::id::Id;
use crate::keys::Key;

#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub key: Key,
    pub size: u64,
    /// Changes if the object is touched.
    pub stamp: u64,
}

#[doc(hidden)]
pub trait Objects: Send + Sync {
    /// Lists the objects of one save, or of all.
    fn list(&self, save: Option<Id>) -> Result<Vec<Entry>>;
    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>>;
    /// Returns once the object is durable. One that is there already is left as it is.
    fn put(&self, key: &Key, bytes: &[u8]) -> Result<()>;
    fn remove(&self, keys: &[Key]) -> Result<()>;

    /// How many requests are worth making at once.
    fn parallelism(&self) -> usize {
        6
    }
}

/// Why a remote did not do as it was asked. It is the root of any error that is not about one save.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum RemoteError {
    /// It could not be reached, or it failed. The text says how.
    #[error("{0}")]
    Unreachable(String),
    /// The server refused, or the folder is full or read-only.
    #[error("{message}")]
    #[non_exhaustive]
    Refused {
        /// A name for the refusal, such as `storage_full`.
        code: String,
        /// What to tell the player.
        message: String,
        /// How long it asked to be left alone.
        retry_after: Option<Duration>,
    },
}

impl RemoteError {
    /// Whether an error is a refusal with this code.
    #[doc(hidden)]
    pub fn is(error: &anyhow::Error, wanted: &str) -> bool {
        matches!(error.downcast_ref(), Some(Self::Refused { code, .. }) if code == wanted)
    }
}

/// Where copies of saves are kept.
pub struct Remote {
    /// Tells what this device knows of this remote from what it knows of others.
    pub(crate) id: Id,
    pub(crate) objects: Box<dyn Objects>,
}

impl Remote {
    /// A folder that [`new_folder`](Self::new_folder) has set up. If it is absent or empty, its disk is taken to be unmounted.
    ///
    /// # Errors
    /// If the current folder is needed, and cannot be found.
    pub fn folder(path: impl AsRef<Path>) -> Result<Self> {
        let path: std::path::PathBuf = std::path::absolute(path)?.components().collect();
        Ok(Self::new(
            Id::of_bytes(path.as_os_str().as_encoded_bytes()),
            Folder(path),
        ))
    }

    /// Sets up a folder, unless it is one already.
    ///
    /// # Errors
    /// If it cannot be made, or is where the `saves` themselves are.
    pub fn new_folder(path: impl AsRef<Path>, saves: impl AsRef<Path>) -> Result<Self> {
        let (path, saves) = (path.as_ref(), saves.as_ref());
        // The part of a path that does not exist yet has no links to follow.
        let real = |path: &Path| {
            let path = std::path::absolute(path)?;
            let found = path
                .ancestors()
                .find_map(|it| Some(it.canonicalize().ok()?.join(path.strip_prefix(it).ok()?)));
            anyhow::Ok(found.unwrap_or(path))
        };
        let make = || {
            let (remote, saves) = (real(path)?, real(saves)?);
            ensure!(
                !remote.starts_with(&saves) && remote.join("saves") != saves,
                "it is where the saves are; choose a folder on another disk"
            );
            ensure!(
                !remote.ancestors().any(sunstone_store::is_save_folder),
                "it is a save, or inside one"
            );
            Ok(std::fs::create_dir_all(path.join("saves"))?)
        };
        make().with_context(|| format!("cannot keep copies in {path:?}"))?;
        Self::folder(path)
    }

    /// A game keeps its copies in a folder of its own name, if the one that was chosen has other things in it. Returns that, if it is there.
    #[doc(hidden)]
    pub fn own_folder_within(chosen: &Path, game: &str) -> Option<std::path::PathBuf> {
        Some(chosen.join(game)).filter(|own| {
            Self::folder(own).is_ok_and(|it| it.objects.list(None).is_ok())
                && !own.join("saves/.sync").exists()
        })
    }

    /// An account on a Sunstone server.
    ///
    /// # Errors
    /// If the credentials are not valid ones.
    pub fn server(credentials: &Credentials) -> Result<Self> {
        Ok(Self::new(credentials.account()?, Server::new(credentials)?))
    }

    #[doc(hidden)]
    pub fn new(id: Id, objects: impl Objects + 'static) -> Self {
        Self {
            id,
            objects: Box::new(objects),
        }
    }

    #[doc(hidden)]
    pub fn objects(&self) -> &dyn Objects {
        &*self.objects
    }
}

/// Makes a request for each item, several at once, and stops at the first that fails.
pub fn in_parallel<T: Sync, R: Send>(
    remote: &dyn Objects,
    items: &[T],
    request: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .take_while(|&it| it < items.len());
        let done: Result<Vec<_>> = indices.map(|it| Ok((it, request(&items[it])?))).collect();
        done.inspect_err(|_| next.store(items.len(), Relaxed))
    };
    let mut results = std::thread::scope(|scope| {
        let others: Vec<_> = (1..remote.parallelism().min(items.len() / 2))
            .map(|_| scope.spawn(work))
            .collect();
        let mut results = work()?;
        for other in others {
            results.extend(
                other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?,
            );
        }
        anyhow::Ok(results)
    })?;
    results.sort_by_key(|it| it.0);
    Ok(results.into_iter().map(|it| it.1).collect())
}
