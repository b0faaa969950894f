//! What an audit and a repair have to say.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use serde::Serialize;
use sunstone_core::Tick;

use crate::{Archive, Mark, Origin, Provenance};

/// What is wrong. It serialises as its name in snake case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// The journal's copy of some records is damaged or missing.
    Journal,
    /// sled's copy is.
    Database,
    /// The head file is.
    Head,
    /// A backup is damaged, or is not of this log.
    Backup,
    /// A bundle's bytes are damaged.
    Bundle,
    /// Records were saved that neither copy has.
    LostRecords,
    /// A record has the right checksums, and does not decode or cannot have happened.
    BadRecord,
    /// A stored state is missing, damaged, or not what the log folds to.
    Snapshot,
    /// A stored delta mask is not what the log folds to.
    Mask,
    /// The stored global flags are not.
    Flags,
    /// The generator no longer gives a place that the log was played on.
    DriftedGenerator,
    /// One of the game's invariants is broken, such as its item ledger.
    Invariant,
    /// A copy of the bookmarks is damaged.
    Bookmarks,
    /// A file in the folder is of a game that was played apart from this one.
    Branch,
    /// A file in the folder could not be read, and may hold some play.
    Unread,
    /// The log's first state is not what [`Game::start`](sunstone_core::Game::start) gives under
    /// the same version of the rules.
    ChangedStart,
}

/// What to do about a finding. It serialises as its name in snake case, and displays as advice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Remedy {
    /// The game heals it, and so does a repair. Nothing is lost.
    Play,
    /// A repair cures it. Nothing is lost.
    Repair,
    /// A repair keeps all that comes before the first loss.
    RepairWithLoss,
    /// The save is as it was written, by a build with a bug or by a forger.
    Report,
    /// It cannot be judged while a game has sled open.
    CloseTheGame,
    /// Some files of another copy of the save are here, and the rest are not.
    FindTheRest,
    /// A person must find out what the file is.
    LookAtIt,
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Play => "No record is lost by it. The game heals it, and so does `repair`.",
            Self::Repair => "No record is lost by it. `repair` makes a whole copy.",
            Self::RepairWithLoss => {
                "Put any other bundle of this save in its backups/, then `repair`, which keeps \
                 all up to the first loss."
            }
            Self::Report => "The bytes are whole. Run `verify`, and report it with the save.",
            Self::CloseTheGame => "Close the game, so that sled can be read, and audit again.",
            Self::FindTheRest => {
                "Put the other files of that copy in this folder, under any names, or let the sync \
                 finish. Otherwise the game sets this one aside."
            }
            Self::LookAtIt => "Make it readable, or move it out of the save, and audit again.",
        })
    }
}

/// One thing that is wrong with a save.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What sort of thing.
    pub kind: FindingKind,
    /// The file, by its path within the save folder. For a bundle, its name.
    pub file: String,
    /// The records that it concerns.
    pub records: Range<u64>,
    /// The game time that they cover.
    pub ticks: RangeInclusive<Tick>,
    /// What is wrong, in words.
    pub problem: String,
    /// What to do.
    pub remedy: Remedy,
}

impl Finding {
    pub(super) fn new(
        kind: FindingKind,
        file: &str,
        (start, end): (Mark, Mark),
        problem: impl ToString,
        remedy: Remedy,
    ) -> Self {
        Self {
            kind,
            file: file.to_owned(),
            records: start.records..end.records,
            ticks: start.tick..=end.tick,
            problem: problem.to_string(),
            remedy,
        }
    }
}

/// All that an audit found, and how much it looked at.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// In the order of the log. A whole save has none, and neither has one that was only killed.
    pub findings: Vec<Finding>,
    /// Where the log begins. Nothing before a base can be checked, nor that the base follows from it.
    pub origin: Origin,
    /// What it was played under, as far as it could be folded.
    pub provenance: Provenance,
    /// How far the log could be folded from its start.
    pub end: Mark,
    /// The last tick that was played up to there.
    pub through: Tick,
    /// How many stored states were compared with the fold.
    pub snapshots: u64,
    /// How many backups were read.
    pub backups: u64,
    /// Whether a game had the save open. Then sled was not checked.
    pub is_in_use: bool,
}

/// What a repair got back. Each record is in one of the three lists.
#[non_exhaustive]
pub struct Recovery {
    /// The log as far as it could be recovered, to be made a new save or bundle.
    pub archive: Archive,
    /// Records that were whole wherever they should be.
    pub verified: Vec<Range<u64>>,
    /// Records that were damaged in one place, and taken from another.
    pub healed: Vec<Range<u64>>,
    /// Records that are gone, or that come after some that are and so cannot be folded.
    pub lost: Vec<Range<u64>>,
    /// The last tick that the original is known to have reached. It is absent if nothing is left to
    /// say where the original ended, and then more may be lost than is listed.
    pub was_through: Option<Tick>,
    /// Every other history that the folder holds whole, such as one that was played apart.
    pub branches: Vec<Archive>,
    /// The audit of the original.
    pub audit: Audit,
}
