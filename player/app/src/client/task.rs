//! Work that the player waits for, done on another thread. If it is not over in a moment, a screen shows how far it is and
//! offers to cancel it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use sunstone_canvas::{Colour, Font, Rect};
use sunstone_store::Error;

use super::Client;
use super::job::Job;
use super::screens::Command;
use crate::ui::{Focus, Gesture, Ui};

/// A quicker task shows nothing, and what is pressed meanwhile counts once it is over.
const UNSEEN: Duration = Duration::from_millis(300);

/// What is left to do on the window's thread.
pub(super) type Step = Box<dyn FnOnce(&mut Client) -> Result<()> + Send>;

/// What cancelling does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cancel {
    /// The work changes files, so it is told to stop and is waited for. If it gets to its end first, that counts.
    Stops,
    /// The work only reads or waits, so its result is just not wanted.
    Forgets,
    /// It cannot be stopped, or half of it would be no use.
    Never,
}

#[derive(Default)]
struct Progress {
    /// Of the current pass over a log.
    thousandths: AtomicU32,
    is_cancelled: AtomicBool,
}

pub(super) struct Task {
    title: &'static str,
    words: String,
    cancel: Cancel,
    progress: Arc<Progress>,
    job: Job<Result<Step>>,
    started: Instant,
    pub is_shown: bool,
}

impl Task {
    fn start(
        title: &'static str,
        words: &str,
        cancel: Cancel,
        work: Box<dyn FnOnce() -> Result<Step> + Send>,
    ) -> Self {
        let progress = Arc::new(Progress::default());
        let observed = Arc::clone(&progress);
        let job = Job::start(move |to| {
            sunstone_store::observe_this_thread(move |share| {
                observed.thousandths.store((share * 1000.0) as u32, Relaxed);
                !observed.is_cancelled.load(Relaxed)
            });
            _ = to.send(work());
        });
        Self {
            title,
            words: words.to_owned(),
            cancel,
            progress,
            job,
            started: Instant::now(),
            is_shown: false,
        }
    }

    fn outcome(&mut self) -> Option<Result<Step>> {
        let failed = || Err(anyhow!("the game has a bug, and the work stopped"));
        self.job
            .next_result()
            .or_else(|| self.job.is_done().then(failed))
    }

    pub fn run(&self, ui: &mut Ui<'_>) -> Option<Command> {
        let can_cancel = self.cancel != Cancel::Never;
        let room = ui.board(
            ui.centred(280, if can_cancel { 96 } else { 72 }),
            self.title,
        );
        let words = if self.progress.is_cancelled.load(Relaxed) {
            "Stopping…"
        } else {
            &self.words
        };
        (ui.canvas).text(
            room.x,
            room.y,
            &Font::Body.fit(words, room.width),
            Font::Body,
            Colour::CREAM,
        );
        let bar = Rect::new(room.x, room.y + 17, room.width, 9);
        let thousandths = self.progress.thousandths.load(Relaxed);
        ui.canvas
            .bar(bar, thousandths as f32 / 1000.0, Colour::GOLD);
        if thousandths == 0 {
            // There is nothing to count, so a light goes to and fro.
            let span = bar.width - 32;
            let along = (self.started.elapsed().as_millis() / 8 % (2 * span) as u128) as i32;
            ui.canvas.fill(
                Rect::new(bar.x + 1 + (along - span).abs(), bar.y + 1, 30, 7),
                Colour::GOLD.shade(0.7),
            );
        }
        let button = Rect::new(room.right() - 106, bar.bottom() + 10, 106, 20);
        (can_cancel && (ui.button("Cancel", button, 0) || ui.takes(Gesture::Back)))
            .then_some(Command::CancelTask)
    }
}

impl Client {
    /// Starts `work`, and later gives its result to `then`. An error from either is shown to the player.
    pub(super) fn start_task<T: Send + 'static>(
        &mut self,
        (title, words, cancel): (&'static str, &str, Cancel),
        work: impl FnOnce() -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Self, T) -> Result<()> + Send + 'static,
    ) {
        let work = move || {
            work().map(|result| Box::new(move |client: &mut Self| then(client, result)) as Step)
        };
        self.tasks.push_back((
            Task::start(title, words, cancel, Box::new(work)),
            Focus::default(),
        ));
    }

    /// Whether the player is waiting for a task.
    pub fn is_working(&self) -> bool {
        !self.tasks.is_empty()
    }

    /// Finishes the tasks that are over, in order, and returns whether the picture may have changed.
    pub(super) fn poll_tasks(&mut self) -> bool {
        let mut has_changed = false;
        while let Some((task, _)) = self.tasks.front_mut() {
            let Some(outcome) = task.outcome() else {
                if !task.is_shown && task.started.elapsed() > UNSEEN {
                    task.is_shown = true;
                    self.forget_early_input();
                    self.lay_out();
                }
                return has_changed || self.shown_task().is_some();
            };
            self.tasks.pop_front();
            match outcome.and_then(|step| step(self)) {
                Err(error) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => {
                    self.remark("Cancelled")
                }
                Err(error) => self.tell_failure(&error),
                Ok(()) => {}
            }
            self.lay_out();
            has_changed = true;
        }
        has_changed
    }

    pub(super) fn shown_task(&self) -> Option<&(Task, Focus)> {
        self.tasks.front().filter(|it| it.0.is_shown)
    }

    pub(super) fn cancel_task(&mut self) {
        if let Some((task, _)) = self.tasks.front().filter(|it| it.0.cancel != Cancel::Never) {
            task.progress.is_cancelled.store(true, Relaxed);
            if task.cancel == Cancel::Forgets {
                self.tasks.pop_front();
            }
        }
    }
}
