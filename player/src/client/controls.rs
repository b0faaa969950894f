//! Which button does what. Keys are bound by their place on the keyboard, and labelled by what the
//! player's layout has been seen to put there.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sunstone::Font;
use sunstone_core::mine::geometry::Direction;
use winit::keyboard::KeyCode;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Key(KeyCode),
    LeftMouse,
    RightMouse,
    /// A button or a stick of a gamepad, whose bindings are fixed.
    #[cfg_attr(
        not(any(test, has_gamepad)),
        expect(dead_code, reason = "this build reads none")
    )]
    Pad(Action),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Up,
    Down,
    Left,
    Right,
    Swing,
    Use,
    Return,
    Torch,
    Marker,
    Crystal,
    SwapSunstone,
    Map,
    Backpack,
    Freeze,
    Pause,
}

/// Each action, its name in the settings file and to the HUD, its words, its usual keys, and its
/// button on a gamepad.
type Binding = (
    Action,
    &'static str,
    &'static str,
    &'static [KeyCode],
    &'static str,
);

pub const ACTIONS: [Binding; 15] = {
    use KeyCode::*;
    [
        (Action::Up, "up", "Walk up", &[KeyW, ArrowUp], "↑"),
        (Action::Down, "down", "Walk down", &[KeyS, ArrowDown], "↓"),
        (Action::Left, "left", "Walk left", &[KeyA, ArrowLeft], "←"),
        (
            Action::Right,
            "right",
            "Walk right",
            &[KeyD, ArrowRight],
            "→",
        ),
        (Action::Swing, "swing", "Swing the pickaxe", &[Space], "X"),
        (Action::Use, "use", "Use", &[KeyE, Enter], "A"),
        (Action::Return, "return", "Return to town", &[KeyR], "L3"),
        (Action::Torch, "torch", "Place a torch", &[KeyT], "LB"),
        (
            Action::Marker,
            "marker",
            "Place a glow marker",
            &[KeyG],
            "LT",
        ),
        (
            Action::Crystal,
            "crystal",
            "Resonance crystal",
            &[KeyC],
            "RB",
        ),
        (
            Action::SwapSunstone,
            "swap_sunstone",
            "Change sunstone",
            &[KeyF],
            "RT",
        ),
        (Action::Map, "map", "Map", &[KeyM], "Back"),
        (Action::Backpack, "backpack", "Backpack", &[Tab, KeyI], "Y"),
        (
            Action::Freeze,
            "freeze",
            "Freeze for a picture",
            &[KeyP],
            "R3",
        ),
        (Action::Pause, "pause", "Pause", &[Escape], "B"),
    ]
};

impl Action {
    pub fn named(name: &str) -> Option<Self> {
        ACTIONS.iter().find(|it| it.1 == name).map(|it| it.0)
    }

    pub fn words(self) -> &'static str {
        ACTIONS[self as usize].2
    }

    /// East and south, for one that steers.
    pub fn offset(self) -> Option<(i32, i32)> {
        [(0, -1), (0, 1), (-1, 0), (1, 0)]
            .get(self as usize)
            .copied()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keys {
    /// The actions whose keys are not the usual ones.
    bound: BTreeMap<Action, Vec<KeyCode>>,
    /// What the layout puts on keys, where that is not what an American one does.
    labels: BTreeMap<KeyCode, String>,
}

impl Keys {
    pub fn of(&self, action: Action) -> &[KeyCode] {
        self.bound
            .get(&action)
            .map_or(ACTIONS[action as usize].3, Vec::as_slice)
    }

    pub fn action(&self, button: Button) -> Option<Action> {
        match button {
            // Whatever else is bound, there is a way out.
            Button::Key(KeyCode::Escape) => Some(Action::Pause),
            Button::Key(code) => ACTIONS
                .iter()
                .map(|it| it.0)
                .find(|&it| self.of(it).contains(&code)),
            Button::Pad(action) => Some(action),
            Button::LeftMouse => Some(Action::Swing),
            Button::RightMouse => None,
        }
    }

    /// Makes `code` the action's first key. An action that this would leave with none gets the old one.
    pub fn bind(&mut self, action: Action, code: KeyCode) {
        let old = self.of(action).first().copied();
        if let Some(other) = self.action(Button::Key(code)).filter(|&it| it != action) {
            let mut left: Vec<_> = self
                .of(other)
                .iter()
                .copied()
                .filter(|&it| it != code)
                .collect();
            left.extend(old.filter(|_| left.is_empty()));
            self.bound.insert(other, left);
        }
        let rest = self
            .of(action)
            .iter()
            .skip(1)
            .copied()
            .filter(|&it| it != code);
        self.bound
            .insert(action, [code].into_iter().chain(rest).collect());
    }

    pub fn reset(&mut self) {
        self.bound.clear();
    }

    /// Takes note of what a key types. winit tells that only when the key is pressed.
    pub fn learn(&mut self, code: KeyCode, typed: &str) {
        let label = typed.to_uppercase();
        if label == american_label(code) {
            self.labels.remove(&code);
        } else if label.chars().count() == 1 && label != " " && Font::Body.can_show(&label) {
            self.labels.insert(code, label);
        }
    }

    pub fn label_of(&self, code: KeyCode) -> String {
        (self.labels.get(&code))
            .map_or_else(|| american_label(code), |it| it.chars().take(8).collect())
    }

    pub fn label(&self, action: Action, is_on_pad: bool) -> String {
        match self.of(action).first() {
            _ if is_on_pad => ACTIONS[action as usize].4.to_owned(),
            Some(&code) => self.label_of(code),
            None => "-".to_owned(),
        }
    }
}

fn american_label(code: KeyCode) -> String {
    let name = format!("{code:?}");
    let plain = name.strip_prefix("Key").or(name.strip_prefix("Digit"));
    match code {
        KeyCode::Escape => "Esc",
        KeyCode::ArrowUp => "↑",
        KeyCode::ArrowDown => "↓",
        KeyCode::ArrowLeft => "←",
        KeyCode::ArrowRight => "→",
        _ => plain.unwrap_or(&name),
    }
    .to_owned()
}

/// The buttons that are down, in the order they were pressed, each with what it does.
#[derive(Default)]
pub struct Held(Vec<(Button, Action)>);

impl Held {
    pub fn press(&mut self, button: Button, action: Action) {
        self.release(button);
        self.0.push((button, action));
    }

    pub fn release(&mut self, button: Button) {
        self.0.retain(|&(held, _)| held != button);
    }

    pub fn has(&self, button: Button) -> bool {
        self.0.iter().any(|&(held, _)| held == button)
    }

    pub fn is_swinging(&self) -> bool {
        self.0.iter().any(|&(_, action)| action == Action::Swing)
    }

    /// What the last button to go down means, of those that mean anything.
    pub fn latest<T>(&self, meaning: impl Fn(Action) -> Option<T>) -> Option<T> {
        self.0.iter().rev().find_map(|&(_, action)| meaning(action))
    }

    /// Of two opposite keys, the later wins.
    pub fn heading(&self) -> Option<Direction> {
        let east = self.latest(|it| Some(it.offset()?.0).filter(|&it| it != 0));
        let south = self.latest(|it| Some(it.offset()?.1).filter(|&it| it != 0));
        Direction::of(east.unwrap_or(0), south.unwrap_or(0))
    }
}
