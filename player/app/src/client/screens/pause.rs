//! The pause screen, with the controls beside it.

use std::collections::BTreeSet;

use sunstone_canvas::{Colour, Font, Rect};

use super::{Command, Exit};
use crate::client::overlay::draw_saved;
use crate::controls::{Action, Button};
use crate::open_game::OpenGame;
use crate::ui::Ui;

pub fn run(play: &OpenGame, ui: &mut Ui<'_>) -> Option<Command> {
    let (room, summary) = (ui.board(Rect::centred(340, 252), "Paused"), play.summary());
    let played = format!(
        "Played {}, {}",
        summary.played(play.session.now()),
        summary.progress
    );
    ui.canvas.text_right(
        room.right(),
        room.y - 17,
        played.trim_end_matches([',', ' ']),
        Font::Body,
        Colour::MUTED,
    );
    let choices = [
        Some(("Resume", Command::Close)),
        summary.retreat.map(|label| (label, Command::Retreat)),
        (!play.state.is_throwaway).then_some(("Go back in time", Command::ShowHistory(None))),
        Some(("Settings", Command::ShowSettings)),
        Some(("Report a bug", Command::ShowReport)),
        Some((
            if play.state.is_throwaway {
                "Back to the editor"
            } else {
                "Title screen"
            },
            Command::Leave(Exit::ToTitle),
        )),
        Some(("Quit", Command::Leave(Exit::Quit))),
    ];
    let first = Rect::new(room.x, room.y + 2, 126, 21);
    let mut chosen = ui.column(choices.into_iter().flatten(), first);

    let copy = Rect::new(
        room.x + Font::Body.width(&summary.footnote) + 6,
        room.bottom() + 4,
        34,
        15,
    );
    if play.game.info.asks_for_seed && ui.button("Copy", copy, 100) {
        chosen = Some(Command::CopySeed(None));
    }

    let x = room.x + 142;
    let steering = [Action::UP, Action::LEFT, Action::DOWN, Action::RIGHT];
    let after = steering.iter().fold(x, |x, &it| {
        x + ui.canvas.key_cap(x, room.y + 2, &ui.key(it)) + 1
    });
    ui.canvas.text(
        (x + 54).max(after + 3),
        room.y + 2,
        play.game.info.steering,
        Font::Body,
        Colour::CREAM,
    );
    // A key that a clash has given to another action is not listed.
    let label = |action: Action| match ui.keys.of(action).first() {
        Some(&code)
            if !ui.is_on_pad
                && ui
                    .keys
                    .action(Button::Key(code), &play.actions())
                    .map(Action::name)
                    != Some(action.name()) =>
        {
            "-".to_owned()
        }
        _ => ui.key(action),
    };
    let common = [Action::BOOKMARK, Action::REPORT].map(|it| (it, it.words()));
    let listed = summary
        .keys
        .iter()
        .chain(common.iter().filter(|_| !ui.is_on_pad));
    // Of two actions on one button of a gamepad, the first has it.
    let mut seen = BTreeSet::new();
    let keys = listed
        .map(|it| (label(it.0), it.1))
        .filter(|it| !ui.is_on_pad || seen.insert(it.0.clone()));
    let keys = Vec::from_iter(keys);
    let pitch = (room.height / (keys.len() as i32 + 1)).min(15);
    for ((key, words), row) in keys.into_iter().zip(1..) {
        let y = room.y + 2 + row * pitch;
        let width = ui.canvas.key_cap(x, y, &key);
        ui.canvas
            .text(x + (width + 3).max(54), y, words, Font::Body, Colour::CREAM);
    }
    ui.canvas.text(
        room.x,
        room.bottom() + 5,
        &summary.footnote,
        Font::Body,
        Colour::MUTED,
    );
    if !play.state.is_throwaway {
        draw_saved(
            if play.is_saved() {
                "All saved"
            } else {
                "Saving…"
            },
            ui.canvas,
        );
    }
    chosen.or(ui.footer(room, &[]).then_some(Command::Close))
}
