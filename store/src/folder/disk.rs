//! Every call that the store makes on a save's files. They all pass through [`perform`], where the
//! tests put a faulty disk.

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
    real()
}

/// Opens a file to read. A pipe or a device could hold the reader up for ever, and is refused.
pub fn open(path: &Path) -> io::Result<File> {
    perform(path, Call::Read, || match fs::metadata(path)?.is_file() {
        true => File::open(path),
        false => Err(io::Error::new(
            io::ErrorKind::IsADirectory,
            "it is not a plain file",
        )),
    })
}

/// Whether a file can never be read, as with a bad sector, and not only just now or by this user.
pub fn is_unreadable(error: &io::Error) -> bool {
    let bad_sector = if cfg!(windows) { 23 } else { 5 };
    error.kind() == io::ErrorKind::IsADirectory || error.raw_os_error() == Some(bad_sector)
}

/// At most `limit` bytes and one more, which no reader takes for part of a whole file.
pub fn read(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn list(folder: &Path) -> io::Result<Vec<String>> {
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let mut names: Vec<_> = perform(folder, Call::Read, || {
        fs::read_dir(folder)?.map(|entry| entry.map(name)).collect()
    })?;
    names.sort();
    Ok(names)
}

pub fn make_folder(folder: &Path) -> io::Result<()> {
    perform(folder, Call::MakeFolder, || fs::create_dir(folder))
}

/// Makes the names in a folder durable. Windows has no such call, and journals names by itself.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    perform(folder, Call::SyncFolder, || match cfg!(windows) {
        true => Ok(()),
        false => File::open(folder)?.sync_all(),
    })
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    perform(from, Call::Rename { to }, || fs::rename(from, to))
}

/// Renames a file, and fails if the new name is taken.
pub fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    perform(from, Call::Rename { to }, || {
        let mut file = tempfile::TempPath::try_from_path(from)?;
        file.disable_cleanup(true);
        Ok(file.persist_noclobber(to)?)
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
        let file = perform(path, Call::Read, || File::options().write(true).open(path))?;
        Ok(Self::new(path, file, offset))
    }

    fn new(path: &Path, file: File, offset: u64) -> Self {
        let path = path.to_owned();
        Self { path, file, offset }
    }

    /// Whether its path still leads to this very file, and the file is `length` long. What is written
    /// to one that another program has replaced would never be found again.
    pub fn is_in_place(&self, length: u64) -> io::Result<bool> {
        let ours = same_file::Handle::from_file(self.file.try_clone()?)?;
        let is_same = same_file::Handle::from_path(&self.path).is_ok_and(|found| found == ours);
        Ok(is_same && self.file.metadata()?.len() == length)
    }

    pub fn empty(&mut self) -> io::Result<()> {
        self.offset = 0;
        perform(&self.path, Call::Empty, || self.file.set_len(0))
    }

    pub fn sync(&self) -> io::Result<()> {
        perform(&self.path, Call::Sync, || self.file.sync_data())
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
