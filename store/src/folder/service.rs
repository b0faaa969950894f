//! The writer thread's state: uncommitted steps, recovery from a failed commit, and subscribers.
//! `writer.rs` decides when to commit, and nothing here waits on a clock.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use sunstone_engine::{Tick, panic_message};

use super::committer::{Committer, RetainedLog};
use super::erased::AnyGame;
use super::lock::Lock;
use super::maintenance::{self, Maintenance};
use super::reconcile::{self, Running};
use super::recover::{self, Recovered};
use super::{bookmarks, database, files};
use crate::error::Result;
use crate::log::record::EncodedStep;
use crate::{Annotations, Bookmark, Branch, Error, Notice, SaveStatus, Sitting};

/// The most pieces of maintenance that closing waits for, unless a backup is under way. It is
/// enough to check some hours of play.
const CLOSING_WORK: usize = 40;

/// A callback for each acknowledged step. It returns `false` to unsubscribe.
pub type Subscriber = Box<dyn FnMut(&EncodedStep) -> bool + Send>;

pub struct Service {
    game: AnyGame,
    save: PathBuf,
    /// `None` after a failure, until the save is reopened. sled must be reopened after one too.
    committer: Option<Committer>,
    /// The log data that is kept while `committer` is `None`.
    remains: Option<RetainedLog>,
    pub status: SaveStatus,
    unsaved: Vec<EncodedStep>,
    through: Tick,
    /// All of the save's annotations, kept in memory in case its folder is removed.
    annotations: Annotations,
    /// The sitting that ends when the save is closed.
    sitting: Option<Sitting>,
    has_unsaved_annotations: bool,
    /// Each with the first record that it wants.
    subscribers: Vec<(u64, Subscriber)>,
    maintenance: Maintenance,
    is_sled_suspect: bool,
    /// Whether maintenance has asked to rebuild sled. It may once a session, since a rebuild can fail.
    has_asked_to_rebuild: bool,
    /// The last field, so that on drop the lock is released after the files are closed.
    lock: Lock,
}

/// Runs `work`, and turns a panic, in a library or in the game's `apply`, into an error.
fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let problem = format!("the writer panicked: {}", panic_message(panic.as_ref()));
        Err(Error::unstorable(problem))
    })
}

impl Service {
    pub fn new(
        committer: Committer,
        lock: Lock,
        notices: Vec<Notice>,
        branches: Vec<Branch>,
    ) -> Result<Self> {
        let (tip, save) = (committer.tip, committer.save.clone());
        Ok(Self {
            game: committer.game,
            committer: Some(committer),
            remains: None,
            status: SaveStatus {
                notices,
                branches,
                ..SaveStatus::at(tip.mark, tip.through)
            },
            unsaved: Vec::new(),
            through: tip.through,
            annotations: bookmarks::read(&save)?.extras.annotations,
            sitting: None,
            has_unsaved_annotations: false,
            subscribers: Vec::new(),
            maintenance: Maintenance::default(),
            is_sled_suspect: false,
            has_asked_to_rebuild: false,
            save,
            lock,
        })
    }

    pub fn take(&mut self, steps: Vec<EncodedStep>, through: Tick) {
        self.unsaved.extend(steps);
        self.through = through;
    }

    pub fn bookmark(&mut self, bookmark: Bookmark) {
        self.annotations.add_bookmark(bookmark);
        self.has_unsaved_annotations = true;
    }

    pub fn begin_sitting(&mut self, sitting: Sitting) {
        self.end_sitting();
        self.annotations.add_sitting(sitting.clone());
        (self.sitting, self.has_unsaved_annotations) = (Some(sitting), true);
    }

    fn end_sitting(&mut self) {
        if let Some(sitting) = self.sitting.take() {
            self.annotations.add_sitting(sitting.ending(self.through));
            self.has_unsaved_annotations = true;
        }
    }

    pub fn subscribe(&mut self, subscriber: Subscriber) {
        let end = self
            .unsaved
            .last()
            .map_or(self.status.acknowledged, |step| step.end);
        self.subscribers.push((end.records, subscriber));
    }

    pub fn is_behind(&self) -> bool {
        !self.unsaved.is_empty()
            || self.through > self.status.through
            || self.has_unsaved_annotations
            || self.committer.is_none()
    }

    /// Closes the save if its files have been replaced or removed. The next commit writes them again.
    pub fn check_in_place(&mut self) {
        if (self.committer.as_ref()).is_some_and(|it| it.check_in_place().is_err()) {
            self.close();
        }
    }

    fn close(&mut self) {
        self.remains = (self.committer.take().map(Committer::into_remains)).or(self.remains.take());
    }

    /// Commits the unsaved steps. After a failure they are kept, and the status keeps the first
    /// error until a commit succeeds, so that the player gets one warning and not one for each try.
    pub fn commit(&mut self) -> Result<()> {
        self.check_in_place();
        if let Err(error) = without_panic(|| self.try_commit()) {
            self.close();
            self.is_sled_suspect |= database::is_damage(&error);
            self.status.failure.get_or_insert_with(|| error.to_string());
            return Err(error);
        }
        self.status.failure = None;
        for step in std::mem::take(&mut self.unsaved) {
            (self.subscribers).retain_mut(|(from, tell)| step.start.records < *from || tell(&step));
        }
        Ok(())
    }

