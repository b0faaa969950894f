//! What the store has to tell the player.

use std::fmt;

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
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Healed(words)
        | Self::Damaged(words)
        | Self::Migrated(words)
        | Self::BackupFailed(words)) = self;
        f.write_str(words)
    }
}
