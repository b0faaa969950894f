//! The real clipboard and file dialogs, through arboard and rfd.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use arboard::Clipboard;
use rfd::FileDialog;
use winit::window::Window;

use super::{Desktop, FileChoice};

pub struct SystemDesktop {
    /// Under X11, what was copied lasts only as long as this does.
    clipboard: Mutex<Option<Clipboard>>,
    dialog: FileDialog,
    last_folder: Mutex<Option<PathBuf>>,
    /// The window sets this whenever it loses the focus.
    pub has_lost_focus: AtomicBool,
}

impl SystemDesktop {
    pub fn new(window: &Window) -> Self {
        Self {
            clipboard: Mutex::default(),
            dialog: FileDialog::new()
                .set_parent(window)
                .add_filter("Saves, reports and gifts", &["sunlog", "grant"]),
            last_folder: Mutex::default(),
            has_lost_focus: AtomicBool::new(false),
        }
    }

    fn with_clipboard<T>(
        &self,
        work: impl FnOnce(&mut Clipboard) -> Result<T, arboard::Error>,
    ) -> Result<T> {
        let mut slot = self
            .clipboard
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let clipboard = slot
            .take()
            .map_or_else(Clipboard::new, Ok)
            .context("there is no clipboard")?;
        Ok(work(slot.insert(clipboard))?)
    }

    /// rfd returns `None` both when the player cancels and when it finds no portal or zenity. A dialog takes the focus.
    fn ask(&self, folder: &Path, show: impl FnOnce(FileDialog) -> Option<PathBuf>) -> FileChoice {
        self.has_lost_focus.store(false, Relaxed);
        // The lock is not held meanwhile, since the player may give this dialog up and open another.
        let last_folder = || {
            self.last_folder
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let start = last_folder().clone().unwrap_or(folder.to_owned());
        match show(self.dialog.clone().set_directory(start)) {
            Some(path) => {
                *last_folder() = path.parent().map(Path::to_owned);
                FileChoice::Chosen(path)
            }
            None if cfg!(any(windows, target_os = "macos"))
                || self.has_lost_focus.load(Relaxed) =>
            {
                FileChoice::Cancelled
            }
            None => FileChoice::NoDialog,
        }
    }
}

impl Desktop for SystemDesktop {
    fn copy(&self, text: &str) -> Result<()> {
        self.with_clipboard(|it| it.set_text(text))
    }

    fn paste(&self) -> Result<String> {
        self.with_clipboard(|it| match it.get_text() {
            Err(arboard::Error::ContentNotAvailable) => Ok(String::new()),
            other => other,
        })
    }

    fn choose_to_open(&self, folder: &Path) -> FileChoice {
        self.ask(folder, |dialog| {
            dialog
                .set_title("Open a save or a report")
                .add_filter("All files", &["*"])
                .pick_file()
        })
    }

    fn choose_folder(&self) -> FileChoice {
        // The usual dialog has a filter for bundles.
        self.ask(Path::new(""), |_| {
            FileDialog::new()
                .set_title("Keep copies of your saves in")
                .pick_folder()
        })
    }

    fn choose_to_save(&self, suggested: &Path) -> FileChoice {
        let (folder, name) = (
            suggested.parent().unwrap_or(suggested),
            suggested.file_name().unwrap_or_default(),
        );
        self.ask(folder, |dialog| {
            dialog
                .set_title("Export")
                .set_file_name(name.to_string_lossy())
                .save_file()
        })
    }
}
