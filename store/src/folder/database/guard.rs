//! Opening, calling and syncing sled 0.34, which needs care. Its flush is no fsync, so its files
//! are synced after it. It can panic on damaged files, so every call is guarded.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;
use std::time::Duration;

use crate::folder::disk;
use crate::folder::files::if_present;

const CACHE_BYTES: u64 = 2 << 20;
/// sled's own threads keep its file locked for a moment after it is dropped.
const LOCK_TRIES: u32 = 1000;

thread_local!(static IS_IN_SLED: Cell<bool> = const { Cell::new(false) });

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

/// Damage that is being healed must not look like a crash. Other panics go where they went before.
fn silence_caught_panics() {
    static ONCE: Once = Once::new();
    if !std::thread::panicking() {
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

pub fn open(folder: &Path) -> io::Result<sled::Db> {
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
    for _ in 0..LOCK_TRIES {
        match guarded(|| config.open()) {
            Err(error) if error.to_string().contains("acquire lock") => {}
            other => return other,
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    guarded(|| config.open())
}

/// Makes every batch so far durable.
pub fn sync(sled: &sled::Db, folder: &Path) -> io::Result<()> {
    guarded(|| sled.flush())?;
    sync_file(&folder.join("db"))?;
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
    match cfg!(windows) {
        true => Ok(()),
        false => File::open(folder)?.sync_all(),
    }
}

fn sync_file(path: &Path) -> io::Result<()> {
    File::options().write(true).open(path)?.sync_data()
}

pub fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            fs::create_dir(&target)?;
            copy_folder(&entry.path(), &target)?;
        } else if entry.path().is_file() {
            // Not `fs::copy`, which would make the copy of a read-only save read-only too.
            io::copy(&mut File::open(entry.path())?, &mut File::create(target)?)?;
        }
    }
    Ok(())
}
