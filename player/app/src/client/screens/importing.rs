//! The screen that is shown while a bundle is imported in the background.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use sunstone_canvas::{Colour, Font, Rect};

use crate::client::job::Job;
use crate::save_library::Imported;
use crate::ui::Ui;

pub struct Importing {
    pub bundle: PathBuf,
    work: Job<Result<Imported>>,
}

impl Importing {
    pub fn start(
        bundle: PathBuf,
        work: impl FnOnce(&Path) -> Result<Imported> + Send + 'static,
    ) -> Self {
        let path = bundle.clone();
        let work = Job::start(move |to| _ = to.send(work(&path)));
        Self { bundle, work }
    }

    /// Returns the import's result, once, when it has finished.
    pub fn outcome(&mut self) -> Option<Result<Imported>> {
        let failed = || Err(anyhow!("the game has a bug, and the import stopped"));
        (self.work.next_result()).or_else(|| self.work.is_done().then(failed))
    }

    pub fn draw(&self, ui: &mut Ui<'_>) {
        let room = ui.board(Rect::centred(260, 62), "Importing");
        let name = self
            .bundle
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let words = Font::Body.fit(&format!("Reading {name}…"), room.width);
        (ui.canvas).text(room.x, room.y + 4, &words, Font::Body, Colour::CREAM);
    }
}
