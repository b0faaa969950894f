//! Places in a log, and the hash chain that names them.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Digest, Tick};

/// A place between two steps of a log.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mark {
    /// How many records come before it, the genesis included.
    pub records: u64,
    /// The tick of the step before it.
    pub tick: Tick,
    /// The chain's hash of every record before it. It depends on the records alone: not on how they
    /// were batched or compressed, nor on the clock or the machine.
    pub head: Digest,
    /// The schema version in force: that of the last genesis or upgrade before it.
    pub schema: u32,
    /// The rules version in force.
    pub rules: u32,
}

impl Mark {
    /// The place after one more step, given that step's encoded records, in the same versions.
    pub(crate) fn after(&self, bytes: &[u8], records: u64, tick: Tick) -> Self {
        let head = Digest::of(&[self.head.as_bytes(), bytes]);
        Self {
            records: self.records.saturating_add(records),
            tick,
            head,
            ..*self
        }
    }
}

/// The end of a log. Time can pass after the last step without any record being written.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tip {
    pub mark: Mark,
    pub through: Tick,
    /// Seconds since 1970 by the wall clock, for a log that was committed to a folder.
    pub saved_at: Option<u64>,
}

impl Tip {
    /// Returns a sort key: of two tips of one history, the later has the greater key.
    pub fn reach(&self) -> (u64, Tick) {
        (self.mark.records, self.through)
    }

    /// How many records were acknowledged. A newly created save counts as 0, despite its genesis.
    #[cfg(feature = "disk")]
    pub fn acknowledged(&self) -> u64 {
        match (self.mark.records, self.through) {
            (1, Tick(0)) => 0,
            (records, _) => records,
        }
    }

    /// Returns the tip of a log that ends at `mark`, with no time played after its last step.
    #[cfg(feature = "disk")]
    pub fn after(mark: Mark) -> Self {
        Self {
            mark,
            through: mark.tick,
            saved_at: None,
        }
    }
}
