//! The settings screen.

use sunstone::{Colour, Font, Rect};

use super::Command;
use crate::client::controls::{ACTIONS, Action};
use crate::client::settings::{Diagonal, LARGEST_SCALE, Settings};
use crate::client::ui::{Gesture, Ui};

/// `waiting` is the action that the next key will be bound to.
pub fn run(
    settings: &mut Settings,
    waiting: &mut Option<Action>,
    ui: &mut Ui<'_>,
) -> Option<Command> {
    let area = Rect::centred(320, 250);
    let room = ui.board(area, "Settings");
    if waiting.is_some()
        && ui
            .gesture
            .take()
            .is_some_and(|it| it != Gesture::Point && it != Gesture::Release)
    {
        *waiting = None;
    }
    let turns = ui.focus.tab == 1;
    ui.tabs(
        &["Sound and picture", "Keys"],
        (room.right(), area.y + 8),
        turns,
    );
    match ui.focus.tab {
        0 => general(settings, room, ui),
        _ => keys(settings, waiting, room, ui),
    }
    let keys = [(
        Action::Use,
        if turns { "Choose a new key" } else { "Change" },
    )];
    ui.footer(room, &keys).then_some(Command::Close)
}

fn general(settings: &mut Settings, room: Rect, ui: &mut Ui<'_>) {
    let mut line = -1;
    let mut step = |label: &str, value: &str| {
        line += 1;
        ui.stepper(
            label,
            value,
            Rect::new(room.x, room.y + 2 + line * 18, room.width, 17),
            line,
        )
    };
    for (label, volume) in [
        ("Effects", &mut settings.effects),
        ("Ambience", &mut settings.ambience),
        ("Music", &mut settings.music),
    ] {
        *volume = volume
            .saturating_add_signed(10 * step(label, &format!("{volume}%")))
            .min(100);
    }
    let scale = match settings.scale {
        0 => "Auto".to_owned(),
        times => format!("{times}×"),
    };
    let steps = step("Window size", &scale);
    settings.scale = (settings.scale.cast_signed() + steps)
        .rem_euclid(LARGEST_SCALE.cast_signed() + 1)
        .cast_unsigned();
    for (label, is_on) in [
        ("Fullscreen", &mut settings.fullscreen),
        ("Reduced flicker", &mut settings.reduced_flicker),
        ("Reduced shake", &mut settings.reduced_shake),
        ("Hints", &mut settings.hints),
    ] {
        *is_on ^= step(label, if *is_on { "On" } else { "Off" }) != 0;
    }
    let is_left = settings.up == Diagonal::Left;
    if step(
        "In the Mini-World, up rolls",
        if is_left { "Up-left" } else { "Up-right" },
    ) != 0
    {
        settings.up = if is_left {
            Diagonal::Right
        } else {
            Diagonal::Left
        };
    }
    if ui.button(
        "Change the keys",
        Rect::new(room.x, room.bottom() - 26, room.width, 21),
        20,
    ) {
        (ui.focus.tab, ui.focus.index) = (1, 0);
    }
}

fn keys(settings: &mut Settings, waiting: &mut Option<Action>, room: Rect, ui: &mut Ui<'_>) {
    // Escape stays as it is, so that there is always a way out.
    let actions = &ACTIONS[..ACTIONS.len() - 1];
    let labels: Vec<_> = actions.iter().map(|it| it.2.to_owned()).collect();
    let list = Rect {
        height: room.height - 28,
        ..room
    };
    ui.list(list, &labels, 17, |canvas, index, area, response| {
        let (action, y) = (actions[index].0, area.y + 2);
        canvas.row(area, response.has_focus);
        canvas.text(area.x + 12, y, &labels[index], Font::Body, Colour::CREAM);
        if *waiting == Some(action) {
            return canvas.text(area.x + 160, y, "Press a key…", Font::Body, Colour::GOLD);
        }
        let caps = settings
            .keys
            .of(action)
            .iter()
            .take(2)
            .map(|&code| settings.keys.label_of(code));
        caps.fold(area.x + 160, |x, label| {
            x + canvas.key_cap(x, y, &label) + 4
        });
        if response.is_chosen {
            *waiting = Some(action);
        }
    });
    if ui.button(
        "Back to the usual keys",
        Rect::new(room.x, room.bottom() - 26, room.width, 21),
        100,
    ) {
        settings.keys.reset();
    }
}
