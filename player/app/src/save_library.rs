//! The player's saves. A slot is a save folder named by a number. The name that the player gives it is stored in a
//! file, and is never part of a path.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use sunstone_engine::Tick;
use sunstone_plugin::erased::AnyReplay;
use sunstone_store::{Archive, is_save_folder};

use crate::App;
use crate::settings::replace_file;

pub const LONGEST_NAME: usize = 40;
const NAME_FILE: &str = "name.txt";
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
            name.strip_suffix(".sunlog").unwrap_or(&name).to_owned()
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

/// The result of importing a log.
pub enum Imported {
    /// Holds the message for the player.
    Done(String),
    /// An existing save already contains the whole log, and more. Nothing was changed.
    Earlier { words: String, name: String },
}

#[derive(Clone)]
pub struct SaveLibrary {
    pub(crate) app: &'static App,
    data: PathBuf,
    /// Where bundles are written, and looked for.
    pub exports: PathBuf,
}

fn within(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|it| it.modified()).ok()
}

fn unused(named: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..)
        .map(named)
        .find(|it| it.symlink_metadata().is_err())
        .unwrap_or_default()
}

fn seconds_now() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |it| it.as_secs())
}

impl SaveLibrary {
    pub fn new(app: &'static App, data: PathBuf, exports: PathBuf) -> Self {
        Self { app, data, exports }
    }

