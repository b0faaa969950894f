//! The player's saves. A slot is a save folder named by a number. The name that the player gives it is stored in a
//! file, and is never part of a path.

mod bundles;
mod grants;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use sunstone_engine::Tick;
use sunstone_plugin::erased::AnyReplay;
use sunstone_plugin::locate;
use sunstone_store::Archive;
use sunstone_sync::{Saves, move_to_trash, seconds_now};

pub use self::bundles::Imported;
pub use self::grants::{Offer, Recipient};
use crate::App;
use crate::replace_file::replace_file;

pub const LONGEST_NAME: usize = 40;
const NAME_FILE: &str = "name.txt";
const LAST_PLAYED_FILE: &str = "last-played.txt";
pub const TRASH_DAYS: u64 = 30;

#[derive(Debug, Clone, PartialEq)]
pub struct Slot {
    pub folder: PathBuf,
    pub name: String,
}

impl Slot {
    pub fn at(folder: &Path) -> Self {
        let written = fs::File::open(folder.join(NAME_FILE)).and_then(sunstone_engine::read_text);
        let own = || {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            bundles::without_ending(&name).to_owned()
        };
        Self {
            name: tidy(&written.unwrap_or_else(|_| own())),
            folder: folder.to_owned(),
        }
    }

    /// Rewrites the name file if it is missing, as after the folder was deleted during play.
    pub fn keep_name(&mut self) -> Result<()> {
        match self.folder.join(NAME_FILE).exists() || *self == Self::at(&self.folder) {
            true => Ok(()),
            false => self.rename(&self.name.clone()),
        }
    }

    pub fn rename(&mut self, name: &str) -> Result<()> {
        self.name = tidy(name);
        replace_file(&self.folder.join(NAME_FILE), &self.name).context("could not write its name")
    }
}

fn tidy(name: &str) -> String {
    let letters = name.trim().chars().filter(|it| !it.is_control());
    let name: String = letters.take(LONGEST_NAME).collect();
    if name.is_empty() {
        "Unnamed".to_owned()
    } else {
        name
    }
}

/// A save that has been deleted, and its folder in the trash.
pub struct Deleted {
    pub name: String,
    folder: PathBuf,
}

#[derive(Clone)]
pub struct SaveLibrary {
    pub(crate) app: &'static App,
    pub(crate) data: PathBuf,
    /// Where bundles are written, and looked for.
    pub exports: PathBuf,
    /// Whatever opens or changes a save holds this, so that sync does not change it meanwhile.
    pub(crate) sync: Arc<Saves>,
    /// Sync sets this when it starts to fetch play.
    pub(crate) is_fetching: Arc<AtomicBool>,
}

fn within(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|it| it.modified()).ok()
}

/// A copy has new file times, so the time in the log comes first. Of a save and its copy, the one that the game named does.
fn recency(folder: &Path) -> impl Ord + use<> {
    let written = modified(&folder.join("head"));
    let seconds = written
        .and_then(|it| it.duration_since(SystemTime::UNIX_EPOCH).ok())
        .map(|it| it.as_secs());
    let is_numbered = folder
        .file_name()
        .and_then(|it| it.to_str()?.parse::<u32>().ok())
        .is_some();
    // The lesser, in case the clock was ahead when it was played.
    let played = sunstone_store::saved_at(folder)
        .into_iter()
        .chain(seconds)
        .min();
    (played, is_numbered, written, folder.to_owned())
}

fn unused(named: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..)
        .map(named)
        .find(|it| it.symlink_metadata().is_err())
        .unwrap_or_default()
}

