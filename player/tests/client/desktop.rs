//! A clipboard and a file dialog that a test controls.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use sunstone_app::Result;
use sunstone_app::desktop::{Desktop, FileChoice};

use super::Player;

#[derive(Default)]
pub struct FakeDesktop {
    pub clipboard: Mutex<String>,
    /// What the dialog answers. Without it, the dialog is cancelled.
    pub answer: Mutex<Option<PathBuf>>,
    pub suggested: Mutex<PathBuf>,
}

impl Desktop for FakeDesktop {
    fn copy(&self, text: &str) -> Result<()> {
        text.clone_into(&mut self.clipboard.lock().unwrap());
        Ok(())
    }

    fn paste(&self) -> Result<String> {
        Ok(self.clipboard.lock().unwrap().clone())
    }

    fn choose_to_open(&self, _: &Path) -> FileChoice {
        self.answer
            .lock()
            .unwrap()
            .take()
            .map_or(FileChoice::Cancelled, FileChoice::Chosen)
    }

    fn choose_folder(&self) -> FileChoice {
        self.choose_to_open(Path::new(""))
    }

    fn choose_to_save(&self, suggested: &Path) -> FileChoice {
        suggested.clone_into(&mut self.suggested.lock().unwrap());
        self.choose_to_open(suggested)
    }
}

impl Player {
    pub(super) fn with_desktop() -> (Self, Arc<FakeDesktop>) {
        let (mut player, desktop) = (Self::at_title(), Arc::new(FakeDesktop::default()));
        player.client.desktop = desktop.clone();
        (player, desktop)
    }
}
