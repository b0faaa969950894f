//! Cuts a recording down. The base is moved up to the last input that the fault depends on, and then
//! inputs are taken out for as long as the fault still shows.
//!
//! A later base would show the fault with no input at all, so its state would already be corrupted
//! by the bug. A test that started there would still fail once the bug was fixed.

mod files;

use std::ops::ControlFlow::{self, Break, Continue};

use anyhow::{Result, ensure};
use sunstone_engine::Tick;
use sunstone_plugin::erased::{AnyGame, AnySimulation, AnyState, AnyStep, AnyValue, Sort};
use sunstone_store::Archive;

use crate::faults::{Fault, FaultDetector, Kind};

/// The number of inputs between cached states.
const KEY_INPUTS: usize = 256;
/// The base is tried before each of this many last inputs. Further back, the stride doubles.
const NEAR_INPUTS: usize = 64;
/// With an input gone, the fault may come this much later. A longer wait is cut to this if it can be.
const SLACK_TICKS: u32 = Tick::PER_SECOND;
/// The work that is allowed, counted in steps so that the result is the same on every machine.
pub const MOST_STEPS: u64 = 1_500_000;

pub type Timed = (Tick, AnyValue);

#[derive(Clone)]
pub struct Base {
    pub state: Box<dyn AnyState>,
    pub tick: Tick,
}

pub struct Shrunk {
    pub base: Base,
    pub inputs: Vec<Timed>,
    pub fault: Fault,
    /// The fault as the whole recording shows it, and the number of inputs up to it.
    pub original: (Fault, usize),
    /// Whether no single input can be left out. It is `false` if `MOST_STEPS` was reached first.
    pub is_minimal: bool,
}

/// The faults that are looked for. A panic always ends the play.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Panic,
    PanicOrInvariant,
    Condition(&'a str),
}

pub struct Shrinker {
    registered: &'static AnyGame,
    game: Box<dyn AnySimulation>,
    pub detector: FaultDetector,
    steps: u64,
}

/// The inputs since the earliest possible base (the start, `--from` or the last upgrade).
struct Stretch {
    inputs: Vec<Timed>,
    /// Cached states: that earliest base, and then one before every [`KEY_INPUTS`]th input.
    keys: Vec<Base>,
}

type Flow = Result<ControlFlow<Fault>>;

/// Returns from the function if there is a fault.
macro_rules! until_fault {
    ($flow:expr) => {
        if let Break(fault) = $flow? {
            return Ok(Break(fault));
        }
    };
}

impl Shrinker {
    pub fn new(game: &'static AnyGame, start: &dyn AnyState, wanted: Wanted<'_>) -> Result<Self> {
        let (condition, checks_invariants) = match wanted {
            Wanted::Condition(text) => (Some(text), false),
            other => (None, matches!(other, Wanted::PanicOrInvariant)),
        };
        Ok(Self {
            registered: game,
            game: game.simulation(start),
            detector: FaultDetector::new(game, start.clone_box(), condition, checks_invariants)?,
            steps: 0,
        })
    }

    /// Whether a fault that shows under its log's rules does under today's too.
    pub fn shows_under_latest_rules(&mut self, shrunk: &Shrunk) -> Result<bool> {
        let mut session = self
            .registered
            .at_base(&*shrunk.base.state, shrunk.base.tick)?;
        if session.state().rules() != self.registered.rules() {
            session.upgrade()?;
        }
        let base = Base {
            state: session.state().clone_box(),
            tick: session.now(),
        };
        Ok(self.shows(&base, &shrunk.inputs, &shrunk.fault)?.is_some())
    }

