//! Every call that the store makes on a save's files. They all pass through [`perform`], where the
//! tests put a faulty disk.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Copy)]
#[cfg_attr(not(test), expect(dead_code, reason = "only the faulty disk looks"))]
pub enum Call<'a> {
    Read,
    /// Makes an empty file, or empties one.
    Create,
    Write {
        offset: u64,
        bytes: &'a [u8],
    },
    Empty,
    Sync,
    Rename {
        to: &'a Path,
    },
    Remove,
    MakeFolder,
    SyncFolder,
    /// sled does its own I/O, and is seen only as a whole.
    SledWrite,
    SledSync,
}

#[cfg(test)]
pub use super::tests::faulty_disk::perform;

#[cfg(not(test))]
pub fn perform<T>(_: &Path, _: Call<'_>, real: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    super::unfinished::unless_interrupted(real)
}

/// Opens a file to read. Refuses a pipe or a device, which could block for ever.
pub fn open(path: &Path) -> io::Result<File> {
    let no_file = |problem| Err(io::Error::new(io::ErrorKind::IsADirectory, problem));
    perform(path, Call::Read, || match fs::metadata(path) {
        Ok(found) if found.is_file() => File::open(path),
        Ok(_) => no_file("it is not a plain file"),
        Err(_) if path.is_symlink() => no_file("it is a link that leads nowhere"),
        Err(error) => Err(error),
    })
}

/// Whether trying again would not help to read a file, as with a bad sector or without permission.
pub fn is_unreadable(error: &io::Error) -> bool {
    use io::ErrorKind::{IsADirectory, NotADirectory, PermissionDenied};
    let bad_sector = if cfg!(windows) { 23 } else { 5 };
    [IsADirectory, NotADirectory, PermissionDenied].contains(&error.kind())
        || error.raw_os_error() == Some(bad_sector)
}

/// Whether the file system does not support the call, as on many removable and network volumes.
fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        let codes = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY];
        if Errno::from_io_error(error).is_some_and(|code| codes.contains(&code)) {
            return true;
        }
    }
    [io::ErrorKind::Unsupported, io::ErrorKind::InvalidInput].contains(&error.kind())
}

/// Fsyncs a file's data. On macOS std uses `F_FULLFSYNC`, which an SMB share refuses, so this falls
/// back to plain `fsync`.
pub fn sync_data(file: &File) -> io::Result<()> {
    match file.sync_data() {
        #[cfg(unix)]
        Err(error) if is_unsupported(&error) => Ok(rustix::fs::fsync(file)?),
        other => other,
    }
}

/// Fsyncs a folder, which makes its entries durable. Windows and some volumes cannot do that, and
/// are assumed to journal their metadata.
pub fn fsync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    match File::open(folder)?.sync_all() {
        Err(error) if is_unsupported(&error) => Ok(()),
        other => other,
    }
}

/// Whether `path` still refers to this open file. If another program has replaced or removed it,
/// writes to it are lost.
#[cfg(unix)]
pub fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    // Each commit asks this six times, and opening the file again would take a tenth of its time.
    let ours = file.metadata()?;
    Ok(
        fs::metadata(path)
            .is_ok_and(|found| (found.dev(), found.ino()) == (ours.dev(), ours.ino())),
    )
}

#[cfg(not(unix))]
pub fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    let ours = same_file::Handle::from_file(file.try_clone()?)?;
    Ok(same_file::Handle::from_path(path).is_ok_and(|found| found == ours))
}

/// Reads at most `limit + 1` bytes. The extra byte makes a file that is too long fail validation.
pub fn read(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit as u64) as usize);
    file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn list(folder: &Path) -> io::Result<Vec<OsString>> {
    let mut names: Vec<_> = perform(folder, Call::Read, || {
        (fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()))).collect()
    })?;
    names.sort();
    Ok(names)
}

pub fn make_folder(folder: &Path) -> io::Result<()> {
    perform(folder, Call::MakeFolder, || fs::create_dir(folder))
}

pub fn sync_folder(folder: &Path) -> io::Result<()> {
    perform(folder, Call::SyncFolder, || fsync_folder(folder))
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    perform(from, Call::Rename { to }, || fs::rename(from, to))
}

/// Renames a file, and fails if the new name is taken.
pub fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    perform(from, Call::Rename { to }, || {
        let mut file = tempfile::TempPath::try_from_path(from)?;
        file.disable_cleanup(true);
        match file.persist_noclobber(to).map_err(io::Error::from) {
            // That needs a no-replace rename or a hard link, and a volume without links reports
            // "not permitted". Fall back to a check and then a rename, which is not atomic.
            Err(error)
                if is_unsupported(&error) || error.kind() == io::ErrorKind::PermissionDenied =>
            {
                match to.symlink_metadata() {
                    Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
                    Err(error) if error.kind() == io::ErrorKind::NotFound => fs::rename(from, to),
                    Err(error) => Err(error),
                }
            }
            other => other,
        }
    })
}

/// Removes a file, or a folder with all that is in it.
pub fn remove(path: &Path) -> io::Result<()> {
    perform(path, Call::Remove, || match path.is_dir() {
        true => fs::remove_dir_all(path),
        false => fs::remove_file(path),
    })
}

/// A file that is open to write.
pub struct Output {
    pub path: PathBuf,
    file: File,
    /// Where the next write goes.
    pub offset: u64,
}

impl Output {
    pub fn create(path: &Path) -> io::Result<Self> {
        perform(path, Call::Create, || File::create(path)).map(|file| Self::new(path, file, 0))
    }

    pub fn open(path: &Path, offset: u64) -> io::Result<Self> {
        let file = perform(path, Call::Read, || {
            File::options().read(true).write(true).open(path)
        })?;
        Ok(Self::new(path, file, offset))
    }

    fn new(path: &Path, file: File, offset: u64) -> Self {
        let path = path.to_owned();
        Self { path, file, offset }
    }

    /// Whether its path still refers to this open file, and the file is `length` bytes long.
    pub fn is_in_place(&self, length: u64) -> io::Result<bool> {
        Ok(is_at(&self.file, &self.path)? && self.file.metadata()?.len() == length)
    }

    /// Whether the file starts with these bytes.
    pub fn holds(&self, bytes: &[u8]) -> io::Result<bool> {
        let (mut file, mut found) = (&self.file, vec![0; bytes.len()]);
        perform(&self.path, Call::Read, || {
            file.rewind().and_then(|()| file.read_exact(&mut found))
        })?;
        Ok(found == bytes)
    }

    pub fn empty(&mut self) -> io::Result<()> {
        self.offset = 0;
        perform(&self.path, Call::Empty, || self.file.set_len(0))
    }

    pub fn sync(&self) -> io::Result<()> {
        perform(&self.path, Call::Sync, || sync_data(&self.file))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let offset = self.offset;
        perform(&self.path, Call::Write { offset, bytes }, || {
            self.file.seek(SeekFrom::Start(offset))?;
            self.file.write_all(bytes)
        })?;
        self.offset += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
