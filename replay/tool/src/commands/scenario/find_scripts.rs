//! Finds the scenarios in folders.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sunstone_engine::parse_toml;
use sunstone_store::is_save_folder;

use crate::commands::batch::note_passed_over;
use crate::games;

/// A scenario has one of these at least, and a tuning file has none.
const KEYS: [&str; 5] = ["game", "seed", "base", "setup", "step"];

/// Returns the files that are named, and the scenarios at any depth in the folders that are.
pub fn within(arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut scripts = Vec::new();
    for argument in arguments {
        let before = scripts.len();
        match argument.is_dir() && !is_save_folder(argument) {
            true => search(argument, &mut BTreeSet::new(), &mut scripts)?,
            false => scripts.push(argument.clone()),
        }
        ensure!(
            scripts.len() > before,
            "there is no scenario in {argument:?}"
        );
    }
    let mut met = BTreeSet::new();
    scripts.retain(|it| met.insert(it.canonicalize().unwrap_or_else(|_| it.clone())));
    Ok(scripts)
}

fn search(
    folder: &Path,
    searched: &mut BTreeSet<PathBuf>,
    scripts: &mut Vec<PathBuf>,
) -> Result<()> {
    let list = || {
        std::fs::read_dir(folder)?
            .map(|entry| Ok(entry?.path()))
            .collect::<std::io::Result<BTreeSet<_>>>()
    };
    // Links can form a cycle.
    if !searched.insert(folder.canonicalize()?) {
        return Ok(());
    }
    for path in list().with_context(|| format!("could not list {folder:?}"))? {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        if path.is_dir() {
            search(&path, searched, scripts)?;
        } else if name.ends_with(".toml") && !name.starts_with("._") {
            // One that cannot be read may be a scenario, so it is run, and fails.
            let table = games::read_toml(&path)
                .ok()
                .and_then(|it| parse_toml::<toml::Table>(&it, "").ok());
            match table
                .is_some_and(|it| !it.is_empty() && !KEYS.iter().any(|key| it.contains_key(*key)))
            {
                true => note_passed_over(&path, "it is not a scenario"),
                false => scripts.push(path),
            }
        }
    }
    Ok(())
}
