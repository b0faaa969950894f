//! Where `--out` puts a game that is being played: a save folder, or a bundle at the end.

use std::path::Path;

use anyhow::Result;
use sunstone_core::{Game, Seed};
use sunstone_store::{Error, Session};

pub fn is_bundle(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().ends_with(b".sunlog"))
}

/// Starts a game for `out`. What is in the way is found now, and not after the playing.
pub fn begin<G: Game>(out: Option<&Path>, seed: Seed, tuning: G::Tuning) -> Result<Session<G>> {
    Ok(match out {
        Some(folder) if !is_bundle(folder) => Session::create(folder, seed, tuning)?,
        Some(bundle) if bundle.exists() => {
            return Err(Error::AlreadyExists(bundle.to_owned()).into());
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
