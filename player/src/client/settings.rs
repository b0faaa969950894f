//! The player's settings, and the file that they are kept in.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sunstone::Display;
use sunstone_core::{parse_toml, read_text};

use super::controls::{ACTIONS, Keys};

pub const LARGEST_SCALE: u32 = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Volumes, from 0 to 100.
    pub effects: u32,
    pub ambience: u32,
    pub music: u32,
    pub fullscreen: bool,
    /// How many times the picture is enlarged in a window, or 0 to suit the monitor.
    pub scale: u32,
    pub reduced_flicker: bool,
    pub reduced_shake: bool,
    pub hints: bool,
    /// Where the up key rolls the cube, in the Mini-World.
    pub up: Diagonal,
    pub keys: Keys,
}

/// Up the screen, and to one side.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Diagonal {
    Left,
    Right,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            effects: 80,
            ambience: 70,
            music: 50,
            fullscreen: false,
            scale: 0,
            reduced_flicker: false,
            reduced_shake: false,
            hints: true,
            up: Diagonal::Right,
            keys: Keys::default(),
        }
    }
}

impl Settings {
    /// A file that cannot be used is set aside, and what the player should be told comes back.
    pub fn load(path: &Path) -> (Self, Option<String>) {
        let problem = match Self::read(path) {
            Ok(settings) => return (settings, None),
            Err(problem) => problem,
        };
        let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.toml")));
        let aside = names.find(|name| !name.exists()).unwrap_or_default();
        let kept = match fs::rename(path, &aside) {
            Ok(()) => format!("It is kept as {}.", aside.display()),
            Err(error) => format!("It could not be set aside: {error}."),
        };
        // The list of every key's name would bury the rest.
        let problem = format!("{problem:#}");
        let problem = problem
            .split(", expected one of")
            .next()
            .unwrap_or_default();
        let words = format!(
            "The settings file could not be used, so the usual ones apply: {problem}. {kept}"
        );
        (Self::default(), Some(words))
    }

    fn read(path: &Path) -> Result<Self> {
        let settings: Self = match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            other => parse_toml(&read_text(other?)?, "")?,
        };
        let loudest = settings.effects.max(settings.ambience).max(settings.music);
        ensure!(loudest <= 100, "a volume is from 0 to 100, not {loudest}");
        ensure!(
            settings.scale <= LARGEST_SCALE,
            "the scale is from 0 to {LARGEST_SCALE}"
        );
        Ok(settings)
    }

    pub fn store(&self, path: &Path) -> Result<()> {
        let text = toml::to_string(self)?;
        replace_file(path, &text).with_context(|| format!("could not write {}", path.display()))
    }

    pub fn display(&self, is_on_pad: bool) -> Display {
        let mut display = Display::default();
        (display.reduced_flicker, display.reduced_shake) =
            (self.reduced_flicker, self.reduced_shake);
        let label = |it: &(_, &str, _, _, _)| (it.1.to_owned(), self.keys.label(it.0, is_on_pad));
        display.keys = ACTIONS.iter().map(label).collect();
        display
    }
}

/// Leaves the old text or the new, whatever happens.
pub fn replace_file(path: &Path, text: &str) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let unfinished = path.with_extension("unfinished");
    let mut file = File::create(&unfinished)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    drop(file);
    fs::rename(unfinished, path)
}
