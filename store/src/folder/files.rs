//! The few things that are done to files, each done so that a power cut cannot leave it half made.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::Error;
use crate::error::{Doing, Result};

const UNFINISHED: &str = "unfinished";
const DAMAGED: &str = "damaged";

/// A file's bytes, or nothing if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    if_present(fs::read(path)).doing(|| format!("read {path:?}"))
}

/// The names in a folder. One that does not exist has none.
pub fn list(folder: &Path) -> Result<Vec<String>> {
    let names = fs::read_dir(folder).and_then(|entries| {
        entries
            .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
            .collect()
    });
    Ok(if_present(names)
        .doing(|| format!("list {folder:?}"))?
        .unwrap_or_default())
}

pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Makes the names in a folder durable. Windows has no such call, and journals names by itself.
pub fn sync_folder(folder: &Path) -> Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    File::open(folder)
        .and_then(|open| open.sync_all())
        .doing(|| format!("sync {folder:?}"))
}

pub fn sync_file(path: &Path) -> Result<()> {
    let file = File::options().write(true).open(path);
    file.and_then(|file| file.sync_data())
        .doing(|| format!("sync {path:?}"))
}

/// Makes a folder, and any missing above it, durably.
pub fn make_folder(folder: &Path) -> Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    if !parent(folder).exists() {
        make_folder(parent(folder))?;
    }
    fs::create_dir_all(folder).doing(|| format!("create the folder {folder:?}"))?;
    sync_folder(parent(folder))
}

/// Whether this is a file that [`replace`] was cut off while writing.
pub fn is_unfinished(name: &str) -> bool {
    Path::new(name)
        .extension()
        .is_some_and(|extension| extension == UNFINISHED)
}

/// Puts `bytes` at `path` by writing, syncing and renaming, so that the old or the new is whole.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let unfinished = path.with_extension(UNFINISHED);
    let write = || {
        let mut file = File::create(&unfinished)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        drop(file);
        fs::rename(&unfinished, path)
    };
    write().doing(|| format!("write {path:?}"))?;
    sync_folder(parent(path))
}

/// Like [`replace`], but never over anything.
pub fn write_new(path: &Path, fill: impl FnOnce(&File) -> Result<()>) -> Result<()> {
    let action = || format!("write {path:?}");
    let unfinished = tempfile::Builder::new().make_in(parent(path), |at| File::create_new(at));
    let unfinished = unfinished.doing(action)?;
    fill(unfinished.as_file())?;
    unfinished.as_file().sync_all().doing(action)?;
    match unfinished
        .persist_noclobber(path)
        .map_err(|failure| failure.error)
    {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            Err(Error::AlreadyExists(path.to_owned()))
        }
        other => other.doing(action).and_then(|_| sync_folder(parent(path))),
    }
}

/// Moves a damaged file or folder into the save's `damaged/`, under a name not used before.
pub fn set_aside(save: &Path, path: &Path) -> Result<()> {
    if path.exists() {
        fs::rename(path, place_aside(save, path)?).doing(|| format!("set {path:?} aside"))?;
    }
    Ok(())
}

/// The same for a file that must stay where it is until it is replaced.
pub fn copy_aside(save: &Path, path: &Path) -> Result<()> {
    match read(path)? {
        Some(bytes) => replace(&place_aside(save, path)?, &bytes),
        None => Ok(()),
    }
}

fn place_aside(save: &Path, path: &Path) -> Result<PathBuf> {
    let folder = save.join(DAMAGED);
    make_folder(&folder)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut number = 1;
    while folder.join(format!("{number}-{name}")).exists() {
        number += 1;
    }
    Ok(folder.join(format!("{number}-{name}")))
}
