//! The player's saves. A slot is a save folder with a number for its name, so that what the player
//! calls it is only ever text in a file.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use sunstone_core::{Game, Tick};
use sunstone_store::{Archive, is_save_folder};

use super::games::{GameName, for_game};
use super::settings::replace_file;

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
        let written = fs::File::open(folder.join(NAME_FILE)).and_then(sunstone_core::read_text);
        let own = || {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            name.strip_suffix(".sunlog").unwrap_or(&name).to_owned()
        };
        Self {
            name: tidy(&written.unwrap_or_else(|_| own())),
            folder: folder.to_owned(),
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

/// A save that has been deleted, and where it lies for now.
pub struct Deleted {
    pub name: String,
    lies: PathBuf,
}

pub struct Shelf {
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

fn save_as<G: Game>(log: &Archive, folder: &Path) -> Result<()> {
    log.replay::<G>()?.save_as(folder)?;
    Ok(())
}

fn import<G: Game>(log: &Archive, folder: &Path) -> Result<()> {
    log.replay::<G>()?.import(folder)?;
    Ok(())
}

fn seconds_now() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .map_or(0, |it| it.as_secs())
}

impl Shelf {
    pub fn new(data: PathBuf, exports: PathBuf) -> Self {
        Self { data, exports }
    }

    /// The last played first.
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

    /// Makes a new slot of a log.
    fn add(&self, log: &Archive, name: &str) -> Result<Slot> {
        let mut slot = Slot::at(&self.new_folder());
        for_game!(GameName::of(log.game())?, save_as(log, &slot.folder))?;
        slot.rename(name)?;
        Ok(slot)
    }

    pub fn branch(&self, slot: &Slot, tick: Tick) -> Result<Slot> {
        let stem: String = slot.name.chars().take(LONGEST_NAME - 14).collect();
        let log = Archive::open(&slot.folder)?;
        let tick = tick.clamp(log.origin().tick, log.through());
        self.add(&log.until(tick)?, &format!("{stem} from {tick}"))
    }

    pub fn delete(&self, slot: &Slot) -> Result<Deleted> {
        let is_in_use = Archive::open(&slot.folder).is_ok_and(|log| log.is_in_use());
        ensure!(!is_in_use, "another copy of the game is playing it");
        let trash = self.data.join("trash");
        let lies = unused(|number| trash.join(format!("{}-{number}", seconds_now())));
        slot.clone().rename(&slot.name)?;
        fs::create_dir_all(trash).and_then(|()| fs::rename(&slot.folder, &lies))?;
        let name = slot.name.clone();
        Ok(Deleted { name, lies })
    }

    /// What is in the trash, with the time that each was put there and its number, the latest last.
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
        let (_, lies) = self.trash().pop()?;
        let name = Slot::at(&lies).name;
        Some(Deleted { name, lies })
    }

    pub fn restore(&self, deleted: &Deleted) -> Result<()> {
        fs::create_dir_all(self.data.join("saves"))?;
        Ok(fs::rename(&deleted.lies, self.new_folder())?)
    }

    /// The last one to be deleted is always kept, in case it is the clock that is wrong.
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
        self.put_out(&stem, &Archive::open(&slot.folder)?)
    }

    /// Writes a bundle among the exports, under a name that is free.
    pub fn put_out(&self, stem: &str, log: &Archive) -> Result<PathBuf> {
        let path = unused(|number| self.exports.join(format!("sunstone-{stem}{number}.sunlog")));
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

    /// Continues the slot that a bundle continues, or else adds it as a slot. Says what it did.
    pub fn import(&self, bundle: &Path) -> Result<String> {
        let log = Archive::open(bundle)?;
        let mut relatives = Vec::new();
        for slot in self.slots() {
            let there = Archive::open(&slot.folder)
                .ok()
                .filter(|it| it.seed() == log.seed());
            let shared = there.as_ref().and_then(|it| log.last_shared(it).ok());
            if let Some((there, shared)) =
                there.zip(shared).filter(|(_, shared)| shared.records > 0)
            {
                if there.contains(&log, &shared) {
                    return Ok(format!("\"{}\" already has all of that game.", slot.name));
                }
                // A save that starts at a base cannot take in what came before that.
                let continues = shared == there.end() && log.origin().tick >= there.origin().tick;
                relatives.push((continues, shared.records, shared.tick, slot));
            }
        }
        let stem = bundle.file_stem().unwrap_or_default().to_string_lossy();
        // As `export` names them.
        let ours = stem
            .strip_prefix("sunstone-")
            .and_then(|it| it.rsplit_once('-'));
        let name = ours.map_or(stem.to_string(), |(name, _)| name.replace('-', " "));
        Ok(match relatives.into_iter().max_by_key(|it| (it.1, it.0)) {
            Some((true, .., slot)) => {
                for_game!(GameName::of(log.game())?, import(&log, &slot.folder))?;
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
        })
    }
}
