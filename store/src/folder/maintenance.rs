//! Background work that the writer thread does between commits, a little at a time: it checks the
//! whole save once a session, heals damage, and makes the backups.

use std::io::ErrorKind;

use sunstone_engine::Tick;

use super::committer::Committer;
use super::copies::Copies;
use super::database::{self, ReadDatabase};
use super::files::{self, Draft};
use super::{backups, bookmarks, repair_segment, snapshots};
use crate::bundle::Bundler;
use crate::error::Result;
use crate::log::block::Run;
use crate::log::mark::Mark;
use crate::{Error, Notice, archive, replay};

/// A backup is due after this much game time, and about ten minutes' commits, for each `BACKUP_RECORDS` of the log or part
/// of that. So an hour's backups write no more for a long game than for a short one, nor for a bot than for a player.
const BACKUP_TICKS: u64 = 600 * Tick::PER_SECOND as u64;
const BACKUP_COMMITS: u64 = 1_000;
const BACKUP_RECORDS: u64 = 500_000;

fn spacing(save: &Committer) -> u64 {
    save.tip.mark.records.div_ceil(BACKUP_RECORDS)
}

#[derive(Default)]
pub struct Maintenance {
    task: Task,
    /// The tick that the newest backup runs through.
    backed_up: Tick,
    commits_to_wait: u64,
    is_closing: bool,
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
    /// The steps after the last segment, as they were when the backup began.
    unsealed: Run,
}

impl Maintenance {
    pub fn has_work(&self, save: &Committer) -> bool {
        !matches!(self.task, Task::Rest) || self.is_backup_due(save)
    }

    pub fn is_backing_up(&self) -> bool {
        matches!(&self.task, Task::Pass { backup, .. } if backup.is_some())
    }

    fn is_backup_due(&self, save: &Committer) -> bool {
        let spacing = if self.is_closing { 1 } else { spacing(save) };
        save.tip.through.0.saturating_sub(self.backed_up.0) / spacing >= BACKUP_TICKS
            && self.commits_to_wait == 0
    }

    pub fn count_commit(&mut self) {
        self.commits_to_wait = self.commits_to_wait.saturating_sub(1);
    }

    /// From now on, `BACKUP_TICKS` of play are enough for a backup.
    pub fn begin_closing(&mut self) {
        (self.commits_to_wait, self.is_closing) = (0, true);
    }

    /// Starts over, as after sled has been rebuilt. An interrupted backup becomes due again.
    pub fn restart(&mut self) {
        *self = Self {
            is_closing: self.is_closing,
            ..Self::default()
        };
    }

