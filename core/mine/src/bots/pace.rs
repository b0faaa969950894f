//! Measures the pace of a tuning: the progress bot plays it from a new game, and the times are noted.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Serialize;
use sunstone_engine::{
    Bot, Cause, Edition, Fault, Game, Seed, Simulation, State, Step, Tick, panic_message,
};

use super::Progress;
use crate::content::tuning::Tuning;
use crate::systems::miner::{goods, tools};
use crate::systems::{Event, Mine, flags};

pub const HOUR: u64 = 3600 * Tick::PER_SECOND as u64;
/// A bot that finds no new floor for this long has stalled.
const PATIENCE_HOURS: u64 = 8;
const MOST_HOURS: u64 = 200;
const MOST_TURNS_IN_A_TICK: u32 = 10_000;
/// Coins are counted by stretches of this many floors.
pub const STRETCH: u32 = 10;

/// Something that is measured.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Figure {
    /// The tick at which the elevator on this floor was repaired.
    Elevator(u32),
    /// The tick at which this pickaxe was forged.
    Tier(u32),
    /// The tick at which the goal was reached.
    Goal,
    /// The coins that were earned an hour, while the deepest floor was in the stretch that ends above this floor.
    CoinsAnHour(u32),
}

/// What one game has shown so far.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Run {
    pub figures: BTreeMap<Figure, u64>,
    pub deepest: u32,
    /// Why it ended short of the goal.
    pub trouble: Option<String>,
}

impl Run {
    pub fn is_over(&self) -> bool {
        self.trouble.is_some() || self.figures.contains_key(&Figure::Goal)
    }
}

/// A figure over the seeds that got that far.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Spread {
    pub least: u64,
    pub median: u64,
    pub most: u64,
    pub seeds: usize,
}

impl Spread {
    /// Whether some seed of one did as well as some seed of the other. The seeds alone could then make the difference.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.least <= other.most && other.least <= self.most
    }

    /// Returns how much greater the median is than another's, to the nearest percent.
    pub fn percent_over(&self, other: &Self) -> Option<i64> {
        let ratio = (self
            .median
            .saturating_mul(100)
            .saturating_add(other.median / 2))
        .checked_div(other.median)?;
        Some(i64::try_from(ratio).ok()? - 100)
    }
}

/// Returns the spread of each figure. One that a game which is still going may yet add to is left out.
pub fn spreads(runs: &[Run]) -> BTreeMap<Figure, Spread> {
    let mut values = BTreeMap::<Figure, Vec<u64>>::new();
    for (&figure, &value) in runs.iter().flat_map(|run| &run.figures) {
        values.entry(figure).or_default().push(value);
    }
    values.retain(|figure, _| {
        runs.iter()
            .all(|run| run.is_over() || run.figures.contains_key(figure))
    });
    let spread = |(figure, mut values): (Figure, Vec<u64>)| {
        values.sort();
        let seeds = values.len();
        let median = values[(seeds - 1) / 2].midpoint(values[seeds / 2]);
        (
            figure,
            Spread {
                least: values[0],
                median,
                most: values[seeds - 1],
                seeds,
            },
        )
    };
    values.into_iter().map(spread).collect()
}

/// A game that is being measured.
pub struct Pacer {
    game: Simulation<Mine>,
    bot: Progress,
    goal: u32,
    next_turn: Tick,
    last_new_floor: Tick,
    /// When the current stretch began, and the coins since.
    stretch: (Tick, u64),
    pub run: Run,
}

impl Pacer {
    /// It will play until the floor `goal` is reached.
    pub fn new(seed: Seed, tuning: Tuning, goal: u32) -> Self {
        Self {
            game: Simulation::new(State::new(seed, Edition::new(Mine::RULES, tuning)), Tick(0)),
            bot: Progress::default(),
            goal,
            next_turn: Tick(0),
            last_new_floor: Tick(0),
            stretch: (Tick(0), 0),
            run: Run::default(),
        }
    }

