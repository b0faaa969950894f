//! What the writer does between commits, a little at a time: it reads the whole save once a
//! sitting, heals what it meets, and makes the backups.

use std::time::{Duration, Instant};

use sunstone_core::{Game, Tick};

use super::committer::Committer;
use super::files::{self, Draft};
use super::{backups, bookmarks, database, mending};
use crate::bundle::Bundler;
use crate::error::Result;
use crate::log::block::Run;
use crate::log::mark::Mark;
use crate::{Error, Notice};

/// A backup is made after this much play, and at most this often by the clock, which only a bot
/// could outrun.
const BACKUP_TICKS: u32 = 600 * Tick::PER_SECOND;
const BACKUP_INTERVAL: Duration = Duration::from_secs(600);

#[derive(Default)]
pub struct Upkeep {
    task: Task,
    /// The tick that the newest backup runs through.
    backed_up: Tick,
    last_try: Option<Instant>,
}

#[derive(Default)]
enum Task {
    #[default]
    Begin,
    /// The backups that are still to be read.
    CheckBackups(Vec<String>),
    /// Reads the segments from `next` up to `sealed`, and for a backup writes them out too.
    Pass {
        next: Mark,
        sealed: Mark,
        backup: Option<Box<Backup>>,
    },
    Rest,
}

struct Backup {
    draft: Draft,
    bundler: Bundler,
    /// The steps that came after the last segment when it was begun.
    unsealed: Run,
}

impl Upkeep {
    pub fn has_work<G: Game>(&self, save: &Committer<G>) -> bool {
        !matches!(self.task, Task::Rest) || self.is_backup_due(save)
    }

    pub fn is_backing_up(&self) -> bool {
        matches!(&self.task, Task::Pass { backup, .. } if backup.is_some())
    }

    fn is_backup_due<G: Game>(&self, save: &Committer<G>) -> bool {
        save.tip.through.since(self.backed_up) >= BACKUP_TICKS
            && (self.last_try).is_none_or(|then| then.elapsed() >= BACKUP_INTERVAL)
    }

    /// Lets a backup that is due by play be made, however lately the last one was.
    pub fn ignore_clock(&mut self) {
        self.last_try = None;
    }

    /// Starts over, as after sled has been rebuilt, with any backup that was cut off due again.
    pub fn restart(&mut self) {
        *self = Self::default();
    }

    /// Does one piece of work. An error ends the task that it was part of, and never the saving.
    pub fn work<G: Game>(&mut self, save: &Committer<G>, notices: &mut Vec<Notice>) -> Result<()> {
        self.task = match std::mem::replace(&mut self.task, Task::Rest) {
            Task::Begin => {
                // They matter less than all that comes after, which their failure must not stop.
                let damaged = bookmarks::add(&save.save, &[]).unwrap_or_default();
                notices.extend(match damaged[..] {
                    [] => None,
                    [file] => Some(Notice::Healed(format!(
                        "The file {file:?} was damaged, and was restored from its other copy."
                    ))),
                    _ => Some(Notice::Damaged(
                        "Both copies of the bookmarks were damaged. No play is lost.".to_owned(),
                    )),
                });
                Task::CheckBackups(backups::all(&save.save)?)
            }
            Task::CheckBackups(mut left) => match left.pop() {
                Some(file) => {
                    notices.extend(check_backup(save, &file)?);
                    Task::CheckBackups(left)
                }
                None => {
                    self.backed_up = backups::newest(&save.save).map_or(Tick(0), |it| it.through);
                    self.begin_pass(save, notices)
                }
            },
            Task::Rest => self.begin_pass(save, notices),
            Task::Pass {
                next,
                sealed,
                backup,
            } if next == sealed => {
                if let Some(backup) = backup {
                    or_tell(backup.finish(save), notices);
                }
                Task::Rest
            }
            Task::Pass {
                next,
                sealed,
                backup,
            } => {
                let database = Some(&save.database);
                let segment = mending::mend_segment(&save.save, database, (next, sealed), notices)?;
                if !save.database.has_sealed(&segment) {
                    return Err(database::damage("an old part of it is not whole"));
                }
                let backup = backup.and_then(|mut it| {
                    or_tell(it.bundler.add(&mut it.draft, &segment), notices).map(|()| it)
                });
                Task::Pass {
                    next: segment.end,
                    sealed,
                    backup,
                }
            }
        };
        Ok(())
    }

    fn begin_pass<G: Game>(&mut self, save: &Committer<G>, notices: &mut Vec<Notice>) -> Task {
        let mut backup = None;
        if self.is_backup_due(save) {
            (self.backed_up, self.last_try) = (save.tip.through, Some(Instant::now()));
            backup = or_tell(Backup::begin(save), notices).map(Box::new);
        }
        Task::Pass {
            next: Mark::default(),
            sealed: save.unsealed.start,
            backup,
        }
    }
}

fn check_backup<G: Game>(save: &Committer<G>, file: &str) -> Result<Option<Notice>> {
    Ok(Some(match backups::open(&save.save, file)? {
        Some(Err(_)) => {
            files::set_aside(&save.save, &save.save.join(file))?;
            Notice::Healed(format!(
                "The backup {file:?} was damaged, and was set aside."
            ))
        }
        Some(Ok(backup))
            if !backups::is_branch(file) && save.passes(&backup.end()) == Some(false) =>
        {
            let (end, through) = (backup.end(), backup.through());
            drop(backup);
            let kept = backups::keep_branch(&save.save, file, &end)?;
            Notice::Damaged(format!(
                "A backup is of a game that was played apart from this one, up to {through}. It is \
                 kept as {kept}: import it to have both, and to see where they part."
            ))
        }
        _ => return Ok(None),
    }))
}

pub fn no_backup(error: &Error) -> Notice {
    Notice::BackupFailed(format!("No backup was made: {error}."))
}

fn or_tell<T>(outcome: Result<T>, notices: &mut Vec<Notice>) -> Option<T> {
    outcome
        .inspect_err(|error| notices.push(no_backup(error)))
        .ok()
}

impl Backup {
    fn begin<G: Game>(save: &Committer<G>) -> Result<Self> {
        let mut draft = backups::draft(&save.save, &save.tip.mark)?;
        Ok(Self {
            bundler: Bundler::begin(&mut draft, &save.tip, &bookmarks::read(&save.save)?.extras)?,
            draft,
            unsealed: save.unsealed.clone(),
        })
    }

    fn finish<G: Game>(mut self, save: &Committer<G>) -> Result<()> {
        if !self.unsealed.is_empty() {
            self.bundler.add(&mut self.draft, &self.unsealed.seal()?)?;
        }
        self.bundler.finish(&mut self.draft)?;
        self.draft.replace()?;
        backups::rotate(&save.save)
    }
}
