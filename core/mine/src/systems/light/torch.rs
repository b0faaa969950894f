//! Wall torches. They burn by their floor's clock, so they pause while the miner is elsewhere.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Masks, Misfit, State, Tick, View};

use super::{sight, survey};
use crate::content::tuning::TorchTuning;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::Refusal;
use crate::systems::live::{Live, floor_time};
use crate::systems::miner::goods::{self, Sink};
use crate::systems::miner::reach;
use crate::systems::{Mine, Play, Timer};
use crate::values::geometry::{Direction, TilePos};
use crate::values::item::Item;

named_enum! {
    /// How a torch is burning.
    Flame {
        Steady = "steady",
        Guttering = "guttering",
        Out = "out",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Torch {
    /// The direction away from its wall.
    pub facing: Direction,
    /// When it was lit, by the floor's clock.
    pub lit_at: u64,
    pub flame: Flame,
}

impl Torch {
    /// When, by the floor's clock, the flame next changes, and to what.
    fn next(self, tuning: &TorchTuning) -> Option<(u64, Flame)> {
        let life = tuning.seconds.ticks();
        let (age, flame) = match self.flame {
            Flame::Steady => (
                life.saturating_sub(tuning.warning_seconds.ticks()),
                Flame::Guttering,
            ),
            Flame::Guttering => (life, Flame::Out),
            Flame::Out => return None,
        };
        Some((self.lit_at.saturating_add(age.into()), flame))
    }

    /// Returns the tiles that it lights: a half disc, less the shadows of rock.
    pub fn arc(self, wall: TilePos, terrain: &Terrain<'_>, tuning: &TorchTuning) -> Vec<TilePos> {
        let (dx, dy) = self.facing.offset();
        let mut lit = sight::lit_from(wall.toward(self.facing), tuning.radius.get(), |at| {
            terrain.is_opaque(at)
        });
        lit.retain(|&at| at == wall || (at.x - wall.x) * dx + (at.y - wall.y) * dy > 0);
        lit
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    TorchPlaced {
        wall: TilePos,
        facing: Direction,
        lit_at: u64,
    },
    TorchFaded {
        wall: TilePos,
        to: Flame,
    },
    TorchDestroyed {
        wall: TilePos,
    },
}

/// The torches of a floor that still give light.
pub fn burning<'a>(terrain: &Terrain<'a>) -> impl Iterator<Item = (TilePos, Torch)> + use<'a> {
    let all = terrain.mask.into_iter().flat_map(|mask| &mask.torches);
    all.map(|(&wall, &torch)| (wall, torch))
        .filter(|(_, torch)| torch.flame != Flame::Out)
}

/// The nearest wall beside the miner that has nothing on it but perhaps ash.
fn free_wall(view: View<'_, Mine>) -> Option<(TilePos, Direction)> {
    let (terrain, standing) = (Terrain::here(view), reach::underfoot(view));
    let miner = view.state.live().body.position(view.now);
    let is_free = |wall: TilePos| {
        terrain.is_opaque(wall)
            && !burning(&terrain).any(|(taken, _)| taken == wall)
            && !terrain.props().any(|(taken, _)| taken == wall)
    };
    let walls = standing.sides().into_iter().filter(|&wall| is_free(wall));
    let wall = walls.min_by_key(|wall| miner.distance_squared(wall.centre()))?;
    Some((
        wall,
        Direction::of(standing.x - wall.x, standing.y - wall.y)?,
    ))
}

pub(crate) fn place(game: &mut Play<'_>) -> Result<(), Refusal> {
    game.state().live().underground()?;
    goods::use_one(game, Item::TORCH, Sink::Torch)?;
    let (wall, facing) = free_wall(game.view()).ok_or(Refusal::NoWall)?;
    game.emit(Event::TorchPlaced {
        wall,
        facing,
        lit_at: floor_time(game.state(), game.now()),
    });
    survey::record_all(game);
    Ok(())
}

fn next_change(state: &State<Mine>) -> Option<(u64, TilePos, Flame)> {
    let torches = &state.masks().get(&state.live().place)?.torches;
    let changes = torches.iter().filter_map(|(&wall, torch)| {
        torch
            .next(&state.tuning().torch)
            .map(|(when, flame)| (when, wall, flame))
    });
    changes.min()
}

pub(crate) fn deadline(state: &State<Mine>) -> Option<(Tick, Timer)> {
    let (when, ..) = next_change(state)?;
    let arrived = state.live().arrived;
    Some((
        arrived.after(when.saturating_sub(floor_time(state, arrived))),
        Timer::TorchFades,
    ))
}

pub(crate) fn fade(game: &mut Play<'_>) {
    if let Some((_, wall, to)) = next_change(game.state()) {
        game.emit(Event::TorchFaded { wall, to });
    }
}

/// Destroys the torch on a wall that is dug away, if there is one.
pub(crate) fn knock_down(game: &mut Play<'_>, wall: TilePos) {
    if Terrain::here(game.view())
        .mask
        .is_some_and(|mask| mask.torches.contains_key(&wall))
    {
        game.emit(Event::TorchDestroyed { wall });
    }
}

pub(crate) fn apply(live: &Live, masks: &mut Masks<Mine>, event: &Event) -> Result<(), Misfit> {
    let torches = &mut live.mask(masks)?.torches;
    let fits = match *event {
        Event::TorchPlaced {
            wall,
            facing,
            lit_at,
        } => {
            let before = torches.insert(
                wall,
                Torch {
                    facing,
                    lit_at,
                    flame: Flame::Steady,
                },
            );
            before.is_none_or(|ash| ash.flame == Flame::Out)
        }
        Event::TorchFaded { wall, to } => torches
            .get_mut(&wall)
            .is_some_and(|torch| std::mem::replace(&mut torch.flame, to) < to),
        Event::TorchDestroyed { wall } => torches.remove(&wall).is_some(),
    };
    Misfit::unless(fits, "no such torch is on that wall")
}
