//! Finds the save that a person meant, when they name a part of it or a folder around it.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use sunstone_store::is_save_folder;

/// How the names in a save's folder start. Its `backups/` and `damaged/` hold logs of their own, and are left out.
const PARTS: [&str; 7] = [
    "head",
    "lock",
    "journal",
    "sled",
    "snapshots",
    "bookmarks",
    "name.txt",
];
/// How many files and folders one search looks at.
const MOST_ENTRIES: usize = 10_000;
/// How many folders deep a save is looked for. Unzipping adds one or two.
pub const LEVELS: u32 = 3;

fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// Whether a file starts as a bundle does, or has `.sunlog` in its name. A browser or a mail program may have added to that.
pub fn looks_like_bundle(path: &Path) -> bool {
    let mut start = [0; 4];
    path.is_file()
        && (name(path).contains(".sunlog")
            || File::open(path)
                .and_then(|mut it| it.read_exact(&mut start))
                .is_ok_and(|()| start == *b"SUNM"))
}

/// Returns the save folder that `path` is one of the files or folders of.
pub fn save_around(path: &Path) -> Option<PathBuf> {
    if !path.exists() || looks_like_bundle(path) || is_save_folder(path) {
        return None;
    }
    // A head file that has strayed into some other folder does not make that the save which was meant.
    let has_a_log = |folder: &Path| {
        ["journal", "sled", "backups"]
            .iter()
            .any(|it| folder.join(it).is_dir())
    };
    let among_ancestors = |path: &Path| {
        let is_part = |it: &&Path| PARTS.iter().any(|part| name(it).starts_with(part));
        let mut folders = path
            .ancestors()
            .take(3)
            .filter(is_part)
            .filter_map(Path::parent);
        folders
            .find(|it| !it.as_os_str().is_empty() && is_save_folder(it) && has_a_log(it))
            .map(Path::to_owned)
    };
    among_ancestors(path).or_else(|| among_ancestors(&path.canonicalize().ok()?))
}

/// Returns the save folders and bundles up to `levels` below a folder, the nearest first. Hidden names are passed over.
pub fn saves_within(folder: &Path, levels: u32) -> Vec<PathBuf> {
    let (mut found, mut entries_left) = (Vec::new(), MOST_ENTRIES);
    let mut folders = VecDeque::from([(folder.to_owned(), 1)]);
    while let Some((folder, level)) = folders.pop_front() {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.take(entries_left).map(|it| it.path()).collect();
        entries_left -= paths.len();
        paths.retain(|it| {
            !name(it).starts_with('.')
                && name(it) != "__macosx"
                && !name(it).ends_with(".before-upgrade")
        });
        paths.sort();
        for path in paths {
            if is_save_folder(&path) || looks_like_bundle(&path) {
                found.push(path);
            } else if level < levels && path.is_dir() {
                folders.push_back((path, level + 1));
            }
        }
    }
    found
}

/// Returns the save that `path` is a part of, or the only one that it holds, or else `path` itself.
///
/// # Errors
/// If it is a folder of several saves.
pub fn meant_save(path: &Path) -> Result<PathBuf> {
    if let Some(save) = save_around(path) {
        return Ok(save);
    }
    if !path.is_dir() || is_save_folder(path) {
        return Ok(path.to_owned());
    }
    match &saves_within(path, LEVELS)[..] {
        [] => Ok(path.to_owned()),
        [save] => Ok(save.clone()),
        all @ [first, ..] => bail!(
            "{path:?} is not a save, but has {} in it; give one of them, such as {first:?}",
            all.len()
        ),
    }
}
