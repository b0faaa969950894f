//! An on-screen keyboard, for typing with a gamepad.

use sunstone_canvas::{Colour, Font, Rect};

use super::Command;
use crate::ui::text_field::{Motion, TextField};
use crate::ui::{Gesture, Ui};

/// Each page's button, and its rows of keys.
const PAGES: [(&str, [&str; 4]); 4] = [
    (
        "Latin",
        [
            "abcdefghijkl",
            "mnopqrstuvwx",
            "yz1234567890",
            "-'.,:!?&()/#",
        ],
    ),
    (
        "Accents",
        [
            "àáâãäåąæçćčď",
            "èéêëęěğìíîïł",
            "ñńňòóôõöøőřś",
            "šşßťùúûüűýżž",
        ],
    ),
    (
        "Cyrillic",
        [
            "абвгдеёєжзиі",
            "їйклмнопрсту",
            "ўфхцчшщъыьэю",
            "яђјљњћџ'-.,!",
        ],
    ),
    (
        "Greek",
        [
            "αβγδεζηθικλμ",
            "νξοπρστυφχψω",
            "ςάέήίόύώϊϋ-.",
            "1234567890,!",
        ],
    ),
];
const KEY: (i32, i32) = (26, 20);

pub struct Keyboard {
    /// A copy of the field that it was opened from.
    pub field: TextField,
    page: usize,
    /// The next letter is a capital.
    is_shifted: bool,
}

impl Keyboard {
    pub fn new(field: TextField) -> Self {
        Self {
            is_shifted: field.selected() == field.text(),
            field,
            page: 0,
        }
    }

    pub fn run(&mut self, ui: &mut Ui<'_>) -> Option<Command> {
        let room = ui.board(Rect::centred(12 * KEY.0 + 22, 188), "Type");
        for (row, line) in PAGES[self.page].1.into_iter().zip(0..) {
            for (letter, column) in row.chars().zip(0..) {
                let mut capital = letter.to_uppercase();
                let letter = if self.is_shifted && capital.len() == 1 {
                    capital.next().unwrap_or(letter)
                } else {
                    letter
                };
                let area = Rect::new(
                    room.x + column * KEY.0,
                    room.y + 27 + line * KEY.1,
                    KEY.0 - 2,
                    KEY.1 - 2,
                );
                if ui.button(&letter.to_string(), area, line) {
                    self.field.insert(&letter.to_string());
                    self.is_shifted = false;
                }
            }
        }
        let next_page = (self.page + 1) % PAGES.len();
        let labels = ["Shift", PAGES[next_page].0, "Space", "Erase", "Done"];
        match ui.buttons(
            &labels,
            Rect::new(room.x, room.y + 30 + 4 * KEY.1, room.width, 20),
            4,
        ) {
            Some("Shift") => self.is_shifted ^= true,
            Some("Space") => _ = self.field.insert(" "),
            Some("Erase") => self.field.delete(Motion::Letter { is_forward: false }),
            Some("Done") => return Some(Command::FinishTyping),
            Some(_) => self.page = next_page,
            None => {}
        }
        // The triggers.
        self.is_shifted ^= matches!(ui.gesture, Some(Gesture::Page(_)));
        ui.show_field(
            "",
            &mut self.field,
            Rect::new(room.x, room.y, room.width, 19),
            true,
        );
        let (mut x, y) = (room.x, room.bottom() + 5);
        for (key, words) in [
            ("A", "Type"),
            ("X", "Erase"),
            ("Y", "Space"),
            ("LT", "Shift"),
            ("B", "Done"),
        ] {
            x += ui.canvas.key_cap(x, y, key) + 3;
            ui.canvas.text(x, y, words, Font::Body, Colour::MUTED);
            x += Font::Body.width(words) + 12;
        }
        ui.takes(Gesture::Back).then_some(Command::FinishTyping)
    }
}
