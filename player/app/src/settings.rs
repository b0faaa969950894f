//! The player's settings, and the file that they are kept in.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use sunstone_canvas::Display;
use sunstone_engine::{parse_toml, read_text};
use toml::Spanned;

use crate::App;
use crate::controls::{Action, Keys};

pub const LARGEST_SCALE: u32 = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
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
    /// The value of each [`Choice`] that the player has set.
    #[serde(flatten)]
    pub choices: BTreeMap<String, toml::Value>,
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
            reduced_flicker: false,
            reduced_shake: false,
            hints: true,
            choices: BTreeMap::new(),
            keys: Keys::default(),
        }
    }
}

impl Settings {
    /// Loads the settings. An invalid file is renamed, and the defaults are returned with a message for the player.
    pub fn load(path: &Path, app: &App) -> (Self, Option<String>) {
        let problem = match Self::read(path, app) {
            Ok(settings) => return (settings, None),
            Err(problem) => problem,
        };
        let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.toml")));
        let aside = names.find(|name| !name.exists()).unwrap_or_default();
        let kept = match fs::rename(path, &aside) {
            Ok(()) => format!("It is kept as {}.", aside.display()),
            Err(error) => format!("It could not be set aside: {error}."),
        };
        // Cut the list of valid key names from the error, since it is very long.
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

    fn read(path: &Path, app: &App) -> Result<Self> {
        let text = match File::open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            other => read_text(other?)?,
        };
        let settings: Self = parse_toml(&text, "")?;
        settings.check_choices(&text, app)?;
        if let Some(name) = settings.keys.unknown(&app.actions()) {
            bail!("there is no action called `{name}`");
        }
        let loudest = settings.effects.max(settings.ambience).max(settings.music);
        ensure!(loudest <= 100, "a volume is from 0 to 100, not {loudest}");
        ensure!(
            settings.scale <= LARGEST_SCALE,
            "the scale is from 0 to {LARGEST_SCALE}"
        );
        Ok(settings)
    }

    fn check_choices(&self, text: &str, app: &App) -> Result<()> {
        let spans: BTreeMap<Spanned<String>, IgnoredAny> = parse_toml(text, "")?;
        for key in spans.keys() {
            let (name, Some(value)) = (key.get_ref(), self.choices.get(key.get_ref())) else {
                continue;
            };
            let line = 1 + text[..key.span().start].matches('\n').count();
            let choice = app.choices().find(|it| it.name == name);
            let values = choice
                .with_context(|| format!("line {line}: unknown field `{name}`"))?
                .values;
            let names: Vec<_> = values.iter().map(|it| it.0).collect();
            ensure!(
                value.as_str().is_some_and(|it| names.contains(&it)),
                "line {line}: `{name}` is {}",
                names.join(" or ")
            );
        }
        Ok(())
    }

    /// Returns the index of a choice's current value in its `values`.
    pub fn chosen(&self, choice: &Choice) -> usize {
        let value = self.choices.get(choice.name).and_then(toml::Value::as_str);
        choice
            .values
            .iter()
            .position(|it| Some(it.0) == value)
            .unwrap_or(0)
    }

    pub fn store(&self, path: &Path) -> Result<()> {
        let text = toml::to_string(self)?;
        replace_file(path, &text).with_context(|| format!("could not write {}", path.display()))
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

/// Replaces a file atomically, so that a crash leaves either the old text or the new.
pub fn replace_file(path: &Path, text: &str) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let unfinished = path.with_extension("unfinished");
    let mut file = File::create(&unfinished)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()?;
    drop(file);
    fs::rename(unfinished, path)
}