    /// Plays the log's inputs under this build, and shrinks the first fault that they meet. With
    /// `from`, the base is there and stays there. `progress` is told the steps that have been taken.
    pub fn shrink(
        &mut self,
        log: &Archive,
        from: Option<Tick>,
        progress: &dyn Fn(u64),
    ) -> Result<Option<Shrunk>> {
        let (mut stretch, mut played) = (
            Stretch {
                inputs: Vec::new(),
                keys: Vec::new(),
            },
            0,
        );
        let Break(original) = self.find_first_fault(log, from, (&mut stretch, &mut played))? else {
            return Ok(None);
        };
        self.steps = 0;
        let (base, first) = match from {
            Some(_) => (stretch.keys[0].clone(), 0),
            None => self.latest_base(&stretch, &original)?,
        };
        let mut inputs = stretch.inputs.split_off(first);
        let fault = self.shows(&base, &inputs, &original)?;
        ensure!(
            fault.is_some(),
            "the fault does not show from a base; does the condition use .seq?"
        );
        let mut fault = fault.unwrap_or_else(|| original.clone());

        // Remove ever shorter runs of inputs, and then single ones until none can be removed.
        let mut length = inputs.len();
        while length > 0 && self.steps < MOST_STEPS {
            let (mut end, before) = (inputs.len(), inputs.len());
            while end > 0 && self.steps < MOST_STEPS {
                let start = end.saturating_sub(length);
                let fewer = [&inputs[..start], &inputs[end..]].concat();
                if let Some(shown) = self.shows(&base, &fewer, &original)? {
                    (inputs, fault) = (fewer, shown);
                }
                end = start;
                progress(self.steps);
            }
            length = if length == 1 && inputs.len() < before {
                1
            } else {
                length / 2
            };
        }
        let is_minimal = self.steps < MOST_STEPS;
        inputs.retain(|(tick, _)| *tick <= fault.tick);
        self.shorten_waits(&base, &mut inputs, &mut fault)?;
        Ok(Some(Shrunk {
            base,
            inputs,
            fault,
            original: (original, played),
            is_minimal,
        }))
    }

    fn find_first_fault(
        &mut self,
        log: &Archive,
        from: Option<Tick>,
        (stretch, played): (&mut Stretch, &mut usize),
    ) -> Flow {
        let game = self.registered;
        let replay = game.replay(log)?;
        let (state, tick) = match from {
            Some(tick) => (replay.state_at(tick)?, tick),
            None => (
                replay.genesis_state().clone_box(),
                log.origin().parent.map_or(log.origin().tick, |it| it.tick),
            ),
        };
        stretch.keys.push(Base { state, tick });
        until_fault!(self.begin(&stretch.keys[0]));
        let crash = log
            .crash()
            .map(|it| game.crash_input(it))
            .transpose()?
            .flatten();
        for entry in replay.steps() {
            let step = entry?.step;
            match (step.tick(), step.input()) {
                (tick, _) if Some(tick) <= from => {}
                (tick, Some(input)) => {
                    until_fault!(self.take_input((tick, input), stretch, played))
                }
                // A scenario cannot contain an upgrade or a grant, so the base must come after it.
                (tick, None) if matches!(step.cause(), Sort::Upgrade | Sort::Grant) => {
                    until_fault!(self.wait_for(&*step, tick));
                    let upgrade = self.game.run_cause_of(&*step);
                    until_fault!(self.look(upgrade));
                    *stretch = Stretch {
                        inputs: Vec::new(),
                        keys: vec![self.here()],
                    };
                }
                _ => {}
            }
        }
        if let Some(input) = crash {
            until_fault!(self.take_input((log.through(), input), stretch, played));
        }
        self.wait(log.through())
    }

    fn take_input(
        &mut self,
        (tick, input): Timed,
        stretch: &mut Stretch,
        played: &mut usize,
    ) -> Flow {
        until_fault!(self.wait(tick));
        if stretch.inputs.len() == stretch.keys.len() * KEY_INPUTS {
            stretch.keys.push(self.here());
        }
        stretch.inputs.push((tick, input.clone()));
        *played += 1;
        self.send(&input)
    }

