//! Starts each pass of sync when it is due, and tells the player what came of it.

use std::time::Duration;

use sunstone_sync::{Outcome, Synced};

use super::Client;
use super::job::Job;
use super::screens::slots::{Listing, Slots};
use super::screens::sync::apart::Apart;
use super::screens::{Command, Screen};
use super::task::Cancel;
use crate::save_library::{Slot, TRASH_DAYS};
use crate::sync::{Done, Position, Work};

/// How long quitting waits for the last push.
const LAST_PUSH: Duration = Duration::from_secs(5);
const BUSY_POLL: Duration = Duration::from_millis(50);

impl Client {
    /// What a pass would do now, and how far the game has got. There is none in the editor, nor at a title that nobody is looking at.
    fn sync_work(&self) -> Option<(Work, Option<Position>)> {
        let Some(play) = &self.play else {
            let work = if self.syncer.wants_check {
                Work::Check
            } else {
                Work::Sync
            };
            let is_wanted = self.has_focus || self.syncer.has_work_in_hand();
            return (is_wanted && self.editor.is_none()).then_some((work, None));
        };
        let saving = &play.state.saving;
        let position = Position {
            records: saving.acknowledged.records,
            through: saving.through,
            progressed_by: play.session.progressed_by(),
        };
        Some((
            if self.library.has(&play.slot) {
                Work::Push(play.slot.folder.clone())
            } else {
                Work::Reports
            },
            Some(position),
        ))
    }

    /// How soon [`poll`](Self::poll) should be called for sync's sake.
    pub fn next_sync_poll(&self) -> Option<Duration> {
        match self.syncer.is_busy() {
            true => Some(BUSY_POLL),
            false => self
                .syncer
                .time_to_wait(self.sync_work()?.1)
                .map(|it| it.max(BUSY_POLL)),
        }
    }

    /// Returns whether the picture may have changed.
    pub(super) fn poll_sync(&mut self) -> bool {
        let before = self.syncer.trouble.clone();
        let done = self.syncer.poll();
        let has_changed = done.is_some() || self.syncer.is_fetching();
        if let Some(done) = done {
            // Being offline is no news during play, but a refusal is.
            let trouble = self
                .syncer
                .trouble
                .clone()
                .filter(|it| !it.is_offline && before.is_none_or(|was| was.is_offline));
            if let Some(trouble) = trouble.filter(|_| self.play.is_some()) {
                self.remark(format!("Saved here, but not elsewhere: {}", trouble.words));
            }
            self.take_sync_news(done);
        }
        if let Some((work, position)) = self.sync_work().filter(|it| {
            !self.is_working() && self.syncer.time_to_wait(it.1) == Some(Duration::ZERO)
        }) {
            self.syncer.wants_check &= !matches!(work, Work::Check);
            self.syncer.start(work, position);
        }
        (self.tell_sync_news() || self.offer_fetched_grant()) | has_changed
    }

    fn take_sync_news(
        &mut self,
        Done {
            report,
            reports_sent,
            ..
        }: Done,
    ) {
        if reports_sent > 0 {
            self.remark("Your report has been sent. Thank you");
        }
        let is_open = |it: &&Synced| {
            self.play
                .as_ref()
                .is_some_and(|play| play.slot.folder == it.folder && !play.has_been_warned)
        };
        let rival = report
            .saves
            .iter()
            .filter(is_open)
            .filter(|it| it.is_behind)
            .find_map(|it| it.elsewhere.clone());
        if let Some((rival, play)) = rival.zip(self.play.as_mut()) {
            play.has_been_warned = true;
            let what = if rival.was_playing_a_moment_ago() {
                "was playing this save a moment ago"
            } else {
                "has played this save further"
            };
            let words = format!(
                "{} {what}. The title screen fetches that. If you play on here, there will be two games, and both are kept.",
                rival.device_name
            );
            self.ask(
                "It has been played elsewhere",
                &words,
                [
                    (
                        "Title screen",
                        Command::Leave(super::screens::Exit::ToTitle),
                    ),
                    ("Play on", Command::Close),
                ],
            );
        }
        let is_listed_wrongly = self
            .screens
            .iter()
            .any(|it| matches!(&it.0, Screen::Slots(slots) if slots.may_be_stale()));
        if self.play.is_none()
            && (is_listed_wrongly
                || report
                    .saves
                    .iter()
                    .any(|it| it.outcome != Outcome::UpToDate))
        {
            let library = self.library.clone();
            self.relisting = Some(Job::start(move |to| _ = to.send(Listing::of(&library))));
        }
        self.sync_news.extend(
            report
                .saves
                .into_iter()
                .filter(|it| it.outcome > Outcome::Pushed),
        );
    }

