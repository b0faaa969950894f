//! A save folder on this device, as sync sees it.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use sunstone_engine::read_text;
use sunstone_store::transfer::{self, Cut, Tip};
use sunstone_store::{Annotations, Archive, Mark};

use crate::id::Id;

pub const NAME_FILE: &str = "name.txt";
const LONGEST_NAME: usize = 200;
const LONGEST_FOLDER_NAME: usize = 60;

pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

#[doc(hidden)]
pub fn seconds_now() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |it| it.as_secs())
}

pub fn stamp(file: &Metadata) -> u64 {
    let since_1970 = file
        .modified()
        .ok()
        .and_then(|it| it.duration_since(SystemTime::UNIX_EPOCH).ok());
    since_1970.map_or(0, |it| it.as_nanos() as u64)
}

pub fn tidy(text: &str) -> String {
    let letters: String = text
        .chars()
        .filter(|it| !it.is_control())
        .take(LONGEST_NAME)
        .collect();
    letters.trim().to_owned()
}

pub fn device_name() -> String {
    tidy(&gethostname::gethostname().to_string_lossy())
}

pub fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Returns the name that the player gave a save, if it has one that can be read.
pub fn name(save: &Path) -> Option<String> {
    File::open(save.join(NAME_FILE))
        .and_then(read_text)
        .ok()
        .map(|it| tidy(&it))
        .filter(|it| !it.is_empty())
}

/// Changes whenever the save does. It reads the head, and of the other files only their sizes and times.
pub fn fingerprint(save: &Path) -> Result<Id> {
    let look = || {
        let journal = fs::read_dir(save.join("journal"))
            .into_iter()
            .flatten()
            .map(|it| Ok(it?.path()));
        let mut paths = journal.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        paths.extend([NAME_FILE, "bookmarks"].map(|it| save.join(it)));
        let facts = paths.iter().map(|it| {
            Ok((
                file_name(it),
                if_present(fs::metadata(it))?.map(|it| (it.len(), stamp(&it))),
            ))
        });
        facts.collect::<io::Result<Vec<_>>>()
    };
    Ok(Id::of_value(&(
        transfer::acknowledged_tip(save)?,
        look().with_context(|| format!("cannot look at {save:?}"))?,
    )))
}

/// A save's log from some segment on.
pub struct Log {
    pub game: String,
    pub tip: Tip,
    pub annotations: Annotations,
    pub is_in_use: bool,
    pub cut: Cut,
}

impl Log {
    pub fn read(save: &Path, base: Mark) -> Result<Self, sunstone_store::Error> {
        let archive = Archive::open(save)?;
        Ok(Self {
            game: archive.game().to_owned(),
            tip: archive.tip(),
            annotations: archive.annotations().clone(),
            is_in_use: archive.is_in_use(),
            cut: archive.cut_after(base)?,
        })
    }

    /// Whether it has all the play that leads to a tip.
    pub fn contains(&self, tip: &Tip) -> Result<bool> {
        Ok(self.tip.reach() >= tip.reach() && self.cut.passes(&tip.mark)?)
    }
}

fn unused(named: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..)
        .map(named)
        .find(|it| it.symlink_metadata().is_err())
        .unwrap_or_default()
}

/// Returns an unused folder for a save that arrives, named as it was elsewhere if that is safe on every system.
pub fn place(saves: &Path, called: &str, branch: Option<Id>) -> PathBuf {
    let is_plain = |it: &char| it.is_alphanumeric() || "-_. ".contains(*it);
    let letters: String = called
        .chars()
        .filter(is_plain)
        .take(LONGEST_FOLDER_NAME)
        .collect();
    let stem = letters.trim_matches(['.', ' ', '-']);
    let start = stem
        .split('.')
        .next()
        .unwrap_or(stem)
        .trim_end_matches(|it: char| it.is_ascii_digit())
        .to_lowercase();
    let is_reserved = ["con", "prn", "aux", "nul", "com", "lpt", "__macosx"]
        .contains(&start.as_str())
        || stem.ends_with(".before-upgrade");
    let stem = if stem.is_empty() || is_reserved {
        "save"
    } else {
        stem
    };
    unused(|number| {
        saves.join(match (number, branch) {
            (1, None) => stem.to_owned(),
            // The game numbers its saves.
            _ if stem.parse::<u32>().is_ok() => number.to_string(),
            (1, Some(head)) => format!("{stem}-branch-{head:.8}"),
            _ => format!("{stem}-{number}"),
        })
    })
}

/// Moves a save to a folder in the trash that is named for the time, and returns that.
#[doc(hidden)]
pub fn move_to_trash(save: &Path, trash: &Path) -> Result<PathBuf> {
    ensure!(
        !transfer::is_in_use(save)?,
        "another copy of the game is playing it"
    );
    let now = seconds_now();
    let folder = unused(|number| trash.join(format!("{now}-{number}")));
    transfer::move_folder(save, &folder)?;
    Ok(folder)
}
