//! What the store has to tell the player.

use std::fmt;
use std::path::PathBuf;

use sunstone_engine::Tick;

use crate::Mark;

/// Something that was found or done, in whole sentences for the player.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A file was damaged and has been restored. Nothing was lost.
    Healed(String),
    /// Something is lost, or may be, and the game can go on all the same.
    Damaged(String),
    /// The save was from an older build, and has been brought up to this one.
    Migrated(String),
    /// A backup could not be made. Saving goes on without it.
    BackupFailed(String),
    /// A part of the save could not be checked, or tidied on closing. No play is at risk from that.
    Unchecked(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Healed(words)
        | Self::Damaged(words)
        | Self::Migrated(words)
        | Self::BackupFailed(words)
        | Self::Unchecked(words)) = self;
        f.write_str(words)
    }
}

/// A second history that was found in a save's folder, and is now kept in a bundle of its own. Its
/// `Display` text is also reported as a [`Notice::Damaged`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Branch {
    /// The bundle, which is never removed.
    pub bundle: PathBuf,
    /// The last mark that the two have in common. It is at record 0 if they are different games.
    pub shared: Mark,
    /// The last tick that was played in it.
    pub through: Tick,
}

impl fmt::Display for Branch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "This save's folder also held {}. Both are kept: import {:?} to play the other.",
            describe_branch(&self.shared, self.through),
            self.bundle
        )
    }
}

/// Describes where another history diverges from a save's, and how far it goes.
pub(crate) fn describe_branch(shared: &Mark, through: Tick) -> String {
    match shared.records {
        0 => format!("another game, different from the start, that runs through {through}"),
        seq => format!(
            "a game that was played apart from this one after {} (tick {}, record {seq}), up to \
             {through}",
            shared.tick, shared.tick.0
        ),
    }
}
