//! One save in a store: its objects, which are read only when they are needed, and the histories that they make.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, bail};
use sunstone_store::{Archive, Error};
use sunstone_sync::id::Id;
use sunstone_sync::keys::{Key, Name, TipKind, TipName};
use sunstone_sync::push::{self, Flaw};
use sunstone_sync::replica::{self, Replica};
use sunstone_sync::{Entry, Objects};

use super::store::{Object, Store};

/// How often a save is read again, if a device changes it meanwhile.
const MOST_READS: usize = 4;

/// Splits a segment's or a tip's key into the save's folder and the key within its account.
pub fn split_key(key: &str) -> Option<(&str, Key)> {
    let at = key.rfind("saves/")?;
    let is_in_place = at == 0
        || key[..at]
            .strip_prefix("accounts/")
            .and_then(|it| it.strip_suffix('/')?.parse::<Id>().ok())
            .is_some();
    let within = Key::parse(&key[at..]).filter(|_| is_in_place)?;
    Some((&key[..at + "saves/".len() + 16], within))
}

struct Loaded {
    save: Id,
    /// One that has gone since it was listed has no bytes.
    objects: BTreeMap<Name, Option<Vec<u8>>>,
}

impl Objects for Loaded {
    fn get(&self, key: &Key) -> Result<Option<Vec<u8>>> {
        Ok(self.objects.get(&key.name).cloned().flatten())
    }

    fn list(&self, _: Option<Id>) -> Result<Vec<Entry>> {
        bail!("this only reads")
    }

    fn put(&self, _: &Key, _: &[u8]) -> Result<()> {
        bail!("this only reads")
    }

    fn remove(&self, _: &[Key]) -> Result<()> {
        bail!("this only reads")
    }

    fn parallelism(&self) -> usize {
        1
    }
}

impl Loaded {
    fn replica(&self) -> Replica<'_> {
        Replica::new(
            self,
            self.save,
            self.objects
                .iter()
                .filter(|it| it.1.is_some())
                .map(|it| *it.0),
        )
    }

    /// The longest first. One that was deleted and is no longer all there is on its way out, and is left out.
    fn histories(&self) -> Result<Vec<TipName>> {
        let mut replica = self.replica();
        let mut histories = replica.histories()?;
        histories.retain(|it| !replica.is_deleted(it) || replica.whole(it).is_some());
        Ok(histories)
    }

    fn is_all_there(&self) -> Result<bool> {
        let (histories, replica) = (self.histories()?, self.replica());
        Ok(!histories.is_empty()
            && self.objects.values().all(Option::is_some)
            && histories.iter().all(|it| replica.whole(it).is_some()))
    }
}

pub struct StoredSave {
    pub store: &'static Store,
    /// Such as `accounts/ACCOUNT/saves/SAVE`.
    pub folder: String,
    /// Its segments and tips, as they were listed.
    pub objects: Vec<Object>,
    loaded: OnceLock<Result<(Loaded, Vec<TipName>), String>>,
}

fn damaged(problem: impl ToString) -> anyhow::Error {
    Error::Damaged {
        record: 0,
        problem: problem.to_string(),
    }
    .into()
}

impl StoredSave {
    pub fn new(store: &'static Store, folder: &str, objects: Vec<Object>) -> Self {
        Self {
            store,
            folder: folder.to_owned(),
            objects,
            loaded: OnceLock::new(),
        }
    }

    pub fn list(store: &'static Store, folder: &str) -> Result<Self> {
        let mut objects: Vec<_> = store.list(folder, None).collect::<Result<_>>()?;
        objects.retain(|it| split_key(&it.key).is_some());
        Ok(Self::new(store, folder, objects))
    }

    fn keys(&self) -> impl Iterator<Item = Key> {
        self.objects
            .iter()
            .filter_map(|it| Some(split_key(&it.key)?.1))
    }

    fn read(&self, reads_left: usize) -> Result<(Loaded, Vec<TipName>)> {
        let bytes = self.store.get_all(&self.objects)?;
        let save = self.keys().next().context("it has just been removed")?.save;
        let loaded = Loaded {
            save,
            objects: self.keys().map(|it| it.name).zip(bytes).collect(),
        };
        if reads_left > 1 && !loaded.is_all_there()? {
            let now = Self::list(self.store, &self.folder)?;
            if now.objects != self.objects {
                return now.read(reads_left - 1);
            }
        }
        loaded.histories().map(|it| (loaded, it))
    }

    fn loaded(&self) -> Result<&(Loaded, Vec<TipName>)> {
        let loaded = self
            .loaded
            .get_or_init(|| self.read(MOST_READS).map_err(|it| format!("{it:#}")));
        loaded.as_ref().map_err(|it| anyhow!("{it}"))
    }

    /// Whether the listing alone shows that there is one history, which is not deleted.
    pub fn is_plain(&self) -> bool {
        let tips = Vec::from_iter(self.keys().filter_map(|it| {
            if let Name::Tip(tip) = it.name {
                Some(tip)
            } else {
                None
            }
        }));
        replica::heads(&tips).len() <= 1 && tips.iter().all(|it| it.kind != TipKind::Deleted)
    }

    /// Names each history: the longest as `None`, and each other by its tip. A save with no tip has one, which cannot be opened.
    pub fn branches(&self) -> Result<Vec<Option<Id>>> {
        let (loaded, histories) = self.loaded()?;
        let is_deleted = loaded
            .objects
            .keys()
            .any(|it| matches!(it, Name::Tip(tip) if tip.kind == TipKind::Deleted));
        let first = (!histories.is_empty() || !is_deleted).then_some(None);
        Ok(first
            .into_iter()
            .chain(histories.iter().skip(1).map(|it| Some(it.id)))
            .collect())
    }

    pub fn open(&self, branch: Option<Id>) -> Result<Archive> {
        let (loaded, histories) = self.loaded()?;
        let tip = match branch {
            Some(id) => histories
                .iter()
                .find(|it| it.id == id)
                .context("that branch has been played on, or removed")?,
            None => histories.first().ok_or_else(|| {
                damaged(
                    "it has no tip: that is lost, or its first push is under way or was cut off",
                )
            })?,
        };
        loaded
            .replica()
            .archive(tip, &BTreeMap::new())?
            .map_err(|gap| match gap.flaw {
                Flaw::TooNew => gap.into(),
                Flaw::Absent => damaged(format!("{} is missing", gap.what)),
                _ => damaged(gap),
            })
    }

    /// Checks each object by itself. Returns the key of each that is damaged, with what is wrong.
    pub fn flaws(&self) -> Result<Vec<(String, String)>> {
        let (loaded, mut flaws) = (&self.loaded()?.0, Vec::new());
        for (&name, bytes) in &loaded.objects {
            let key = Key {
                save: loaded.save,
                name,
            }
            .to_string();
            match bytes.as_ref().map(|it| push::check(&name, it)) {
                Some(Err(flaw @ Flaw::TooNew)) => bail!("{key} {flaw}"),
                Some(Err(flaw)) => flaws.push((
                    key.splitn(3, '/').last().unwrap_or_default().to_owned(),
                    format!("it {flaw}"),
                )),
                _ => {}
            }
        }
        Ok(flaws)
    }
}
