//! Where `--out` puts a log: in a new save folder, or in a bundle.

use std::path::Path;

use anyhow::{Result, bail};
use sunstone_store::{Archive, Error};

use crate::games;

pub fn is_bundle(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.to_ascii_lowercase().ends_with(b".sunlog") && !path.is_dir()
}

/// Fails if `out` is taken or a bundle's folder is missing. Call it before the work, to fail early.
pub fn check_free(out: &Path) -> Result<()> {
    let is_empty_folder = out.read_dir().is_ok_and(|mut names| names.next().is_none());
    if out.exists() && !is_empty_folder {
        return Err(Error::AlreadyExists(out.to_owned()).into());
    }
    let has_no_folder = |parent: &Path| !Path::new(".").join(parent).is_dir();
    if is_bundle(out) && out.parent().is_some_and(has_no_folder) {
        bail!("there is no folder to put {out:?} in");
    }
    Ok(())
}

/// The same, for a file of any other sort.
pub fn check_file_is_free(out: &Path) -> Result<()> {
    if out.symlink_metadata().is_ok() {
        return Err(Error::AlreadyExists(out.to_owned()).into());
    } else if out
        .parent()
        .is_some_and(|it| !Path::new(".").join(it).is_dir())
    {
        bail!("there is no folder to put {out:?} in");
    }
    Ok(())
}

/// Fails if `out` is inside `save`, for commands that must not change the save.
pub fn check_outside(out: &Path, save: &Path) -> Result<()> {
    let out_in_full = std::path::absolute(out)?;
    let nearest = out_in_full
        .ancestors()
        .find_map(|it| it.canonicalize().ok());
    if nearest
        .zip(save.canonicalize().ok())
        .is_some_and(|(out, save)| out.starts_with(save))
    {
        bail!("{out:?} is within the save, which is to be left as it is; choose another place");
    }
    Ok(())
}

pub fn write(log: &Archive, out: &Path) -> Result<()> {
    match is_bundle(out) {
        true => Ok(log.export(out)?),
        false => Ok(games::replay(log)?.save_as(out)?),
    }
}
