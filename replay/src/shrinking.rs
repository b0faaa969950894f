//! Cuts a recording down. The base is moved up to the last input that the fault depends on, and then
//! inputs are taken out for as long as the fault still shows.
//!
//! A base any later would show the fault with no input at all, and so would have the bug's work in
//! it already. A test that started there would still fail once the bug was fixed.

use std::ops::ControlFlow::{self, Break, Continue};

use anyhow::{Result, ensure};
use sunstone_core::{Cause, Game, Simulation, State, Step, Tick};
use sunstone_store::Archive;

use crate::faults::{Fault, Lookout};
use crate::output;

/// A state is kept before every so many inputs.
const KEY_INPUTS: usize = 256;
/// So many inputs before the fault are each tried as the first. Beyond them the stride doubles.
const NEAR_INPUTS: usize = 64;
/// With an input gone, the fault may come this much later. A longer wait is cut to this if it can be.
const SLACK_TICKS: u32 = Tick::PER_SECOND;
/// The work that is allowed, counted in steps so that the result is the same on every machine.
const MOST_STEPS: u64 = 1_500_000;

pub type Timed<G> = (Tick, <G as Game>::Input);

#[derive(Clone)]
pub struct Base<G: Game> {
    pub state: State<G>,
    pub tick: Tick,
}

pub struct Shrunk<G: Game> {
    pub base: Base<G>,
    pub inputs: Vec<Timed<G>>,
    pub fault: Fault,
    /// As the whole recording shows it, and after how many inputs.
    pub original: (Fault, usize),
    /// Whether no one input can be left out. Otherwise the work ran out first.
    pub is_minimal: bool,
}

pub struct Shrinker<G: Game> {
    game: Simulation<G>,
    pub lookout: Lookout<G>,
    steps: u64,
}

/// The inputs since the last place that no base may be earlier than, with states along them.
struct Stretch<G: Game> {
    inputs: Vec<Timed<G>>,
    /// The first is that place, and the others are before every [`KEY_INPUTS`]th input.
    keys: Vec<Base<G>>,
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

impl<G: Game> Shrinker<G> {
    /// Without a condition, it looks for a panic or a broken invariant.
    pub fn new(start: &State<G>, condition: Option<&str>) -> Result<Self> {
        Ok(Self {
            game: Simulation::new(start.clone(), Tick(0)),
            lookout: Lookout::new(start.clone(), condition, condition.is_none())?,
            steps: 0,
        })
    }

