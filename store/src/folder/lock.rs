//! One writer at a time. The lock is the operating system's, so a kill leaves none behind.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use super::{disk, files};
use crate::Error;
use crate::error::{Doing, Result};

pub const FILE: &str = "lock";
/// A reader holds the lock only while it finds the log's end or reads sled, and a writer waits this long for that.
const PATIENCE: Duration = Duration::from_secs(30);
const RETRY: Duration = Duration::from_millis(10);
/// A process that has just been killed may hold its lock a moment longer.
const GRACE: Duration = Duration::from_millis(200);

/// Held until it is dropped.
pub struct Lock(Option<File>);

/// Closing the file would not be enough while a child process that is starting has a copy of it.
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
            .doing(action)?;
        let mut waited = Duration::ZERO;
        while !is_taken(file.try_lock()).doing(action)? {
            let only_readers = is_taken(file.try_lock_shared()).doing(action)?;
            if only_readers {
                file.unlock().doing(action)?;
            }
            if waited >= if only_readers { PATIENCE } else { GRACE } {
                return Err(Error::InUse(save.to_owned()));
            }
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
        is_at.doing(|| format!("look at {path:?}"))
    }

    /// Stands in for a reader's lock, in the process that holds the writer's.
    pub fn already_held() -> Self {
        Self(None)
    }

    /// Keeps writers out for a moment. Gives nothing if one is at work.
    pub fn to_read(save: &Path) -> Result<Option<Self>> {
        let path = save.join(FILE);
        let action = || format!("lock {path:?}");
        let Some(file) = files::if_present(File::open(&path)).doing(action)? else {
            return Ok(Some(Self(None)));
        };
        Ok(is_taken(file.try_lock_shared())
            .doing(action)?
            .then_some(Self(Some(file))))
    }
}

fn is_taken(attempt: std::result::Result<(), TryLockError>) -> std::io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
