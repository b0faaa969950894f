//! Runs the rules, one step at a time. Live play, bots and verification all go through here.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Cause, Emitter, Game, State, Step, Tick, View, grant};

/// A bug in the rules. The step that hit it was discarded, so the state is as it was before.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the rules failed at tick {} on {cause}: {problem}", tick.0)]
#[non_exhaustive]
pub struct Fault {
    /// When the step would have happened.
    pub tick: Tick,
    /// The input or timer that set it off.
    pub cause: String,
    /// The panic's message, or what else went wrong.
    pub problem: String,
}

impl Fault {
    /// A bug in [`Game::start`], or in the types of the state that it returns.
    #[doc(hidden)]
    pub fn at_the_start(problem: String) -> Self {
        Self {
            tick: Tick(0),
            cause: "the start".to_owned(),
            problem,
        }
    }
}

/// Checks a step, given the states before and after it. An error says what is wrong.
pub type StepCheck<G> = fn(&Step<G>, &State<G>, &State<G>) -> Result<(), String>;

/// A game's state and its current tick, advanced by timers and inputs.
pub struct Simulation<G: Game> {
    state: State<G>,
    cache: G::Cache,
    now: Tick,
    check: StepCheck<G>,
}

impl<G: Game> Simulation<G> {
    /// Starts from `state` at tick `now`.
    pub fn new(state: State<G>, now: Tick) -> Self {
        Self {
            state,
            cache: G::Cache::default(),
            now,
            check: |_, _, _| Ok(()),
        }
    }

    /// From now on, a step that fails `check` is discarded as a [`Fault`].
    pub fn check_steps(&mut self, check: StepCheck<G>) {
        self.check = check;
    }

    /// Returns a read-only view of the current state.
    pub fn view(&self) -> View<'_, G> {
        View::new(&self.state, &self.cache, self.now)
    }

    /// Runs the next timer that is due by `limit`. When none is left, moves the clock to `limit`
    /// and returns `None`. Call it until then before each input, since timers run first in a tick.
    pub fn advance(&mut self, limit: Tick) -> Result<Option<Step<G>>, Fault> {
        let limit = limit.max(self.now);
        let Some((due, timer)) = G::next_timer(&self.state).filter(|(due, _)| *due <= limit) else {
            self.now = limit;
            return Ok(None);
        };
        self.now = self.now.max(due);
        self.run(Cause::Timer(timer)).map(Some)
    }

    /// Moves the clock to the start of `tick`, or runs a timer that is due earlier and returns its
    /// step. An upgrade need not wait for the timers of its own tick: a save can end between two of
    /// them, and a newer build cannot write the rest in the old schema. Nor need a grant, since a timer
    /// may be what the player is stuck on.
    pub fn approach(&mut self, tick: Tick) -> Result<Option<Step<G>>, Fault> {
        if self.now < tick {
            let earlier = self.advance(Tick(tick.0 - 1))?;
            if earlier.is_some() {
                return Ok(earlier);
            }
            self.now = tick;
        }
        Ok(None)
    }

    /// Runs one step at the current tick. The rules work on a copy of the state, which replaces
    /// the original only if they finish without refusing.
    pub fn run(&mut self, cause: Cause<G>) -> Result<Step<G>, Fault> {
        let mut game = Emitter {
            state: self.state.clone(),
            cache: &self.cache,
            now: self.now,
            events: Vec::new(),
        };
        game.state.begin(self.now, &cause);
        let mut misfit = None;
        let outcome = catch_unwind(AssertUnwindSafe(|| match &cause {
            Cause::Input(input) => G::on_input(&mut game, input),
            Cause::Timer(timer) => {
                G::on_timer(&mut game, timer);
                Ok(())
            }
            Cause::Upgrade(_) => {
                G::on_upgrade(&mut game);
                Ok(())
            }
            Cause::Grant(grant) => {
                misfit = grant::hand_over(&mut game, grant).err();
                Ok(())
            }
        }));
        if let Some(misfit) = misfit {
            return Err(self.fault(&cause, misfit.to_string()));
        }
        let Emitter { state, events, .. } = game;

        let mut step = Step::new(self.now, cause);
        let after = match outcome {
            Err(panic) => return Err(self.fault(&step.cause, panic_message(panic.as_ref()))),
            Ok(Err(refusal)) => {
                step.refusal = Some(refusal);
                None
            }
            Ok(Ok(())) if matches!(step.cause, Cause::Timer(_)) && state == self.state => {
                let problem = "the timer changed nothing, so it would be due for ever";
                return Err(self.fault(&step.cause, problem.to_owned()));
            }
            Ok(Ok(())) => {
                step.events = events;
                Some(state)
            }
        };
        (self.check)(&step, &self.state, after.as_ref().unwrap_or(&self.state))
            .map_err(|problem| self.fault(&step.cause, problem))?;
        if let Some(state) = after {
            self.state = state;
        }
        Ok(step)
    }

    /// Replaces the state and the tick, and keeps the cache.
    pub fn restart(&mut self, state: State<G>, now: Tick) {
        (self.state, self.now) = (state, now);
    }

    fn fault(&self, cause: &Cause<G>, problem: String) -> Fault {
        Fault {
            tick: self.now,
            cause: format!("{cause:?}"),
            problem,
        }
    }
}

