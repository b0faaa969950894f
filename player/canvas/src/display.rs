//! The player's settings that affect drawing.

use std::collections::BTreeMap;

/// The settings that change what a frame looks like.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Display {
    /// Lights do not flicker, and nothing flashes.
    pub reduced_flicker: bool,
    /// The camera does not shake on impacts.
    pub reduced_shake: bool,
    /// The key label of each action that is not on its default key, by the action's name.
    pub keys: BTreeMap<String, String>,
}

impl Display {
    /// The label of the key for an action.
    pub fn key<'a>(&'a self, action: &str, usual: &'a str) -> &'a str {
        self.keys.get(action).map_or(usual, String::as_str)
    }
}
