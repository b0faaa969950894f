//! Timed actions that hold the miner still and cannot be cancelled.

use serde::{Deserialize, Serialize};

use super::light::charging;
use super::live::Live;
use super::wilds::health;
use super::{Play, Timer, crystal, movement, tools};
use crate::{Misfit, Tick};

named_enum! {
    /// What the miner is busy with.
    Chore {
        PlacingCrystal = "placing_crystal",
        Repairing = "repairing",
        Resting = "resting",
        Camping = "camping",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    pub chore: Chore,
    pub began: Tick,
    pub ends: Tick,
}

impl Task {
    pub(super) fn deadline(self) -> (Tick, Timer) {
        (self.ends, Timer::TaskEnds)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    TaskBegan { chore: Chore, ticks: u32 },
    TaskEnded,
}

pub(super) fn begin(game: &mut Play<'_>, chore: Chore, ticks: u32) {
    movement::hold_still(game);
    game.emit(Event::TaskBegan { chore, ticks });
}

pub(super) fn finish(game: &mut Play<'_>) {
    let Some(task) = game.state().live().task else {
        return;
    };
    game.emit(Event::TaskEnded);
    match task.chore {
        Chore::PlacingCrystal => crystal::begin_scan(game),
        Chore::Repairing => game.emit(tools::Event::PickaxeRepaired),
        Chore::Resting => charging::collect_fullest(game),
        Chore::Camping => health::heal(game),
    }
    movement::carry_on(game);
}

pub(super) fn apply(live: &mut Live, tick: Tick, event: &Event) -> Result<(), Misfit> {
    match *event {
        Event::TaskBegan { chore, ticks } => {
            Misfit::unless(!live.is_locked(), "the miner is busy")?;
            live.task = Some(Task {
                chore,
                began: tick,
                ends: tick.after(ticks),
            });
            Ok(())
        }
        Event::TaskEnded => Misfit::unless(live.task.take().is_some(), "no task is under way"),
    }
}
