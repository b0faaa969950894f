//! Logs that come into the library or leave it: finding, importing and exporting them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sunstone_plugin::locate;
use sunstone_store::{Archive, is_save_folder};

use super::{LONGEST_NAME, NAME_FILE, SaveLibrary, Slot, modified, unused, within};
use crate::App;

/// The result of importing a log.
pub enum Imported {
    /// Holds the message for the player.
    Done(String),
    /// An existing save already contains the whole log, and more. Nothing was changed.
    Earlier { words: String, name: String },
}

impl SaveLibrary {
    /// Creates a new slot from a bundle, even if another slot has the same history.
    pub fn add_bundle(&self, bundle: &Path, name: &str) -> Result<Imported> {
        let slot = self.add(&Archive::open(bundle)?, name)?;
        Ok(Imported::Done(format!("It is here as \"{}\".", slot.name)))
    }

    /// Returns an unused name in the exports folder, for a bundle of this save.
    pub fn export_path(&self, slot: &Slot) -> PathBuf {
        let is_plain = |it: char| it.is_alphanumeric() || !(it.is_ascii() || it.is_whitespace());
        let words = slot
            .name
            .split(|it| !is_plain(it))
            .filter(|it| !it.is_empty());
        self.unused_bundle(&words.map(|it| format!("{it}-")).collect::<String>())
    }

    fn unused_bundle(&self, stem: &str) -> PathBuf {
        unused(|number| {
            self.exports
                .join(format!("{}-{stem}{number}.sunlog", self.app.name))
        })
    }

    /// Exports to the exports folder.
    pub fn export(&self, slot: &Slot) -> Result<PathBuf> {
        self.write_new(self.export_path(slot), &named_log(slot)?)
    }

    /// Exports to a file that the player chose, and replaces it once the new one is whole. A name that lacks `.sunlog` is given it.
    pub fn export_to(&self, slot: &Slot, chosen: &Path) -> Result<PathBuf> {
        let (log, folder) = (named_log(slot)?, chosen.parent().unwrap_or(chosen));
        ensure!(
            !folder.ancestors().any(is_save_folder),
            "{} is inside a save's folder; choose another place",
            chosen.display()
        );
        if chosen.exists() {
            let draft = tempfile::Builder::new()
                .suffix(".unfinished")
                .tempdir_in(folder)?;
            log.export(draft.path().join("new"))?;
            fs::rename(draft.path().join("new"), chosen)
                .with_context(|| format!("could not replace {}", chosen.display()))?;
            return Ok(chosen.to_owned());
        }
        let name = chosen.file_name().unwrap_or_default().to_string_lossy();
        let path = unused(|number| match number {
            1 if name.to_lowercase().ends_with(".sunlog") => chosen.to_owned(),
            1 => folder.join(format!("{name}.sunlog")),
            _ => folder.join(format!("{name}-{number}.sunlog")),
        });
        log.export(&path)?;
        Ok(path)
    }

    /// Writes a bundle to the exports folder, under an unused name.
    pub fn write_bundle(&self, stem: &str, log: &Archive) -> Result<PathBuf> {
        self.write_new(self.unused_bundle(stem), log)
    }

    fn write_new(&self, path: PathBuf, log: &Archive) -> Result<PathBuf> {
        fs::create_dir_all(&self.exports)
            .with_context(|| format!("could not make {}", self.exports.display()))?;
        log.export(&path)?;
        Ok(std::path::absolute(path)?)
    }

    /// The bundles, grants and unzipped saves in the exports folder, the newest first.
    pub fn bundles(&self) -> Vec<PathBuf> {
        let mut found = locate::saves_within(&self.exports, 2);
        // Choosing a zip says to unzip it, which is more help than not finding it.
        let is_ours = |it: &PathBuf| {
            it.file_name().is_some_and(|name| {
                name.to_string_lossy()
                    .to_lowercase()
                    .contains(self.app.name)
            })
        };
        found.extend(zips_within(&self.exports).filter(is_ours));
        found.extend(
            within(&self.exports).filter(|it| it.extension().is_some_and(|it| it == "grant")),
        );
        found.sort_by_cached_key(|it| std::cmp::Reverse(modified(it)));
        found
    }

    /// Returns what has been put in or beside `saves/` and is not a slot: bundles, zips, and saves that are in the wrong place.
    pub fn strays(&self) -> Vec<PathBuf> {
        let saves = self.data.join("saves");
        let mut found = locate::saves_within(&saves, locate::LEVELS);
        found.retain(|it| it.is_file());
        found.extend(zips_within(&saves));
        found.extend(locate::saves_within(&self.data, 1));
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
        let name = owner.map_or_else(|| name_of(bundle, &log, self.app), |slot| slot.name.clone());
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
                let _held = self.sync.hold();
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

/// Leaves out those that are listed as bundles for their name.
fn zips_within(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    within(folder).filter(|it| {
        it.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("zip"))
            && !locate::looks_like_bundle(it)
    })
}

/// Takes `.sunlog` off a file's name, with whatever a browser or a mail program has put after it.
pub(super) fn without_ending(name: &str) -> &str {
    name.to_ascii_lowercase()
        .find(".sunlog")
        .map_or(name, |at| &name[..at])
}

/// Opens a save to export, with its name attached.
fn named_log(slot: &Slot) -> Result<Archive> {
    let mut log = Archive::open(&slot.folder)?;
    log.attach(NAME_FILE, slot.name.clone().into_bytes());
    Ok(log)
}

/// Returns the name that a log carries, or else the one in the file name that `export` gave it, or else the file's own.
fn name_of(bundle: &Path, log: &Archive, app: &App) -> String {
    if let Some(name) = log.attachment(NAME_FILE) {
        return String::from_utf8_lossy(name).into_owned();
    }
    if bundle.is_dir() {
        return Slot::at(bundle).name;
    }
    let name = bundle.file_name().unwrap_or_default().to_string_lossy();
    let stem = without_ending(&name);
    // Our names have no space, so one starts an addition such as " (1)" or " - Copy".
    let as_exported = stem.split(' ').next().unwrap_or(stem);
    let ours = as_exported
        .strip_prefix(&format!("{}-", app.name))
        .and_then(|it| it.rsplit_once('-'));
    ours.map_or(stem.to_owned(), |(name, _)| name.replace('-', " "))
}
