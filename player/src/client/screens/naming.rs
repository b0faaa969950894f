//! The screens that are typed in: a new game, and a save's name.

use sunstone::{Colour, Rect};

use super::Command;
use crate::client::games::GameName;
use crate::client::shelf::{LONGEST_NAME, Slot};
use crate::client::ui::Ui;

pub fn new_game(
    game: GameName,
    name: &mut String,
    seed: &mut String,
    ui: &mut Ui<'_>,
) -> Option<Command> {
    // The Mini-World rolls no dice, so it asks for no seed.
    let (title, usual_name, words, start, seed_height) = match game {
        GameName::Mine => (
            "New game",
            "My mine",
            "Any word or number. The same seed always makes the same mine.",
            "Start digging",
            38,
        ),
        GameName::Cube => (
            "New Mini-World",
            "My Mini-World",
            "Roll a cube through a world of puzzles, and bring 24 lost cubes home.",
            "Start rolling",
            0,
        ),
    };
    let room = ui.board(Rect::centred(260, 150 + seed_height), title);
    let line = |y| Rect::new(room.x, room.y + y, room.width, 19);
    let is_named = ui.field(("Name", usual_name), name, LONGEST_NAME, line(14), 0);
    let is_seeded = seed_height > 0 && ui.field(("Seed", "A surprise"), seed, 64, line(52), 1);
    ui.canvas.paragraph(
        room.x,
        room.y + 38 + seed_height,
        room.width,
        words,
        Colour::MUTED,
    );
    if ui.button(
        start,
        Rect {
            height: 21,
            ..line(72 + seed_height)
        },
        2,
    ) || is_named
        || is_seeded
    {
        return Some(Command::Create {
            game,
            name: if name.trim().is_empty() {
                usual_name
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
