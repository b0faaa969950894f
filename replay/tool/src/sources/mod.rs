//! Where a command's saves come from: save folders, bundles, folders of those, and stores in a folder or a bucket.

mod find_saves;
mod layout;
#[cfg(feature = "s3")]
mod s3;
mod share;
mod store;
mod stored_save;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use sunstone_engine::Digest;
use sunstone_store::{Archive, Inspection};
use sunstone_sync::id::Id;

pub use self::find_saves::find_saves;
use self::layout::Role;
pub use self::share::Share;
pub use self::store::TAKES_INSTANCE_ROLE;
use self::store::{Object, Store};
use self::stored_save::StoredSave;
use crate::cache::{self, Cache};

/// What a command takes of a whole store.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Saves,
    SavesAndReports,
    /// The saves, and then every other object, to be checked.
    SavesAndLayout,
}

#[derive(Clone)]
enum Content {
    OnDisk,
    Stored {
        save: Arc<StoredSave>,
        branch: Option<Id>,
        /// The objects in its folder that are none of its own.
        others: Vec<Object>,
    },
    Report(&'static Store, Object),
    /// Objects of a store that are no log.
    Others(&'static Store, Vec<Object>),
}

/// One log to work on. Nothing of it has been read yet.
#[derive(Clone)]
pub struct Save {
    /// What it is called in the output. Any command takes that as its `SAVE`.
    pub name: PathBuf,
    /// Its name within the store or the folder that was given, which stays the same if that is moved.
    pub key: String,
    content: Content,
}

/// Something that is wrong with an object of a store.
pub struct ObjectFlaw {
    pub is_of_a_save: bool,
    pub file: String,
    pub problem: String,
}

/// Returns the store that a path is in, the part of it that is meant, and whether that is one save or one report.
fn locate(path: &Path) -> Option<(PathBuf, String, bool)> {
    let (root, part) = store::locate(path)?;
    let is_one = match Vec::from_iter(part.split('/'))[..] {
        ["accounts", _, "saves", _] | ["saves", _] => true,
        _ => matches!(layout::role(&part), Role::Report(_)),
    };
    Some((root, part, is_one))
}

/// Whether a path is in a store, and if so whether it is one save or one report there.
pub fn in_a_store(path: &Path) -> Option<bool> {
    locate(path).map(|it| it.2)
}

impl Save {
    pub fn on_disk(path: PathBuf) -> Self {
        Self {
            key: path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            name: path,
            content: Content::OnDisk,
        }
    }

    /// The one save that a path names, on the disk or in a store.
    pub fn named(path: &Path) -> Result<Self> {
        let Some((root, key, is_one)) = locate(path) else {
            return Ok(Self::on_disk(path.to_owned()));
        };
        ensure!(
            is_one,
            "{path:?} is not one save of a store, as STORE/accounts/ACCOUNT/saves/SAVE is; `info` lists them"
        );
        let store = Store::open(&root)?;
        let content = match key
            .split_once('@')
            .map_or(Ok((&*key, None)), |(folder, tip)| {
                tip.parse().map(|it| (folder, Some(it)))
            })? {
            _ if key.starts_with("reports/") => Content::Report(
                store,
                Object {
                    key: key.clone(),
                    size: 0,
                    stamp: Id::random()?.0,
                },
            ),
            (folder, branch) => {
                let save = Arc::new(StoredSave::list(store, folder)?);
                ensure!(
                    !save.objects.is_empty(),
                    sunstone_store::Error::NotFound(path.to_owned())
                );
                Content::Stored {
                    save,
                    branch,
                    others: Vec::new(),
                }
            }
        };
        Ok(Self {
            name: path.to_owned(),
            key,
            content,
        })
    }

    pub fn is_in_a_store(&self) -> bool {
        !matches!(self.content, Content::OnDisk)
    }

    pub fn is_a_log(&self) -> bool {
        !matches!(self.content, Content::Others(..))
    }

    /// A save in a store that was played apart has one for each branch, and one that was deleted may have none.
    pub fn histories(self, cache: &Cache) -> Result<Vec<Self>> {
        let Content::Stored {
            save, branch: None, ..
        } = &self.content
        else {
            return Ok(vec![self]);
        };
        if save.is_plain() {
            return Ok(vec![self]);
        }
        let named = |branch: Option<Id>| match branch {
            None => self.clone(),
            Some(tip) => {
                let key = format!("{}@{tip}", self.key);
                Self {
                    name: save.store.name(&key),
                    key,
                    content: Content::Stored {
                        save: save.clone(),
                        branch,
                        others: Vec::new(),
                    },
                }
            }
        };
        Ok(cache
            .get_or_make((&self, "branches"), || save.branches(), |_| true)?
            .0
            .into_iter()
            .map(named)
            .collect())
    }

    /// Changes whenever the save does. Of one in a store, it reads nothing.
    pub fn fingerprint(&self) -> Result<Digest> {
        Ok(match &self.content {
            Content::OnDisk => cache::fingerprint(&self.name)?,
            Content::Stored {
                save,
                branch,
                others,
            } => Digest::of_value(&(&save.objects, branch, others)),
            Content::Report(_, object) => Digest::of_value(object),
            Content::Others(_, objects) => Digest::of_value(objects),
        })
    }

    pub fn open(&self) -> Result<Archive> {
        match &self.content {
            Content::Stored { save, branch, .. } => save.open(*branch),
            Content::Report(store, object) => {
                let bytes = store.get_all(std::slice::from_ref(object))?.pop().flatten();
                Ok(Archive::from_bundle(bytes.with_context(|| {
                    sunstone_store::Error::NotFound(self.name.clone())
                })?)?)
            }
            Content::OnDisk | Content::Others(..) => Ok(Archive::open(&self.name)?),
        }
    }

    /// For a save on the disk, damage is no error. A store has each object once, so there it is.
    pub fn inspect(&self) -> Result<Inspection> {
        Ok(match self.is_in_a_store() {
            true => Inspection::of_archive("the log", &self.open()?)?,
            false => Inspection::open(&self.name)?,
        })
    }

    /// Checks each of its objects by itself. Those of a save with many histories go with the first.
    pub fn object_flaws(&self) -> Result<Vec<ObjectFlaw>> {
        let (own, others) = match &self.content {
            Content::Stored {
                save,
                branch: None,
                others,
            } => (save.flaws()?, layout::flaws(save.store, others)?),
            Content::Others(store, objects) => (Vec::new(), layout::flaws(store, objects)?),
            Content::Report(store, object) => (
                Vec::new(),
                layout::flaws(store, std::slice::from_ref(object))?,
            ),
            _ => Default::default(),
        };
        let flaw = |is_of_a_save| {
            move |(file, problem)| ObjectFlaw {
                is_of_a_save,
                file,
                problem,
            }
        };
        Ok(own
            .into_iter()
            .map(flaw(true))
            .chain(others.into_iter().map(flaw(false)))
            .collect())
    }
}

/// All the saves that a command's arguments name. Those of a store are listed as they are taken.
pub struct Sources {
    pub saves: walk::Saves,
    /// How many there are, unless some are in a store.
    pub count: Option<usize>,
    /// Whether some are read over a network.
    pub is_remote: bool,
}

impl Sources {
    pub fn of(saves: Vec<Save>) -> Self {
        Self {
            count: Some(saves.len()),
            saves: Box::new(saves.into_iter().map(Ok)),
            is_remote: false,
        }
    }

    /// `passed_over` is told of each file that is no save, and why.
    pub fn find(
        arguments: &[PathBuf],
        (wanted, share): (Wanted, Option<Share>),
        passed_over: impl Fn(&Path, &str),
    ) -> Result<Self> {
        let mut found = find_saves(arguments);
        found
            .passed_over
            .iter()
            .for_each(|(path, why)| passed_over(path, why));
        found
            .saves
            .retain(|it| share.is_none_or(|share| share.has_key(&it.key)));
        let mut all = Self::of(found.saves);
        for path in &found.stores {
            let Some((root, part, is_one)) = locate(path) else {
                continue;
            };
            let store = Store::open(&root)?;
            let more: walk::Saves = match is_one {
                true => Box::new(
                    Some(Save::named(path)?)
                        .filter(|it| share.is_none_or(|share| share.has_key(&it.key)))
                        .into_iter()
                        .map(Ok),
                ),
                false => walk::walk(store, &part, wanted, share)?,
            };
            all = Self {
                saves: Box::new(all.saves.chain(more)),
                count: None,
                is_remote: all.is_remote || store.is_in_a_bucket(),
            };
        }
        Ok(all)
    }
}
