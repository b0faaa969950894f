//! The settings screen.

use sunstone_canvas::{Colour, Font, Rect};

use super::Command;
use crate::App;
use crate::controls::Action;
use crate::settings::{LARGEST_SCALE, Settings};
use crate::ui::{Gesture, Ui};

/// `waiting` is the action that the next key will be bound to.
pub fn run(
    app: &App,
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
        0 => general(app, settings, room, ui),
        _ => keys(app, settings, waiting, room, ui),
    }
    let keys = [(
        Action::USE,
        if turns { "Choose a new key" } else { "Change" },
    )];
    ui.footer(room, &keys).then_some(Command::Close)
}

fn general(app: &App, settings: &mut Settings, room: Rect, ui: &mut Ui<'_>) {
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
    let has_sounds = app.games.iter().any(|it| !it.info.sounds.is_empty());
    let volumes = [
        Some(("Effects", &mut settings.effects)),
        has_sounds.then_some(("Ambience", &mut settings.ambience)),
        has_sounds.then_some(("Music", &mut settings.music)),
    ];
    for (label, volume) in volumes.into_iter().flatten() {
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
    let has_hints = app.games.iter().any(|it| it.info.has_hints);
    let switches = [
        Some(("Fullscreen", &mut settings.fullscreen)),
        Some(("Reduced flicker", &mut settings.reduced_flicker)),
        Some(("Reduced shake", &mut settings.reduced_shake)),
        has_hints.then_some(("Hints", &mut settings.hints)),
    ];
    for (label, is_on) in switches.into_iter().flatten() {
        *is_on ^= step(label, if *is_on { "On" } else { "Off" }) != 0;
    }
    for choice in app.choices() {
        let chosen = settings.chosen(choice);
        let steps = step(choice.label, choice.values[chosen].1);
        if steps != 0 {
            let next = (chosen as i32 + steps).rem_euclid(choice.values.len() as i32);
            settings.choices.insert(
                choice.name.to_owned(),
                choice.values[next as usize].0.into(),
            );
        }
    }
    if ui.button(
        "Change the keys",
        Rect::new(room.x, room.bottom() - 26, room.width, 21),
        20,
    ) {
        (ui.focus.tab, ui.focus.index) = (1, 0);
    }
}

fn keys(
    app: &App,
    settings: &mut Settings,
    waiting: &mut Option<Action>,
    room: Rect,
    ui: &mut Ui<'_>,
) {
    // Escape cannot be rebound, so that the player can always leave a screen.
    let mut actions = app.actions();
    actions.retain(|it| *it != Action::PAUSE);
    let label = |it: &Action| match it.offset() {
        Some(_) => format!("{} {}", app.games[0].info.steering, it.name()),
        None => it.words().to_owned(),
    };
    let labels: Vec<_> = actions.iter().map(label).collect();
    let list = Rect {
        height: room.height - 28,
        ..room
    };
    ui.list(list, &labels, 17, |canvas, index, area, response| {
        let (action, y) = (actions[index], area.y + 2);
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
