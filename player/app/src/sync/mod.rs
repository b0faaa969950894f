//! Sync in the background: one pass at a time, on another thread. Play never waits for it.

mod grants;
pub mod link;
mod schedule;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;
use sunstone_sync::id::Id;
use sunstone_sync::{Remote, RemoteError, Report, Status};

use self::grants::GrantCheck;
pub use self::link::Link;
pub use self::schedule::Position;
use self::schedule::Schedule;
use crate::client::job::Job;
use crate::save_library::{Offer, SaveLibrary};

/// A chosen remote, for any thread to use.
#[derive(Clone)]
pub struct Connection {
    pub link: Link,
    remote: Arc<Remote>,
    library: SaveLibrary,
}

/// What is to be done in a pass.
#[derive(Clone)]
pub enum Work {
    Push(PathBuf),
    Sync,
    Check,
    /// Only the outbox is emptied, for a game that is not among the saves.
    Reports,
}

#[derive(Default)]
pub struct Done {
    grants: Option<(GrantCheck, Vec<Offer>)>,
    pub report: Report,
    pub reports_sent: usize,
}

impl Connection {
    pub fn status(&self, save: &Path) -> Status {
        self.library.sync.status(&self.remote, save)
    }

    pub fn run(&self, work: &Work) -> Done {
        let outcome = match work {
            Work::Push(save) => self.library.sync.push(&self.remote, save),
            Work::Sync => self.library.sync.sync(&self.remote),
            Work::Check => self.library.sync.check(&self.remote),
            Work::Reports => Ok(Report::default()),
        };
        let mut done = Done::default();
        match outcome.and_then(|report| {
            done.report = report;
            self.send_reports(&mut done)
        }) {
            Ok(()) => {}
            Err(error) => done.report.failures.push(error),
        }
        done
    }

    /// A failure is passed over, since the pass itself says when the server cannot be reached.
    fn run_with_grants(&self, work: &Work, check: Option<GrantCheck>) -> Done {
        let mut done = self.run(work);
        if let Some(mut check) = check.filter(|_| {
            !done.report.failures.iter().any(|it| {
                RemoteError::is(it, "unlinked")
                    || matches!(it.downcast_ref(), Some(RemoteError::Unreachable(_)))
            })
        }) {
            let open = if let Work::Push(save) = work {
                Some(save.as_path())
            } else {
                None
            };
            let offers = check.run(&self.link, &self.library, open);
            done.grants = Some((check, offers.unwrap_or_default()));
        }
        done
    }

    fn send_reports(&self, done: &mut Done) -> Result<()> {
        let waiting = fs::read_dir(link::outbox(&self.library.data))
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.path());
        for path in waiting.filter(|it| it.extension().is_some_and(|it| it == "sunlog")) {
            match self.link.server()?.send_report(&fs::read(&path)?) {
                Ok(_) => done.reports_sent += 1,
                Err(error)
                    if error.is::<RemoteError>()
                        && !["damaged", "too_large"]
                            .iter()
                            .any(|it| RemoteError::is(&error, it)) =>
                {
                    return Err(error);
                }
                // Trying again would not help, and the player still has the file.
                Err(error) => done
                    .report
                    .failures
                    .push(error.context("a report was not sent")),
            }
            link::remove(&path)?;
        }
        Ok(())
    }
}

/// Why the last pass did not do all that it should.
#[derive(Clone, PartialEq)]
pub struct Trouble {
    pub words: String,
    /// Whether it will pass without the player doing anything.
    pub is_offline: bool,
    pub is_unlinked: bool,
}

pub struct Syncer {
    pub connection: Option<Connection>,
    pub trouble: Option<Trouble>,
    pub is_code_noted: bool,
    /// Whether a pass has ended since the remote was chosen.
    pub has_run: bool,
    /// What the remote has only a part of.
    pub waiting: Option<String>,
    pub schedule: Schedule,
    pub wants_check: bool,
    /// Grants from the server that the player is still to be offered.
    pub offers: Vec<Offer>,
    grant_check: GrantCheck,
    job: Option<Job<Done>>,
    /// Whether the pass that is under way was asked for by a change here.
    has_unsent_changes: bool,
    is_fetching: Arc<AtomicBool>,
}

