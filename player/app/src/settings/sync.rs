//! Keeps the settings and their file in step, in the background. Each side's changes reach the other value by value.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::values::Change;
use super::{Settings, file};
use crate::App;
use crate::client::job::Job;

pub struct SettingsSync {
    app: &'static App,
    pub path: PathBuf,
    /// The settings when their changes were last collected.
    seen: Settings,
    /// The changes that the file does not have yet, oldest first.
    unstored: Vec<Change>,
    is_due: bool,
    job: Option<Job<Exchange>>,
    /// What was wrong with the file when it was last read.
    pub problems: Vec<String>,
    /// Why it could not be written, the last time that was tried.
    failure: Option<String>,
}

struct Exchange {
    /// How many changes were written.
    stored: Result<usize>,
    loaded: Result<(Settings, Vec<String>)>,
}

/// What the player should be told. Each is told once.
#[derive(Default)]
pub struct SettingsNews {
    pub problems: Vec<String>,
    pub failure: Option<String>,
}

impl SettingsSync {
    /// Nothing is read until the first [`poll`](Self::poll) or [`finish`](Self::finish).
    pub fn new(app: &'static App, path: PathBuf) -> Self {
        Self {
            app,
            path,
            seen: Settings::default(),
            unstored: Vec::new(),
            is_due: true,
            job: None,
            problems: Vec::new(),
            failure: None,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.is_due || self.job.is_some()
    }

    /// Asks for the file to be read again, since something else may have changed it.
    pub fn reload(&mut self) {
        self.is_due = true;
    }

    /// Asks for whatever has changed to be written.
    pub fn store(&mut self, settings: &Settings) {
        if self.seen != *settings {
            self.unstored
                .extend(settings.changes_since(&self.seen, self.app));
            self.seen.clone_from(settings);
            self.is_due = true;
        }
    }

    /// Returns news if an exchange with the file has just ended. `settings` then has the file's changes.
    pub fn poll(&mut self, settings: &mut Settings) -> Option<SettingsNews> {
        self.start();
        let exchange = self.job.as_mut()?.next_result();
        self.job.take_if(|job| exchange.is_some() || job.is_done());
        Some(self.adopt(exchange?, settings))
    }

    /// Waits until the settings and the file agree, or writing has failed.
    pub fn finish(&mut self, settings: &mut Settings) -> SettingsNews {
        let mut news = SettingsNews::default();
        while self.is_busy() {
            self.start();
            if let Some(exchange) = self.job.take().and_then(Job::wait) {
                news = self.adopt(exchange, settings);
            }
        }
        news
    }

    fn start(&mut self) {
        if self.job.is_some() || !std::mem::take(&mut self.is_due) {
            return;
        }
        let (app, path, changes) = (self.app, self.path.clone(), self.unstored.clone());
        self.job = Some(Job::start(move |to| {
            let stored = match changes.len() {
                0 => Ok(0),
                count => file::store(&path, &changes)
                    .map(|()| count)
                    .with_context(|| format!("could not write {}", path.display())),
            };
            _ = to.send(Exchange {
                stored,
                loaded: Settings::load(&path, app),
            });
        }));
    }

    fn adopt(&mut self, exchange: Exchange, settings: &mut Settings) -> SettingsNews {
        self.store(settings);
        let failure = exchange
            .stored
            .map(|count| drop(self.unstored.drain(..count)))
            .err()
            .map(|it| format!("{it:#}"));
        let problems = match exchange.loaded {
            Ok((loaded, problems)) => {
                *settings = loaded;
                for (path, value) in &self.unstored {
                    // These values came from valid settings.
                    _ = settings.set(path, value, self.app);
                }
                self.seen.clone_from(settings);
                problems
            }
            Err(error) => vec![format!("{error:#}")],
        };
        // A line's number changes when lines are added above it.
        let wording = |problem: &str| {
            problem
                .trim_start_matches("line ")
                .trim_start_matches(char::is_numeric)
                .to_owned()
        };
        let is_new = |problem: &&String| {
            self.problems
                .iter()
                .all(|it| wording(it) != wording(problem))
        };
        let news = SettingsNews {
            problems: problems.iter().filter(is_new).cloned().collect(),
            failure: failure.clone().filter(|_| self.failure.is_none()),
        };
        (self.problems, self.failure) = (problems, failure);
        news
    }
}
