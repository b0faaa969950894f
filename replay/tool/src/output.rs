//! Results to standard output, messages and progress to standard error, and the exit status.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};
use serde_json::Value;
use sunstone_canvas::Canvas;
use sunstone_plugin::describe::escape_controls;
use sunstone_store::Error;

const PENDING_BYTES: usize = 8 << 10;

/// The current progress bar. There is one at a time, and it is hidden while lines are printed.
static BAR: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// The exit status. Of several, the greatest counts.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Verdict {
    Ok = 0,
    Finding = 1,
    CouldNotRun = 2,
}

impl Verdict {
    pub fn ok_if(is_ok: bool) -> Self {
        if is_ok { Verdict::Ok } else { Self::Finding }
    }

    /// Prints an error, and returns the exit status for it.
    pub fn report(error: &anyhow::Error) -> Self {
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
    /// Buffered output, always whole lines.
    pending: Vec<u8>,
    /// Takes the output in place of standard output, and returns whether more is wanted.
    divert: Option<Box<dyn Fn(Vec<u8>) -> bool>>,
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        Self {
            is_json,
            pending: Vec::new(),
            divert: None,
        }
    }

    pub fn diverted(is_json: bool, divert: impl Fn(Vec<u8>) -> bool + 'static) -> Self {
        Self {
            divert: Some(Box::new(divert)),
            ..Self::new(is_json)
        }
    }

    pub fn is_json(&self) -> bool {
        self.is_json
    }

    /// Prints one result: `value` with `--json`, and otherwise the text from `words`.
    pub fn result(&mut self, value: &Value, words: impl FnOnce() -> String) -> Result<()> {
        if self.is_json {
            // serde_json does not escape DEL or the C1 control characters, and terminals obey them.
            let mut line = String::new();
            for character in value.to_string().chars() {
                match character.is_control() {
                    true => line += &format!("\\u{:04x}", u32::from(character)),
                    false => line.push(character),
                }
            }
            self.verbatim((line + "\n").as_bytes())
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
        self.verbatim((escape_controls(&words.to_string()) + "\n").as_bytes())
    }

    pub fn verbatim(&mut self, lines: &[u8]) -> Result<()> {
        // Flush before appending, so that the last result is written after the verdict is known.
        if self.pending.len() >= PENDING_BYTES {
            self.flush()?;
        }
        self.pending.extend(lines);
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        let (lines, mut stdout) = (std::mem::take(&mut self.pending), io::stdout());
        if let Some(divert) = &self.divert {
            ensure!(
                lines.is_empty() || divert(lines),
                "the output is no longer wanted"
            );
            return Ok(());
        }
        round_the_bar(|| stdout.write_all(&lines).and_then(|()| stdout.flush()))
            .context("could not write to standard output")
    }
}

/// Whether the reader of standard output has gone away.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let io_error = error.downcast_ref::<io::Error>();
    io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Prints a message to standard error.
pub fn note(words: impl Display) {
    let words = escape_controls(&words.to_string());
    _ = round_the_bar(|| writeln!(io::stderr(), "{}: {words}", crate::games::program().name));
}

fn shown_bar() -> Option<ProgressBar> {
    BAR.lock()
        .unwrap_or_else(PoisonError::into_inner)
        .as_ref()?
        .upgrade()
}

fn round_the_bar<T>(write: impl FnOnce() -> T) -> T {
    match shown_bar() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

pub fn end_progress() {
    shown_bar().iter().for_each(ProgressBar::finish_and_clear);
}

/// Starts a progress bar. It shows only on a terminal, and is cleared on drop or by the next one.
pub fn progress(doing: &'static str, length: u64) -> ProgressBar {
    end_progress();
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {eta}");
    let bar = ProgressBar::new(length)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear);
    *BAR.lock().unwrap_or_else(PoisonError::into_inner) = Some(bar.downgrade());
    bar
}

/// Like [`progress`], for work whose length is not known.
pub fn count(doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {human_pos} so far, {per_sec}");
    progress(doing, u64::MAX).with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
}

/// A type of output file that can be regenerated, and so may be overwritten.
pub struct Disposable {
    name: &'static str,
    starts: &'static [u8],
}

pub const PNG: Disposable = Disposable {
    name: "a PNG",
    starts: b"\x89PNG\r\n\x1a\n",
};
pub const GIF: Disposable = Disposable {
    name: "a GIF",
    starts: b"GIF8",
};
pub const PAGE: Disposable = Disposable {
    name: "a page that `report` made",
    starts: b"<!DOCTYPE html><html lang=\"en\" class=\"sunstone-report\">",
};

pub const STATS_PAGE: Disposable = Disposable {
    name: "a page that `stats` made",
    starts: b"<!DOCTYPE html><html lang=\"en\" class=\"sunstone-stats\">",
};
pub const JUNIT: Disposable = Disposable {
    name: "XML",
    starts: b"<?xml",
};

impl Disposable {
    /// Fails if `path` is a file of another type, such as a save, which must not be overwritten.
    pub fn check(&self, path: &Path) -> Result<()> {
        let mut old = Vec::new();
        if path.is_file() {
            let read = File::open(path).and_then(|it| it.take(64).read_to_end(&mut old));
            read.with_context(|| format!("could not look at {path:?}"))?;
        }
        if !old.is_empty() && !old.starts_with(self.starts) {
            bail!(
                "{path:?} exists and is not {}, so it is left alone; choose another name",
                self.name
            );
        }
        Ok(())
    }

    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.check(path)?;
        std::fs::write(path, bytes).with_context(|| format!("could not write {path:?}"))
    }
}

pub fn write_png(path: &Path, canvas: &Canvas) -> Result<()> {
    PNG.write(path, &canvas.to_png()?)
}
