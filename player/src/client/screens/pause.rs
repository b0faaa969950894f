//! The pause screen, with the controls beside it.

use sunstone::{Colour, Font, Rect};

use super::{Command, Exit};
use crate::client::controls::Action;
use crate::client::overlay::draw_saved;
use crate::client::play::Play;
use crate::client::ui::Ui;

pub fn run(play: &dyn Play, ui: &mut Ui<'_>) -> Option<Command> {
    let (room, briefing) = (ui.board(Rect::centred(340, 252), "Paused"), play.briefing());
    let standing = format!("Played {}, {}", play.log().now(), briefing.progress);
    ui.canvas.text_right(
        room.right(),
        room.y - 17,
        &standing,
        Font::Body,
        Colour::MUTED,
    );
    let choices = [
        Some(("Resume", Command::Close)),
        briefing.retreat,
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
        briefing.steering,
        Font::Body,
        Colour::CREAM,
    );
    let bound = briefing.keys.iter().map(|it| (ui.key(it.0), it.1));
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
        &briefing.footnote,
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