    /// Plays on for about a minute of the game. An odd tuning can get the bot stuck, or make it panic, and that ends the run.
    pub fn play_on(&mut self) {
        let until = self.next_turn.after(HOUR / 60);
        let trouble = match catch_unwind(AssertUnwindSafe(|| self.play_until(until))) {
            Err(panic) => Some(format!(
                "the bot has a bug: {}",
                panic_message(panic.as_ref())
            )),
            Ok(Err(fault)) => Some(fault.to_string()),
            Ok(Ok(())) if self.run.is_over() => return,
            Ok(Ok(())) if self.next_turn < until => {
                Some("the bot went round in circles".to_owned())
            }
            Ok(Ok(())) if until > self.last_new_floor.after(PATIENCE_HOURS * HOUR) => {
                Some(format!("no new floor in {PATIENCE_HOURS} hours"))
            }
            Ok(Ok(())) => {
                (until.0 > MOST_HOURS * HOUR).then(|| format!("{MOST_HOURS} hours were not enough"))
            }
        };
        self.run.trouble = trouble;
    }

    fn play_until(&mut self, until: Tick) -> Result<(), Fault> {
        let mut turns_in_this_tick = 0;
        while self.next_turn < until
            && !self.run.is_over()
            && turns_in_this_tick < MOST_TURNS_IN_A_TICK
        {
            while let Some(step) = self.game.advance(self.next_turn)? {
                self.note(&step);
            }
            let turn = self.bot.turn(self.game.view());
            if let Some(input) = turn.input {
                let step = self.game.run(Cause::Input(input))?;
                self.note(&step);
            }
            turns_in_this_tick = if turn.wait_ticks == 0 {
                turns_in_this_tick + 1
            } else {
                0
            };
            self.next_turn = self.next_turn.after(turn.wait_ticks);
        }
        Ok(())
    }

    fn note(&mut self, step: &Step<Mine>) {
        let (now, figures) = (step.tick, &mut self.run.figures);
        for event in &step.events {
            match *event {
                Event::Goods(goods::Event::CoinsGained { coins, .. }) => {
                    self.stretch.1 = self.stretch.1.saturating_add(coins)
                }
                // The first tier is what the miner starts with, and is forged only to replace it.
                Event::Tools(tools::Event::PickaxeForged { tier, .. }) if tier.get() > 1 => {
                    _ = figures.entry(Figure::Tier(tier.get())).or_insert(now.0)
                }
                Event::Progress(flags::Event::ElevatorRepaired { depth }) => {
                    _ = figures.insert(Figure::Elevator(depth.get()), now.0)
                }
                Event::Progress(flags::Event::DepthReached { depth }) => {
                    (self.run.deepest, self.last_new_floor) = (depth.get(), now);
                    if depth.get().is_multiple_of(STRETCH) {
                        let (began, coins) = std::mem::replace(&mut self.stretch, (now, 0));
                        figures.insert(
                            Figure::CoinsAnHour(depth.get()),
                            coins.saturating_mul(HOUR) / (now.0 - began.0).max(1),
                        );
                    }
                    if depth.get() == self.goal {
                        figures.insert(Figure::Goal, now.0);
                    }
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spread_waits_for_every_game_that_is_still_going() {
        let run = |ticks: &[u64], trouble: Option<&str>| Run {
            figures: ticks
                .iter()
                .zip(2..)
                .map(|(&tick, tier)| (Figure::Tier(tier), tick))
                .collect(),
            trouble: trouble.map(str::to_owned),
            ..Run::default()
        };
        let runs = [
            run(&[30, 70, 99], None),
            run(&[10, 50], None),
            run(&[14], Some("stuck")),
        ];
        let spread = |least, median, most, seeds| Spread {
            least,
            median,
            most,
            seeds,
        };
        assert_eq!(
            Vec::from_iter(spreads(&runs)),
            [
                (Figure::Tier(2), spread(10, 14, 30, 3)),
                (Figure::Tier(3), spread(50, 60, 70, 2))
            ]
        );
    }
}
