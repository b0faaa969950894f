//! The game that a scenario is played on, watched for faults.

use std::sync::mpsc::Receiver;

use anyhow::Result;
use sunstone_core::{Game, Step, Tick};
use sunstone_store::{Entry, Error, Session};

use crate::faults::{Fault, Lookout};

/// A wait is played this much at a time, because the session gathers all the steps of one call.
const SLICE_TICKS: u32 = 60 * Tick::PER_SECOND;

pub struct Stage<G: Game> {
    pub session: Session<G>,
    pub allows_refusals: bool,
    /// The first, after which nothing more is played.
    pub fault: Option<Fault>,
    pub lookout: Lookout<G>,
    /// It has the steps that came before a panic too.
    played: Receiver<Entry<G>>,
}

impl<G: Game> Stage<G> {
    pub fn new(
        mut session: Session<G>,
        never: Option<&str>,
        allows_refusals: bool,
    ) -> Result<Self> {
        let mut lookout = Lookout::new(session.view().state.clone(), never, true)?;
        Ok(Self {
            fault: lookout.start(session.view())?,
            played: session.subscribe(),
            session,
            allows_refusals,
            lookout,
        })
    }

    /// Gives the steps that were played, which are none after a fault.
    pub fn play(
        &mut self,
        act: impl FnOnce(&mut Session<G>) -> Result<Vec<Step<G>>, Error>,
    ) -> Result<Vec<Step<G>>> {
        if self.fault.is_some() {
            return Ok(Vec::new());
        }
        let outcome = act(&mut self.session);
        self.follow(outcome)
    }

    /// Shows `see` the steps as they come. A wait that has begun is played to its end, unless the
    /// rules panic.
    pub fn wait(
        &mut self,
        ticks: u64,
        mut see: impl FnMut(&[Step<G>]) -> Result<()>,
    ) -> Result<()> {
        let end = self.session.now().after(ticks);
        let mut is_over = self.fault.is_some();
        while !is_over {
            let until = end.min(self.session.now().after(SLICE_TICKS));
            let outcome = self.session.advance_to(until);
            is_over = until == end || outcome.is_err();
            see(&self.follow(outcome)?)?;
        }
        Ok(())
    }

    /// Takes the steps that have just been played, and looks for the first fault.
    fn follow(&mut self, outcome: Result<Vec<Step<G>>, Error>) -> Result<Vec<Step<G>>> {
        let panic = match outcome {
            Err(Error::Fault(panic)) => Some(panic.into()),
            other => other.map(|_| None)?,
        };
        let steps: Vec<_> = self.played.try_iter().map(|entry| entry.step).collect();
        for step in &steps {
            if self.fault.is_none() {
                self.fault = self.lookout.follow(step, self.session.view().cache)?;
            }
        }
        self.fault = self.fault.take().or(panic);
        Ok(steps)
    }
}
