//! The screens with text entry: starting a new game, and naming a save.

use sunstone_canvas::{Colour, Rect};
use sunstone_engine::Seed;

use super::Command;
use crate::App;
use crate::games::AppGame;
use crate::save_library::Slot;
use crate::ui::Ui;
use crate::ui::text_field::TextField;

pub const LONGEST_SEED: usize = 500;

pub fn new_game(
    app: &App,
    game: &'static AppGame,
    [name, seed]: &mut [TextField; 2],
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
    let is_named = ui.field(("Name", usual_name), name, line(14), 0);
    let is_seeded = seed_height > 0 && ui.field(("Seed", "A surprise"), seed, line(52), 1);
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
            name: if name.text().trim().is_empty() {
                usual_name
            } else {
                name.text()
            }
            .to_owned(),
            seed: Some(seed.text().trim())
                .filter(|it| !it.is_empty())
                .and_then(|it| Seed::from_typed(it).ok()),
        });
    }
    ui.form_footer(room).then_some(Command::Close)
}

pub fn rename(slot: &Slot, name: &mut TextField, ui: &mut Ui<'_>) -> Option<Command> {
    let room = ui.board(Rect::centred(260, 118), "Rename");
    let line = |y| Rect::new(room.x, room.y + y, room.width, 19);
    let is_named = ui.field(("Name", ""), name, line(14), 0);
    if ui.button(
        "Keep this name",
        Rect {
            height: 21,
            ..line(42)
        },
        1,
    ) || is_named
    {
        let name = if name.text().trim().is_empty() {
            &slot.name
        } else {
            name.text()
        };
        return Some(Command::Rename(slot.clone(), name.to_owned()));
    }
    ui.form_footer(room).then_some(Command::Close)
}
