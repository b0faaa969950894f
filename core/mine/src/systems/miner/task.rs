//! Timed actions that lock the miner in place and cannot be cancelled.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Misfit, Tick};

use super::{movement, tools};
use crate::systems::journal::trip;
use crate::systems::light::{charging, crystal};
use crate::systems::live::Live;
use crate::systems::wilds::health;
use crate::systems::{Play, Timer};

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
    pub(crate) fn deadline(self) -> (Tick, Timer) {
        (self.ends, Timer::TaskEnds)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    TaskBegan { chore: Chore, ticks: u32 },
    TaskEnded,
}

pub(crate) fn begin(game: &mut Play<'_>, chore: Chore, ticks: u32) {
    movement::hold_still(game);
    game.emit(Event::TaskBegan { chore, ticks });
}

pub(crate) fn finish(game: &mut Play<'_>) {
    let Some(task) = game.state().live().task else {
        return;
    };
    game.emit(Event::TaskEnded);
    match task.chore {
        Chore::PlacingCrystal => crystal::begin_scan(game),
        Chore::Repairing => game.emit(tools::Event::PickaxeRepaired),
        Chore::Resting => {
            charging::collect_fullest(game);
            trip::note_rest(game, task.began);
        }
        Chore::Camping => health::heal(game),
    }
    movement::carry_on(game);
}

pub(crate) fn apply(live: &mut Live, tick: Tick, event: &Event) -> Result<(), Misfit> {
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
