//! A game being played, with every step going to its log.

mod grants;
mod later;
#[cfg(feature = "disk")]
mod opened_save;

pub use self::later::Later;
#[cfg(feature = "disk")]
pub use self::opened_save::OpenedSave;

#[cfg(feature = "disk")]
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};

use sunstone_engine::{Cause, Edition, Game, Seed, Simulation, State, Step, Tick, View};

use crate::annotations::Annotations;
use crate::error::Result;
#[cfg(feature = "disk")]
use crate::folder::writer::Writer;
use crate::log::genesis::Genesis;
use crate::log::record::EncodedStep;
use crate::log::round_trip;
use crate::migration::{check_playable, is_old};
use crate::replay::{Moment, is_recent};
use crate::{Archive, Bookmark, Branch, Crash, Entry, Error, Mark, Notice, Recording, limits};

/// How far saving has got.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SaveStatus {
    /// The records up to here survive a crash or a power cut.
    pub acknowledged: Mark,
    /// The tick that the game would resume at.
    pub through: Tick,
    /// Why commits are failing, if they are. Nothing is dropped: the writer keeps trying, and this
    /// stays the same until it succeeds.
    pub failure: Option<String>,
    /// All that the player should be told of this session, oldest first. The list only grows.
    pub notices: Vec<Notice>,
    /// The other histories that this session has found in the folder. Each has a notice too.
    pub branches: Vec<Branch>,
}

impl SaveStatus {
    pub(crate) fn at(acknowledged: Mark, through: Tick) -> Self {
        Self {
            acknowledged,
            through,
            failure: None,
            notices: Vec::new(),
            branches: Vec::new(),
        }
    }
}

struct Memory<G: Game> {
    recording: Recording,
    annotations: Annotations,
    subscribers: Vec<Sender<Entry<G>>>,
}

enum Sink<G: Game> {
    Memory(Box<Memory<G>>),
    #[cfg(feature = "disk")]
    Folder(Writer),
}

/// Runs a game's rules and saves each step. In a folder, a writer thread commits twice a second,
/// and at once after progression, so no method but [`flush`](Self::flush) and
/// [`close`](Self::close) waits for the disk. Dropping a session commits what is left.
pub struct Session<G: Game> {
    game: Simulation<G>,
    /// The end of the log, acknowledged or not.
    end: Mark,
    /// How many records there were after this session's last progression event.
    progressed_by: u64,
    recent: Vec<(Tick, G::Event)>,
    /// Set when a step was played and could not be logged. Nothing may be logged after it.
    broken: Option<String>,
    /// The step that the rules have just failed on.
    crash: Option<Crash>,
    sink: Sink<G>,
}

impl<G: Game> Session<G> {
    /// Starts a game whose log stays in memory. [`into_archive`](Self::into_archive) returns the log.
    ///
    /// # Errors
    /// If the tuning does not encode, or the game's opening has a bug.
    pub fn in_memory(seed: Seed, tuning: G::Tuning) -> Result<Self> {
        let edition = Edition::new(G::RULES, tuning);
        let genesis = Genesis::new(seed, &edition)?;
        let mut session = Self::with_memory_log(&genesis, State::new(seed, edition))?;
        session.advance_to(Tick(0))?;
        Ok(session)
    }

    /// Continues a log in memory, such as one that [`into_archive`](Self::into_archive) returned.
    /// One from an older build is migrated. `log` itself is not changed.
    ///
    /// # Errors
    /// If it is of another game or a newer build, or is damaged.
    pub fn from_archive(log: &Archive) -> Result<Self> {
        let (replay, end, now) = (log.replay::<G>()?, log.end(), log.through());
        check_playable::<G>(&end)?;
        let Moment { state, recent, .. } = replay.moment(now)?;
        let tuning = G::Tuning::clone(state.tuning());
        let memory = Memory {
            recording: log.recording(now)?,
            annotations: log.extras.annotations.clone(),
            subscribers: Vec::new(),
        };
        let sink = Sink::Memory(Box::new(memory));
        let mut session = Self {
            recent,
            ..Self::new(Simulation::new(state, now), end, sink)
        };
        if is_old::<G>(&end) {
            match session.upgrade(tuning) {
                // The upgrade was logged, and only a timer after it has failed.
                Err(Error::Fault(_)) if session.end != end => {}
                other => _ = other?,
            }
        }
        session.run_due_timers()
    }

