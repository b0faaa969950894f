//! Where `--out` puts a log: in a new save folder, or in a bundle.

use std::path::Path;

use anyhow::{Result, bail};
use sunstone_core::Game;
use sunstone_store::{Archive, Error};

pub fn is_bundle(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.to_ascii_lowercase().ends_with(b".sunlog") && !path.is_dir()
}

/// Finds what is in the way now, and not after the work.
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

/// For a command that promises to leave a save as it is.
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

pub fn write<G: Game>(log: &Archive, out: &Path) -> Result<()> {
    match is_bundle(out) {
        true => Ok(log.export(out)?),
        false => Ok(log.replay::<G>()?.save_as(out)?),
    }
}
