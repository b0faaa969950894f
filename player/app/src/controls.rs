//! Key bindings. Keys are bound by physical position, and labelled with the character that they were seen to type.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sunstone_canvas::Font;
use winit::keyboard::KeyCode;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Key(KeyCode),
    LeftMouse,
    RightMouse,
    /// A gamepad's bindings are fixed.
    Pad(PadButton),
}

/// A button of a gamepad, named as on an Xbox pad. The left stick counts as the four directions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is what its name says")]
pub enum PadButton {
    Up,
    Down,
    Left,
    Right,
    A,
    B,
    X,
    Y,
    Back,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftStick,
    RightStick,
}

impl PadButton {
    fn label(self) -> &'static str {
        [
            "↑", "↓", "←", "→", "A", "B", "X", "Y", "Back", "LB", "RB", "LT", "RT", "L3", "R3",
        ][self as usize]
    }
}

/// Something that a player does with one button, which they can rebind in the settings. Declare each
/// as a constant, which can then be matched on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Action {
    name: &'static str,
    words: &'static str,
    keys: &'static [KeyCode],
    pad: Option<PadButton>,
    is_primary: bool,
}

impl Action {
    /// W or the up arrow.
    pub const UP: Self =
        Self::new("up", "Move up", &[KeyCode::KeyW, KeyCode::ArrowUp]).on_pad(PadButton::Up);
    /// S or the down arrow.
    pub const DOWN: Self = Self::new("down", "Move down", &[KeyCode::KeyS, KeyCode::ArrowDown])
        .on_pad(PadButton::Down);
    /// A or the left arrow.
    pub const LEFT: Self = Self::new("left", "Move left", &[KeyCode::KeyA, KeyCode::ArrowLeft])
        .on_pad(PadButton::Left);
    /// D or the right arrow.
    pub const RIGHT: Self = Self::new("right", "Move right", &[KeyCode::KeyD, KeyCode::ArrowRight])
        .on_pad(PadButton::Right);
    /// E or Enter. It also chooses in menus.
    pub const USE: Self =
        Self::new("use", "Use", &[KeyCode::KeyE, KeyCode::Enter]).on_pad(PadButton::A);
    #[doc(hidden)]
    pub const FREEZE: Self =
        Self::new("freeze", "Freeze for a picture", &[KeyCode::KeyP]).on_pad(PadButton::RightStick);
    #[doc(hidden)]
    pub const PAUSE: Self = Self::new("pause", "Pause", &[KeyCode::Escape]).on_pad(PadButton::B);

    /// `name` is its key in the settings file and in `Display::key`, so it must not change. `words` is the label that
    /// the player sees. `keys` are physical keys. Escape, P, F7 and F8 are reserved by the window.
    pub const fn new(name: &'static str, words: &'static str, keys: &'static [KeyCode]) -> Self {
        Self {
            name,
            words,
            keys,
            pad: None,
            is_primary: false,
        }
    }

    /// Binds it to a gamepad button.
    #[must_use]
    pub const fn on_pad(self, button: PadButton) -> Self {
        Self {
            pad: Some(button),
            ..self
        }
    }

    /// Makes it the primary action: the left mouse button triggers it too, and it also chooses in menus.
    #[doc(hidden)]
    #[must_use]
    pub const fn primary(self) -> Self {
        Self {
            is_primary: true,
            ..self
        }
    }

    /// Returns the (east, south) offset of a direction, or `None` for any other action.
    pub fn offset(self) -> Option<(i32, i32)> {
        match self {
            Self::UP => Some((0, -1)),
            Self::DOWN => Some((0, 1)),
            Self::LEFT => Some((-1, 0)),
            Self::RIGHT => Some((1, 0)),
            _ => None,
        }
    }

    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        self.name
    }

    #[doc(hidden)]
    pub fn words(self) -> &'static str {
        self.words
    }

    #[doc(hidden)]
    pub fn pad(self) -> Option<PadButton> {
        self.pad
    }

    pub(crate) fn is_primary(self) -> bool {
        self.is_primary
    }
}

/// Returns the four directions, then `own`, then the other actions that every game has. Of two with
/// the same name, the first is kept.
pub fn with_common<'a>(own: impl IntoIterator<Item = &'a Action>) -> Vec<Action> {
    let mut all = vec![Action::UP, Action::DOWN, Action::LEFT, Action::RIGHT];
    for action in own
        .into_iter()
        .chain(&[Action::USE, Action::FREEZE, Action::PAUSE])
    {
        if all.iter().all(|it| it.name != action.name) {
            all.push(*action);
        }
    }
    all
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Keys {
    /// The keys of each action that has been rebound.
    bound: BTreeMap<String, Vec<KeyCode>>,
    /// The labels of keys that differ from the US layout.
    labels: BTreeMap<KeyCode, String>,
}

impl Keys {
    pub fn of(&self, action: Action) -> &[KeyCode] {
        self.bound
            .get(action.name)
            .map_or(action.keys, Vec::as_slice)
    }

    /// Returns a bound name that matches none of `actions`, if there is one.
    pub fn unknown(&self, actions: &[Action]) -> Option<&String> {
        self.bound
            .keys()
            .find(|name| actions.iter().all(|it| it.name != *name))
    }

    pub fn action(&self, button: Button, actions: &[Action]) -> Option<Action> {
        // Escape always pauses, whatever the bindings are.
        if button == Button::Key(KeyCode::Escape) {
            return Some(Action::PAUSE);
        }
        actions.iter().copied().find(|&it| match button {
            Button::Key(code) => self.of(it).contains(&code),
            Button::Pad(button) => it.pad == Some(button),
            Button::LeftMouse => it.is_primary,
            Button::RightMouse => false,
        })
    }

    /// Makes `code` the action's first key, and unbinds it from other actions. One that is left
    /// with no key gets this action's old key.
    pub fn bind(&mut self, action: Action, code: KeyCode, actions: &[Action]) {
        let old = self.of(action).first().copied();
        for &other in actions.iter().filter(|it| it.name != action.name) {
            let mut keys = self.of(other).to_vec();
            if keys.contains(&code) {
                keys.retain(|&it| it != code);
                keys.extend(old.filter(|_| keys.is_empty()));
                self.bound.insert(other.name.to_owned(), keys);
            }
        }
        let rest = self
            .of(action)
            .iter()
            .skip(1)
            .copied()
            .filter(|&it| it != code);
        self.bound.insert(
            action.name.to_owned(),
            [code].into_iter().chain(rest).collect(),
        );
    }

    pub fn reset(&mut self) {
        self.bound.clear();
    }

    /// Records the character that a key types, for its label. winit reports that only when the key is pressed.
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
            _ if is_on_pad => action.pad.map_or("-", PadButton::label).to_owned(),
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

    /// Returns the held actions, most recently pressed first.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.0.iter().rev().map(|it| it.1)
    }
}