/// Returns the message of a caught panic.
pub fn panic_message(panic: &(dyn Any + Send)) -> String {
    if let Some(message) = panic.downcast_ref::<String>() {
        message.clone()
    } else {
        panic
            .downcast_ref::<&str>()
            .unwrap_or(&"a panic")
            .to_string()
    }
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::{Edition, Masks, Misfit, Seed};

    /// A counter whose every input adds one and then misbehaves in its own way.
    #[derive(Debug, Clone, PartialEq)]
    struct Counter;

    #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
    enum Then {
        Finish,
        Refuse,
        Panic,
        Overflow,
    }

    impl Game for Counter {
        const NAME: &'static str = "counter";
        type Tuning = ();
        type Input = Then;
        type Refusal = ();
        type Timer = ();
        type Event = u8;
        type Live = u8;
        type Flags = ();
        type Place = ();
        type Mask = ();
        type Cache = ();

        fn start((): &()) -> u8 {
            0
        }

        fn on_input(game: &mut Emitter<'_, Self>, then: &Then) -> Result<(), ()> {
            game.emit(1);
            match then {
                Then::Finish => Ok(()),
                Then::Refuse => Err(()),
                Then::Panic => panic!("a planted bug"),
                Then::Overflow => loop {
                    game.emit(100);
                },
            }
        }

        fn next_timer(state: &State<Self>) -> Option<(Tick, ())> {
            (*state.live() == 2).then_some((Tick(10), ()))
        }

        fn apply(live: &mut u8, _: &mut Masks<Self>, _: Tick, added: &u8) -> Result<(), Misfit> {
            *live = live
                .checked_add(*added)
                .ok_or(Misfit::new("the counter is full"))?;
            Ok(())
        }
    }

    fn counter_at_one() -> Simulation<Counter> {
        let mut game = Simulation::new(State::new(Seed(0), Edition::new(1, ())), Tick(0));
        assert_eq!(game.run(Cause::Input(Then::Finish)).unwrap().events, [1]);
        game
    }

    #[test]
    fn a_refusal_is_recorded_and_undoes_the_events_before_it() {
        let mut game = counter_at_one();
        let step = game.run(Cause::Input(Then::Refuse)).unwrap();
        assert_eq!((step.events, step.refusal), (vec![], Some(())));
        assert_eq!(*game.view().state.live(), 1);
    }

    #[test]
    fn a_step_that_panics_or_misfits_is_discarded() {
        for (then, problem) in [
            (Then::Panic, "a planted bug"),
            (
                Then::Overflow,
                "the rules emitted 100, but the counter is full",
            ),
        ] {
            let mut game = counter_at_one();
            let fault = game.run(Cause::Input(then.clone())).unwrap_err();
            assert_eq!(fault.problem, problem);
            assert_eq!(fault.cause, format!("Input({then:?})"));
            assert_eq!(*game.view().state.live(), 1);
        }
    }

    #[test]
    fn a_timer_that_never_clears_is_a_fault_and_not_a_hang() {
        let mut game = counter_at_one();
        game.run(Cause::Input(Then::Finish)).unwrap();
        assert_eq!(game.advance(Tick(9)), Ok(None));
        assert_eq!(game.advance(Tick(50)).unwrap_err().tick, Tick(10));
    }
}
