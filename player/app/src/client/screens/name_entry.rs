//! The screens with text entry: starting a new game, and naming a save.

use sunstone_canvas::{Colour, Rect};

use super::Command;
use crate::App;
use crate::games::AppGame;
use crate::save_library::{LONGEST_NAME, Slot};
use crate::ui::Ui;

pub fn new_game(
    app: &App,
    game: &'static AppGame,
    name: &mut String,
    seed: &mut String,
    ui: &mut Ui<'_>,
) -> Option<Command> {
    let (usual_name, [words, start]) = (game.info.usual_save_name, game.info.new_game);
    let seed_height = if game.info.asks_for_seed { 38 } else { 0 };
    let is_first = app
        .playable()
        .next()
        .is_some_and(|it| std::ptr::eq(it, game));
    let room = ui.board(
        Rect::centred(260, 150 + seed_height),
        &game.new_game_label(is_first),
    );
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
