//! Replaces a file that is a person's own, and leaves its links and permissions as they had them.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Linux's own limit.
const MOST_LINKS: usize = 40;

/// Follows symlinks, to a file that need not exist yet.
fn destination(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MOST_LINKS).last().unwrap_or_default()
}

#[cfg(unix)]
fn has_other_names(file: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &fs::Metadata) -> bool {
    false
}

/// A crash leaves either the old bytes or the new. The exception is a file with hard links, which is written in place since a
/// rename would cut them.
pub fn replace_file(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let path = std::path::absolute(destination(path))?;
    let old = match fs::metadata(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        other => Some(other?),
    };
    let write = |mut file: &File| {
        file.write_all(bytes.as_ref())
            .and_then(|()| file.sync_all())
    };
    match &old {
        Some(old) if !old.is_file() => return Err(io::Error::other("it is not a plain file")),
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        Some(old) if has_other_names(old) => return write(&File::create(&path)?),
        _ => {}
    }
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new()
        .suffix(".unfinished")
        .make_in(folder, |it| File::create_new(it))?;
    if let Some(old) = old {
        // Some file systems have no permissions to set.
        _ = draft.as_file().set_permissions(old.permissions());
    }
    write(draft.as_file())?;
    draft.persist(path)?;
    Ok(())
}
