//! Playing any game: with a log, without one, and by a bot.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use sunstone_engine::{Bot, Cause, Fault, Game, Grant, Simulation, State, Step, Tick, View};
use sunstone_store::{Archive, Crash, Error, Later, Mark, SaveStatus, Session};

use super::{AnyState, AnyStep, AnyValue, typed};

/// Returns the next step that has been acknowledged, if there is one yet.
pub type Subscription = Box<dyn FnMut() -> Option<Box<dyn AnyStep>>>;

/// A type-erased `OpenedSave`. Calling it starts the session.
pub type Resume = Later<Box<dyn AnySession>>;

/// A type-erased [`Session`].
pub trait AnySession: Any {
    fn state(&self) -> &dyn AnyState;
    fn cache(&self) -> &dyn Any;
    fn now(&self) -> Tick;
    fn end(&self) -> Mark;
    fn status(&self) -> SaveStatus;
    fn progressed_by(&self) -> u64;
    fn crash(&self) -> Option<&Crash>;
    fn send(&mut self, input: &AnyValue) -> Result<(), Error>;
    fn advance_to(&mut self, tick: Tick) -> Result<(), Error>;
    fn retune(&mut self, tuning: &AnyValue) -> Result<(), Error>;
    fn upgrade(&mut self) -> Result<(), Error>;
    fn subscribe(&mut self) -> Subscription;
    fn bookmark(&mut self, label: &str) -> Result<(), Error>;
    fn begin_sitting(&mut self, build: &str) -> Result<(), Error>;
    fn take_grant(&mut self, grant: Arc<Grant>) -> Result<(), Error>;
    fn flush(&mut self) -> Result<(), Error>;
    fn flush_later(&self) -> Later<()>;
    fn close_later(&mut self) -> Later<()>;
    fn archive_later(&self) -> Later<Archive>;
    fn into_archive(self: Box<Self>) -> Result<Archive, Error>;
    fn close(self: Box<Self>) -> Result<SaveStatus, Error>;
}

impl<G: Game> AnySession for Session<G> {
    fn state(&self) -> &dyn AnyState {
        self.view().state
    }

    fn cache(&self) -> &dyn Any {
        self.view().cache
    }

    fn now(&self) -> Tick {
        self.now()
    }

    fn end(&self) -> Mark {
        self.end()
    }

    fn status(&self) -> SaveStatus {
        self.status()
    }

    fn progressed_by(&self) -> u64 {
        self.progressed_by()
    }

    fn crash(&self) -> Option<&Crash> {
        self.crash()
    }

    fn send(&mut self, input: &AnyValue) -> Result<(), Error> {
        self.send(input.get::<G::Input>().clone()).map(drop)
    }

    fn advance_to(&mut self, tick: Tick) -> Result<(), Error> {
        self.advance_to(tick).map(drop)
    }

    fn retune(&mut self, tuning: &AnyValue) -> Result<(), Error> {
        self.retune(tuning.get::<G::Tuning>().clone())
    }

    fn upgrade(&mut self) -> Result<(), Error> {
        self.upgrade(G::Tuning::clone(self.view().state.tuning()))
            .map(drop)
    }

    fn subscribe(&mut self) -> Subscription {
        let entries = self.subscribe();
        Box::new(move || Some(Box::new(entries.try_recv().ok()?.step)))
    }

    fn bookmark(&mut self, label: &str) -> Result<(), Error> {
        self.bookmark(label)
    }

    fn begin_sitting(&mut self, build: &str) -> Result<(), Error> {
        self.begin_sitting(build)
    }

    fn take_grant(&mut self, grant: Arc<Grant>) -> Result<(), Error> {
        self.take_grant(grant)
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.flush()
    }

    fn flush_later(&self) -> Later<()> {
        self.flush_later()
    }

    fn close_later(&mut self) -> Later<()> {
        self.close_later()
    }

    fn archive_later(&self) -> Later<Archive> {
        self.archive_later()
    }

    fn into_archive(self: Box<Self>) -> Result<Archive, Error> {
        Session::into_archive(*self)
    }

    fn close(self: Box<Self>) -> Result<SaveStatus, Error> {
        Session::close(*self)
    }
}

/// A type-erased [`Simulation`].
pub trait AnySimulation {
    fn state(&self) -> &dyn AnyState;
    fn cache(&self) -> &dyn Any;
    fn now(&self) -> Tick;
    fn restart(&mut self, state: &dyn AnyState, now: Tick);
    fn advance(&mut self, limit: Tick) -> Result<Option<Box<dyn AnyStep>>, Fault>;
    fn send(&mut self, input: &AnyValue) -> Result<Box<dyn AnyStep>, Fault>;
    fn run_cause_of(&mut self, step: &dyn AnyStep) -> Result<Box<dyn AnyStep>, Fault>;
}

impl<G: Game> AnySimulation for Simulation<G> {
    fn state(&self) -> &dyn AnyState {
        self.view().state
    }

    fn cache(&self) -> &dyn Any {
        self.view().cache
    }

    fn now(&self) -> Tick {
        self.view().now
    }

    fn restart(&mut self, state: &dyn AnyState, now: Tick) {
        self.restart(typed::<State<G>>(state).clone(), now);
    }

    fn advance(&mut self, limit: Tick) -> Result<Option<Box<dyn AnyStep>>, Fault> {
        Ok(self.advance(limit)?.map(|step| Box::new(step) as _))
    }

    fn send(&mut self, input: &AnyValue) -> Result<Box<dyn AnyStep>, Fault> {
        Ok(Box::new(
            self.run(Cause::Input(input.get::<G::Input>().clone()))?,
        ))
    }

    fn run_cause_of(&mut self, step: &dyn AnyStep) -> Result<Box<dyn AnyStep>, Fault> {
        Ok(Box::new(self.run(typed::<Step<G>>(step).cause.clone())?))
    }
}

pub trait AnyBot {
    /// Sends the bot's input, if it has one, and returns the ticks until its next turn.
    fn take_turn(&mut self, session: &mut dyn AnySession) -> Result<u32, Error>;
    /// Returns the bot's input, and the ticks until its next turn.
    fn decide(&mut self, game: &dyn AnySimulation) -> (Option<AnyValue>, u32);
}

pub struct BotOf<G, B>(pub B, pub PhantomData<G>);

impl<G: Game, B: Bot<G>> AnyBot for BotOf<G, B> {
    fn take_turn(&mut self, session: &mut dyn AnySession) -> Result<u32, Error> {
        let session: &mut Session<G> = (session as &mut dyn Any)
            .downcast_mut()
            .expect("a session of another game");
        let turn = self.0.turn(session.view());
        turn.input.map(|input| session.send(input)).transpose()?;
        Ok(turn.wait_ticks)
    }

    fn decide(&mut self, game: &dyn AnySimulation) -> (Option<AnyValue>, u32) {
        let turn = self.0.turn(View::new(
            typed(game.state()),
            typed(game.cache()),
            game.now(),
        ));
        (turn.input.map(AnyValue::new), turn.wait_ticks)
    }
}
