//! The note that goes with a bug report.

use sunstone_canvas::{Colour, Font, Rect};

use super::Command;
use crate::client::bug_reports::Screenshot;
use crate::ui::Ui;
use crate::ui::text_field::TextField;

pub fn run(note: &mut TextField, screenshot: &Screenshot, ui: &mut Ui<'_>) -> Option<Command> {
    let room = ui.board(Rect::centred(360, 190), "Report a bug");
    let area = Rect::new(room.x, room.y + 14, room.width, 8 + 5 * Font::LINE);
    let hint = "What did you expect, and what happened? Shift+Enter starts a line.";
    let is_typed = ui.field(("What went wrong?", hint), note, area, 0);
    let words = "The report is one file, with this game, a screenshot, your display settings and the \
                 version. Your name and folders are not in it, and nothing is sent yet.";
    ui.canvas
        .paragraph(room.x, area.bottom() + 3, room.width, words, Colour::MUTED);
    let button = Rect::new(room.x, room.bottom() - 21, room.width, 21);
    if ui.button("Write the report", button, 1) || is_typed {
        return Some(Command::Report(note.text().to_owned(), screenshot.clone()));
    }
    ui.form_footer(room).then_some(Command::Close)
}