    /// Starts a log in memory at a base, which is marked synthetic. No timer has run yet.
    ///
    /// # Errors
    /// If the state does not encode, or is past the limit of a step.
    #[doc(hidden)]
    pub fn from_state(state: State<G>, now: Tick) -> Result<Self> {
        Self::with_memory_log(&Genesis::synthetic(&state, now)?, state)
    }

    fn with_memory_log(genesis: &Genesis, state: State<G>) -> Result<Self> {
        let memory = Memory {
            recording: Recording::opening_with(genesis)?,
            annotations: Annotations::default(),
            subscribers: Vec::new(),
        };
        let (game, end) = (
            Simulation::new(state, genesis.tick()),
            memory.recording.end(),
        );
        Ok(Self::new(game, end, Sink::Memory(Box::new(memory))))
    }

    /// Starts a game in a new save folder.
    ///
    /// # Errors
    /// [`Error::AlreadyExists`] unless the folder is absent or empty, or if the disk fails.
    #[cfg(feature = "disk")]
    pub fn create(folder: impl AsRef<Path>, seed: Seed, tuning: G::Tuning) -> Result<Self> {
        OpenedSave::create(folder.as_ref(), seed, tuning)?.resume()
    }

    /// Resumes a save folder at its last commit, healing either copy of the log from the other. A
    /// save from an older build is backed up and migrated. [`SaveStatus::notices`] reports both.
    ///
    /// # Errors
    /// If it is absent, in use, of another game or a newer build, or damaged beyond healing.
    #[cfg(feature = "disk")]
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        OpenedSave::open(folder.as_ref())?.resume()
    }

    /// Resumes a save folder, or starts a game there if it is absent or empty.
    ///
    /// # Errors
    /// As for [`open`](Self::open). A folder that cannot be read is never taken for an empty one.
    #[cfg(feature = "disk")]
    pub fn open_or_create(folder: impl AsRef<Path>, seed: Seed, tuning: G::Tuning) -> Result<Self> {
        match Self::create(&folder, seed, tuning) {
            Err(Error::AlreadyExists(_)) => Self::open(folder),
            other => other,
        }
    }

    /// Runs the timers that are due. A fault is ignored so that the save still opens, and happens
    /// again when play goes on.
    fn run_due_timers(mut self) -> Result<Self> {
        match self.advance_to(self.now()) {
            Ok(_) | Err(Error::Fault(_)) => Ok(self),
            Err(error) => Err(error),
        }
    }

    fn new(mut game: Simulation<G>, end: Mark, sink: Sink<G>) -> Self {
        game.check_steps(round_trip::check_step);
        Self {
            game,
            end,
            recent: Vec::new(),
            progressed_by: 0,
            broken: None,
            crash: None,
            sink,
        }
    }

    /// Returns a read-only view of the current state.
    pub fn view(&self) -> View<'_, G> {
        self.game.view()
    }

    /// The current tick.
    pub fn now(&self) -> Tick {
        self.view().now
    }

    /// The end of the log, which may be ahead of what is acknowledged.
    pub fn end(&self) -> Mark {
        self.end
    }

    /// The events of the last [`RECENT_TICKS`](crate::RECENT_TICKS) ticks, oldest first.
    pub fn recent(&self) -> &[(Tick, G::Event)] {
        &self.recent
    }

    /// Returns a channel that gets each step from now on, once it is acknowledged. The receiver can
    /// go to another thread, and ends with the session. Steps queue in memory until they are
    /// received.
    pub fn subscribe(&mut self) -> Receiver<Entry<G>> {
        let (sender, receiver) = mpsc::channel();
        match &mut self.sink {
            Sink::Memory(memory) => memory.subscribers.push(sender),
            #[cfg(feature = "disk")]
            Sink::Folder(writer) => writer.subscribe(Box::new(move |stored| {
                // Decoding should not fail, since the commit has already decoded this step.
                let entry = stored.decode().map(|step| Entry::new(step, stored));
                entry.is_ok_and(|entry| sender.send(entry).is_ok())
            })),
        }
        receiver
    }

    /// Advances time to `tick`, and returns the steps of the timers that came due.
    ///
    /// # Errors
    /// [`Error::Fault`] if the rules panic, or make a value that cannot be saved. The steps before
    /// that are saved. [`Error::TooLarge`] if `tick` is past 2^40.
    pub fn advance_to(&mut self, tick: Tick) -> Result<Vec<Step<G>>> {
        Error::if_past("a log", tick.0, limits::TICKS, "ticks")?;
        self.play(None, tick)
    }

    /// Sends an input at the current tick. The first step returned is the input's own, with its
    /// events or its refusal; any others are timers that it made due at once.
    ///
    /// # Errors
    /// [`Error::Fault`] if the rules panic, or make a value that cannot be saved. The game is then
    /// as it was.
    pub fn send(&mut self, input: G::Input) -> Result<Vec<Step<G>>> {
        // Timers come first in a tick, so retry one that has failed before running the input.
        if self.crash.as_ref().is_some_and(Crash::is_of_a_timer) {
            self.advance_to(self.now())?;
        }
        self.play(Some(Cause::Input(input)), self.now())
    }

    /// Plays on under another tuning, by appending an upgrade record. Places that are in memory
    /// keep the tuning they were made with. It does nothing if the tuning is the same.
    ///
    /// # Errors
    /// If the tuning does not encode.
    pub fn retune(&mut self, tuning: G::Tuning) -> Result<()> {
        if **self.view().state.tuning() != tuning {
            self.upgrade(tuning)?;
        }
        Ok(())
    }

    /// Appends an upgrade to this build's rules and `tuning`, even if they are already in force.
    ///
    /// # Errors
    /// As for [`retune`](Self::retune).
    #[doc(hidden)]
    pub fn upgrade(&mut self, tuning: G::Tuning) -> Result<Vec<Step<G>>> {
        let edition = Edition::new(G::RULES, tuning);
        self.play(Some(Cause::Upgrade(edition)), self.now())
    }

    /// Marks this moment. A bookmark is saved with the next commit, and does not change the head.
    ///
    /// # Errors
    /// If the writer thread has stopped.
    pub fn bookmark(&mut self, label: &str) -> Result<()> {
        let bookmark = Bookmark::new(self.now(), label);
        match &mut self.sink {
            Sink::Memory(memory) => memory.annotations.add_bookmark(bookmark),
            #[cfg(feature = "disk")]
            Sink::Folder(writer) => writer.bookmark(bookmark)?,
        }
        Ok(())
    }

    /// Notes that a [sitting](crate::Sitting) begins now in this build of the game, and ends when the session is closed. Like a
    /// bookmark, it does not change the head. A log in memory keeps none.
    ///
    /// # Errors
    /// If the writer thread has stopped.
    #[cfg(feature = "disk")]
    pub fn begin_sitting(&mut self, build: &str) -> Result<()> {
        match &self.sink {
            Sink::Memory(_) => Ok(()),
            Sink::Folder(writer) => {
                writer.begin_sitting(crate::Sitting::starting(self.now(), build))
            }
        }
    }

    /// The step that the rules failed on, if that is the last thing that was tried.
    pub fn crash(&self) -> Option<&Crash> {
        self.crash.as_ref()
    }

    fn play(&mut self, first: Option<Cause<G>>, until: Tick) -> Result<Vec<Step<G>>> {
        if let Some(problem) = &self.broken {
            return Err(Error::unstorable(problem));
        }
        let input = match &first {
            Some(Cause::Input(input)) => Some(input.clone()),
            _ => None,
        };
        let first = first.map(|cause| self.game.run(cause)).transpose();
        self.crash = (first.as_ref().err()).map(|fault| Crash::new::<G>(fault, input.as_ref()));
        let mut steps = Vec::from_iter(first?);
        let outcome = loop {
            match self.game.advance(until) {
                Ok(Some(step)) => steps.push(step),
                other => break other,
            }
        };
        self.log(&steps)
            .inspect_err(|error| self.broken = Some(error.to_string()))?;
        outcome.inspect_err(|fault| self.crash = Some(Crash::new::<G>(fault, None)))?;
        Ok(steps)
    }

    fn log(&mut self, steps: &[Step<G>]) -> Result<()> {
        let now = self.now();
        let mut encoded = Vec::with_capacity(steps.len());
        for step in steps {
            let next = EncodedStep::new(&self.end, step)?;
            self.end = next.end;
            encoded.push(next);
            self.recent
                .extend(step.events.iter().map(|event| (step.tick, event.clone())));
        }
        let stale = self
            .recent
            .partition_point(|&(tick, _)| !is_recent(tick, now));
        self.recent.drain(..stale);
        match &mut self.sink {
            Sink::Memory(memory) => {
                for (stored, step) in encoded.iter().zip(steps) {
                    memory.recording.push_encoded(stored)?;
                    (memory.subscribers)
                        .retain(|to| to.send(Entry::new(step.clone(), stored)).is_ok());
                }
                Ok(())
            }
            #[cfg(feature = "disk")]
            Sink::Folder(writer) => {
                let is_urgent = steps.iter().any(|it| {
                    matches!(it.cause, Cause::Grant(_)) || it.events.iter().any(G::is_progression)
                });
                if let Some(last) = encoded.last().filter(|_| is_urgent) {
                    self.progressed_by = last.end.records;
                }
                writer.append(encoded, now, is_urgent)
            }
        }
    }

    #[doc(hidden)]
    pub fn progressed_by(&self) -> u64 {
        self.progressed_by
    }

    /// How far saving has got, without waiting. A log in memory is always up to date.
    pub fn status(&self) -> SaveStatus {
        match &self.sink {
            Sink::Memory(..) => SaveStatus::at(self.end, self.now()),
            #[cfg(feature = "disk")]
            Sink::Folder(writer) => writer.status(),
        }
    }

    /// Waits until everything played so far is acknowledged.
    ///
    /// # Errors
    /// If the commit fails. The steps are kept, and are tried again.
    pub fn flush(&mut self) -> Result<()> {
        self.flush_later()()
    }

    /// Commits what is left, unlocks the save, and returns the final status.
    ///
    /// # Errors
    /// If that commit fails. The save is then as of the last acknowledgement.
    pub fn close(mut self) -> Result<SaveStatus> {
        self.close_later()()?;
        Ok(self.status())
    }

    /// Returns the log so far, to read or to export, while the game goes on. It waits for a commit.
    /// If the rules have just failed, the log includes the [`Crash`].
    ///
    /// # Errors
    /// As for [`flush`](Self::flush).
    pub fn archive(&mut self) -> Result<Archive> {
        self.archive_later()()
    }

    /// Closes the session and opens its log to read.
    ///
    /// # Errors
    /// As for [`close`](Self::close).
    pub fn into_archive(mut self) -> Result<Archive> {
        self.close_later()()?;
        let mut log = self.sink.open(self.now())?;
        log.extras.crash = self.crash;
        Ok(log)
    }
}

impl<G: Game> Sink<G> {
    fn open(&self, through: Tick) -> Result<Archive> {
        match self {
            Self::Memory(memory) => {
                let mut log = memory.recording.clone().finish(through)?;
                log.extras.annotations.clone_from(&memory.annotations);
                Ok(log)
            }
            #[cfg(feature = "disk")]
            Self::Folder(writer) => Archive::open(&writer.save),
        }
    }
}
