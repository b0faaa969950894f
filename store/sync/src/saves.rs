//! A folder of saves, and the calls that sync it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use sunstone_engine::{Game, read_text};
use sunstone_plugin::Plugin;
use sunstone_plugin::erased::{AnyGame, Games};
use sunstone_store::transfer;

use crate::id::Id;
use crate::identity::Identity;
use crate::pass::{self, Scope};
use crate::record::Records;
use crate::report::Status;
use crate::{Remote, Report, local};

/// A folder of save folders. Sync keeps its own files in `.sync/` there.
#[must_use]
pub struct Saves {
    pub(crate) folder: PathBuf,
    pub(crate) trash: PathBuf,
    pub(crate) games: Games,
    changing: Mutex<()>,
    /// For simulations: the clock, the source of ids, and a call before each change on the disk.
    #[doc(hidden)]
    pub clock: Box<dyn Fn() -> u64 + Send + Sync>,
    #[doc(hidden)]
    pub new_id: Box<dyn Fn() -> Result<Id> + Send + Sync>,
    #[doc(hidden)]
    pub on_write: Box<dyn Fn() + Send + Sync>,
    /// Is called before any play is fetched.
    #[doc(hidden)]
    pub on_fetch: Box<dyn Fn() + Send + Sync>,
}

impl Saves {
    /// The folder is made if it is absent. Its trash is `.trash/` in it.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self {
            trash: folder.join(".trash"),
            folder,
            games: Games::default(),
            changing: Mutex::default(),
            clock: Box::new(local::seconds_now),
            new_id: Box::new(Id::random),
            on_write: Box::new(|| {}),
            on_fetch: Box::new(|| {}),
        }
    }

    /// Adds a game. A save of any game can be pushed, but only one of these can be pulled.
    ///
    /// # Panics
    /// If there is a game of that name already.
    pub fn game<G: Game>(self, plugin: Plugin<G>) -> Self {
        self.games([plugin.erase()])
    }

    #[doc(hidden)]
    pub fn games(mut self, games: impl IntoIterator<Item = &'static AnyGame>) -> Self {
        games.into_iter().for_each(|it| self.games.add(it));
        self
    }

    /// Sets the trash, which must be on the same disk. Moving a save there deletes it on every device. A save that is just gone
    /// is taken to be lost, and comes back.
    pub fn trash(mut self, folder: impl Into<PathBuf>) -> Self {
        self.trash = folder.into();
        self
    }

    /// Syncs every save both ways, once. It can be stopped at any moment.
    ///
    /// # Errors
    /// If the remote cannot be listed, or the folder cannot be used. What goes wrong after that is in the report.
    pub fn sync(&self, remote: &Remote) -> Result<Report> {
        pass::run(
            self,
            remote,
            Scope::All {
                reads_everything: false,
            },
        )
    }

    /// Like [`sync`](Self::sync), but also reads every copy on the remote, and sends again any that is damaged.
    ///
    /// # Errors
    /// As for [`sync`](Self::sync).
    pub fn check(&self, remote: &Remote) -> Result<Report> {
        pass::run(
            self,
            remote,
            Scope::All {
                reads_everything: true,
            },
        )
    }

    /// Sends one save's new steps, most often in one request, and pulls nothing. The save may be open.
    ///
    /// # Errors
    /// As for [`sync`](Self::sync).
    pub fn push(&self, remote: &Remote, save: &Path) -> Result<Report> {
        pass::run(self, remote, Scope::Push(save))
    }

    /// Reads only this device's files.
    #[doc(hidden)]
    pub fn status(&self, remote: &Remote, save: &Path) -> Status {
        let status = || {
            let identity = Identity::read(save)?;
            let copy = self
                .records(remote)
                .read(identity.save)
                .ok()?
                .copies
                .remove(&identity.copy)?;
            let cover = copy.cover.filter(|_| copy.folder == self.relative(save))?;
            let tip = transfer::acknowledged_tip(save).ok().flatten();
            Some(Status {
                safe: Some((cover.tip.through, cover.since)),
                is_current: tip
                    .is_some_and(|it| it.mark == cover.tip.mark && it.through <= cover.tip.through),
                elsewhere: copy.elsewhere,
            })
        };
        status().unwrap_or_default()
    }

    #[doc(hidden)]
    pub fn are_branches(save: &Path, other: &Path) -> bool {
        Identity::read(save)
            .zip(Identity::read(other))
            .is_some_and(|(a, b)| a.save == b.save)
    }

    /// While this is held, sync changes no save. It is never held across a request.
    #[doc(hidden)]
    pub fn hold(&self) -> MutexGuard<'_, ()> {
        self.changing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn before_write(&self) {
        (self.on_write)();
    }

    pub(crate) fn own(&self, name: &str) -> PathBuf {
        self.folder.join(".sync").join(name)
    }

    pub(crate) fn records(&self, remote: &Remote) -> Records {
        Records(self.own(&remote.id.to_string()))
    }

    pub(crate) fn relative(&self, save: &Path) -> String {
        save.strip_prefix(&self.folder)
            .unwrap_or(save)
            .to_string_lossy()
            .into_owned()
    }

    /// Waits until no other sync is at work here, and returns the lock and this device's id.
    pub(crate) fn lock(&self) -> Result<(File, Id)> {
        let lock = || {
            ensure!(
                !sunstone_store::is_save_folder(&self.folder),
                "it is one save; give the folder that it is in"
            );
            fs::create_dir_all(self.own(""))?;
            // A folder that cannot be listed must not pass for one whose saves are gone.
            fs::read_dir(&self.folder)?;
            let lock = File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(self.own("lock"))?;
            lock.lock()?;
            let written = File::open(self.own("device"))
                .and_then(read_text)
                .ok()
                .and_then(|it| it.trim().parse().ok());
            let device = written.map_or_else(&self.new_id, Ok)?;
            if written.is_none() {
                transfer::write_file(&self.own("device"), device.to_string().as_bytes(), true)?;
            }
            Ok((lock, device))
        };
        lock().with_context(|| format!("cannot sync {:?}", self.folder))
    }
}
