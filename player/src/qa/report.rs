//! What a bug report has besides its log, as two attachments of the bundle.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Display;

pub const DETAILS: &str = "report.json";
pub const SCREENSHOT: &str = "screenshot.png";

/// A field that a later build adds is passed over, and one that an earlier build lacked is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    /// What the player typed.
    pub note: String,
    /// What the game said, if it was a panic that wrote the report.
    pub panic: Option<String>,
    pub build: String,
    pub platform: String,
    /// The menu that was open, or `game`.
    pub page: String,
    pub display: Shown,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Shown {
    pub reduced_flicker: bool,
    pub reduced_shake: bool,
    pub keys: BTreeMap<String, String>,
    pub fullscreen: bool,
    pub scale: u32,
    /// What put the picture in the window.
    pub backend: String,
}

impl Report {
    /// Takes the attachment named [`DETAILS`], if a bundle has it.
    pub fn read(attachment: Option<&[u8]>) -> Option<Self> {
        serde_json::from_slice(attachment?).ok()
    }

    /// The settings that draw what the player saw.
    pub fn display(&self) -> Display {
        let short =
            |(action, key): (&String, &String)| (action.clone(), key.chars().take(24).collect());
        Display {
            reduced_flicker: self.display.reduced_flicker,
            reduced_shake: self.display.reduced_shake,
            keys: self.display.keys.iter().map(short).collect(),
        }
    }
}

/// This program's version, with its commit if it is a release build from a repository.
pub fn build() -> String {
    format!("{} ({})", env!("CARGO_PKG_VERSION"), env!("SUNSTONE_BUILD"))
}
