//! A game being played, with every step going to its log.

#[cfg(feature = "disk")]
use std::path::Path;

use sunstone_core::{Cause, Edition, Game, Seed, Simulation, State, Step, Tick, View};

use crate::error::Result;
#[cfg(feature = "disk")]
use crate::folder::{self, writer::Writer};
use crate::log::record::EncodedStep;
use crate::replay::is_recent;
use crate::{Archive, Error, Mark, Recording};

/// How far saving has got.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SaveStatus {
    /// The records up to here survive a crash or a power cut.
    pub acknowledged: Mark,
    /// The tick that the game would resume at.
    pub through: Tick,
    /// Why the last commit failed, if it did. Nothing is dropped: the writer keeps trying.
    pub failure: Option<String>,
}

enum Sink {
    Memory(Recording),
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
    recent: Vec<(Tick, G::Event)>,
    healed: Vec<String>,
    /// Set when a step was played and could not be logged. Nothing may be logged after it.
    broken: Option<String>,
    sink: Sink,
}

impl<G: Game> Session<G> {
    /// Starts a game whose log stays in memory. [`into_archive`](Self::into_archive) gives it back.
    ///
    /// # Errors
    /// If the tuning does not encode, or the game's opening has a bug.
    pub fn in_memory(seed: Seed, tuning: G::Tuning) -> Result<Self> {
        let edition = Edition::new(G::RULES, tuning);
        let recording = Recording::new(seed, &edition)?;
        let game = Simulation::new(State::new(seed, edition), Tick(0));
        Self::new(game, recording.end(), Sink::Memory(recording)).settled()
    }

    /// Starts a game in a new save folder.
    ///
    /// # Errors
    /// [`Error::AlreadyExists`] unless the folder is absent or empty, or if the disk fails.
    #[cfg(feature = "disk")]
    pub fn create(folder: impl AsRef<Path>, seed: Seed, tuning: G::Tuning) -> Result<Self> {
        Self::resume(folder::create(
            folder.as_ref(),
            seed,
            &Edition::new(G::RULES, tuning),
        )?)
    }

    /// Resumes a save folder at its last commit, healing either copy of the log from the other.
    ///
    /// # Errors
    /// If it is absent, in use, of another game or a newer build, or damaged beyond healing.
    #[cfg(feature = "disk")]
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::resume(folder::open(folder.as_ref())?)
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

    #[cfg(feature = "disk")]
    fn resume(opened: folder::Opened<G>) -> Result<Self> {
        let folder::Opened {
            writer,
            state,
            tip,
            recent,
            healed,
        } = opened;
        let game = Simulation::new(state, tip.through);
        Self {
            recent,
            healed,
            ..Self::new(game, tip.mark, Sink::Folder(writer))
        }
        .settled()
    }

    fn new(game: Simulation<G>, end: Mark, sink: Sink) -> Self {
        Self {
            game,
            end,
            recent: Vec::new(),
            healed: Vec::new(),
            broken: None,
            sink,
        }
    }

    fn settled(mut self) -> Result<Self> {
        self.advance_to(self.now())?;
        Ok(self)
    }

    /// The game as it stands.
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

    /// What was found damaged, and healed, on opening. Tell the player.
    pub fn healed(&self) -> &[String] {
        &self.healed
    }

    /// Lets time pass until `tick`, and gives the steps of the timers that came due.
    ///
    /// # Errors
    /// [`Error::Fault`] if the rules panic. The steps before that are saved.
    pub fn advance_to(&mut self, tick: Tick) -> Result<Vec<Step<G>>> {
        self.play(None, tick)
    }

    /// Sends an input at the current tick. The first step given is the input's own, with its
    /// events or its refusal; any others are timers that it made due at once.
    ///
    /// # Errors
    /// [`Error::Fault`] if the rules panic, which leaves the game as it was.
    pub fn send(&mut self, input: G::Input) -> Result<Vec<Step<G>>> {
        self.play(Some(Cause::Input(input)), self.now())
    }

    /// Plays on under another tuning, by appending an upgrade record. Places that are in memory
    /// keep the tuning they were made with. It does nothing if the tuning is the same.
    ///
    /// # Errors
    /// If the tuning does not encode.
    pub fn retune(&mut self, tuning: G::Tuning) -> Result<()> {
        if **self.view().state.tuning() != tuning {
            self.play(
                Some(Cause::Upgrade(Edition::new(G::RULES, tuning))),
                self.now(),
            )?;
        }
        Ok(())
    }

    fn play(&mut self, first: Option<Cause<G>>, until: Tick) -> Result<Vec<Step<G>>> {
        if let Some(problem) = &self.broken {
            return Err(Error::unstorable(problem));
        }
        let mut steps = Vec::from_iter(first.map(|cause| self.game.run(cause)).transpose()?);
        let outcome = loop {
            match self.game.advance(until) {
                Ok(Some(step)) => steps.push(step),
                other => break other,
            }
        };
        self.log(&steps)
            .inspect_err(|error| self.broken = Some(error.to_string()))?;
        outcome?;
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
            Sink::Memory(recording) => encoded.iter().try_for_each(|s| recording.push_encoded(s)),
            #[cfg(feature = "disk")]
            Sink::Folder(writer) => {
                let is_urgent = steps
                    .iter()
                    .flat_map(|step| &step.events)
                    .any(G::is_progression);
                writer.append(encoded, now, is_urgent)
            }
        }
    }

    /// How far saving has got, without waiting. A log in memory is always up to date.
    pub fn status(&self) -> SaveStatus {
        match &self.sink {
            Sink::Memory(_) => SaveStatus {
                acknowledged: self.end,
                through: self.now(),
                failure: None,
            },
            #[cfg(feature = "disk")]
            Sink::Folder(writer) => writer.status(),
        }
    }

    /// Waits until everything played so far is acknowledged.
    ///
    /// # Errors
    /// If the commit fails. The steps are kept, and are tried again.
    pub fn flush(&mut self) -> Result<()> {
        match &mut self.sink {
            Sink::Memory(_) => Ok(()),
            #[cfg(feature = "disk")]
            Sink::Folder(writer) => writer.flush(),
        }
    }

    /// Commits what is left and lets go of the save.
    ///
    /// # Errors
    /// If that commit fails. The save is then as of the last acknowledgement.
    pub fn close(mut self) -> Result<()> {
        self.flush()
    }

    /// Closes the session and opens its log to read.
    ///
    /// # Errors
    /// As for [`close`](Self::close).
    pub fn into_archive(mut self) -> Result<Archive> {
        self.flush()?;
        let now = self.now();
        match self.sink {
            Sink::Memory(recording) => recording.finish(now),
            #[cfg(feature = "disk")]
            Sink::Folder(writer) => Archive::open(writer.into_path()),
        }
    }
}
