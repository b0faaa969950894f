//! A message or a question. The first answer is the safe one.

use sunstone_canvas::{Colour, Font, Rect};

use super::Command;
use crate::ui::{Gesture, Ui};

const WIDTH: i32 = 340;
const MOST_LINES: usize = 17;

pub struct Dialog {
    pub title: String,
    pub words: String,
    pub answers: Vec<(&'static str, Command)>,
}

impl Dialog {
    pub fn message(title: &str, words: impl ToString) -> Self {
        Self {
            title: title.to_owned(),
            words: words.to_string(),
            answers: vec![("OK", Command::Close)],
        }
    }

    pub fn run(&self, ui: &mut Ui<'_>) -> Option<Command> {
        let mut lines = Font::Body.wrap(&self.words, WIDTH - 24);
        if lines.len() > MOST_LINES {
            lines.truncate(MOST_LINES - 1);
            lines.push("…".to_owned());
        }
        let area = ui.centred(WIDTH, 68 + Font::LINE * lines.len() as i32);
        let room = ui.board(area, &self.title);
        ui.canvas
            .paragraph(room.x, room.y, room.width, &lines.join("\n"), Colour::CREAM);
        let labels: Vec<_> = self.answers.iter().map(|it| it.0).collect();
        let width = (110 * labels.len() as i32).min(room.width);
        let chosen = ui.buttons(
            &labels,
            Rect::new(room.right() - width, area.bottom() - 31, width, 20),
            0,
        );
        let answer = self.answers.iter().find(|it| Some(it.0) == chosen);
        (answer.map(|it| it.1.clone())).or(ui.takes(Gesture::Back).then_some(Command::Close))
    }
}
