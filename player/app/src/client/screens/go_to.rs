//! Asks for a time that the viewer is to go to.

use sunstone_canvas::{Colour, Font, Rect};
use sunstone_engine::Tick;

use super::Command;
use crate::ui::Ui;
use crate::ui::text_field::TextField;

pub fn run(time: &mut TextField, ui: &mut Ui<'_>) -> Option<Command> {
    let room = ui.board(Rect::centred(280, 156), "Go to a time");
    let is_typed = ui.field(
        ("Time", ""),
        time,
        Rect::new(room.x, room.y + 14, room.width, 19),
        0,
    );
    let tick = time.text().parse::<Tick>().ok();
    let (words, colour) = match tick {
        Some(tick) => (
            format!("That is {tick}, or tick {}.", tick.0),
            Colour::CREAM,
        ),
        None => (
            "Such as 1:30, 90s, 1h 30m, or the tick 5400.".to_owned(),
            if time.text().is_empty() {
                Colour::MUTED
            } else {
                Colour::AMBER
            },
        ),
    };
    ui.canvas.text(
        room.x,
        room.y + 38,
        &Font::Body.fit(&words, room.width),
        Font::Body,
        colour,
    );
    let is_chosen = ui.button(
        "Go there",
        Rect::new(room.x, room.y + 56, room.width, 21),
        1,
    ) || is_typed;
    // A gamepad has no buttons to spare for these.
    let others = [
        ("Search…", Command::ShowSearch),
        ("Filter…", Command::ShowFilter),
        ("State", Command::ShowState),
    ];
    let pressed = ui.buttons(
        &others.each_ref().map(|it| it.0),
        Rect::new(room.x, room.y + 80, room.width, 21),
        2,
    );
    tick.filter(|_| is_chosen)
        .map(Command::GoTo)
        .or(others
            .into_iter()
            .find(|it| Some(it.0) == pressed)
            .map(|it| it.1))
        .or(ui.form_footer(room).then_some(Command::Close))
}
