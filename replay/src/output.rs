//! Results to standard output, messages and progress to standard error, and the exit status.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::Value;
use sunstone::Canvas;
use sunstone_store::Error;

/// The exit status. Of several, the greatest counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Well = 0,
    Finding = 1,
    CouldNotRun = 2,
}

impl Verdict {
    pub fn well_if(is_well: bool) -> Self {
        if is_well { Self::Well } else { Self::Finding }
    }

    /// Tells the user of an error, and gives the status for it.
    pub fn report(error: &anyhow::Error) -> Self {
        let io_error = error.downcast_ref::<io::Error>();
        if io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return Self::Well;
        }
        note(format_args!("{error:#}"));
        if error.downcast_ref().is_some_and(Error::is_damage) {
            note("`audit` says exactly what is wrong, and `repair` recovers all that it can");
        }
        Self::of(error)
    }

    pub fn of(error: &anyhow::Error) -> Self {
        match error.downcast_ref::<Error>() {
            Some(error) if error.is_damage() => Self::Finding,
            Some(Error::Fault(_)) => Self::Finding,
            _ => Self::CouldNotRun,
        }
    }
}

pub struct Output {
    is_json: bool,
    stdout: BufWriter<Stdout>,
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        Self {
            is_json,
            stdout: BufWriter::new(io::stdout()),
        }
    }

    pub fn is_json(&self) -> bool {
        self.is_json
    }

    /// Prints one result: the value itself with `--json`, and otherwise the words for it.
    pub fn result(&mut self, value: &Value, words: impl FnOnce() -> String) -> Result<()> {
        if self.is_json {
            Ok(writeln!(self.stdout, "{value}")?)
        } else {
            self.line(words())
        }
    }

    /// Prints a line for a person, and nothing with `--json`.
    pub fn narrate(&mut self, words: impl Display) -> Result<()> {
        if !self.is_json {
            self.line(words)?;
        }
        self.flush()
    }

    pub fn line(&mut self, words: impl Display) -> Result<()> {
        Ok(writeln!(self.stdout, "{}", harmless(&words.to_string()))?)
    }

    pub fn flush(&mut self) -> Result<()> {
        Ok(self.stdout.flush()?)
    }
}

/// A message that is no part of the result.
pub fn note(words: impl Display) {
    _ = writeln!(
        io::stderr(),
        "sunstone-replay: {}",
        harmless(&words.to_string())
    );
}

/// Text from a file or a name can hold escapes that a terminal would obey. They are spelt out.
fn harmless(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\n' {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// A bar that shows only on a terminal, and goes when it is dropped.
pub fn progress(doing: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {eta}");
    ProgressBar::new(length)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear)
}

/// Writes a picture. It replaces an earlier picture, but never anything else, such as a save.
pub fn write_png(path: &Path, canvas: &Canvas) -> Result<()> {
    let png = canvas.to_png()?;
    if path.is_file()
        && std::fs::read(path).is_ok_and(|old| !old.is_empty() && !old.starts_with(&png[..8]))
    {
        bail!("{path:?} exists and is not a PNG, so it is left alone; choose another name");
    }
    std::fs::write(path, png).with_context(|| format!("could not write {path:?}"))
}
