//! A model of what a disk has promised to keep. Whatever has not been synced may be lost, torn,
//! zeroed or kept, each piece by itself.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use sunstone_engine::Dice;

use super::saves::Files;
use crate::folder::disk::Call;

const SECTOR_BYTES: usize = 512;

type Id = usize;
type Names = BTreeMap<OsString, Id>;

#[derive(Default)]
struct Node {
    is_folder: bool,
    /// A folder's names, as they are seen and as they are safe.
    live: Names,
    names: Names,
    /// A file's safe bytes, and the changes since: a write, or without bytes an emptying.
    bytes: Vec<u8>,
    unsynced: Vec<(usize, Option<Vec<u8>>)>,
    /// For a folder that sled writes by itself, its files at the last sync.
    sled: Option<Files>,
}

/// Changes of names that happen together or not at all, until each of their folders is synced.
struct Renaming {
    changes: Vec<(Id, OsString, Option<Id>)>,
    awaits: Vec<Id>,
}

pub struct Platter {
    root: PathBuf,
    nodes: Vec<Node>,
    renamings: Vec<Renaming>,
}

impl Platter {
    /// What is under `root` now counts as safe.
    pub fn new(root: &Path) -> Self {
        let mut platter = Self {
            root: root.to_owned(),
            nodes: Vec::new(),
            renamings: Vec::new(),
        };
        platter.load(root);
        platter
    }

    fn load(&mut self, path: &Path) -> Id {
        let id = self.add(path.is_dir());
        for entry in fs::read_dir(path).into_iter().flatten().map(Result::unwrap) {
            let child = self.load(&entry.path());
            self.nodes[id].live.insert(entry.file_name(), child);
            self.nodes[id].names.insert(entry.file_name(), child);
        }
        self.nodes[id].bytes = fs::read(path).unwrap_or_default();
        id
    }

    fn add(&mut self, is_folder: bool) -> Id {
        self.nodes.push(Node {
            is_folder,
            ..Node::default()
        });
        self.nodes.len() - 1
    }

    fn find(&self, path: &Path) -> Option<Id> {
        let mut names = path.strip_prefix(&self.root).ok()?.iter();
        names.try_fold(0, |id, name| self.nodes[id].live.get(name).copied())
    }

    fn name(&mut self, changes: &[(&Path, Option<Id>)]) {
        let locate = |&(path, id): &(&Path, _)| {
            let folder = self.find(path.parent().unwrap()).unwrap();
            (folder, path.file_name().unwrap().to_owned(), id)
        };
        let changes: Vec<_> = changes.iter().map(locate).collect();
        for (folder, name, id) in &changes {
            set(&mut self.nodes[*folder].live, name, *id);
        }
        let awaits = changes.iter().map(|change| change.0).collect();
        self.renamings.push(Renaming { changes, awaits });
    }

    /// Takes note of a call that has succeeded.
    pub fn apply(&mut self, path: &Path, call: Call<'_>) {
        match (call, self.find(path)) {
            (Call::Create, None) | (Call::MakeFolder, _) => {
                let id = self.add(matches!(call, Call::MakeFolder));
                self.name(&[(path, Some(id))]);
            }
            (Call::Create | Call::Empty, Some(id)) => self.nodes[id].unsynced.push((0, None)),
            (Call::Write { offset, bytes }, Some(id)) => {
                (self.nodes[id].unsynced).push((offset as usize, Some(bytes.to_vec())));
            }
            (Call::Sync, Some(id)) => {
                let node = &mut self.nodes[id];
                for (offset, bytes) in node.unsynced.drain(..) {
                    change(&mut node.bytes, offset, bytes.as_deref());
                }
            }
            (Call::Rename { to }, id) => self.name(&[(path, None), (to, id)]),
            (Call::Remove, _) => self.name(&[(path, None)]),
            (Call::SyncFolder, Some(id)) => self.sync_folder(id),
            (Call::SledSync, Some(id)) => self.nodes[id].sled = Some(sled_files(path)),
            (Call::SledWrite, Some(id)) if self.nodes[id].sled.is_none() => {
                let mut safe = Files::new();
                self.gather(id, Path::new(""), &self.safe_names(), &mut None, &mut safe);
                self.nodes[id].sled = Some(safe);
            }
            _ => {}
        }
    }

