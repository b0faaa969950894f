//! The game that a scenario is played on, watched for faults.

use anyhow::Result;
use sunstone_engine::Tick;
use sunstone_plugin::erased::{AnyGame, AnySession, AnyStep, Subscription};
use sunstone_qa::faults::{Fault, FaultDetector};
use sunstone_store::Error;

/// A wait is played this much at a time, because the session gathers all the steps of one call.
const SLICE_TICKS: u32 = 60 * Tick::PER_SECOND;

pub struct Runner {
    pub session: Box<dyn AnySession>,
    pub allows_refusals: bool,
    /// The first fault, after which nothing more is played.
    pub fault: Option<Fault>,
    pub detector: FaultDetector,
    /// The steps that were played. Unlike a call's result, it includes those before a panic.
    played: Subscription,
}

impl Runner {
    pub fn new(
        game: &AnyGame,
        mut session: Box<dyn AnySession>,
        never: Option<&str>,
        allows_refusals: bool,
    ) -> Result<Self> {
        let mut detector = FaultDetector::new(game, session.state().clone_box(), never, true)?;
        Ok(Self {
            fault: detector.start(session.state(), session.cache(), session.now())?,
            played: session.subscribe(),
            session,
            allows_refusals,
            detector,
        })
    }

    /// Runs `act`, and returns the steps that it played. After a fault it does nothing.
    pub fn play(
        &mut self,
        act: impl FnOnce(&mut dyn AnySession) -> Result<(), Error>,
    ) -> Result<Vec<Box<dyn AnyStep>>> {
        if self.fault.is_some() {
            return Ok(Vec::new());
        }
        let outcome = act(&mut *self.session);
        self.follow(outcome)
    }

    /// Advances by `ticks`, and calls `see` with the steps of each slice. A wait that has begun is
    /// played to its end, unless the rules panic.
    pub fn wait(
        &mut self,
        ticks: u64,
        mut see: impl FnMut(&[Box<dyn AnyStep>]) -> Result<()>,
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
    fn follow(&mut self, outcome: Result<(), Error>) -> Result<Vec<Box<dyn AnyStep>>> {
        let panic = match outcome {
            Err(Error::Fault(panic)) => Some(panic.into()),
            other => other.map(|()| None)?,
        };
        let steps: Vec<_> = std::iter::from_fn(&mut self.played).collect();
        for step in &steps {
            if self.fault.is_none() {
                self.fault = self.detector.follow(&**step, self.session.cache())?;
            }
        }
        self.fault = self.fault.take().or(panic);
        Ok(steps)
    }
}
