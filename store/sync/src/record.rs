//! What this device remembers of one save on one remote. It only saves work: if it is lost, it is learnt again, except that a
//! deletion which was not yet sent is forgotten.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sunstone_store::Mark;
use sunstone_store::transfer::{self, Tip};

use crate::id::Id;
use crate::keys::TipName;
use crate::local::if_present;
use crate::push::SaveName;
use crate::report::Elsewhere;

/// The tip on the remote that has a copy's play.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Cover {
    pub name: TipName,
    pub tip: Tip,
    pub details: Id,
    pub is_playing: bool,
    /// Where the last segment before it ends, and how many tips lead from there to it.
    pub base: Mark,
    pub length: usize,
    /// When it was pushed or pulled, in seconds since 1970.
    pub since: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Life {
    #[default]
    Alive,
    /// It is in the trash, and the remote is still to be told.
    Deleting,
    Deleted,
}

/// One folder. A save that was played apart has one for each branch.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Copy {
    /// Its path among the saves.
    pub folder: String,
    pub life: Life,
    /// As they were when it was last read.
    pub fingerprint: Id,
    pub tip: Option<Tip>,
    pub details: Id,
    pub name: SaveName,
    pub cover: Option<Cover>,
    /// The remote's heads that it has all of, and the markers that it has been played past.
    pub contains: BTreeSet<Id>,
    pub outlives: BTreeSet<Id>,
    pub elsewhere: Option<Elsewhere>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub copies: BTreeMap<Id, Copy>,
    /// The remote's heads that a marker has deleted.
    pub deleted: BTreeSet<Id>,
    /// A hash of the name, size and stamp of each object that is known to be whole.
    pub checked: BTreeSet<u32>,
}

/// The folder of records for one remote.
pub struct Records(pub PathBuf);

impl Records {
    fn path(&self, save: Id) -> PathBuf {
        self.0.join(format!("{save}.json"))
    }

    pub fn read(&self, save: Id) -> Result<Record> {
        let path = self.path(save);
        let bytes = if_present(fs::read(&path)).with_context(|| format!("cannot read {path:?}"))?;
        Ok(bytes
            .and_then(|it| serde_json::from_slice(&it).ok())
            .unwrap_or_default())
    }

    pub fn read_all(&self) -> Result<BTreeMap<Id, Record>> {
        let id = |path: &Path| {
            path.file_name()?
                .to_str()?
                .strip_suffix(".json")?
                .parse()
                .ok()
        };
        let files = if_present(fs::read_dir(&self.0))
            .with_context(|| format!("cannot list {:?}", self.0))?;
        let saves = files
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|it| id(&it.path()));
        saves.map(|it| Ok((it, self.read(it)?))).collect()
    }

    pub fn write(&self, save: Id, record: &Record) -> Result<()> {
        Ok(transfer::write_file(
            &self.path(save),
            &serde_json::to_vec(record)?,
            true,
        )?)
    }
}
