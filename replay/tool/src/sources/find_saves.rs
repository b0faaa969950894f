//! Finds the saves that a command's arguments name, and lists the files that it skipped.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use sunstone_plugin::locate;

use sunstone_store::is_save_folder;

use super::{Save, in_a_store, store};
use crate::commands::destination::is_bundle;

#[derive(Default)]
pub struct Found {
    /// The saves, without duplicates. They are not validated until they are opened.
    pub saves: Vec<Save>,
    /// The stores, or parts of them. They have not been listed.
    pub stores: Vec<PathBuf>,
    paths: Vec<PathBuf>,
    /// The skipped paths, each with the reason.
    pub passed_over: Vec<(PathBuf, &'static str)>,
    searched: BTreeSet<PathBuf>,
}

/// A folder that is not a save is searched for saves.
pub fn find_saves(arguments: &[PathBuf]) -> Found {
    let mut found = Found::default();
    for argument in arguments {
        let stores = found.stores.len();
        found.searched.clear();
        if in_a_store(argument).is_some() {
            found.stores.push(argument.clone());
        } else if let Some(save) = locate::save_around(argument) {
            crate::commands::note_meant(argument, &save);
            found.saves.push(Save::on_disk(save));
            continue;
        } else if argument.is_dir() && !is_save_folder(argument) {
            found.search(argument);
        }
        if found.paths.is_empty() && found.stores.len() == stores {
            found.saves.push(Save::on_disk(argument.clone()));
        }
        for path in found.paths.drain(..) {
            let within = path.strip_prefix(argument).unwrap_or(&path).iter();
            let key = Vec::from_iter(within.map(|it| it.to_string_lossy())).join("/");
            found.saves.push(Save {
                key,
                ..Save::on_disk(path)
            });
        }
    }
    let mut met = BTreeSet::new();
    let mut is_new =
        |path: &PathBuf| met.insert(path.canonicalize().unwrap_or_else(|_| path.clone()));
    found.saves.retain(|it| is_new(&it.name));
    found.stores.retain(is_new);
    found
}

impl Found {
    fn search(&mut self, folder: &Path) {
        // Search each folder once, since symlinks can form a cycle.
        if (folder.canonicalize()).is_ok_and(|it| !self.searched.insert(it)) {
            return;
        }
        let entries = std::fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let Ok::<BTreeSet<PathBuf>, _>(paths) = entries else {
            return self.paths.push(folder.to_owned());
        };
        // `.sync` has only what sync remembers.
        for path in paths.into_iter().filter(|it| !it.ends_with(".sync")) {
            match why_passed_over(&path) {
                Some(why) => self.passed_over.push((path, why)),
                None if path.is_dir() && store::is_store(&path) => self.stores.push(path),
                None if path.is_dir() && !is_save_folder(&path) && !is_only_a_lock(&path) => {
                    self.search(&path);
                }
                None => self.paths.push(path),
            }
        }
    }
}

/// Returns the reason to skip a path, or `None` if it may be a save. That includes a broken link,
/// an unreadable file, and a zip or gzip archive.
fn why_passed_over(path: &Path) -> Option<&'static str> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.to_ascii_lowercase();
    if name.starts_with(".sunstone-") && name.ends_with(".unfinished") {
        return Some("it was never finished");
    }
    if name.starts_with("._") {
        return Some("it is what macOS keeps beside a file");
    }
    if name.ends_with(".before-upgrade") {
        return Some("it is the backup of a bundle that was migrated");
    }
    if path.is_dir() || !path.exists() || is_bundle(path) {
        return None;
    }
    let is_packed = [".zip", ".gz", ".tgz", ".sunlog"]
        .iter()
        .any(|it| name.contains(it));
    match path.is_file().then(|| first_bytes(path)) {
        Some(Err(_)) => None,
        Some(Ok(start)) if [b"SUNM", b"SUNH", b"SUNB"].iter().any(|it| start == **it) => None,
        Some(Ok(start))
            if is_packed && (start == b"PK\x03\x04" || start.starts_with(b"\x1f\x8b")) =>
        {
            None
        }
        _ => Some("it is not a save"),
    }
}

fn first_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(4).read_to_end(&mut start)?;
    Ok(start)
}

/// Whether a folder holds only a `lock` file, and so may be a save that has lost the rest.
fn is_only_a_lock(folder: &Path) -> bool {
    folder.join("lock").is_file() && folder.read_dir().is_ok_and(|names| names.count() == 1)
}