    /// Does one piece of work. An error ends the current task, and does not stop commits.
    pub fn work(&mut self, save: &Committer, notices: &mut Vec<Notice>) -> Result<()> {
        self.task = match std::mem::replace(&mut self.task, Task::Rest) {
            Task::Begin => {
                save.database.check_pages()?;
                notices.extend(
                    match bookmarks::add(&save.save, &Default::default()).as_deref() {
                        // A failure here is only a notice, so that the more important checks still run.
                        Err(error) => Some(Notice::Unchecked(format!(
                            "The bookmarks were not checked: {error}."
                        ))),
                        Ok([]) => None,
                        Ok([file]) => Some(Notice::Healed(format!(
                            "The file {file:?} was damaged, and was restored from its other copy."
                        ))),
                        _ => Some(bookmarks::lost()),
                    },
                );
                Task::CheckBackups(backups::all(&save.save)?)
            }
            Task::CheckBackups(mut left) => match left.pop() {
                Some(file) => {
                    notices.extend(check_backup(save, &file)?);
                    Task::CheckBackups(left)
                }
                None => {
                    self.backed_up = backups::newest(&save.save)?.map_or(Tick(0), |it| it.through);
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
                    ok_or_notify(backup.finish(save), notices);
                }
                Task::Rest
            }
            Task::Pass {
                next,
                sealed,
                backup,
            } => {
                let database = Some(&save.database as _);
                let segment =
                    repair_segment::repair_segment(&save.save, database, (next, sealed), notices)?;
                let in_sled = save.database.block(next.records);
                if !in_sled.is_some_and(|it| (it.start, it.end) == (next, segment.end)) {
                    return Err(database::damage("an old part of it is not whole"));
                }
                if next.records > 0 {
                    notices.extend(check_snapshot(save, &segment.end)?);
                }
                let backup = backup.and_then(|mut it| {
                    ok_or_notify(it.bundler.add(&mut it.draft, &segment), notices).map(|()| it)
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

    fn begin_pass(&mut self, save: &Committer, notices: &mut Vec<Notice>) -> Task {
        let mut backup = None;
        if self.is_backup_due(save) {
            self.backed_up = save.tip.through;
            self.commits_to_wait = BACKUP_COMMITS * spacing(save);
            backup = ok_or_notify(Backup::begin(save), notices).map(Box::new);
        }
        Task::Pass {
            next: Mark::default(),
            sealed: save.unsealed.start,
            backup,
        }
    }
}

/// Rebuilds the snapshot at `mark` if it is missing or damaged, and returns a notice. One of
/// another schema is rebuilt too, with no notice.
fn check_snapshot(save: &Committer, mark: &Mark) -> Result<Option<Notice>> {
    let found = snapshots::read(&save.save, mark.records)?.filter(|it| it.mark == *mark);
    if found
        .as_ref()
        .is_some_and(|it| it.schema == save.game.schema())
    {
        return Ok(None);
    }
    let (copies, places) = (
        Copies::new(&save.save, None)?,
        snapshots::places(&save.save)?,
    );
    let (mut state, start) = match replay::latest_snapshot(
        (&copies, &places),
        *mark,
        |_| true,
        |it| save.game.restore(it),
    ) {
        Some(earlier) => earlier,
        None => {
            let first = archive::Source::block_after(&copies, &Mark::default())?;
            (save.game.first_state(&first.genesis()?)?, first.end)
        }
    };
    archive::blocks(&copies, start, *mark).try_for_each(|it| state.fold_block(it?.unpack()?))?;
    snapshots::write(&save.save, mark, &*state)?;
    let words = "A snapshot was damaged or missing, and was made again from the log.";
    Ok(found.is_none().then(|| Notice::Healed(words.to_owned())))
}

fn check_backup(save: &Committer, file: &str) -> Result<Option<Notice>> {
    Ok(Some(match backups::open(&save.save, file)? {
        // A backup of a newer format was already reported when the save was opened.
        None | Some(Ok(_) | Err(Error::Version { .. })) => return Ok(None),
        Some(Err(Error::Io { cause, .. })) if cause.kind() == ErrorKind::PermissionDenied => {
            return Ok(None);
        }
        Some(Err(_)) => {
            files::set_aside(&save.save, &save.save.join(file))?;
            Notice::Healed(format!(
                "The backup {file:?} was damaged, and was set aside."
            ))
        }
    }))
}

pub fn no_backup(error: &Error) -> Notice {
    Notice::BackupFailed(format!("No backup was made: {error}."))
}

fn ok_or_notify<T>(outcome: Result<T>, notices: &mut Vec<Notice>) -> Option<T> {
    outcome
        .inspect_err(|error| notices.push(no_backup(error)))
        .ok()
}

impl Backup {
    fn begin(save: &Committer) -> Result<Self> {
        let mut draft = backups::draft(&save.save, &save.tip.mark)?;
        Ok(Self {
            bundler: Bundler::begin(&mut draft, &save.tip, &bookmarks::read(&save.save)?.extras)?,
            draft,
            unsealed: save.unsealed.clone(),
        })
    }

    fn finish(mut self, save: &Committer) -> Result<()> {
        if !self.unsealed.is_empty() {
            self.bundler.add(&mut self.draft, &self.unsealed.seal()?)?;
        }
        self.bundler.finish(&mut self.draft)?;
        self.draft.replace()?;
        backups::rotate(&save.save, |mark| save.passes(mark) == Some(true))
    }
}
