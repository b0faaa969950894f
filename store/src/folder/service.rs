//! Keeping a save: the steps that are not yet safe, what is done when a commit fails, and who is
//! told. The writer thread says when; nothing here waits on a clock.

use std::path::PathBuf;
use std::sync::mpsc::Sender;

use sunstone_core::{Game, Tick};

use super::committer::Committer;
use super::upkeep::{self, Upkeep};
use super::{bookmarks, continuing, database, healing};
use crate::error::Result;
use crate::log::record::EncodedStep;
use crate::{Bookmark, Entry, Error, Notice, SaveStatus};

/// How many more pieces of upkeep closing waits for: enough for some hours of play, and no more
/// however long the history.
const CLOSING_WORK: usize = 40;

pub struct Service<G: Game> {
    save: PathBuf,
    /// Absent after a failure, until the save has been opened again. sled needs that too.
    committer: Option<Committer<G>>,
    pub status: SaveStatus,
    unsaved: Vec<EncodedStep>,
    through: Tick,
    bookmarks: Vec<Bookmark>,
    /// Each with the first record that it wants.
    subscribers: Vec<(u64, Sender<Entry<G>>)>,
    upkeep: Upkeep,
    is_sled_suspect: bool,
    /// Upkeep asks for that once a sitting at most, since it cannot always be done.
    has_asked_to_rebuild: bool,
}

impl<G: Game> Service<G> {
    pub fn new(committer: Committer<G>, notices: Vec<Notice>) -> Self {
        let tip = committer.tip;
        Self {
            save: committer.save.clone(),
            committer: Some(committer),
            status: SaveStatus {
                notices,
                ..SaveStatus::at(tip.mark, tip.through)
            },
            unsaved: Vec::new(),
            through: tip.through,
            bookmarks: Vec::new(),
            subscribers: Vec::new(),
            upkeep: Upkeep::default(),
            is_sled_suspect: false,
            has_asked_to_rebuild: false,
        }
    }

    pub fn take(&mut self, steps: Vec<EncodedStep>, through: Tick) {
        self.unsaved.extend(steps);
        self.through = through;
    }

    pub fn bookmark(&mut self, bookmark: Bookmark) {
        self.bookmarks.push(bookmark);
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
            || !self.bookmarks.is_empty()
            || self.committer.is_none()
    }

    /// After a failure the steps are kept, and the first cause stands until a commit succeeds, so
    /// that the player gets one warning and not one for each try.
    pub fn commit(&mut self) -> Result<()> {
        if let Err(error) = self.try_commit() {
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
        let mut committer = match self.committer.take() {
            Some(committer) => committer,
            None => self.reopen()?,
        };
        committer.commit(&self.unsaved, self.through)?;
        if !self.bookmarks.is_empty() {
            bookmarks::add(&self.save, &self.bookmarks)?;
            self.bookmarks.clear();
        }
        let tip = self.committer.insert(committer).tip;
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

    /// Opens the save again, which must end at a step that this session knows: anything else would
    /// mean appending to another history.
    fn reopen(&mut self) -> Result<Committer<G>> {
        // A backup that is ahead is this session's own, and nothing is missing from it.
        let survey = continuing::survey_latest::<G>(&self.save, &mut Vec::new())?;
        let found = survey.tip.mark;
        if found != self.status.acknowledged && !self.unsaved.iter().any(|s| s.end == found) {
            let problem = "the save was changed while it was being played";
            return Err(Error::damaged(found.records, problem));
        }
        let mut notices = Vec::new();
        let whole = healing::make_whole::<G>(survey, self.is_sled_suspect, &mut notices);
        self.tell(notices);
        let committer = whole?.committer;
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
        match self.upkeep.work(committer, &mut notices) {
            Err(error) if database::is_damage(&error) && !self.has_asked_to_rebuild => {
                (self.is_sled_suspect, self.has_asked_to_rebuild) = (true, true);
                // What it alone has, if its files have been replaced, is rescued first.
                _ = committer.check_in_place();
                self.committer = None;
            }
            Err(error) if error.is_damage() => notices.push(healing::beyond_healing(&error)),
            Err(error) if was_backing_up => notices.push(upkeep::no_backup(&error)),
            // The next sitting will try again, and a disk that fails shows in the commits.
            Err(_) | Ok(()) => {}
        }
        self.tell(notices);
    }

    /// Commits what is left, and gives upkeep a little longer.
    pub fn finish(&mut self) -> Result<()> {
        self.upkeep.ignore_clock();
        let mut work = 0;
        loop {
            if self.is_behind() {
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
