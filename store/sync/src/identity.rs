//! Which save each folder is. Its `id` file names the save, which every device shares, and this copy of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sunstone_engine::read_text;
use sunstone_plugin::locate;
use sunstone_store::{Archive, Mark, transfer};

use crate::Saves;
use crate::id::Id;
use crate::local::{Log, if_present};
use crate::record::{Life, Record};

const FILE: &str = "id";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    pub save: Id,
    pub copy: Id,
}

impl Identity {
    pub fn read(folder: &Path) -> Option<Self> {
        let text = File::open(folder.join(FILE)).and_then(read_text).ok()?;
        let (save, copy) = text.trim().split_once(' ')?;
        Some(Self {
            save: save.parse().ok()?,
            copy: copy.parse().ok()?,
        })
    }

    pub fn write(self, folder: &Path) -> Result<Self> {
        transfer::write_file(
            &folder.join(FILE),
            format!("{} {}\n", self.save, self.copy).as_bytes(),
            true,
        )?;
        Ok(self)
    }

    /// Makes a folder a save of its own.
    pub fn renew(saves: &Saves, folder: &Path) -> Result<Self> {
        Self {
            save: (saves.new_id)()?,
            copy: (saves.new_id)()?,
        }
        .write(folder)
    }
}

#[derive(Default)]
pub struct Folders {
    pub live: BTreeMap<Identity, PathBuf>,
    pub trashed: BTreeMap<Identity, PathBuf>,
    /// The folders that could not be given an id.
    pub failed: Vec<(PathBuf, anyhow::Error)>,
}

/// Whether one log is all of the other's, or its beginning.
fn is_one_history(folder: &Path, other: &Path) -> bool {
    let both = Archive::open(folder).ok().zip(Archive::open(other).ok());
    both.is_some_and(|(a, b)| {
        a.last_shared(&b)
            .is_ok_and(|it| it == a.end() || it == b.end())
    })
}

impl Folders {
    /// Finds every save, and gives an id of its own to each that is new, was copied by hand, or is back from the trash.
    pub fn find(saves: &Saves, records: &BTreeMap<Id, Record>) -> Result<Self> {
        let mut found = Self::default();
        let trash = if_present(fs::read_dir(&saves.trash))
            .with_context(|| format!("cannot list {:?}", saves.trash))?;
        for folder in trash.into_iter().flatten().flatten().map(|it| it.path()) {
            found
                .trashed
                .extend(Identity::read(&folder).map(|it| (it, folder)));
        }
        let copy_of = |it: &Identity| records.get(&it.save)?.copies.get(&it.copy);
        let folders = locate::saves_within(&saves.folder, locate::LEVELS).into_iter();
        let mut folders: Vec<_> = folders
            .filter(|it| it.is_dir() && !it.starts_with(&saves.trash))
            .map(|it| (Identity::read(&it), it))
            .collect();
        // Of a save and its copy, the one that is where it was before comes first.
        folders.sort_by_key(|(id, folder)| {
            let copy = id.as_ref().and_then(copy_of);
            (
                copy.is_none(),
                copy.is_none_or(|it| it.folder != saves.relative(folder)),
            )
        });
        let present: BTreeSet<_> = folders
            .iter()
            .filter_map(|it| it.0)
            .chain(found.trashed.keys().copied())
            .collect();
        for (written, folder) in folders {
            let is_its_own = |id: &Identity| match copy_of(id) {
                _ if found.live.contains_key(id) => false,
                Some(copy) => copy.life == Life::Alive,
                None => !found
                    .live
                    .iter()
                    .any(|(other, path)| other.save == id.save && is_one_history(&folder, path)),
            };
            let identity = match written {
                Some(id) if is_its_own(&id) => Ok(id),
                _ => {
                    saves.before_write();
                    let lost = lost_identity(saves, records, &folder)
                        .filter(|it| written.is_none() && !present.contains(it));
                    lost.map_or_else(|| Identity::renew(saves, &folder), |it| it.write(&folder))
                }
            };
            match identity {
                Ok(id) => _ = found.live.insert(id, folder),
                Err(error) => found.failed.push((folder, error)),
            }
        }
        Ok(found)
    }
}

/// The id that a folder had, if its log is still that one.
fn lost_identity(saves: &Saves, records: &BTreeMap<Id, Record>, folder: &Path) -> Option<Identity> {
    let mut copies = records.iter().flat_map(|(&save, record)| {
        record
            .copies
            .iter()
            .map(move |(&copy, it)| (Identity { save, copy }, it))
    });
    let (identity, copy) =
        copies.find(|it| it.1.life == Life::Alive && it.1.folder == saves.relative(folder))?;
    let is_the_same = match Log::read(folder, Mark::default()) {
        Ok(log) => log.contains(&copy.tip?).ok()?,
        Err(error) => error.is_damage(),
    };
    is_the_same.then_some(identity)
}
