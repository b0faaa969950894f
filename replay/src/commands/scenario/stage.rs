//! The game that a scenario is played on, watched for faults.

use std::sync::mpsc::Receiver;

use anyhow::Result;
use sunstone_core::{Game, Step};
use sunstone_store::{Entry, Error, Session};

use crate::faults::{Fault, Lookout};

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

    pub fn play(
        &mut self,
        act: impl FnOnce(&mut Session<G>) -> Result<Vec<Step<G>>, Error>,
    ) -> Result<Vec<Step<G>>> {
        if self.fault.is_some() {
            return Ok(Vec::new());
        }
        let panic = match act(&mut self.session) {
            Err(Error::Fault(panic)) => Some(panic.into()),
            other => other.map(|_| None)?,
        };
        let steps: Vec<_> = self.played.try_iter().map(|entry| entry.step).collect();
        for step in &steps {
            self.fault = self.lookout.follow(step, self.session.view().cache)?;
            if self.fault.is_some() {
                return Ok(steps);
            }
        }
        self.fault = panic;
        Ok(steps)
    }
}
