//! The running program's name and games, which every command may ask for.

use std::fs::File;
use std::path::Path;
use std::sync::OnceLock;
use sunstone_plugin::locate;
use sunstone_store::is_save_folder;

use anyhow::{Context, Result};
use sunstone_engine::read_text;
use sunstone_plugin::erased::{AnyGame, AnyReplay, Games};
use sunstone_store::Archive;

pub(crate) struct Program {
    pub name: &'static str,
    pub build: &'static str,
    pub games: Games,
}

pub(crate) static PROGRAM: OnceLock<Program> = OnceLock::new();

pub(crate) fn program() -> &'static Program {
    PROGRAM.get().expect("a command runs within `Tool::run`")
}

pub fn all() -> &'static Games {
    &program().games
}

pub fn of(log: &Archive) -> Result<&'static AnyGame> {
    all().named(log.game())
}

pub fn replay(log: &Archive) -> Result<Box<dyn AnyReplay<'_> + '_>> {
    Ok(of(log)?.replay(log)?)
}

/// Reads a tuning file, if one is given, and has `parse` parse its text.
pub fn read_tuning<T>(
    path: Option<&Path>,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<Option<T>> {
    let Some(path) = path else { return Ok(None) };
    let read = || parse(&read_toml(path)?);
    read()
        .map(Some)
        .with_context(|| format!("the tuning file {path:?}"))
}

/// Reads the text of a scenario or a tuning file.
pub fn read_toml(path: &Path) -> Result<String> {
    File::open(path).and_then(read_text).map_err(|error| {
        match locate::looks_like_bundle(path) || is_save_folder(path) {
            true => anyhow::anyhow!("it is a save, and a TOML file is needed here"),
            false => error.into(),
        }
    })
}
