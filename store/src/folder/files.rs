//! File operations that a power cut cannot leave half done.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::disk::{self, Output};
use super::unfinished::Unfinished;
use crate::error::{IoContext, Result};
use crate::{Error, limits};

pub const DRAFT: &str = "draft.unfinished";
pub const DISCARDED: &str = "old-sled.unfinished";
pub const DAMAGED: &str = "damaged";
/// The pauses between tries of a rename, about half a second in all.
const RENAME_PAUSES_MS: [u64; 6] = [1, 4, 16, 64, 128, 256];

/// Reads up to `limit + 1` bytes of a file, or returns `None` if it is missing. A permanently
/// unreadable file is returned as one zero byte, so that callers treat it as damaged.
pub fn read(path: &Path, limit: usize) -> Result<Option<Vec<u8>>> {
    match disk::read(path, limit) {
        Err(error) if disk::is_unreadable(&error) => Ok(Some(vec![0])),
        other => if_present(other).io_context(|| format!("read {path:?}")),
    }
}

/// Opens a file to read. Returns `None` if it is missing or permanently unreadable.
pub fn open(path: &Path) -> Result<Option<File>> {
    match disk::open(path) {
        Err(error) if disk::is_unreadable(&error) => Ok(None),
        other => if_present(other).io_context(|| format!("read {path:?}")),
    }
}

/// Returns the sorted names in a folder. The list is empty if the path is missing or is a file.
pub fn list(folder: &Path) -> Result<Vec<String>> {
    let names = match if_present(disk::list(folder)) {
        Err(error) if error.kind() == ErrorKind::NotADirectory => None,
        other => other.io_context(|| format!("list {folder:?}"))?,
    };
    let names = names.into_iter().flatten();
    Ok(names.map(|it| it.to_string_lossy().into_owned()).collect())
}

/// The number in a name that is twelve digits and then `ending`.
pub fn number_in(name: &str, ending: &str) -> Option<u64> {
    let digits = name.strip_suffix(ending).filter(|it| it.len() == 12)?;
    digits.parse().ok()
}

pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

pub fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

pub fn sync_folder(folder: &Path) -> Result<()> {
    disk::sync_folder(folder).io_context(|| format!("sync {folder:?}"))
}

/// Creates a folder and any missing parents, durably. The parent is fsynced even if the folder
/// exists, since an interrupted run may have created it without doing so.
pub fn make_folder(folder: &Path) -> Result<()> {
    if !parent(folder).exists() {
        make_folder(parent(folder))?;
    }
    match disk::make_folder(folder) {
        Err(_) if folder.is_dir() => {}
        other => other.io_context(|| format!("create the folder {folder:?}"))?,
    }
    sync_name(folder)
}

/// Fsyncs a folder's parent, so that its name is durable. Does nothing if permission is denied.
pub fn sync_name(folder: &Path) -> Result<()> {
    match sync_folder(parent(folder)) {
        Err(Error::Io { cause, .. }) if cause.kind() == ErrorKind::PermissionDenied => Ok(()),
        other => other,
    }
}

pub fn remove(path: &Path) -> Result<()> {
    let removed = if_present(disk::remove(path));
    removed.map(drop).io_context(|| format!("remove {path:?}"))
}

/// Removes a subfolder of a save. It is renamed first, so that it is never seen half deleted.
pub fn discard(save: &Path, folder: &Path) -> Result<()> {
    let discarded = save.join(DISCARDED);
    remove(&discarded)?;
    if folder.exists() {
        rename(folder, &discarded, disk::rename)?;
    }
    remove(&discarded)
}