impl Syncer {
    pub fn new(library: &SaveLibrary) -> Self {
        let mut syncer = Self {
            connection: None,
            trouble: None,
            is_code_noted: true,
            has_run: false,
            waiting: None,
            schedule: Schedule::default(),
            wants_check: false,
            offers: Vec::new(),
            grant_check: GrantCheck::default(),
            job: None,
            has_unsent_changes: false,
            is_fetching: library.is_fetching.clone(),
        };
        if let Err(error) = Link::load(&library.data).and_then(|it| syncer.connect(library, it)) {
            syncer.trouble = Some(Trouble {
                words: format!("{error:#}"),
                is_offline: false,
                is_unlinked: false,
            });
        }
        syncer
    }

    pub fn connect(&mut self, library: &SaveLibrary, link: Option<Link>) -> Result<()> {
        let connect = |link: Link| {
            anyhow::Ok(Connection {
                remote: Arc::new(link.remote()?),
                link,
                library: library.clone(),
            })
        };
        self.connection = link.map(connect).transpose()?;
        (
            self.trouble,
            self.waiting,
            self.has_run,
            self.schedule,
            self.job,
        ) = Default::default();
        self.is_code_noted = link::is_code_noted(&library.data);
        Ok(())
    }

    pub fn link(&self) -> Option<&Link> {
        self.connection.as_ref().map(|it| &it.link)
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Whether something has changed here that no finished pass has seen.
    pub fn has_work_in_hand(&self) -> bool {
        self.has_unsent_changes
            || self.schedule.is_hurried()
            || self.trouble.as_ref().is_some_and(|it| it.is_offline)
    }

    /// Whether play from another device is on its way here.
    pub fn is_fetching(&self) -> bool {
        self.is_busy() && self.is_fetching.load(Relaxed)
    }

    /// How long it is until a pass is due.
    pub fn time_to_wait(&self, position: Option<Position>) -> Option<Duration> {
        let now = Instant::now();
        let due = self
            .schedule
            .due(position, now)
            .filter(|_| self.connection.is_some() && !self.is_busy());
        due.map(|it| it.saturating_duration_since(now))
    }

    pub fn start(&mut self, work: Work, position: Option<Position>) {
        if let Some(connection) = self.connection.clone() {
            self.has_unsent_changes = self.schedule.is_hurried();
            let check = (self.has_unsent_changes || self.grant_check.is_due())
                .then(|| self.grant_check.clone());
            self.schedule.begin(position, Instant::now());
            self.is_fetching.store(false, Relaxed);
            self.job = Some(Job::start(move |to| {
                _ = to.send(connection.run_with_grants(&work, check))
            }));
        }
    }

    /// Returns what a pass did, once it is over.
    pub fn poll(&mut self) -> Option<Done> {
        let job = self.job.as_mut()?;
        let mut done = job.next_result().or_else(|| {
            let mut report = Report::default();
            report
                .failures
                .push(anyhow::anyhow!("the game has a bug, and the sync stopped"));
            job.is_done().then_some(Done {
                report,
                ..Done::default()
            })
        })?;
        if let Some((check, offers)) = done.grants.take() {
            self.grant_check = check;
            self.offers.extend(offers);
        }
        (self.job, self.has_run, self.has_unsent_changes) = (None, true, false);
        self.waiting = done.report.waiting.first().cloned();
        let failures = &done.report.failures;
        let of_remote = failures
            .iter()
            .find_map(|it| it.downcast_ref::<RemoteError>());
        self.trouble = match of_remote {
            Some(error) => Some(Trouble {
                words: error.to_string(),
                is_unlinked: failures.iter().any(|it| RemoteError::is(it, "unlinked")),
                is_offline: matches!(error, RemoteError::Unreachable(_))
                    || failures.iter().any(|it| RemoteError::is(it, "unavailable")),
            }),
            None => failures.first().map(|it| Trouble {
                words: format!("{it:#}"),
                is_offline: false,
                is_unlinked: false,
            }),
        };
        let asked = match of_remote {
            Some(RemoteError::Refused { retry_after, .. }) => *retry_after,
            _ => None,
        };
        match of_remote.is_none() {
            true => self.schedule.succeed(failures.is_empty()),
            false => self.schedule.fail(
                asked,
                Id::random().map_or(0.0, |it| f32::from(it.0 as u8) / 256.0),
                Instant::now(),
            ),
        }
        Some(done)
    }
}