    /// The last base from which the fault needs an input, and the first input after it.
    fn latest_base(&mut self, stretch: &Stretch, fault: &Fault) -> Result<(Base, usize)> {
        let count = stretch.inputs.len();
        let strides = std::iter::successors(Some(1), |&back| {
            Some(if back < NEAR_INPUTS {
                back + 1
            } else {
                back * 2
            })
        });
        for first in strides.map_while(|back| count.checked_sub(back)) {
            let base = self.base_before(stretch, first)?;
            if self.shows(&base, &[], fault)?.is_none() {
                return Ok((base, first));
            }
        }
        // The fault happens with no input, from every base that was tried.
        let first = count.saturating_sub(1);
        Ok((self.base_before(stretch, first)?, first))
    }

    fn base_before(&mut self, stretch: &Stretch, first: usize) -> Result<Base> {
        let (key, tick) = (
            &stretch.keys[first / KEY_INPUTS],
            stretch.inputs.get(first).map(|it| it.0),
        );
        let earlier = &stretch.inputs[first - first % KEY_INPUTS..first];
        _ = self.play(key, earlier, tick.unwrap_or(key.tick))?;
        Ok(self.here())
    }

    /// Shortens each long wait that the fault does not need.
    fn shorten_waits(
        &mut self,
        base: &Base,
        inputs: &mut Vec<Timed>,
        fault: &mut Fault,
    ) -> Result<()> {
        for index in 0..inputs.len() {
            let previous = index.checked_sub(1).map_or(base.tick, |it| inputs[it].0);
            let spare = inputs[index].0.since(previous).saturating_sub(SLACK_TICKS);
            if spare == 0 || self.steps >= MOST_STEPS {
                continue;
            }
            let mut sooner = inputs.clone();
            sooner[index..]
                .iter_mut()
                .for_each(|(tick, _)| tick.0 -= u64::from(spare));
            let is_after_all = |shown: &Fault| sooner.iter().all(|it| it.0 <= shown.tick);
            if let Some(shown) = self.shows(base, &sooner, fault)?.filter(is_after_all) {
                (*inputs, *fault) = (sooner, shown);
            }
        }
        Ok(())
    }

    fn shows(&mut self, base: &Base, inputs: &[Timed], fault: &Fault) -> Result<Option<Fault>> {
        let met = self.play(base, inputs, fault.tick.after(SLACK_TICKS))?;
        Ok(met
            .break_value()
            .filter(|it| it.is_like(fault, self.registered)))
    }

    fn play(&mut self, base: &Base, inputs: &[Timed], until: Tick) -> Flow {
        until_fault!(self.begin(base));
        for (tick, input) in inputs {
            until_fault!(self.wait(*tick));
            until_fault!(self.send(input));
        }
        self.wait(until)
    }

    fn here(&self) -> Base {
        Base {
            state: self.game.state().clone_box(),
            tick: self.game.now(),
        }
    }

    fn begin(&mut self, base: &Base) -> Flow {
        self.game.restart(&*base.state, base.tick);
        Ok(self
            .detector
            .start(self.game.state(), self.game.cache(), self.game.now())?
            .map_or(Continue(()), Break))
    }

    fn wait(&mut self, until: Tick) -> Flow {
        while let Some(step) = self.game.advance(until).transpose() {
            until_fault!(self.look(step));
        }
        Ok(Continue(()))
    }

    /// As `wait`, but a grant comes before a timer of its own tick that panics.
    fn wait_for(&mut self, step: &dyn AnyStep, tick: Tick) -> Flow {
        Ok(match self.wait(tick)? {
            Break(fault)
                if step.cause() == Sort::Grant
                    && fault.tick == tick
                    && fault.kind == Kind::Panic =>
            {
                Continue(())
            }
            other => other,
        })
    }

    fn send(&mut self, input: &AnyValue) -> Flow {
        let step = self.game.send(input);
        self.look(step)
    }

    fn look(&mut self, step: Result<Box<dyn AnyStep>, sunstone_engine::Fault>) -> Flow {
        self.steps += 1;
        Ok(match step {
            Ok(step) => {
                (self.detector.follow(&*step, self.game.cache())?).map_or(Continue(()), Break)
            }
            Err(panic) => Break(panic.into()),
        })
    }
}
