//! The lock that allows one writer at a time. It is an OS file lock, so a kill releases it.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use super::{disk, files};
use crate::error::{IoContext, Result};
use crate::{Error, progress};

pub const FILE: &str = "lock";
/// How long a writer waits for readers. They hold the lock only while they find the log's end or
/// read sled.
const TIMEOUT: Duration = Duration::from_secs(30);
const RETRY: Duration = Duration::from_millis(10);
/// How long a writer waits for another writer, since a killed process may hold its lock for a moment.
const GRACE: Duration = Duration::from_millis(200);

/// Held until it is dropped.
pub struct Lock(Option<File>);

/// Unlocks explicitly. Closing is not enough while a child process that is being spawned has a copy
/// of the file descriptor.
impl Drop for Lock {
    fn drop(&mut self) {
        if let Some(file) = &self.0 {
            _ = file.unlock();
        }
    }
}

impl Lock {
    pub fn to_write(save: &Path) -> Result<Self> {
        let path = save.join(FILE);
        let action = || format!("lock {path:?}");
        let file = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(&path)
            .io_context(action)?;
        let mut waited = Duration::ZERO;
        while !was_acquired(file.try_lock()).io_context(action)? {
            let only_readers = was_acquired(file.try_lock_shared()).io_context(action)?;
            if only_readers {
                file.unlock().io_context(action)?;
            }
            if waited >= if only_readers { TIMEOUT } else { GRACE } {
                return Err(Error::InUse(save.to_owned()));
            }
            progress::report(0, 1)?;
            std::thread::sleep(RETRY);
            waited += RETRY;
        }
        Ok(Self(Some(file)))
    }

    /// Whether it is still the lock of this save, which may have been moved or removed.
    pub fn is_in_place(&self, save: &Path) -> Result<bool> {
        let path = save.join(FILE);
        let is_at = self
            .0
            .as_ref()
            .map_or(Ok(true), |it| disk::is_at(it, &path));
        is_at.io_context(|| format!("look at {path:?}"))
    }

    /// Stands in for a reader's lock, in the process that holds the writer's.
    pub fn already_held() -> Self {
        Self(None)
    }

    /// Takes a shared lock, which keeps writers out. Returns `None` if a writer holds the lock.
    pub fn to_read(save: &Path) -> Result<Option<Self>> {
        let path = save.join(FILE);
        let action = || format!("lock {path:?}");
        let Some(file) = files::if_present(File::open(&path)).io_context(action)? else {
            return Ok(Some(Self(None)));
        };
        Ok(was_acquired(file.try_lock_shared())
            .io_context(action)?
            .then_some(Self(Some(file))))
    }
}

fn was_acquired(attempt: std::result::Result<(), TryLockError>) -> std::io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
