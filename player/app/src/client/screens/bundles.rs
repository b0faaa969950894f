//! A list of logs to choose from: to import one, or to watch one.

use std::path::PathBuf;
use sunstone_plugin::locate;

use sunstone_canvas::{Colour, Font, Rect};

use super::Command;
use crate::save_library::{SaveLibrary, Slot};
use crate::ui::Ui;

/// What a log is being chosen for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Import,
    Watch,
    /// The player is then asked which.
    Open,
}

impl Purpose {
    pub fn command(self, path: PathBuf) -> Command {
        match self {
            Self::Import => Command::Import(path),
            Self::Watch => Command::Watch(path),
            Self::Open => Command::Dropped(path),
        }
    }
}

pub struct Bundles {
    pub purpose: Purpose,
    folder: PathBuf,
    /// Each log's label, kind and path.
    logs: Vec<(String, &'static str, PathBuf)>,
}

fn found(path: PathBuf) -> (String, &'static str, PathBuf) {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    if path.is_dir() {
        (Slot::at(&path).name, "folder", path)
    } else {
        (name, "file", path)
    }
}

impl Bundles {
    pub fn within(folder: PathBuf) -> Self {
        let logs = locate::saves_within(&folder, locate::LEVELS)
            .into_iter()
            .map(found)
            .collect();
        Self {
            purpose: Purpose::Open,
            folder,
            logs,
        }
    }

    /// Lists the saves if they are to be watched, then the diverged copies in save folders, then the files that were found.
    pub fn of(library: &SaveLibrary, purpose: Purpose) -> Self {
        let saves = if purpose == Purpose::Watch {
            library.slots()
        } else {
            Vec::new()
        };
        let saves = saves.into_iter().map(|it| (it.name, "save", it.folder));
        let branches = (library.branches().into_iter())
            .map(|(slot, bundle)| (format!("{}, played apart", slot.name), "copy", bundle));
        let files = library
            .bundles()
            .into_iter()
            .chain(library.strays())
            .map(found);
        Self {
            purpose,
            folder: library.exports.clone(),
            logs: saves.chain(branches).chain(files).collect(),
        }
    }

    pub fn run(&self, ui: &mut Ui<'_>) -> Option<Command> {
        let room = ui.board(
            Rect::centred(360, 234),
            match self.purpose {
                Purpose::Import => "Import",
                Purpose::Watch => "Replays",
                Purpose::Open => "Choose one",
            },
        );
        let place = Font::Body.fit(&self.folder.display().to_string(), room.width);
        let words = format!(
            "Drop a save or a gift on this window at any time. Files are looked for in\n{place}"
        );
        let top = ui
            .canvas
            .paragraph(room.x, room.y, room.width, &words, Colour::CREAM)
            + 5;
        let (labels, mut chosen): (Vec<_>, _) =
            (self.logs.iter().map(|it| it.0.clone()).collect(), None);
        let list = Rect::new(room.x, top, room.width, room.bottom() - top - 24);
        ui.canvas.well(list);
        ui.list(
            list.inset(2),
            &labels,
            15,
            |canvas, index, area, response| {
                let ((label, sort, path), y) = (&self.logs[index], area.y + 2);
                canvas.row(area, response.has_focus);
                canvas.text(
                    area.x + 10,
                    y,
                    &Font::Body.fit(label, area.width - 52),
                    Font::Body,
                    Colour::CREAM,
                );
                canvas.text_right(area.right() - 6, y, sort, Font::Body, Colour::MUTED);
                if response.is_chosen {
                    chosen = Some(self.purpose.command(path.clone()));
                }
            },
        );
        if labels.is_empty() {
            (ui.canvas).text_centred(
                list.middle().0,
                top + 20,
                "There are none there.",
                Font::Body,
                Colour::MUTED,
            );
        }
        if ui.button(
            "Choose a file…",
            Rect::new(room.x, list.bottom() + 4, room.width, 20),
            100_000,
        ) {
            chosen = Some(Command::ChooseFile(self.purpose));
        }
        chosen.or(ui.footer(room, &[]).then_some(Command::Close))
    }
}
