//! Reads and changes `settings.toml`, which the player may edit too, and which another copy of the game may be using.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml_edit::{Array, Value};

use super::Settings;
use super::values::Change;
use crate::App;
use crate::replace_file::replace_file;
use crate::toml_text::{BrokenLine, TomlText};

const MOST_BYTES: u64 = 64 << 10;
const MOST_LINES: usize = 1_000;

const NEW_FILE: &str = "\
# You can edit this file, even while the game runs. The game changes only what you change in it.

# Volumes, from 0 to 100.
effects = 80
ambience = 70
music = 50

fullscreen = false
# The window is this many times the picture's size, or with 0 suits the monitor.
scale = 0
reduced_flicker = false
reduced_shake = false
hints = true
";

struct Contents {
    bytes: Vec<u8>,
    text: String,
    /// Some bytes are not text, and would not survive being written back.
    is_garbled: bool,
}

/// Returns `None` if there is no file.
fn read(path: &Path) -> Result<Option<Contents>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        other => ensure!(other?.is_file(), "it is not a plain file"),
    }
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MOST_BYTES + 1)
        .read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MOST_BYTES,
        "it is limited to {MOST_BYTES} bytes"
    );
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        text.lines().count() <= MOST_LINES,
        "it is limited to {MOST_LINES} lines"
    );
    Ok(Some(Contents {
        is_garbled: has_errors || text.contains('\0'),
        text: text.replace('\0', ""),
        bytes,
    }))
}

/// The parser's advice, such as to add quotes, can be wrong for a setting, so that says what it needs itself.
fn describe(broken: &BrokenLine, app: &App) -> String {
    let (name, value) = broken.text.split_once('=').unwrap_or_default();
    let (name, is_unreadable) = (
        name.trim().to_owned(),
        value
            .split('#')
            .next()
            .is_some_and(|it| it.trim().parse::<Value>().is_err()),
    );
    let refusal = Settings::default()
        .set(std::slice::from_ref(&name), &Array::new().into(), app)
        .err();
    match refusal.filter(|it| is_unreadable && it.starts_with("must")) {
        Some(problem) => format!("`{name}` {problem}"),
        None => format!(
            "`{}` cannot be read: {}",
            broken.text.trim().chars().take(30).collect::<String>(),
            broken.problem
        ),
    }
}

impl Settings {
    /// Returns the settings, and each problem with the file. A value that has one is left at its default.
    ///
    /// # Errors
    /// If the file is there, and cannot be read at all.
    pub fn load(path: &Path, app: &App) -> Result<(Self, Vec<String>)> {
        let (mut settings, mut problems) = (Self::default(), Vec::new());
        let contents = read(path).with_context(|| format!("could not read {}", path.display()))?;
        if let Some(contents) = contents {
            let file = TomlText::parse(&contents.text)?;
            let mut by_line = Vec::new();
            for broken in &file.broken_lines {
                by_line.push((broken.line, describe(broken, app)));
            }
            for entry in file.entries() {
                if let Err(problem) = settings.set(&entry.path, &entry.value, app) {
                    by_line.push((
                        entry.line,
                        format!(
                            "`{}` {problem}",
                            entry.path.last().map_or("", String::as_str)
                        ),
                    ));
                }
            }
            by_line.sort();
            problems.extend(
                by_line
                    .iter()
                    .map(|(line, problem)| format!("line {line}: {problem}")),
            );
            problems.extend(
                contents
                    .is_garbled
                    .then(|| "some of it is not UTF-8 text".to_owned()),
            );
        }
        for clash in settings.keys.clashes(&app.key_groups()) {
            if clash.loser.gives_way {
                let mut keys = settings.keys.of(clash.loser).to_vec();
                keys.retain(|&it| it != clash.code);
                settings.keys.set(clash.loser, keys);
                continue;
            }
            let (key, [winner, loser]) = (
                settings.keys.label_of(clash.code),
                [clash.winner, clash.loser].map(|it| app.label(it)),
            );
            problems.push(format!(
                "{key} is for both \"{winner}\" and \"{loser}\", and does only the first"
            ));
        }
        if path.with_extension("toml.txt").exists() {
            problems.push("settings.toml.txt is beside it, and is not read until the .txt is taken off its name".to_owned());
        }
        Ok((settings, problems))
    }
}

/// Writes these values into the file as it is now, and changes nothing else in it.
pub(super) fn store(path: &Path, changes: &[Change]) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    // The file itself cannot be locked, since it is replaced.
    let lock = File::options()
        .create(true)
        .append(true)
        .read(true)
        .open(path.with_extension("lock"))?;
    lock.lock()?;
    let contents = read(path)?;
    let mut file = TomlText::parse(contents.as_ref().map_or(NEW_FILE, |it| &it.text))?;
    for (keys, value) in changes {
        file.set(&keys.iter().map(String::as_str).collect::<Vec<_>>(), value)?;
    }
    let bytes = file.into_bytes(contents.as_ref().map_or(&[], |it| &it.bytes));
    if let Some(garbled) = contents.filter(|it| it.is_garbled) {
        let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.toml")));
        replace_file(
            &names.find(|it| !it.exists()).unwrap_or_default(),
            garbled.bytes,
        )?;
    }
    Ok(replace_file(path, bytes)?)
}