    fn replay<'a>(&self, log: &'a Archive) -> Result<Box<dyn AnyReplay<'a> + 'a>> {
        Ok(self.app.named(log.game())?.plugin.replay(log)?)
    }

    /// Returns the slots, most recently played first.
    pub fn slots(&self) -> Vec<Slot> {
        let is_hidden = |it: &Path| {
            it.file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        let mut folders: Vec<_> = within(&self.data.join("saves")).collect();
        folders.retain(|it| !is_hidden(it) && is_save_folder(it));
        folders
            .sort_by_cached_key(|it| std::cmp::Reverse((modified(&it.join("head")), it.clone())));
        folders.iter().map(|folder| Slot::at(folder)).collect()
    }

    pub fn new_folder(&self) -> PathBuf {
        unused(|number| self.data.join("saves").join(number.to_string()))
    }

    /// Creates a new slot from a log.
    fn add(&self, log: &Archive, name: &str) -> Result<Slot> {
        let mut slot = Slot::at(&self.new_folder());
        self.replay(log)?.save_as(&slot.folder)?;
        slot.rename(name)?;
        Ok(slot)
    }

    /// Creates a new slot from a bundle, even if another slot has the same history.
    pub fn add_bundle(&self, bundle: &Path, name: &str) -> Result<Imported> {
        let slot = self.add(&Archive::open(bundle)?, name)?;
        Ok(Imported::Done(format!("It is here as \"{}\".", slot.name)))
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
        let is_in_use = Archive::open(&slot.folder).is_ok_and(|log| log.is_in_use());
        ensure!(!is_in_use, "another copy of the game is playing it");
        let trash = self.data.join("trash");
        let folder = unused(|number| trash.join(format!("{}-{number}", seconds_now())));
        slot.clone().rename(&slot.name)?;
        fs::create_dir_all(trash).and_then(|()| fs::rename(&slot.folder, &folder))?;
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

    pub fn export(&self, slot: &Slot) -> Result<PathBuf> {
        let words = slot.name.split(|it: char| !it.is_alphanumeric());
        let stem: String = words
            .filter(|it| !it.is_empty())
            .map(|it| format!("{it}-"))
            .collect();
        self.write_bundle(&stem, &Archive::open(&slot.folder)?)
    }

    /// Writes a bundle to the exports folder, under an unused name.
    pub fn write_bundle(&self, stem: &str, log: &Archive) -> Result<PathBuf> {
        let path = unused(|number| {
            self.exports
                .join(format!("{}-{stem}{number}.sunlog", self.app.name))
        });
        fs::create_dir_all(&self.exports)?;
        log.export(&path)?;
        Ok(std::path::absolute(path)?)
    }

    /// The bundles that could be imported, the newest first.
    pub fn bundles(&self) -> Vec<PathBuf> {
        let mut found: Vec<_> = within(&self.exports).collect();
        found.retain(|it| it.extension().is_some_and(|it| it == "sunlog"));
        found.sort_by_cached_key(|it| std::cmp::Reverse(modified(it)));
        found
    }

    /// Returns the bundles of diverged copies that are in the save folders, each with its slot.
    pub fn branches(&self) -> Vec<(Slot, PathBuf)> {
        let of_slot = |slot: Slot| {
            // Ignore the error here: the save's own card shows it.
            let bundles = sunstone_store::branches(&slot.folder).unwrap_or_default();
            bundles
                .into_iter()
                .map(move |bundle| (slot.clone(), bundle))
        };
        self.slots().into_iter().flat_map(of_slot).collect()
    }

    /// Extends the slot whose history a bundle continues, or else adds the bundle as a new slot. It reads every save of
    /// the same seed, so do not call it on the window's thread.
    pub fn import(&self, bundle: &Path) -> Result<Imported> {
        let log = Archive::open(bundle)?;
        let (mut relatives, mut later, slots) = (Vec::new(), None, self.slots());
        let owner = slots
            .iter()
            .find(|slot| bundle.starts_with(&slot.folder) && bundle != slot.folder);
        let name = owner.map_or_else(|| name_of(bundle, self.app), |slot| slot.name.clone());
        for slot in slots {
            // A save that cannot be read is skipped, so the bundle becomes a separate slot.
            let there = Archive::open(&slot.folder)
                .ok()
                .filter(|it| it.seed() == log.seed());
            let shared = there.as_ref().and_then(|it| log.last_shared(it).ok());
            if let Some((there, shared)) =
                there.zip(shared).filter(|(_, shared)| shared.records > 0)
            {
                if there.contains(&log, &shared) {
                    let words = format!("\"{}\" already has all of that game", slot.name);
                    if (there.end(), there.through()) == (log.end(), log.through()) {
                        return Ok(Imported::Done(words + "."));
                    }
                    later.get_or_insert(format!("{words}, and goes on to {}.", there.through()));
                }
                // A save that starts at a base cannot be extended by a log that starts earlier.
                let continues = shared == there.end() && log.origin().tick >= there.origin().tick;
                relatives.push((continues, shared.records, shared.tick, slot));
            }
        }
        if let Some(words) = later {
            let stem: String = name.chars().take(LONGEST_NAME - 12).collect();
            return Ok(Imported::Earlier {
                words: format!("{words} The file ends at {}.", log.through()),
                name: format!("{stem} at {}", log.through()),
            });
        }
        let words = match relatives.into_iter().max_by_key(|it| (it.1, it.0)) {
            Some((true, .., slot)) => {
                self.replay(&log)?.import(&slot.folder)?;
                format!(
                    "\"{}\" has been brought up to {}.",
                    slot.name,
                    log.through()
                )
            }
            Some((false, _, parted, slot)) => format!(
                "That game and \"{}\" were played apart after {parted}. Both are kept: the new one is \"{}\".",
                slot.name,
                self.add(&log, &format!("{name} (imported)"))?.name
            ),
            None => format!("It is here as \"{}\".", self.add(&log, &name)?.name),
        };
        Ok(Imported::Done(words))
    }
}

/// Returns the save's name from the file name that `export` gave a bundle, or else the file name itself.
fn name_of(bundle: &Path, app: &App) -> String {
    let stem = bundle.file_stem().unwrap_or_default().to_string_lossy();
    let ours = stem
        .strip_prefix(&format!("{}-", app.name))
        .and_then(|it| it.rsplit_once('-'));
    ours.map_or(stem.to_string(), |(name, _)| name.replace('-', " "))
}
