//! Tracks temporary files and folders, so that they are removed if the work fails or the process is
//! interrupted.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::disk;

/// How long an interrupted process waits for disk calls in progress.
const TIMEOUT: Duration = Duration::from_secs(2);

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
static CALLS_UNDER_WAY: AtomicUsize = AtomicUsize::new(0);

fn paths() -> MutexGuard<'static, Vec<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A temporary path. The file or folder there is removed on drop.
pub struct Unfinished(PathBuf);

impl Unfinished {
    pub fn at(path: PathBuf) -> Self {
        paths().push(path.clone());
        Self(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Cancels the removal, and leaves the file or folder at its temporary path.
    pub fn keep(mut self) {
        let path = std::mem::take(&mut self.0);
        paths().retain(|it| *it != path);
    }
}

/// Removes what was half written, so that it does not take up space on a full disk.
impl Drop for Unfinished {
    fn drop(&mut self) {
        if self.0.exists() {
            // Ignore a failure: the earlier error is the one to report, and readers skip such names.
            _ = disk::remove(&self.0);
        }
        paths().retain(|it| *it != self.0);
    }
}

/// Makes a call on the disk, or never returns if the process has been interrupted.
#[cfg_attr(test, expect(dead_code, reason = "the faulty disk stands in for it"))]
pub fn unless_interrupted<T>(call: impl FnOnce() -> T) -> T {
    CALLS_UNDER_WAY.fetch_add(1, SeqCst);
    let outcome = (!IS_INTERRUPTED.load(SeqCst)).then(call);
    CALLS_UNDER_WAY.fetch_sub(1, SeqCst);
    outcome.unwrap_or_else(|| {
        loop {
            std::thread::park();
        }
    })
}

/// Call this before the process exits on a signal. It parks every thread at its next disk call,
/// which leaves saves as a kill would, and removes all temporary files and folders.
pub fn remove_unfinished() {
    IS_INTERRUPTED.store(true, SeqCst);
    let deadline = Instant::now() + TIMEOUT;
    while CALLS_UNDER_WAY.load(SeqCst) > 0 && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
    for path in paths().iter() {
        _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
}
