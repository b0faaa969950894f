//! What a bug report has besides its log, as two attachments of the bundle.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sunstone_canvas::Display;

pub const DETAILS: &str = "report.json";
pub const SCREENSHOT: &str = "screenshot.png";

/// A bug report's details. Unknown fields are ignored and missing ones default, so any build reads it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    /// What the player typed.
    pub note: String,
    /// The panic's message, if a panic caused the report.
    pub panic: Option<String>,
    pub build: String,
    pub platform: String,
    /// The menu that was open, or `game`.
    pub page: String,
    pub display: DisplayDetails,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DisplayDetails {
    pub reduced_flicker: bool,
    pub reduced_shake: bool,
    pub keys: BTreeMap<String, String>,
    pub fullscreen: bool,
    pub scale: u32,
    /// The name of the display backend.
    pub backend: String,
}

impl Report {
    /// Parses the attachment named [`DETAILS`]. Returns `None` if it is missing or invalid.
    pub fn read(attachment: Option<&[u8]>) -> Option<Self> {
        serde_json::from_slice(attachment?).ok()
    }

    /// The settings that draw what the player saw.
    pub fn display(&self) -> Display {
        let short =
            |(action, key): (&String, &String)| (action.clone(), key.chars().take(24).collect());
        let mut display = Display::default();
        display.reduced_flicker = self.display.reduced_flicker;
        display.reduced_shake = self.display.reduced_shake;
        display.keys = self.display.keys.iter().map(short).collect();
        display
    }
}
