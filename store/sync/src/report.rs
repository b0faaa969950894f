//! What a sync did.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sunstone_engine::Tick;
use sunstone_store::Mark;

use crate::record::Copy;

/// For this long after a push from an open game, that game is taken to be open still.
const A_MOMENT_SECONDS: u64 = 180;

/// What happened to one save. If several of these did, it is the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// Both sides had all of it.
    UpToDate,
    /// The remote lacked some of it, and has it now.
    Pushed,
    /// It had been played further elsewhere, and has that play now.
    FastForwarded,
    /// It was damaged, and is whole again.
    Healed,
    /// It was only on the remote.
    Created,
    /// It was played apart from another folder here, and this is its new folder.
    KeptBoth,
    /// It was deleted here or elsewhere, and is in the trash.
    Deleted,
}

/// One save folder after a sync.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Synced {
    /// Where it is now.
    pub folder: PathBuf,
    /// What happened to it.
    pub outcome: Outcome,
    /// The end of its log.
    pub end: Mark,
    /// The last tick that was played.
    pub through: Tick,
    /// If both were kept: the other folder, and the last place that the two have in common.
    pub parted: Option<(PathBuf, Mark)>,
    /// Whether the remote has play that was not taken, because the save is open.
    pub is_behind: bool,
    /// What the player calls it, or else its folder's name.
    pub name: String,
    #[doc(hidden)]
    pub was_deleted_here: bool,
    #[doc(hidden)]
    pub id: crate::id::Id,
    #[doc(hidden)]
    pub elsewhere: Option<Elsewhere>,
}

impl Synced {
    pub(crate) fn new(id: crate::id::Id, folder: PathBuf, outcome: Outcome, copy: &Copy) -> Self {
        let (end, through) = copy.tip.map(|it| (it.mark, it.through)).unwrap_or_default();
        let name = if copy.name.text.is_empty() {
            &copy.folder
        } else {
            &copy.name.text
        }
        .clone();
        Self {
            folder,
            outcome,
            end,
            through,
            parted: None,
            is_behind: false,
            name,
            was_deleted_here: false,
            id,
            elsewhere: copy.elsewhere.clone(),
        }
    }
}

/// All that a sync did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Each save folder.
    pub saves: Vec<Synced>,
    /// What the remote has only a part of, as when its files are still arriving. A later sync takes it.
    pub waiting: Vec<String>,
    /// Whether the remote had none of what was sent to it before. It may be another disk in the place of the one that was meant.
    pub was_emptied: bool,
    /// Why some saves could not be synced. The others were.
    pub failures: Vec<anyhow::Error>,
}

/// The device that a save's latest play came from.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Elsewhere {
    pub device_name: String,
    pub pushed_at: u64,
    pub is_playing: bool,
}

impl Elsewhere {
    pub fn was_playing_a_moment_ago(&self) -> bool {
        self.is_playing && crate::seconds_now().abs_diff(self.pushed_at) <= A_MOMENT_SECONDS
    }
}

/// How safe a save is, as far as this device knows.
#[doc(hidden)]
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Status {
    /// The tick that the remote has it through, and since when in seconds from 1970.
    pub safe: Option<(Tick, u64)>,
    /// Whether that is all of it.
    pub is_current: bool,
    pub elsewhere: Option<Elsewhere>,
}

/// Damage on the remote, which this device has not the means to mend.
#[doc(hidden)]
#[derive(Debug, thiserror::Error)]
#[error(
    "the remote's copy of {0} cannot be taken: {1}. `sync --check`, or Sync and check now, mends that on a device that has the save"
)]
pub struct RemoteDamage(pub(crate) String, pub(crate) crate::replica::Gap);
