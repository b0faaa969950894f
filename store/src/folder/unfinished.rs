//! What is being written under a temporary name, so that none of it is left if the work fails or
//! the process is interrupted.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::disk;

/// How long an interrupted process waits for the calls that are under way.
const PATIENCE: Duration = Duration::from_secs(2);

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
static CALLS_UNDER_WAY: AtomicUsize = AtomicUsize::new(0);

fn paths() -> MutexGuard<'static, Vec<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A temporary name. Whatever still has it when this is dropped is removed.
pub struct Unfinished(PathBuf);

impl Unfinished {
    pub fn at(path: PathBuf) -> Self {
        paths().push(path.clone());
        Self(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Leaves what is there, which is complete though it has not got its own name yet.
    pub fn keep(mut self) {
        let path = std::mem::take(&mut self.0);
        paths().retain(|it| *it != path);
    }
}

/// On a full disk, what was half written must not keep the room.
impl Drop for Unfinished {
    fn drop(&mut self) {
        if self.0.exists() {
            // The failure that led here is the one to tell, and readers pass over such a name.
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

/// For a process that is about to end on a signal. It stops every thread at its next call on the
/// disk, which leaves saves as a kill would, and removes all that is unfinished.
pub fn remove_unfinished() {
    IS_INTERRUPTED.store(true, SeqCst);
    let deadline = Instant::now() + PATIENCE;
    while CALLS_UNDER_WAY.load(SeqCst) > 0 && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
    for path in paths().iter() {
        _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
}
