//! The player's settings.

mod file;
mod sync;
mod values;

use std::collections::BTreeMap;

use sunstone_canvas::Display;
use sunstone_canvas::scaling::Scaling;

pub(crate) use self::sync::{SettingsNews, SettingsSync};
use crate::App;
use crate::controls::{Action, Keys};

pub const LARGEST_SCALE: u32 = 8;

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// Volumes, from 0 to 100.
    pub effects: u32,
    pub ambience: u32,
    pub music: u32,
    pub fullscreen: bool,
    /// How many times the picture is enlarged in a window, or 0 to suit the monitor.
    pub scale: u32,
    pub scaling: Scaling,
    pub reduced_flicker: bool,
    pub reduced_shake: bool,
    pub hints: bool,
    /// The index of each [`Choice`] that is not at its first value, by its name.
    pub choices: BTreeMap<&'static str, usize>,
    pub keys: Keys,
}

/// A setting that a game adds, with one of a few values.
pub struct Choice {
    /// Its key in the file.
    pub name: &'static str,
    pub label: &'static str,
    /// Each value as stored in the file and as shown on screen. The first is the default.
    pub values: &'static [(&'static str, &'static str)],
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            effects: 80,
            ambience: 70,
            music: 50,
            fullscreen: false,
            scale: 0,
            scaling: Scaling::Fill,
            reduced_flicker: false,
            reduced_shake: false,
            hints: true,
            choices: BTreeMap::new(),
            keys: Keys::default(),
        }
    }
}

impl Settings {
    /// Returns the index of a choice's current value in its `values`.
    pub fn chosen(&self, choice: &Choice) -> usize {
        self.choices.get(choice.name).copied().unwrap_or(0)
    }

    pub fn choose(&mut self, choice: &Choice, index: usize) {
        self.choices.insert(choice.name, index);
        self.choices.retain(|_, index| *index > 0);
    }

    pub fn display(&self, app: &App, is_on_pad: bool) -> Display {
        let mut display = Display::default();
        (display.reduced_flicker, display.reduced_shake) =
            (self.reduced_flicker, self.reduced_shake);
        let label = |it: Action| (it.name().to_owned(), self.keys.label(it, is_on_pad));
        display.keys = app.actions().into_iter().map(label).collect();
        display
    }
}