/// Returns an unused temporary name in the same folder as `path`, which is outside any save.
pub fn unused_name_beside(path: &Path) -> Unfinished {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    loop {
        let (process, count) = (std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let unused = parent(path).join(format!(".sunstone-{process}-{count}.unfinished"));
        if unused.symlink_metadata().is_err() {
            return Unfinished::at(unused);
        }
    }
}

/// Renames, then fsyncs the folder. A virus scanner or an indexer can hold a new file for a moment,
/// so a blocked rename is retried.
pub fn rename(from: &Path, to: &Path, how: fn(&Path, &Path) -> io::Result<()>) -> Result<()> {
    // Windows has an error of its own for a file that another program has open.
    let is_blocked = |error: &io::Error| {
        [ErrorKind::PermissionDenied, ErrorKind::ResourceBusy].contains(&error.kind())
            || (cfg!(windows) && error.raw_os_error() == Some(32))
    };
    let mut pauses = RENAME_PAUSES_MS.into_iter();
    while let Err(cause) = how(from, to) {
        let action = match pauses.next() {
            Some(pause) if is_blocked(&cause) => {
                std::thread::sleep(Duration::from_millis(pause));
                continue;
            }
            None if is_blocked(&cause) => {
                format!("put {to:?} in place, which a virus scanner may be blocking")
            }
            _ if [ErrorKind::AlreadyExists, ErrorKind::DirectoryNotEmpty]
                .contains(&cause.kind()) =>
            {
                return Err(Error::AlreadyExists(to.to_owned()));
            }
            _ => format!("put {to:?} in place"),
        };
        return Err(Error::Io { action, cause });
    }
    sync_folder(parent(to))
}

/// A file that is written under another name, and appears whole or not at all.
pub struct Draft {
    /// The first field, so that on drop the file is closed before it is removed.
    output: Option<Output>,
    unfinished: Unfinished,
    path: PathBuf,
}

impl Draft {
    /// Starts a draft inside a save. Each folder has one name for drafts, so that interrupted ones
    /// do not pile up.
    pub fn within(path: &Path) -> Result<Self> {
        Self::at(Unfinished::at(parent(path).join(DRAFT)), path)
    }

    /// Starts a draft outside a save, under a unique temporary name.
    pub fn beside(path: &Path) -> Result<Self> {
        Self::at(unused_name_beside(path), path)
    }

    fn at(unfinished: Unfinished, path: &Path) -> Result<Self> {
        match Output::create(unfinished.path()).io_context(|| format!("write {path:?}")) {
            Ok(output) => Ok(Self {
                output: Some(output),
                unfinished,
                path: path.to_owned(),
            }),
            Err(error) => {
                // This draft did not create whatever is at that path, so do not remove it.
                unfinished.keep();
                Err(error)
            }
        }
    }

    pub fn holding(mut self, bytes: &[u8]) -> Result<Self> {
        let written = self.write_all(bytes);
        written.io_context(|| format!("write {:?}", self.path))?;
        Ok(self)
    }

    /// Fsyncs the draft and renames it to its path, replacing any file there.
    pub fn replace(self) -> Result<()> {
        self.finish(disk::rename)
    }

    /// Fsyncs the draft and renames it to its path. Fails if that exists.
    pub fn publish(self) -> Result<()> {
        self.finish(disk::rename_new)
    }

    fn finish(mut self, how: fn(&Path, &Path) -> io::Result<()>) -> Result<()> {
        if let Some(output) = self.output.take() {
            output
                .sync()
                .io_context(|| format!("write {:?}", self.path))?;
        }
        rename(self.unfinished.path(), &self.path, how)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.as_mut().map_or(Ok(0), |it| it.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Moves a damaged file or folder into the save's `damaged/`, under a name not used before.
pub fn set_aside(save: &Path, path: &Path) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        rename(path, &place_aside(save, path)?, disk::rename)?;
    }
    Ok(())
}

/// Makes one of a save's own folders, setting aside any file or dead link that has its name.
pub fn make_own_folder(save: &Path, name: &str) -> Result<PathBuf> {
    let folder = save.join(name);
    if !folder.is_dir() {
        set_aside(save, &folder)?;
    }
    make_folder(&folder).map(|()| folder)
}

/// Like [`set_aside`], but copies, for a file that must stay until it is replaced. The copy is cut
/// at the size of the largest valid file, so that a huge one cannot fill the disk.
pub fn copy_aside(save: &Path, path: &Path) -> Result<()> {
    let bytes = match disk::read(path, limits::TAIL_BYTES) {
        Err(error) if disk::is_unreadable(&error) => return set_aside(save, path),
        other => if_present(other).io_context(|| format!("keep a copy of {path:?}"))?,
    };
    bytes.map_or(Ok(()), |bytes| {
        Draft::within(&place_aside(save, path)?)?
            .holding(&bytes)?
            .publish()
    })
}

fn place_aside(save: &Path, path: &Path) -> Result<PathBuf> {
    let folder = save.join(DAMAGED);
    make_folder(&folder)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut number = 1;
    while (folder.join(format!("{number}-{name}")).symlink_metadata()).is_ok() {
        number += 1;
    }
    Ok(folder.join(format!("{number}-{name}")))
}
