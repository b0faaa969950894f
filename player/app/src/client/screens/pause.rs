//! The pause screen, with the controls beside it.

use sunstone_canvas::{Colour, Font, Rect};

use super::{Command, Exit};
use crate::client::overlay::draw_saved;
use crate::controls::Action;
use crate::open_game::OpenGame;
use crate::ui::Ui;

pub fn run(play: &OpenGame, ui: &mut Ui<'_>) -> Option<Command> {
    let (room, summary) = (ui.board(Rect::centred(340, 252), "Paused"), play.summary());
    let played = format!("Played {}, {}", play.session.now(), summary.progress);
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
        Some(("Go back in time", Command::ShowHistory(None))),
        Some(("Settings", Command::ShowSettings)),
        Some(("Report a bug", Command::ShowReport)),
        Some(("Title screen", Command::Leave(Exit::ToTitle))),
        Some(("Quit", Command::Leave(Exit::Quit))),
    ];
    let first = Rect::new(room.x, room.y + 2, 126, 21);
    let chosen = ui.column(choices.into_iter().flatten(), first);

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
    let bound = summary.keys.iter().map(|it| (ui.key(it.0), it.1));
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
    ui.canvas.text(
        room.x,
        room.bottom() + 5,
        &summary.footnote,
        Font::Body,
        Colour::MUTED,
    );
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