    fn try_commit(&mut self) -> Result<()> {
        let committer = match self.committer.take() {
            Some(committer) => committer,
            None => self.reopen()?,
        };
        let committer = self.committer.insert(committer);
        committer.commit(&self.unsaved, self.through)?;
        self.maintenance.count_commit();
        let tip = committer.tip;
        if self.has_unsaved_annotations {
            bookmarks::add(&self.save, &self.annotations)?;
            self.has_unsaved_annotations = false;
        }
        (self.status.acknowledged, self.status.through) = (tip.mark, tip.through);
        Ok(())
    }

    /// Opens the save again, and makes it end at a step that this session knows: anything else would
    /// mean appending to another history.
    fn reopen(&mut self) -> Result<Committer> {
        if !self.lock.is_in_place(&self.save)? {
            files::make_folder(&self.save)?;
            self.lock = Lock::to_write(&self.save)?;
        }
        let unsaved = self.unsaved.iter().map(|step| step.end);
        let running = Running {
            marks: &Vec::from_iter([self.status.acknowledged].into_iter().chain(unsaved)),
            blocks: &|| (self.remains.as_ref()).map_or(Ok(Vec::new()), RetainedLog::blocks),
        };
        let mut notices = Vec::new();
        let whole = reconcile::survey(self.game, &self.save, Some(&running), &mut notices)
            .and_then(|survey| recover::recover(survey, self.is_sled_suspect, &mut notices));
        self.tell(notices);
        let Recovered {
            committer,
            branches,
            ..
        } = whole?;
        self.status.branches.extend(branches);
        (self.remains, self.has_unsaved_annotations) = (None, !self.annotations.is_empty());
        if std::mem::take(&mut self.is_sled_suspect) {
            self.maintenance.restart();
        }
        Ok(committer)
    }

    fn tell(&mut self, notices: Vec<Notice>) {
        for notice in notices {
            if !self.status.notices.contains(&notice) {
                self.status.notices.push(notice);
            }
        }
    }

    pub fn has_maintenance(&self) -> bool {
        (self.committer.as_ref()).is_some_and(|committer| self.maintenance.has_work(committer))
    }

    /// Does one piece of maintenance.
    pub fn maintain(&mut self) {
        let Some(committer) = &self.committer else {
            return;
        };
        let (mut notices, was_backing_up) = (Vec::new(), self.maintenance.is_backing_up());
        match without_panic(|| self.maintenance.work(committer, &mut notices)) {
            Ok(()) => {}
            // The files were replaced, so ignore the error. The next commit rewrites them.
            Err(_) if committer.check_in_place().is_err() => {
                self.close();
                self.maintenance.restart();
            }
            Err(error) if database::is_damage(&error) && !self.has_asked_to_rebuild => {
                (self.is_sled_suspect, self.has_asked_to_rebuild) = (true, true);
                self.close();
            }
            Err(error) if error.is_damage() => notices.push(recover::unrecoverable(&error)),
            Err(error) if was_backing_up => notices.push(maintenance::no_backup(&error)),
            Err(error) => notices.push(Notice::Unchecked(format!(
                "The save's history was not checked to its end: {error}. Saving goes on."
            ))),
        }
        self.tell(notices);
    }

    /// Gives sled what the head carries, with a second try. All of it is acknowledged by now, so if sled cannot take it
    /// the save is only left as a kill would leave it.
    fn settle(&mut self) -> Result<()> {
        let settle = |it: &mut Self| {
            without_panic(|| it.committer.as_mut().map_or(Ok(()), Committer::settle))
        };
        let Err(error) = settle(self) else {
            return Ok(());
        };
        let is_in_place = (self.committer.as_ref()).is_some_and(|it| it.check_in_place().is_ok());
        self.close();
        self.is_sled_suspect |= database::is_damage(&error);
        match self.commit().and_then(|()| settle(self)) {
            Err(_) if is_in_place => {
                self.close();
                self.status.failure = None;
                self.tell(vec![Notice::Unchecked(format!(
                    "All play is saved, but the save was not tidied on closing: {error}."
                ))]);
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Commits what is left, then does up to `CLOSING_WORK` pieces of maintenance and finishes any
    /// backup.
    pub fn finish(&mut self) -> Result<()> {
        self.end_sitting();
        self.maintenance.begin_closing();
        let mut work = 0;
        loop {
            self.check_in_place();
            // A commit that finds the files replaced is followed by one that writes them again.
            if self.is_behind() && self.commit().is_err() {
                self.commit()?;
            }
            self.settle()?;
            if !self.has_maintenance()
                || (work >= CLOSING_WORK && !self.maintenance.is_backing_up())
            {
                return Ok(());
            }
            self.maintain();
            work += 1;
        }
    }
}
