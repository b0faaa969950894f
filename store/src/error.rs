//! Everything that can go wrong with a save, each with its own message.

use std::io;
use std::path::PathBuf;

use sunstone_engine::{Fault, Misfit, Tick};

/// Why a save could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing at this path.
    #[error("there is no save at {0:?}")]
    NotFound(PathBuf),
    /// The path exists, but is not a save. The text says what it is instead.
    #[error("this is not a save: {0}")]
    NotASave(&'static str),
    /// Another process is playing this save.
    #[error("the save at {0:?} is in use by another running game; close that one first")]
    InUse(PathBuf),
    /// Something is already where a new save or bundle was to go.
    #[error("{0:?} already exists, and nothing is ever overwritten; choose another name")]
    AlreadyExists(PathBuf),
    /// The save was written by a build with other versions.
    #[error(
        "the save has {what} version {found}, and this build has {supported}; \
         open it with {} build", if found > supported { "a newer" } else { "an older" }
    )]
    Version {
        /// `"format"`, `"schema"` or `"rules"`.
        what: &'static str,
        /// The save's version.
        found: u32,
        /// This build's version.
        supported: u32,
    },
    /// The save is of another game.
    #[error("this is a save of {found:?}, not of {expected:?}")]
    WrongGame {
        /// The game in the save.
        found: String,
        /// The game that was asked for.
        expected: &'static str,
    },
    /// Bytes are wrong or missing, and no other copy has them.
    #[error("the save is damaged at record {record}: {problem}")]
    Damaged {
        /// The first record that cannot be trusted.
        record: u64,
        /// What is wrong, and in which file.
        problem: String,
    },
    /// A value's bytes are intact, but this build's types cannot decode them. It is a bug in the
    /// game and not damage, so a repair would not help.
    #[error(
        "this build cannot read the save at record {record}: {problem}. Its bytes are as they were \
         written; a stored type that changes needs a new `SCHEMA` and an arm in `upcast`"
    )]
    Unreadable {
        /// The record that holds the value, or that a stored state follows.
        record: u64,
        /// Which type it should be, and why it is not.
        problem: String,
    },
    /// The log is shorter than what was acknowledged. It is never opened as if it were whole.
    #[error(
        "the save is damaged: its head or another of its files counts {acknowledged} records, and only \
         the first {found} can be read; nothing has been changed"
    )]
    Lost {
        /// How many records are known to have been saved.
        acknowledged: u64,
        /// How many are there.
        found: u64,
    },
    /// A moment after the end of the log was asked for.
    #[error("tick {} ({asked}) is past the end: the save runs through tick {} ({end})", asked.0, end.0)]
    PastTheEnd {
        /// The moment asked for.
        asked: Tick,
        /// The log's last tick.
        end: Tick,
    },
    /// A moment before the base of the log was asked for.
    #[error(
        "tick {} ({asked}) is before the start: this log begins at a base, at tick {} ({start})",
        asked.0, start.0
    )]
    BeforeTheStart {
        /// The moment asked for.
        asked: Tick,
        /// The log's first tick.
        start: Tick,
    },
    /// A step or a state cannot be stored, so it was not acknowledged.
    #[error("this cannot be saved: {0}")]
    Unstorable(String),
    /// Something is past one of the store's limits, which are far above real use.
    #[error("{what} is limited to {limit} {unit}, and this one has more")]
    TooLarge {
        /// What is too large.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
        /// What the limit counts.
        unit: &'static str,
    },
    /// The game's rules have a bug. The step was discarded and the save is intact.
    #[error(transparent)]
    Fault(#[from] Fault),
    /// The game cannot take a grant, and nothing was recorded.
    #[error("the grant is refused: {0}")]
    GrantRefused(Misfit),
    /// The work was stopped on request.
    #[doc(hidden)]
    #[error("it was cancelled")]
    Cancelled,
    /// An I/O call failed.
    #[error("could not {action}: {cause}")]
    Io {
        /// What was being done, and to which file.
        action: String,
        /// The operating system's error.
        cause: io::Error,
    },
}

impl Error {
    /// Whether the save's data is damaged or lost, as opposed to a failure to access it.
    pub fn is_damage(&self) -> bool {
        matches!(self, Self::Damaged { .. } | Self::Lost { .. })
    }

    pub(crate) fn damaged(record: u64, problem: impl ToString) -> Self {
        Self::Damaged {
            record,
            problem: problem.to_string(),
        }
    }

    pub(crate) fn unreadable(record: u64, problem: String) -> Self {
        Self::Unreadable { record, problem }
    }

    pub(crate) fn if_newer(what: &'static str, found: u32, supported: u32) -> Result<()> {
        if found > supported {
            return Err(Self::Version {
                what,
                found,
                supported,
            });
        }
        Ok(())
    }

    pub(crate) fn if_past<N: TryInto<u64>>(
        what: &'static str,
        size: N,
        limit: N,
        unit: &'static str,
    ) -> Result<()> {
        let [size, limit] = [size, limit].map(|number| number.try_into().unwrap_or(u64::MAX));
        if size > limit {
            return Err(Self::TooLarge { what, limit, unit });
        }
        Ok(())
    }

    pub(crate) fn unstorable(problem: impl ToString) -> Self {
        Self::Unstorable(problem.to_string())
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Adds to an I/O error the action that failed.
pub(crate) trait IoContext<T> {
    fn io_context(self, action: impl FnOnce() -> String) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn io_context(self, action: impl FnOnce() -> String) -> Result<T> {
        self.map_err(|cause| Error::Io {
            action: action(),
            cause,
        })
    }
}
