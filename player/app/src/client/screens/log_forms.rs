//! The viewer's forms for a condition to search by, and for the filter of its log.

use sunstone_canvas::{Colour, Font, Rect};

use super::Command;
use crate::client::viewer::Filter;
use crate::ui::Ui;
use crate::ui::text_field::TextField;

const SEARCH_HELP: &str = "In jq's syntax. It sees each record's .kind, .data, .place and .tick, and the state after it as .live, \
    .flags and .masks. Each match is marked on the timeline.";

pub struct SearchForm {
    pub condition: TextField,
    /// Why the last try failed, or that it found nothing.
    pub problem: Option<String>,
}

impl SearchForm {
    pub fn run(&mut self, ui: &mut Ui<'_>) -> Option<Command> {
        let room = ui.board(Rect::centred(400, 184), "Search the log");
        let area = Rect::new(room.x, room.y + 14, room.width, 19);
        let is_typed = ui.field(
            ("Condition", ".kind == \"KIND\" and .tick > 3600"),
            &mut self.condition,
            area,
            0,
        );
        let (words, colour) = self
            .problem
            .as_deref()
            .map_or((SEARCH_HELP, Colour::MUTED), |it| (it, Colour::AMBER));
        let lines = Font::Body.wrap(words, room.width);
        ui.canvas.paragraph(
            room.x,
            area.bottom() + 5,
            room.width,
            &lines[..lines.len().min(5)].join("\n"),
            colour,
        );
        let is_chosen = ui.button(
            "Search",
            Rect::new(room.x, room.bottom() - 21, room.width, 21),
            1,
        ) || is_typed;
        let condition =
            Some(self.condition.text().trim().to_owned()).filter(|it| is_chosen && !it.is_empty());
        condition
            .map(Command::Search)
            .or(ui.form_footer(room).then_some(Command::Close))
    }
}

pub struct FilterForm {
    pub words: TextField,
    pub shows_movement: bool,
}

impl FilterForm {
    pub fn run(&mut self, ui: &mut Ui<'_>) -> Option<Command> {
        let room = ui.board(Rect::centred(320, 176), "Filter the log");
        let row = |y, height| Rect::new(room.x, room.y + y, room.width, height);
        let is_typed = ui.field(("Kinds", "All"), &mut self.words, row(14, 19), 0);
        let help = "Parts of the kinds to list, with spaces between. A minus hides one. \"refused\" is every refusal.";
        ui.canvas
            .paragraph(room.x, room.y + 38, room.width, help, Colour::MUTED);
        self.shows_movement ^= ui.stepper(
            "Movement",
            if self.shows_movement {
                "Shown"
            } else {
                "Hidden"
            },
            row(70, 19),
            1,
        ) != 0;
        let is_chosen = ui.button(
            "Use this filter",
            Rect::new(room.x, room.bottom() - 21, room.width, 21),
            2,
        ) || is_typed;
        let filter = || {
            Command::Filter(Filter {
                words: self.words.text().trim().to_owned(),
                shows_movement: self.shows_movement,
            })
        };
        is_chosen
            .then(filter)
            .or(ui.form_footer(room).then_some(Command::Close))
    }
}