impl SaveLibrary {
    pub fn new(app: &'static App, data: PathBuf, exports: PathBuf) -> Self {
        let saves = Saves::new(data.join("saves")).trash(data.join("trash"));
        let mut sync = saves.games(app.games.iter().map(|it| it.plugin));
        let is_fetching = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_fetching);
        sync.on_fetch = Box::new(move || flag.store(true, Relaxed));
        Self {
            app,
            data,
            exports,
            sync: Arc::new(sync),
            is_fetching,
        }
    }

    fn replay<'a>(&self, log: &'a Archive) -> Result<Box<dyn AnyReplay<'a> + 'a>> {
        Ok(self.app.named(log.game())?.plugin.replay(log)?)
    }

    /// Returns the slots, most recently played first.
    pub fn slots(&self) -> Vec<Slot> {
        // A save that was unzipped here is a folder or two down.
        let mut folders = locate::saves_within(&self.data.join("saves"), locate::LEVELS);
        folders.retain(|it| it.is_dir());
        folders.sort_by_cached_key(|it| std::cmp::Reverse(recency(it)));
        // Of two branches of one save, the one that was last played here comes first, whichever sync has touched since.
        let last = fs::read_to_string(self.data.join(LAST_PLAYED_FILE))
            .map(|it| self.data.join(it))
            .unwrap_or_default();
        if let Some(index) = folders
            .iter()
            .position(|it| *it == last && Saves::are_branches(it, &folders[0]))
        {
            folders[..=index].rotate_right(1);
        }
        folders.iter().map(|folder| Slot::at(folder)).collect()
    }

    /// It only orders the list, so a failure is passed over.
    pub fn note_played(&self, slot: &Slot) {
        if let Ok(within) = slot.folder.strip_prefix(&self.data) {
            _ = replace_file(
                &self.data.join(LAST_PLAYED_FILE),
                within.display().to_string(),
            );
        }
    }

    pub fn has(&self, slot: &Slot) -> bool {
        slot.folder.starts_with(self.data.join("saves"))
    }

    pub fn new_folder(&self) -> PathBuf {
        unused(|number| self.data.join("saves").join(number.to_string()))
    }

    /// Creates a new slot from a log.
    fn add(&self, log: &Archive, name: &str) -> Result<Slot> {
        let _held = self.sync.hold();
        let mut slot = Slot::at(&self.new_folder());
        self.replay(log)?.save_as(&slot.folder)?;
        slot.rename(name)?;
        Ok(slot)
    }

    pub fn branch(&self, slot: &Slot, tick: Tick) -> Result<Slot> {
        let stem: String = slot.name.chars().take(LONGEST_NAME - 14).collect();
        let log = Archive::open(&slot.folder)?;
        // Refuse to create a save of a game that this program cannot play.
        self.app.named(log.game())?.controller()?;
        let tick = tick.clamp(log.origin().tick, log.through());
        self.add(&log.until(tick)?, &format!("{stem} from {tick}"))
    }

    pub fn delete(&self, slot: &Slot) -> Result<Deleted> {
        slot.clone().rename(&slot.name)?;
        let folder = move_to_trash(&slot.folder, &self.data.join("trash"))?;
        let name = slot.name.clone();
        Ok(Deleted { name, folder })
    }

    /// Returns the folders in the trash, each with its deletion time and number, oldest first.
    fn trash(&self) -> Vec<((u64, u32), PathBuf)> {
        let dated = |path: PathBuf| {
            let (time, number) = path.file_name()?.to_str()?.split_once('-')?;
            Some(((time.parse().ok()?, number.parse().ok()?), path))
        };
        let mut found: Vec<_> = within(&self.data.join("trash")).filter_map(dated).collect();
        found.sort();
        found
    }

    pub fn last_deleted(&self) -> Option<Deleted> {
        let (_, folder) = self.trash().pop()?;
        let name = Slot::at(&folder).name;
        Some(Deleted { name, folder })
    }

    pub fn restore(&self, deleted: &Deleted) -> Result<()> {
        fs::create_dir_all(self.data.join("saves"))?;
        Ok(fs::rename(&deleted.folder, self.new_folder())?)
    }

    /// Removes old saves from the trash. The most recently deleted is always kept, in case the system clock is wrong.
    pub fn empty_old_trash(&self) {
        let kept = Duration::from_secs(TRASH_DAYS * 24 * 3600).as_secs();
        for ((time, _), path) in self.trash().iter().rev().skip(1) {
            if seconds_now().saturating_sub(*time) > kept {
                _ = fs::remove_dir_all(path);
            }
        }
    }
}
