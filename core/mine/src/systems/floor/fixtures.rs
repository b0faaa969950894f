//! Small lasting changes to a floor: planks, glow markers, lampposts and the dumbwaiter.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Masks, Misfit, Tick, View};

use super::terrain::Terrain;
use crate::content::floor::Tile;
use crate::content::prop::Prop;
use crate::systems::input::{Refusal, require};
use crate::systems::light::survey;
use crate::systems::live::Live;
use crate::systems::miner::goods::{self, Holder, Sink};
use crate::systems::miner::{backpack, reach};
use crate::systems::wilds::device;
use crate::systems::{Mine, Play};
use crate::values::geometry::{Direction, TilePos};
use crate::values::item::Supply;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    PlankLaid {
        at: TilePos,
    },
    MarkerPlaced {
        at: TilePos,
        pointing: Direction,
        cooldown_ticks: u32,
    },
    LamppostLit {
        at: TilePos,
    },
    DumbwaiterSent {
        at: TilePos,
    },
    /// Its wall was dug away.
    DumbwaiterWrecked {
        at: TilePos,
    },
}

pub fn chasm_ahead(view: View<'_, Mine>) -> Result<TilePos, Refusal> {
    let terrain = Terrain::here(view);
    reach::ahead(view)
        .find(|&at| terrain.tile(at) == Tile::Chasm)
        .ok_or(Refusal::OutOfReach)
}

pub(crate) fn lay_plank(game: &mut Play<'_>) -> Result<(), Refusal> {
    let at = chasm_ahead(game.view())?;
    if !device::use_lumber(game) {
        goods::use_one(game, Supply::Plank, Sink::Plank)?;
    }
    game.emit(Event::PlankLaid { at });
    Ok(())
}

pub(crate) fn place_marker(game: &mut Play<'_>, pointing: Direction) -> Result<(), Refusal> {
    let view = game.view();
    let (live, at, terrain) = (
        view.state.live(),
        reach::underfoot(view),
        Terrain::here(view),
    );
    let (floor, mask) = (&terrain.floor, terrain.mask.ok_or(Refusal::NotUnderground)?);
    require(view.now >= live.marker_ready, Refusal::CoolingDown)?;
    let will_grow_back = live.underground()?.is_milestone() && mask.mined.contains_key(&at);
    let is_occupied = [Some(floor.entry), Some(floor.exit), live.crystal.at].contains(&Some(at))
        || mask.markers.contains_key(&at)
        || mask.loot.contains_key(&at)
        || will_grow_back
        || survey::beacons(&terrain).any(|(beacon, _)| beacon == at);
    require(
        terrain.tile(at) != Tile::Water && !is_occupied,
        Refusal::Occupied,
    )?;
    let cooldown_ticks = view.state.tuning().marker.cooldown_seconds.ticks();
    game.emit(Event::MarkerPlaced {
        at,
        pointing,
        cooldown_ticks,
    });
    Ok(())
}

pub(crate) fn light_lamppost(game: &mut Play<'_>) -> Result<(), Refusal> {
    let at = reach::prop(game.view(), &[Prop::Lamppost])?;
    goods::use_one(game, Supply::Fuel, Sink::Lamppost)?;
    game.emit(Event::LamppostLit { at });
    survey::record(game);
    Ok(())
}

pub(crate) fn send_dumbwaiter(game: &mut Play<'_>) -> Result<(), Refusal> {
    let at = reach::prop(game.view(), &[Prop::Dumbwaiter])?;
    let (from, load) = backpack::container_in_reach(game.view())?;
    require(!load.is_empty(), Refusal::NoChange)?;
    backpack::move_all(game, &load.clone(), from, Holder::Storage);
    game.emit(Event::DumbwaiterSent { at });
    Ok(())
}

/// Destroys the dumbwaiter in this wall, if there is one, and drops its contents on the ground.
pub(crate) fn wreck_dumbwaiter(game: &mut Play<'_>, wall: TilePos) {
    let terrain = Terrain::here(game.view());
    let is_here = terrain
        .props()
        .any(|found| found == (wall, Prop::Dumbwaiter));
    if let (true, Some(mask), Some(depth)) =
        (is_here, terrain.mask, game.state().live().place.depth())
    {
        let (load, ground) = (mask.dumbwaiter.clone(), backpack::overflow(game.view()));
        backpack::move_all(game, &load, Holder::Dumbwaiter(depth), ground);
        game.emit(Event::DumbwaiterWrecked { at: wall });
    }
}

pub(crate) fn apply(
    live: &mut Live,
    masks: &mut Masks<Mine>,
    tick: Tick,
    event: &Event,
) -> Result<(), Misfit> {
    let mask = live.mask(masks)?;
    let is_new = match *event {
        Event::PlankLaid { at } => mask.planks.insert(at),
        Event::LamppostLit { at } => mask.used.insert(at),
        Event::MarkerPlaced {
            at,
            pointing,
            cooldown_ticks,
        } => {
            live.marker_ready = tick.after(cooldown_ticks);
            mask.markers.insert(at, pointing).is_none()
        }
        Event::DumbwaiterSent { .. } | Event::DumbwaiterWrecked { .. } => {
            Misfit::unless(
                mask.dumbwaiter.is_empty(),
                "the dumbwaiter still holds items",
            )?;
            if let Some(expedition) = &mut live.expedition {
                expedition.dumbwaiters_gone.extend(live.place.depth());
            }
            !std::mem::replace(&mut mask.dumbwaiter_gone, true)
        }
    };
    Misfit::unless(is_new, "that was done before")
}
