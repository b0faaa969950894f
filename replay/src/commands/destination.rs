//! Where `--out` puts a game that is being played: a save folder, or a bundle at the end.

use std::path::Path;

use anyhow::{Result, bail};
use sunstone_core::{Game, Seed};
use sunstone_store::{Error, Session};

pub fn is_bundle(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.to_ascii_lowercase().ends_with(b".sunlog") && !path.is_dir()
}

/// Starts a game for `out`. What is in the way is found now, and not after the playing.
pub fn begin<G: Game>(out: Option<&Path>, seed: Seed, tuning: G::Tuning) -> Result<Session<G>> {
    Ok(match out {
        Some(folder) if !is_bundle(folder) => Session::create(folder, seed, tuning)?,
        Some(bundle) if bundle.exists() => {
            return Err(Error::AlreadyExists(bundle.to_owned()).into());
        }
        Some(bundle)
            if bundle
                .parent()
                .is_some_and(|parent| !Path::new(".").join(parent).is_dir()) =>
        {
            bail!("there is no folder to put {bundle:?} in")
        }
        _ => Session::in_memory(seed, tuning)?,
    })
}

pub fn finish<G: Game>(out: Option<&Path>, session: Session<G>) -> Result<()> {
    match out {
        Some(bundle) if is_bundle(bundle) => Ok(session.into_archive()?.export(bundle)?),
        _ => Ok(session.close()?),
    }
}
