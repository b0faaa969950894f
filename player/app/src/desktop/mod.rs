//! What the desktop lends the game: the clipboard, file dialogs and fonts. And the game's entry in its menu.

pub(crate) mod entry;
pub(crate) mod fatal;
pub(crate) mod fonts;
pub(crate) mod system;

use std::path::{Path, PathBuf};

use anyhow::Result;

/// The clipboard and the file dialogs. Any of these can take long, so none is called on the window's thread.
pub trait Desktop: Send + Sync {
    fn copy(&self, text: &str) -> Result<()>;
    fn paste(&self) -> Result<String>;
    /// Asks for a bundle to read, starting in `folder`.
    fn choose_to_open(&self, folder: &Path) -> FileChoice;
    /// Asks where to write a bundle. If the player chooses a file that exists, they have agreed to replace it.
    fn choose_to_save(&self, suggested: &Path) -> FileChoice;
    fn choose_folder(&self) -> FileChoice;
}

#[derive(Clone)]
pub enum FileChoice {
    Chosen(PathBuf),
    Cancelled,
    /// This desktop has no file dialog.
    NoDialog,
}

/// Stands in until there is a window.
pub(crate) struct NoDesktop;

impl Desktop for NoDesktop {
    fn copy(&self, _: &str) -> Result<()> {
        self.paste().map(drop)
    }

    fn paste(&self) -> Result<String> {
        anyhow::bail!("there is no clipboard")
    }

    fn choose_to_open(&self, _: &Path) -> FileChoice {
        FileChoice::NoDialog
    }

    fn choose_folder(&self) -> FileChoice {
        FileChoice::NoDialog
    }

    fn choose_to_save(&self, _: &Path) -> FileChoice {
        FileChoice::NoDialog
    }
}