    /// Plays the log's inputs under this build, and shrinks the first fault that they meet. With
    /// `from`, the base is there and stays there.
    pub fn shrink(&mut self, log: &Archive, from: Option<Tick>) -> Result<Option<Shrunk<G>>> {
        let (mut stretch, mut played) = (
            Stretch {
                inputs: Vec::new(),
                keys: Vec::new(),
            },
            0,
        );
        let Break(original) = self.survey(log, from, (&mut stretch, &mut played))? else {
            return Ok(None);
        };
        let bar = output::progress("shrinking", MOST_STEPS);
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

        // Runs of inputs, ever shorter, and then single ones until none can go.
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
                bar.set_position(self.steps);
            }
            length = if length == 1 && inputs.len() < before {
                1
            } else {
                length / 2
            };
        }
        let is_minimal = self.steps < MOST_STEPS;
        inputs.retain(|(tick, _)| *tick <= fault.tick);
        self.hurry(&base, &mut inputs, &mut fault)?;
        Ok(Some(Shrunk {
            base,
            inputs,
            fault,
            original: (original, played),
            is_minimal,
        }))
    }

    fn survey(
        &mut self,
        log: &Archive,
        from: Option<Tick>,
        (stretch, played): (&mut Stretch<G>, &mut usize),
    ) -> Flow {
        let replay = log.replay::<G>()?;
        let (state, tick) = match from {
            Some(tick) => (replay.state_at(tick)?, tick),
            None => (
                replay.genesis_state().clone(),
                log.origin().parent.map_or(log.origin().tick, |it| it.tick),
            ),
        };
        stretch.keys.push(Base { state, tick });
        until_fault!(self.begin(&stretch.keys[0]));
        let crash = log.crash().map(|it| it.input::<G>()).transpose()?.flatten();
        let last = crash.map(|input| Ok((log.through(), Cause::Input(input))));
        let logged = replay
            .steps()
            .map(|entry| entry.map(|it| (it.step.tick, it.step.cause)));
        let is_wanted = |it: &Result<(Tick, _), _>| !it.as_ref().is_ok_and(|it| Some(it.0) <= from);
        for next in logged.filter(is_wanted).chain(last) {
            match next? {
                (tick, Cause::Input(input)) => {
                    until_fault!(self.wait(tick));
                    if stretch.inputs.len() == stretch.keys.len() * KEY_INPUTS {
                        stretch.keys.push(self.here());
                    }
                    stretch.inputs.push((tick, input.clone()));
                    *played += 1;
                    until_fault!(self.run(Cause::Input(input)));
                }
                // A scenario cannot hold one, so the base comes after it.
                (tick, upgrade @ Cause::Upgrade(_)) => {
                    until_fault!(self.wait(tick));
                    until_fault!(self.run(upgrade));
                    *stretch = Stretch {
                        inputs: Vec::new(),
                        keys: vec![self.here()],
                    };
                }
                _ => {}
            }
        }
        self.wait(log.through())
    }

    /// The last base from which the fault needs an input, and the first input after it.
    fn latest_base(&mut self, stretch: &Stretch<G>, fault: &Fault) -> Result<(Base<G>, usize)> {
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
        // Time alone brings it.
        let first = count.saturating_sub(1);
        Ok((self.base_before(stretch, first)?, first))
    }

    fn base_before(&mut self, stretch: &Stretch<G>, first: usize) -> Result<Base<G>> {
        let (key, tick) = (
            &stretch.keys[first / KEY_INPUTS],
            stretch.inputs.get(first).map(|it| it.0),
        );
        let earlier = &stretch.inputs[first - first % KEY_INPUTS..first];
        _ = self.play(key, earlier, tick.unwrap_or(key.tick))?;
        Ok(self.here())
    }

    /// Shortens each long wait that the fault does not need.
    fn hurry(
        &mut self,
        base: &Base<G>,
        inputs: &mut Vec<Timed<G>>,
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

    fn shows(
        &mut self,
        base: &Base<G>,
        inputs: &[Timed<G>],
        fault: &Fault,
    ) -> Result<Option<Fault>> {
        let met = self.play(base, inputs, fault.tick.after(SLACK_TICKS))?;
        Ok(met.break_value().filter(|it| it.is_like(fault)))
    }

    fn play(&mut self, base: &Base<G>, inputs: &[Timed<G>], until: Tick) -> Flow {
        until_fault!(self.begin(base));
        for (tick, input) in inputs {
            until_fault!(self.wait(*tick));
            until_fault!(self.run(Cause::Input(input.clone())));
        }
        self.wait(until)
    }

    fn here(&self) -> Base<G> {
        let view = self.game.view();
        Base {
            state: view.state.clone(),
            tick: view.now,
        }
    }

    fn begin(&mut self, base: &Base<G>) -> Flow {
        self.game.restart(base.state.clone(), base.tick);
        Ok(self
            .lookout
            .start(self.game.view())?
            .map_or(Continue(()), Break))
    }

    fn wait(&mut self, until: Tick) -> Flow {
        while let Some(step) = self.game.advance(until).transpose() {
            until_fault!(self.look(step));
        }
        Ok(Continue(()))
    }

    fn run(&mut self, cause: Cause<G>) -> Flow {
        let step = self.game.run(cause);
        self.look(step)
    }

    fn look(&mut self, step: Result<Step<G>, sunstone_core::Fault>) -> Flow {
        self.steps += 1;
        Ok(match step {
            Ok(step) => {
                (self.lookout.follow(&step, self.game.view().cache)?).map_or(Continue(()), Break)
            }
            Err(panic) => Break(panic.into()),
        })
    }
}