    /// Brings the title and the list up to date where they stand, and then tells one piece of news if the player is at either.
    fn tell_sync_news(&mut self) -> bool {
        if let Some(job) = &mut self.relisting {
            let Some(listing) = job.next_result() else {
                self.relisting.take_if(|it| it.is_done());
                return false;
            };
            self.relist(listing);
            return true;
        }
        let is_at_hand = matches!(
            self.screens.last(),
            Some((Screen::Title(_) | Screen::Slots(_) | Screen::Sync, _))
        );
        if self.play.is_some() || self.is_working() || !is_at_hand || self.sync_news.is_empty() {
            return false;
        }
        match self.sync_news.iter().position(|it| it.parted.is_some()) {
            Some(index) => {
                let news = self.sync_news.remove(index);
                self.show_apart(news);
            }
            None => self.sum_up_sync_news(),
        }
        true
    }

    fn relist(&mut self, listing: Listing) {
        let (latest, mut listing) = (listing.latest(), Some(listing));
        for (screen, focus) in &mut self.screens {
            match screen {
                Screen::Title(shown) => {
                    // Continue comes or goes above the other buttons.
                    focus.index = (focus.index + usize::from(latest.is_some() && focus.index > 0))
                        .saturating_sub(usize::from(shown.is_some() && focus.index > 0));
                    shown.clone_from(&latest);
                }
                Screen::Slots(slots) => listing.take().into_iter().for_each(|it| {
                    *slots = Slots::new(self.app, it, self.syncer.connection.clone())
                }),
                _ => {}
            }
        }
        self.is_reading = true;
        self.lay_out();
    }

    fn show_apart(&mut self, news: Synced) {
        let (app, Some((other, parted))) = (self.app, news.parted) else {
            return;
        };
        let connection = self.syncer.connection.clone();
        let game = move |folder: &std::path::Path| {
            let from = connection
                .as_ref()
                .and_then(|it| it.status(folder).elsewhere);
            (
                Slot::at(folder),
                from.map_or("On this machine".to_owned(), |it| {
                    format!("From {}", it.device_name)
                }),
            )
        };
        let work = move || Apart::read(app, [game(&other), game(&news.folder)], parted.tick);
        self.start_task(
            ("Reading", "Two games were played apart…", Cancel::Forgets),
            work,
            |client, apart| {
                client.show(Screen::Apart(Box::new(apart)));
                Ok(())
            },
        );
    }

    fn sum_up_sync_news(&mut self) {
        let news = std::mem::take(&mut self.sync_news);
        let called = |saves: Vec<&Synced>| match &saves[..] {
            [] => None,
            [one] => Some(format!("\"{}\"", one.name)),
            all => Some(format!("{} saves", all.len())),
        };
        let with = |wanted: &[Outcome]| {
            called(
                news.iter()
                    .filter(|it| wanted.contains(&it.outcome) && !it.was_deleted_here)
                    .collect(),
            )
        };
        if let Some(saves) = with(&[Outcome::Created, Outcome::FastForwarded]) {
            self.remark(format!("Sync has fetched {saves}"));
        }
        if let Some(saves) = with(&[Outcome::Healed]) {
            self.tell(
                "Mended from the copy elsewhere",
                format!("Sync found damage in {saves}, and has mended it. Nothing is lost."),
            );
        }
        if let Some(saves) = with(&[Outcome::Deleted]) {
            self.tell("Deleted on another device", format!("Sync has moved {saves} to the trash here too. For {TRASH_DAYS} days, Saves can \
                bring back what is there."));
        }
    }

    /// Returns the wait for one last push of a save that has been closed, or for a sync if none was open. It gives up soon.
    pub(super) fn last_push(&self, slot: Option<&Slot>) -> Option<impl FnOnce() + Send + use<>> {
        let work = match slot {
            Some(slot) => self
                .library
                .has(slot)
                .then(|| Work::Push(slot.folder.clone()))?,
            // Just after leaving a game, its last steps may still be on their way.
            None => {
                (self.editor.is_none() && self.syncer.has_work_in_hand()).then_some(Work::Sync)?
            }
        };
        let connection = self.syncer.connection.clone()?;
        Some(move || {
            _ = Job::start(move |to| _ = to.send(connection.run(&work))).wait_at_most(LAST_PUSH)
        })
    }
}
