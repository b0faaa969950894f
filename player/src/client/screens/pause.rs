//! The pause screen, with the controls beside it.

use sunstone::{Colour, Font, Rect};

use super::{Command, Exit};
use crate::client::controls::{ACTIONS, Action};
use crate::client::overlay::draw_saved;
use crate::client::play::Play;
use crate::client::ui::Ui;

pub fn run(play: &Play, ui: &mut Ui<'_>) -> Option<Command> {
    let (room, state) = (
        ui.board(Rect::centred(340, 252), "Paused"),
        play.session.view().state,
    );
    let standing = format!(
        "Played {}, down to L{}",
        play.session.now(),
        state.flags().deepest
    );
    ui.canvas.text_right(
        room.right(),
        room.y - 17,
        &standing,
        Font::Body,
        Colour::MUTED,
    );
    let is_below = state.live().place.depth().is_some();
    let choices = [
        Some(("Resume", Command::Close)),
        is_below.then_some(("Return to town", Command::Act(Action::Return))),
        Some(("Go back in time", Command::ShowHistory(None))),
        Some(("Settings", Command::ShowSettings)),
        Some(("Report a bug", Command::ShowReport)),
        Some(("Title screen", Command::Leave(Exit::ToTitle))),
        Some(("Quit", Command::Leave(Exit::Quit))),
    ];
    let first = Rect::new(room.x, room.y + 2, 126, 21);
    let chosen = ui.column(choices.into_iter().flatten(), first);

    let x = room.x + 142;
    let steering = [Action::Up, Action::Left, Action::Down, Action::Right];
    let after = steering.iter().fold(x, |x, &it| {
        x + ui.canvas.key_cap(x, room.y + 2, &ui.key(it)) + 1
    });
    ui.canvas.text(
        (x + 54).max(after + 3),
        room.y + 2,
        "Walk",
        Font::Body,
        Colour::CREAM,
    );
    let bound = ACTIONS[4..14].iter().map(|it| (ui.key(it.0), it.2));
    let fixed = [("F7", "Bookmark this moment"), ("F8", "Report a bug")];
    let keys: Vec<_> = bound
        .chain(fixed.map(|(key, words)| (key.to_owned(), words)))
        .collect();
    for ((key, words), row) in keys.into_iter().zip(1..) {
        let y = room.y + 2 + row * 15;
        let width = ui.canvas.key_cap(x, y, &key);
        ui.canvas
            .text(x + (width + 3).max(54), y, words, Font::Body, Colour::CREAM);
    }
    let seed = format!("Seed {}", state.seed());
    ui.canvas
        .text(room.x, room.bottom() + 5, &seed, Font::Body, Colour::MUTED);
    draw_saved(
        if play.is_saved() {
            "All saved"
        } else {
            "Saving…"
        },
        ui.canvas,
    );
    chosen.or(ui.footer(room, &[]).then_some(Command::Close))
}
