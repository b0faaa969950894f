//! Spawn points and death. The log never rewinds: a respawn is an event that restores the checkpoint.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Misfit, Tick};

use crate::body::Pose;
use crate::items::{self, Whereabouts};
use crate::rolling::PuzzleState;
use crate::triplets::Triplets;
use crate::world::{Feature, World};
use crate::{Live, Play};

const DYING_TICKS: u32 = 40;
pub const RESPAWNING_TICKS: u32 = 90;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Death {
    Fell,
    Drowned,
    Caught,
    /// The player chose to return to the checkpoint.
    GaveUp,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    CheckpointSaved { is_new: bool },
    Died { death: Death, ends: Tick },
    Respawned { restored: PuzzleState, ends: Tick },
}

pub fn apply(live: &mut Live, now: Tick, event: &Event) -> Result<(), Misfit> {
    match *event {
        Event::CheckpointSaved { .. } => {
            live.checkpoint = live.standing;
            for cube in &mut live.cubes {
                if let Whereabouts::Carried { unsaved_from, .. } = cube {
                    *unsaved_from = None;
                }
            }
        }
        Event::Died { death, ends } => {
            live.pose = Pose::Dying {
                death,
                began: now,
                ends,
            };
            (live.drowns, live.steps_off, live.deaths) =
                (None, None, live.deaths.saturating_add(1));
        }
        Event::Respawned { restored, ends } => {
            Misfit::unless(
                restored == live.checkpoint,
                "that is not what the checkpoint saved",
            )?;
            live.pose = Pose::Respawning {
                from: live.standing.at,
                began: now,
                ends,
            };
            // Applying an event has no access to the tuning, so this uses map 1. A map that moves the triplets'
            // homes must move them by an event.
            (live.standing, live.triplets) = (restored, Triplets::asleep(World::numbered(1)));
            live.trips.clear();
        }
    }
    Ok(())
}

pub fn save(game: &mut Play<'_>) {
    let live = game.state().live();
    if let Some(Feature::Spawn) = World::of(game.state()).features.get(&live.standing.at) {
        game.emit(Event::CheckpointSaved {
            is_new: live.checkpoint.at != live.standing.at,
        });
    }
}

pub fn die(game: &mut Play<'_>, death: Death) {
    game.emit(Event::Died {
        death,
        ends: game.now().after(DYING_TICKS),
    });
}

pub fn respawn(game: &mut Play<'_>) {
    items::forfeit(game);
    let restored = game.state().live().checkpoint;
    game.emit(Event::Respawned {
        restored,
        ends: game.now().after(RESPAWNING_TICKS),
    });
}
