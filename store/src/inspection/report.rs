//! The results of an audit and of a repair.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use serde::Serialize;
use sunstone_engine::Tick;

use crate::{Archive, Mark, Origin, Provenance};

/// What is wrong. It serialises as its name in snake case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// The journal's copy of some records is damaged or missing.
    Journal,
    /// sled's copy of some records is damaged or missing.
    Database,
    /// The head file is damaged, missing, or does not match the log.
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
    /// The stored global flags are not what the log folds to.
    Flags,
    /// The generator no longer produces a place as it was when the log was played.
    DriftedGenerator,
    /// One of the game's invariants is broken, such as its item ledger.
    Invariant,
    /// A copy of the bookmarks is damaged.
    Bookmarks,
    /// A file in the folder is of a history that diverged from this one.
    Branch,
    /// A file in the folder could not be read, and may hold some play.
    Unread,
    /// The log's first state is not what [`Game::start`](sunstone_engine::Game::start) returns
    /// under the same version of the rules.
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
    /// Report it: the bytes are intact, so a build with a bug wrote them, or they were forged.
    Report,
    /// It cannot be checked while a game has sled open.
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
            Self::Report => {
                "The bytes are whole. `verify` checks the rules, and `shrink` finds the \
                 inputs behind a broken invariant."
            }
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
    /// In the order of the log. A healthy save has none, even if its game was killed.
    pub findings: Vec<Finding>,
    /// Where the log begins. Nothing before a base can be checked, nor that the base follows from it.
    pub origin: Origin,
    /// The rules and tunings that it was played under, as far as it could be folded.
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
    /// Records that were intact in every copy.
    pub verified: Vec<Range<u64>>,
    /// Records that were damaged in one place, and taken from another.
    pub healed: Vec<Range<u64>>,
    /// Records that are gone, or that come after some that are and so cannot be folded.
    pub lost: Vec<Range<u64>>,
    /// The last tick that the original is known to have reached. It is absent if nothing is left to
    /// say where the original ended, and then more may be lost than is listed.
    pub was_through: Option<Tick>,
    /// Every other complete history in the folder, such as a branch that diverged.
    pub branches: Vec<Archive>,
    /// The audit of the original.
    pub audit: Audit,
}
