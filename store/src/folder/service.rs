//! Keeping a save: the steps that are not yet safe, what is done when a commit fails, and who is
//! told. The writer thread says when; nothing here waits on a clock.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use sunstone_core::{Game, Tick, panic_words};

use super::committer::{Committer, Remains};
use super::healing::{self, Whole};
use super::lock::Lock;
use super::reconcile::{self, Running};
use super::upkeep::{self, Upkeep};
use super::{bookmarks, database, files};
use crate::error::Result;
use crate::log::record::EncodedStep;
use crate::{Bookmark, Branch, Entry, Error, Notice, SaveStatus, extras};

/// How many more pieces of upkeep closing waits for: enough for some hours of play, and no more
/// however long the history.
const CLOSING_WORK: usize = 40;

pub struct Service<G: Game> {
    save: PathBuf,
    /// Absent after a failure, until the save has been opened again. sled needs that too.
    committer: Option<Committer<G>>,
    /// What is kept of the save in the meantime.
    remains: Option<Remains>,
    pub status: SaveStatus,
    unsaved: Vec<EncodedStep>,
    through: Tick,
    /// All of the save's, in case its folder goes, and whether any is still to be written.
    bookmarks: Vec<Bookmark>,
    has_unsaved_bookmarks: bool,
    /// Each with the first record that it wants.
    subscribers: Vec<(u64, Sender<Entry<G>>)>,
    upkeep: Upkeep,
    is_sled_suspect: bool,
    /// Upkeep asks for that once a sitting at most, since it cannot always be done.
    has_asked_to_rebuild: bool,
    /// It is last, so that it is let go of after the files.
    lock: Lock,
}

/// A panic, in a library or in the game's `apply`, is a failure like any other.
fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let problem = format!("the writer panicked: {}", panic_words(panic.as_ref()));
        Err(Error::unstorable(problem))
    })
}

impl<G: Game> Service<G> {
    pub fn new(
        committer: Committer<G>,
        lock: Lock,
        notices: Vec<Notice>,
        branches: Vec<Branch>,
    ) -> Result<Self> {
        let (tip, save) = (committer.tip, committer.save.clone());
        Ok(Self {
            committer: Some(committer),
            remains: None,
            status: SaveStatus {
                notices,
                branches,
                ..SaveStatus::at(tip.mark, tip.through)
            },
            unsaved: Vec::new(),
            through: tip.through,
            bookmarks: bookmarks::read(&save)?.extras.bookmarks,
            has_unsaved_bookmarks: false,
            subscribers: Vec::new(),
            upkeep: Upkeep::default(),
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
        extras::merge(&mut self.bookmarks, [bookmark]);
        self.has_unsaved_bookmarks = true;
    }

    pub fn subscribe(&mut self, subscriber: Sender<Entry<G>>) {
        let end = self
            .unsaved
            .last()
            .map_or(self.status.acknowledged, |step| step.end);
        self.subscribers.push((end.records, subscriber));
    }

    pub fn is_behind(&self) -> bool {
        !self.unsaved.is_empty()
            || self.through > self.status.through
            || self.has_unsaved_bookmarks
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

    /// After a failure the steps are kept, and the first cause stands until a commit succeeds, so
    /// that the player gets one warning and not one for each try.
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
            self.announce(&step)?;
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
        let tip = committer.tip;
        if self.has_unsaved_bookmarks {
            bookmarks::add(&self.save, &self.bookmarks)?;
            self.has_unsaved_bookmarks = false;
        }
        (self.status.acknowledged, self.status.through) = (tip.mark, tip.through);
        Ok(())
    }

    fn announce(&mut self, step: &EncodedStep) -> Result<()> {
        if !self.subscribers.is_empty() {
            let entry = Entry::new(step.decode()?, step);
            (self.subscribers)
                .retain(|(from, to)| entry.seq < *from || to.send(entry.clone()).is_ok());
        }
        Ok(())
    }

    /// Opens the save again, and makes it end at a step that this session knows: anything else would
    /// mean appending to another history.
    fn reopen(&mut self) -> Result<Committer<G>> {
        if !self.lock.is_in_place(&self.save)? {
            files::make_folder(&self.save)?;
            self.lock = Lock::to_write(&self.save)?;
        }
        let unsaved = self.unsaved.iter().map(|step| step.end);
        let running = Running {
            marks: &Vec::from_iter([self.status.acknowledged].into_iter().chain(unsaved)),
            blocks: &|| (self.remains.as_ref()).map_or(Ok(Vec::new()), Remains::blocks),
        };
        let mut notices = Vec::new();
        let whole =
            reconcile::survey::<G>(&self.save, Some(&running), &mut notices).and_then(|survey| {
                healing::make_whole::<G>(survey, self.is_sled_suspect, &mut notices)
            });
        self.tell(notices);
        let Whole {
            committer,
            branches,
            ..
        } = whole?;
        self.status.branches.extend(branches);
        (self.remains, self.has_unsaved_bookmarks) = (None, !self.bookmarks.is_empty());
        if std::mem::take(&mut self.is_sled_suspect) {
            self.upkeep.restart();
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

    pub fn has_upkeep(&self) -> bool {
        (self.committer.as_ref()).is_some_and(|committer| self.upkeep.has_work(committer))
    }

    /// Does one piece of it.
    pub fn keep_up(&mut self) {
        let Some(committer) = &self.committer else {
            return;
        };
        let (mut notices, was_backing_up) = (Vec::new(), self.upkeep.is_backing_up());
        match without_panic(|| self.upkeep.work(committer, &mut notices)) {
            Ok(()) => {}
            // What it found then says nothing of the save, which is about to be written again.
            Err(_) if committer.check_in_place().is_err() => {
                self.close();
                self.upkeep.restart();
            }
            Err(error) if database::is_damage(&error) && !self.has_asked_to_rebuild => {
                (self.is_sled_suspect, self.has_asked_to_rebuild) = (true, true);
                self.close();
            }
            Err(error) if error.is_damage() => notices.push(healing::beyond_healing(&error)),
            Err(error) if was_backing_up => notices.push(upkeep::no_backup(&error)),
            Err(error) => notices.push(Notice::Unchecked(format!(
                "The save's history was not checked to its end: {error}. Saving goes on."
            ))),
        }
        self.tell(notices);
    }

    /// Commits what is left, and gives upkeep a little longer.
    pub fn finish(&mut self) -> Result<()> {
        self.upkeep.ignore_clock();
        let mut work = 0;
        loop {
            self.check_in_place();
            // A commit that finds the files replaced is followed by one that writes them again.
            if self.is_behind() && self.commit().is_err() {
                self.commit()?;
            }
            if !self.has_upkeep() || (work >= CLOSING_WORK && !self.upkeep.is_backing_up()) {
                return Ok(());
            }
            self.keep_up();
            work += 1;
        }
    }
}