    /// After a sync has failed, Linux keeps showing the bytes, and never writes them.
    pub fn forget_unsynced(&mut self, path: &Path) {
        let id = self.find(path).unwrap();
        self.nodes[id].unsynced.clear();
    }

    fn sync_folder(&mut self, folder: Id) {
        for mut renaming in std::mem::take(&mut self.renamings) {
            let is_now_safe = renaming.awaits.contains(&folder);
            renaming.awaits.retain(|&it| it != folder);
            let here = |change: &mut (Id, _, _)| is_now_safe && change.0 == folder;
            for (_, name, id) in renaming.changes.extract_if(.., here) {
                set(&mut self.nodes[folder].names, &name, id);
            }
            self.renamings
                .extend((!renaming.awaits.is_empty()).then_some(renaming));
        }
    }

    fn safe_names(&self) -> Vec<Names> {
        self.nodes.iter().map(|node| node.names.clone()).collect()
    }

    /// The files after a power cut now. Without dice, nothing that was not synced is left.
    pub fn cut(&self, mut dice: Option<&mut Dice>) -> Files {
        let mut names = self.safe_names();
        for renaming in &self.renamings {
            if dice.as_mut().is_some_and(|dice| dice.below(2) == 0) {
                for (folder, name, id) in &renaming.changes {
                    set(&mut names[*folder], name, *id);
                }
            }
        }
        let mut files = Files::new();
        self.gather(0, Path::new(""), &names, &mut dice, &mut files);
        files
    }

    fn gather(
        &self,
        id: Id,
        path: &Path,
        names: &[Names],
        dice: &mut Option<&mut Dice>,
        into: &mut Files,
    ) {
        let node = &self.nodes[id];
        if let Some(synced) = &node.sled {
            let real = self.root.join(path);
            let is_there = self.find(&real) == Some(id);
            let is_later = is_there && dice.as_mut().is_some_and(|dice| dice.below(2) == 0);
            let files = if is_later {
                sled_files(&real)
            } else {
                synced.clone()
            };
            into.extend(
                files
                    .into_iter()
                    .map(|(name, bytes)| (path.join(name), bytes)),
            );
        } else if node.is_folder {
            for (name, &child) in &names[id] {
                self.gather(child, &path.join(name), names, dice, into);
            }
        } else {
            let mut bytes = node.bytes.clone();
            if let Some(dice) = dice {
                (node.unsynced.iter()).for_each(|change| maybe_change(&mut bytes, change, dice));
            }
            into.insert(path.to_owned(), bytes);
        }
    }
}

fn set(names: &mut Names, name: &OsString, id: Option<Id>) {
    names.remove(name);
    names.extend(id.map(|id| (name.clone(), id)));
}

pub fn change(file: &mut Vec<u8>, offset: usize, bytes: Option<&[u8]>) {
    let Some(bytes) = bytes else {
        return file.clear();
    };
    file.resize(file.len().max(offset + bytes.len()), 0);
    file[offset..][..bytes.len()].copy_from_slice(bytes);
}

fn maybe_change(file: &mut Vec<u8>, (offset, bytes): &(usize, Option<Vec<u8>>), dice: &mut Dice) {
    let mut bytes = bytes.clone();
    match (dice.below(5), &mut bytes) {
        (0, _) => return,
        (1, Some(bytes)) => bytes.truncate(dice.below(bytes.len() as u32) as usize),
        (2, Some(bytes)) => bytes.fill(0),
        (3, Some(bytes)) => {
            let sectors = bytes.chunks_mut(SECTOR_BYTES);
            sectors
                .filter(|_| dice.below(2) == 0)
                .for_each(|it| it.fill(0xa5));
        }
        _ => {}
    }
    change(file, *offset, bytes.as_deref());
}

/// sled's own threads may remove a file at any moment.
fn sled_files(folder: &Path) -> Files {
    let entries = ["", "blobs"].map(|within| fs::read_dir(folder.join(within)));
    let paths = entries
        .into_iter()
        .flatten()
        .flatten()
        .flatten()
        .map(|it| it.path());
    let read = |path: PathBuf| {
        Some((
            path.strip_prefix(folder).ok()?.to_owned(),
            fs::read(&path).ok()?,
        ))
    };
    paths.filter_map(read).collect()
}
