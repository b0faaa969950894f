//! A list of logs to choose from: to import one, or to watch one.

use std::path::PathBuf;

use sunstone_canvas::{Colour, Font, Rect};

use super::Command;
use crate::save_library::{SaveLibrary, Slot};
use crate::ui::Ui;

pub struct Bundles {
    folder: PathBuf,
    /// Each log's label, kind ("save", "copy" or "file") and path.
    logs: Vec<(String, &'static str, PathBuf)>,
}

impl Bundles {
    /// Lists `saves`, then the diverged copies found in save folders, then the bundles in the exports folder.
    pub fn of(library: &SaveLibrary, saves: Vec<Slot>) -> Self {
        let bundle = |path: PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            (name.into_owned(), "file", path)
        };
        let saves = saves.into_iter().map(|it| (it.name, "save", it.folder));
        let branches = (library.branches().into_iter())
            .map(|(slot, bundle)| (format!("{}, played apart", slot.name), "copy", bundle));
        Self {
            folder: library.exports.clone(),
            logs: saves
                .chain(branches)
                .chain(library.bundles().into_iter().map(bundle))
                .collect(),
        }
    }

    pub fn run(
        &self,
        title: &str,
        command: fn(PathBuf) -> Command,
        ui: &mut Ui<'_>,
    ) -> Option<Command> {
        let room = ui.board(Rect::centred(360, 210), title);
        let place = Font::Body.fit(&self.folder.display().to_string(), room.width);
        let words = format!(
            "Drop a .sunlog file on this window at any time. Files are looked for in\n{place}"
        );
        let top = ui
            .canvas
            .paragraph(room.x, room.y, room.width, &words, Colour::CREAM)
            + 5;
        let (labels, mut chosen): (Vec<_>, _) =
            (self.logs.iter().map(|it| it.0.clone()).collect(), None);
        let list = Rect::new(room.x, top, room.width, room.bottom() - top);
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
                    &Font::Body.fit(label, area.width - 46),
                    Font::Body,
                    Colour::CREAM,
                );
                canvas.text_right(area.right() - 6, y, sort, Font::Body, Colour::MUTED);
                if response.is_chosen {
                    chosen = Some(command(path.clone()));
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
        chosen.or(ui.footer(room, &[]).then_some(Command::Close))
    }
}
