//! Key bindings. Keys are bound by physical position, and labelled with the character that they were seen to type.

use std::collections::BTreeMap;

use sunstone_canvas::Font;
use winit::keyboard::KeyCode;

use super::{Action, Button, PadButton};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Keys {
    /// The keys of each action that is not on its usual ones, by its name.
    bound: BTreeMap<&'static str, Vec<KeyCode>>,
    /// The labels of keys that differ from the US layout.
    pub(crate) labels: BTreeMap<KeyCode, String>,
}

/// Two actions that are wanted at the same time, and have the same key.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Clash {
    pub code: KeyCode,
    /// The one that the key does.
    pub winner: Action,
    pub loser: Action,
}

/// Returns the actions that share a group with `action`, and so may not share a key with it.
fn rivals(action: Action, groups: &[Vec<Action>]) -> impl Iterator<Item = Action> {
    let has_it = move |group: &&Vec<Action>| group.iter().any(|it| it.name == action.name);
    groups
        .iter()
        .filter(has_it)
        .flatten()
        .copied()
        .filter(move |it| it.name != action.name)
}

impl Keys {
    pub fn of(&self, action: Action) -> &[KeyCode] {
        self.bound
            .get(action.name)
            .map_or(action.keys, Vec::as_slice)
    }

    pub(crate) fn set(&mut self, action: Action, keys: Vec<KeyCode>) {
        if keys == action.keys {
            self.bound.remove(action.name);
        } else {
            self.bound.insert(action.name, keys);
        }
    }

    /// Of two actions on one key, the one that the player put there wins.
    pub fn action(&self, button: Button, actions: &[Action]) -> Option<Action> {
        // Escape always pauses, whatever the bindings are.
        if button == Button::Key(KeyCode::Escape) {
            return Some(Action::PAUSE);
        }
        let is_on_it = |it: &Action| match button {
            Button::Key(code) => self.of(*it).contains(&code),
            Button::Pad(button) => it.pad == Some(button),
            Button::LeftMouse => it.is_primary,
            Button::RightMouse => false,
        };
        let is_usual = |it: &Action| matches!(button, Button::Key(code) if it.keys.contains(&code));
        actions
            .iter()
            .copied()
            .filter(is_on_it)
            .min_by_key(is_usual)
    }

    pub fn clashes(&self, groups: &[Vec<Action>]) -> Vec<Clash> {
        let mut clashes = Vec::<Clash>::new();
        for (group, loser) in groups
            .iter()
            .flat_map(|group| group.iter().map(move |it| (group, *it)))
        {
            for &code in self.of(loser) {
                let winner = self.action(Button::Key(code), group).unwrap_or(loser);
                let is_known = |it: &Clash| it.code == code && it.loser.name == loser.name;
                if winner.name != loser.name && !clashes.iter().any(is_known) {
                    clashes.push(Clash {
                        code,
                        winner,
                        loser,
                    });
                }
            }
        }
        clashes
    }

    /// Makes `code` the action's first key, and takes it from any rival, which are returned. One that is left with no key gets
    /// this action's old key, if that is free for it.
    pub fn bind(&mut self, action: Action, code: KeyCode, groups: &[Vec<Action>]) -> Vec<Action> {
        let old = self.of(action).first().copied();
        let rest = self
            .of(action)
            .iter()
            .skip(1)
            .copied()
            .filter(|&it| it != code);
        self.set(action, [code].into_iter().chain(rest).collect());
        let mut moved = Vec::new();
        for other in rivals(action, groups) {
            let mut keys = self.of(other).to_vec();
            if keys.contains(&code) {
                keys.retain(|&it| it != code);
                let is_free =
                    |old: &KeyCode| rivals(other, groups).all(|it| !self.of(it).contains(old));
                keys.extend(old.filter(|it| keys.is_empty() && is_free(it)));
                self.set(other, keys);
                moved.push(other);
            }
        }
        moved
    }

    pub fn reset(&mut self) {
        self.bound.clear();
    }

    /// Records the character that a key types, for its label. winit reports that only when the key is pressed. A keyboard
    /// for another script has Latin letters on its keys too, so those stay.
    pub fn learn(&mut self, code: KeyCode, typed: &str) {
        let label = typed.to_uppercase();
        let is_latin = |it: char| it < '\u{250}' && !it.is_whitespace();
        if label.chars().count() == 1 && label.chars().all(is_latin) && Font::Body.can_show(&label)
        {
            self.set_label(code, label);
        }
    }

    pub(crate) fn set_label(&mut self, code: KeyCode, label: String) {
        if label == american_label(code) {
            self.labels.remove(&code);
        } else {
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

pub fn american_label(code: KeyCode) -> String {
    let name = format!("{code:?}");
    let plain = name.strip_prefix("Key").or(name.strip_prefix("Digit"));
    match code {
        KeyCode::Escape => "Esc",
        KeyCode::ArrowUp => "↑",
        KeyCode::ArrowDown => "↓",
        KeyCode::ArrowLeft => "←",
        KeyCode::ArrowRight => "→",
        KeyCode::PageUp => "PgUp",
        KeyCode::PageDown => "PgDn",
        KeyCode::ShiftLeft => "Left Shift",
        KeyCode::ShiftRight => "Right Shift",
        KeyCode::ControlLeft => "Left Ctrl",
        KeyCode::ControlRight => "Right Ctrl",
        KeyCode::AltLeft => "Left Alt",
        KeyCode::AltRight => "Right Alt",
        KeyCode::Comma => ",",
        KeyCode::Period => ".",
        _ => plain.unwrap_or(&name),
    }
    .to_owned()
}
