//! The settings screen.

use super::sync::SyncCommand;
use sunstone_canvas::scaling::Scaling;
use sunstone_canvas::{Colour, Font, Rect};

use super::Command;
use crate::App;
use crate::controls::Action;
use crate::settings::{LARGEST_SCALE, Settings};
use crate::ui::{Gesture, Ui};

#[derive(Default)]
pub struct Options {
    /// The action that the next key will be bound to.
    pub waiting: Option<Action>,
}

impl Options {
    pub fn run(
        &mut self,
        app: &App,
        settings: &mut Settings,
        problems: usize,
        ui: &mut Ui<'_>,
    ) -> Option<Command> {
        let waiting = &mut self.waiting;
        let area = Rect::centred(360, 256);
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
        let first = if turns {
            "Back to the usual keys"
        } else {
            "Change the keys"
        };
        let labels = &[first, "Sync", "Problems in the file"][..2 + problems.min(1)];
        match ui.buttons(
            labels,
            Rect::new(room.x, room.bottom() - 24, room.width, 21),
            1_000,
        ) {
            Some("Change the keys") => (ui.focus.tab, ui.focus.index) = (1, 0),
            Some("Back to the usual keys") => settings.keys.reset(),
            Some("Sync") => return Some(SyncCommand::Show.into()),
            Some(_) => return Some(Command::ShowSettingsProblems),
            None => {}
        }
        let keys = [(
            Action::USE,
            if turns { "Choose a new key" } else { "Change" },
        )];
        ui.footer(room, &keys).then_some(Command::Close)
    }
}

fn general(app: &App, settings: &mut Settings, room: Rect, ui: &mut Ui<'_>) {
    let mut line = -1;
    let mut step = |label: &str, value: &str| {
        line += 1;
        ui.stepper(
            label,
            value,
            Rect::new(room.x, room.y + 2 + line * 17, room.width, 17),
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
    let is_whole = settings.scaling == Scaling::Whole;
    if step("Picture", if is_whole { "Whole pixels" } else { "Fill" }) != 0 {
        settings.scaling = if is_whole {
            Scaling::Fill
        } else {
            Scaling::Whole
        };
    }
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
            settings.choose(choice, next as usize);
        }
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
    let mut actions = app.key_table();
    let clashes = settings.keys.clashes(&app.key_groups());
    actions.retain(|it| *it != Action::PAUSE);
    let labels: Vec<_> = actions.iter().map(|it| app.label(*it)).collect();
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
        let x = caps.fold(area.x + 160, |x, label| {
            x + canvas.key_cap(x, y, &label) + 4
        });
        let rival = clashes.iter().find_map(|it| match action.name() {
            name if name == it.winner.name() => Some(it.loser),
            name => (name == it.loser.name()).then_some(it.winner),
        });
        let warning = match rival {
            Some(rival) => format!("Clash: {}", app.label(rival)),
            None if settings.keys.of(action).is_empty() => "No key".to_owned(),
            None => String::new(),
        };
        canvas.text(
            x,
            y,
            &Font::Body.fit(&warning, area.right() - x - 3),
            Font::Body,
            Colour::AMBER,
        );
        if response.is_chosen {
            *waiting = Some(action);
        }
    });
}
