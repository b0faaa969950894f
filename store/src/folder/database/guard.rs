//! Opening, calling and syncing sled 0.34, which needs care. Its flush is no fsync, so its files
//! are synced after it. It can panic on damaged files and on a failing disk, so every call is guarded.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::ops::Deref;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::folder::disk;
use crate::folder::files::if_present;

const CACHE_BYTES: u64 = 2 << 20;
/// sled's own threads keep its file locked for a moment after it is dropped.
const LOCK_TRIES: u32 = 1000;
const WATCH_EVERY: Duration = Duration::from_millis(250);

thread_local!(static IS_IN_SLED: Cell<bool> = const { Cell::new(false) });

/// sled syncs its file as it is dropped, and panics if that fails. So dropping it is guarded too.
pub struct Sled {
    db: Option<sled::Db>,
    /// The thread of [`wake_waiters_on_failure`], which ends when the sender is dropped.
    watchdog: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Deref for Sled {
    type Target = sled::Db;

    fn deref(&self) -> &sled::Db {
        self.db.as_ref().expect("it is taken only as it is dropped")
    }
}

impl Drop for Sled {
    fn drop(&mut self) {
        // Whatever was acknowledged has been synced already.
        _ = guarded(|| {
            self.db = None;
            Ok(())
        });
        // Last, since dropping sled flushes it.
        if let Some((sender, thread)) = self.watchdog.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

/// Runs a call into sled. A panic, or any failure but the system's, comes back as bad data.
pub fn guarded<T>(call: impl FnOnce() -> sled::Result<T>) -> io::Result<T> {
    silence_caught_panics();
    IS_IN_SLED.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IS_IN_SLED.set(false);
    match outcome {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(sled::Error::Io(error))) => Err(error),
        Ok(Err(other)) => Err(io::Error::new(ErrorKind::InvalidData, other.to_string())),
        Err(_) => Err(io::Error::new(ErrorKind::InvalidData, "sled panicked")),
    }
}

/// Damage that is being healed must not look like a crash. Other panics go where they went before,
/// and so do all in a build that aborts on one, since none is caught there.
fn silence_caught_panics() {
    static ONCE: Once = Once::new();
    if cfg!(panic = "unwind") && !std::thread::panicking() {
        ONCE.call_once(|| {
            let before = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                if !IS_IN_SLED.get() {
                    before(info);
                }
            }));
        });
    }
}

/// Whether sled failed for what is in its files, and not for want of room or permission.
pub fn is_damage(error: &io::Error) -> bool {
    use ErrorKind::{InvalidData, InvalidInput, NotFound, UnexpectedEof};
    [InvalidData, InvalidInput, NotFound, UnexpectedEof].contains(&error.kind())
        || disk::is_unreadable(error)
}

pub fn open(folder: &Path) -> io::Result<Sled> {
    // A kill while sled was opening leaves this behind, and then it never opens again.
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|it| it == "generating") {
            fs::remove_file(path)?;
        }
    }
    let config = sled::Config::new()
        .path(folder)
        .cache_capacity(CACHE_BYTES)
        .flush_every_ms(None);
    let open = || {
        guarded(|| config.open()).and_then(|db| {
            let watchdog = wake_waiters_on_failure(&db)?;
            Ok(Sled {
                db: Some(db),
                watchdog: Some(watchdog),
            })
        })
    };
    for _ in 0..LOCK_TRIES {
        match open() {
            Err(error) if error.to_string().contains("acquire lock") => {}
            other => return other,
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    open()
}

/// When the write that ends a batch fails, sled's thread stores the error and wakes nobody, so a
/// flush that is already waiting would wait for ever. This thread looks for that error, and wakes it.
fn wake_waiters_on_failure(db: &sled::Db) -> io::Result<(Sender<()>, JoinHandle<()>)> {
    let config = sled::Config::clone(&db.context);
    let pages = db.context.pagecache.clone();
    let (sender, receiver) = mpsc::channel();
    let watch = move || {
        while receiver.recv_timeout(WATCH_EVERY) == Err(RecvTimeoutError::Timeout) {
            if config.global_error().is_err() {
                // It meets the stored error, wakes every waiter and returns.
                _ = guarded(|| pages.log.make_stable(i64::MAX));
            }
        }
        // This is the last handle, so here sled syncs and closes its file.
        _ = guarded(move || {
            drop(pages);
            Ok(())
        });
    };
    Ok((
        sender,
        std::thread::Builder::new()
            .name("sled-watchdog".to_owned())
            .spawn(watch)?,
    ))
}

/// Makes every batch so far durable.
pub fn sync(sled: &sled::Db, folder: &Path) -> io::Result<()> {
    guarded(|| sled.flush())?;
    sync_file(&folder.join(super::DB_FILE))?;
    let blobs = folder.join("blobs");
    match fs::read_dir(&blobs)?.next() {
        Some(_) => sync_all_in(&blobs),
        None => Ok(()),
    }
}

pub fn sync_all_in(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_file() {
            // sled may have just removed it.
            if_present(sync_file(&path))?;
        }
    }
    disk::sync_names(folder)
}

fn sync_file(path: &Path) -> io::Result<()> {
    disk::sync_data(&File::options().write(true).open(path)?)
}
