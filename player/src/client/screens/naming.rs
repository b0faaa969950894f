//! The screens that are typed in: a new game, and a save's name.

use sunstone::{Colour, Rect};

use super::Command;
use crate::client::shelf::{LONGEST_NAME, Slot};
use crate::client::ui::Ui;

const USUAL_NAME: &str = "My mine";

pub fn new_game(name: &mut String, seed: &mut String, ui: &mut Ui<'_>) -> Option<Command> {
    let room = ui.board(Rect::centred(260, 188), "New game");
    let line = |y| Rect::new(room.x, room.y + y, room.width, 19);
    let is_named = ui.field(("Name", USUAL_NAME), name, LONGEST_NAME, line(14), 0);
    let is_seeded = ui.field(("Seed", "A surprise"), seed, 64, line(52), 1);
    let words = "Any word or number. The same seed always makes the same mine.";
    ui.canvas
        .paragraph(room.x, room.y + 76, room.width, words, Colour::MUTED);
    if ui.button(
        "Start digging",
        Rect {
            height: 21,
            ..line(110)
        },
        2,
    ) || is_named
        || is_seeded
    {
        return Some(Command::Create {
            name: if name.trim().is_empty() {
                USUAL_NAME
            } else {
                name
            }
            .to_owned(),
            seed: Some(seed.trim())
                .filter(|it| !it.is_empty())
                .and_then(|it| it.parse().ok()),
        });
    }
    ui.footer(room, &[]).then_some(Command::Close)
}

pub fn rename(slot: &Slot, name: &mut String, ui: &mut Ui<'_>) -> Option<Command> {
    let room = ui.board(Rect::centred(260, 118), "Rename");
    let line = |y| Rect::new(room.x, room.y + y, room.width, 19);
    let is_named = ui.field(("Name", ""), name, LONGEST_NAME, line(14), 0);
    if ui.button(
        "Keep this name",
        Rect {
            height: 21,
            ..line(42)
        },
        1,
    ) || is_named
    {
        return Some(Command::Rename(slot.clone(), name.clone()));
    }
    ui.footer(room, &[]).then_some(Command::Close)
}
