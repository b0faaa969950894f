//! Safe wrappers to open, call and sync sled 0.34. Its flush does not fsync, so its files are
//! fsynced after it. It can panic on damaged files or a failing disk, so every call catches panics.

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
/// How often to try opening, since sled's threads keep its file locked for a moment after a drop.
const LOCK_TRIES: u32 = 1000;
const WATCH_EVERY: Duration = Duration::from_millis(250);

thread_local!(static IS_IN_SLED: Cell<bool> = const { Cell::new(false) });

/// An open sled. It syncs its file on drop and panics if that fails, so the drop is guarded too.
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
        // The watchdog stops last, since dropping sled flushes it, and a flush can hang.
        if let Some((sender, thread)) = self.watchdog.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

/// Runs a call into sled. A panic, or any error but an I/O error, is returned as `InvalidData`.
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

/// Installs a panic hook that prints nothing for panics in [`guarded`], so that healing does not
/// look like a crash. Other panics go to the previous hook. A `panic = "abort"` build catches none,
/// so it gets no hook.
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

/// Whether sled failed because its files are damaged, and not, for example, because the disk is full.
pub fn is_damage(error: &io::Error) -> bool {
    use ErrorKind::{InvalidData, InvalidInput, NotFound, UnexpectedEof};
    [InvalidData, InvalidInput, NotFound, UnexpectedEof].contains(&error.kind())
        || disk::is_unreadable(error)
}

pub fn open(folder: &Path) -> io::Result<Sled> {
    // A kill while sled is opening leaves a `*.generating` file, which stops it from opening again.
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

/// Applies a batch, and waits until sled has written it.
///
/// Batches must not pile up. With seven writes queued, they can fill sled's thread pool, each
/// waiting for a lock whose holder waits for a truncation that is queued behind them.
pub fn apply(sled: &sled::Db, batch: sled::Batch) -> io::Result<()> {
    guarded(|| sled.apply_batch(batch))?;
    guarded(|| sled.flush()).map(drop)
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
                // This call sees the stored error, wakes every waiter and returns.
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

/// Flushes sled and fsyncs its files, which makes every batch so far durable.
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
    disk::fsync_folder(folder)
}

fn sync_file(path: &Path) -> io::Result<()> {
    disk::sync_data(&File::options().write(true).open(path)?)
}
