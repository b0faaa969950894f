//! The slow half of opening a save to play, which any thread can do.

use std::path::Path;

use sunstone_engine::{Edition, Game, Seed, Simulation, State, Step, Tick};

use super::{Session, Sink};
use crate::error::Result;
use crate::folder::writer::Writer;
use crate::folder::{self, erased};
use crate::log::genesis::Genesis;

/// A save that is locked, healed and loaded, and that no rule has run on yet.
pub struct OpenedSave<G: Game> {
    state: State<G>,
    recent: Vec<(Tick, G::Event)>,
    writer: Writer,
}

impl<G: Game> OpenedSave<G> {
    /// As [`Session::create`].
    pub fn create(save: &Path, seed: Seed, tuning: G::Tuning) -> Result<Self> {
        let genesis = Genesis::new(seed, &Edition::<G>::new(G::RULES, tuning))?;
        Self::new(save, folder::create(erased::game::<G>(), save, &genesis)?)
    }

    /// As [`Session::open`].
    pub fn open(save: &Path) -> Result<Self> {
        Self::new(save, folder::open(erased::game::<G>(), save)?)
    }

    fn new(save: &Path, opened: folder::Opened) -> Result<Self> {
        let mut recent = Vec::new();
        for step in &opened.recent {
            let Step { tick, events, .. } = step.decode::<G>()?;
            recent.extend(events.into_iter().map(|event| (tick, event)));
        }
        Ok(Self {
            state: erased::typed(&*opened.state).clone(),
            recent,
            writer: Writer::spawn(save.to_owned(), opened.service)?,
        })
    }

    /// Starts the session, on the thread that will play it.
    pub fn resume(self) -> Result<Session<G>> {
        let status = self.writer.status();
        let game = Simulation::new(self.state, status.through);
        Session {
            recent: self.recent,
            ..Session::new(game, status.acknowledged, Sink::Folder(self.writer))
        }
        .run_due_timers()
    }
}
