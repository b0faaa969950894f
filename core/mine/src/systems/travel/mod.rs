//! Expeditions: moving between floors, which of them stay in memory, and the cleanup at the end.

pub mod channel;
pub mod elevator;
pub mod hazard;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use sunstone_engine::{Masks, Misfit, State, Tick, View};

use super::floor::mask::{Mask, Origin};
use super::floor::terrain::Terrain;
use super::input::{Departure, Refusal, require};
use super::journal::{story, trip};
use super::kit::uses;
use super::light::{charging, crystal, sunstone, survey};
use super::live::Live;
use super::miner::movement::{self, Body};
use super::miner::{goods, reach};
use super::town::{self, buildings, shop};
use super::wilds::sway;
use super::{Mine, Play, flags};
use crate::content::prop::Prop;
use crate::values::geometry::TilePos;
use crate::values::place::{Depth, Place};

/// One trip from the base and back. Quitting the game does not end it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expedition {
    /// The floors in memory that are not milestones, least recently visited first.
    pub buffer: Vec<Depth>,
    /// The floors whose dumbwaiters have gone. They stay gone if the floor is regenerated.
    pub dumbwaiters_gone: BTreeSet<Depth>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    ExpeditionBegan,
    /// A floor was generated, with an empty mask.
    FloorGenerated {
        depth: Depth,
        origin: Origin,
        width: u8,
        height: u8,
    },
    FloorEntered {
        depth: Depth,
        at: TilePos,
    },
    /// A floor was removed from the state, with its mask and all items on it.
    FloorPurged {
        depth: Depth,
        fallow_until: Option<Tick>,
    },
    ReturnedToBase {
        at: TilePos,
    },
    ExpeditionEnded,
    NodesRegrown {
        depth: Depth,
        nodes: Vec<TilePos>,
    },
}

impl Event {
    /// Returns the floor that this event is about, which need not be the one the miner is on.
    pub(crate) fn depth(&self) -> Option<Depth> {
        match *self {
            Self::FloorGenerated { depth, .. }
            | Self::FloorEntered { depth, .. }
            | Self::NodesRegrown { depth, .. }
            | Self::FloorPurged { depth, .. } => Some(depth),
            _ => None,
        }
    }
}

/// Where on a floor the miner arrives.
#[derive(Clone, Copy)]
enum Landing {
    Ladder,
    Shaft,
    Elevator,
}

/// Handles every kind of departure. Unless `anyway` is set, it refuses one that would lose the items in a dumbwaiter.
pub(crate) fn depart(
    game: &mut Play<'_>,
    departure: Departure,
    anyway: bool,
) -> Result<(), Refusal> {
    let (place, landing) = destination(game.view(), departure)?;
    place
        .depth()
        .map_or(Ok(()), |depth| hazard::check_gate(game.state(), depth))?;
    let is_loaded = |&depth: &Depth| {
        game.state()
            .masks()
            .get(&Place::Floor(depth))
            .is_some_and(|mask| !mask.dumbwaiter.is_empty())
    };
    if let Some(depth) = purged_by(game.state(), place)
        .into_iter()
        .find(is_loaded)
        .filter(|_| !anyway)
    {
        return Err(Refusal::WouldLoseItems(depth));
    }
    match place {
        Place::Base if departure == Departure::Return => channel::begin(game)?,
        Place::Floor(depth) => enter(game, depth, landing),
        _ => end_expedition(game),
    }
    Ok(())
}

fn destination(view: View<'_, Mine>, departure: Departure) -> Result<(Place, Landing), Refusal> {
    let (live, floor) = (view.state.live(), Terrain::here(view).floor);
    let works = |depth: &Depth| view.state.flags().elevators.contains(depth);
    match (departure, live.place) {
        (Departure::Return, _) => live.afield().map(|()| (Place::Base, Landing::Ladder)),
        (_, Place::Wilds | Place::Dungeon(_)) => Err(Refusal::OutOfReach),
        (Departure::Travel(Place::Wilds | Place::Dungeon(_)), _) => Err(Refusal::NoElevator),
        (Departure::Descend, here) => {
            reach::nearest(view, [floor.exit])?;
            let below = here.depth().map_or(Some(Depth::FIRST), Depth::below);
            Ok((Place::Floor(below.ok_or(Refusal::Bottom)?), Landing::Ladder))
        }
        (Departure::Ascend, _) => {
            let depth = live.underground()?;
            reach::nearest(view, [floor.entry])?;
            Ok((
                depth.above().map_or(Place::Base, Place::Floor),
                Landing::Shaft,
            ))
        }
        (Departure::Travel(Place::Floor(Depth::FIRST)), Place::Base) => {
            destination(view, Departure::Descend)
        }
        (Departure::Travel(there), here) => {
            match here {
                Place::Base => reach::nearest(view, [floor.exit])?,
                _ => reach::prop(view, &[Prop::Elevator])?,
            };
            require(there != here, Refusal::NoChange)?;
            require(
                here.depth().iter().chain(&there.depth()).all(works),
                Refusal::NoElevator,
            )?;
            Ok((there, Landing::Elevator))
        }
    }
}

/// Returns the floors that going to `place` would purge.
fn purged_by(state: &State<Mine>, place: Place) -> Vec<Depth> {
    let buffer = state
        .live()
        .expedition
        .as_ref()
        .map_or(&[][..], |expedition| &expedition.buffer);
    let kept = match place {
        Place::Base | Place::Wilds | Place::Dungeon(_) => 0,
        Place::Floor(depth) if depth.is_milestone() || buffer.contains(&depth) => buffer.len(),
        Place::Floor(_) => state.tuning().expedition.floors_in_memory.get() as usize - 1,
    };
    buffer[..buffer.len().saturating_sub(kept)].to_vec()
}

fn purge(game: &mut Play<'_>, going_to: Place) {
    for depth in purged_by(game.state(), going_to) {
        goods::write_off(game, Place::Floor(depth));
        let ticks = game.state().tuning().expedition.fallow_seconds.ticks();
        let mask = game.state().masks().get(&Place::Floor(depth));
        let last_struck = mask.and_then(|mask| mask.last_struck);
        let fallow_until = last_struck
            .map(|tick| tick.after(ticks))
            .filter(|&until| until > game.now());
        game.emit(Event::FloorPurged {
            depth,
            fallow_until,
        });
    }
}

/// Puts the miner at the foot of a floor's ladder, from wherever they are.
pub(crate) fn drop_in(game: &mut Play<'_>, depth: Depth) {
    enter(game, depth, Landing::Ladder);
}

fn enter(game: &mut Play<'_>, depth: Depth, landing: Landing) {
    leave(game);
    if game.state().live().expedition.is_none() {
        game.emit(Event::ExpeditionBegan);
        regrow(game);
        sunstone::equip_fullest(game);
    }
    purge(game, Place::Floor(depth));
    let terrain = Terrain::at(game.view(), Place::Floor(depth));
    let floor = terrain.floor.clone();
    if terrain.mask.is_none() {
        let (origin, width, height) = terrain.identity(game.state(), Place::Floor(depth));
        game.emit(Event::FloorGenerated {
            depth,
            origin,
            width,
            height,
        });
    }
    flags::note_arrival(game, depth);
    let anchor = match landing {
        Landing::Ladder => floor.entry,
        Landing::Shaft => floor.exit,
        Landing::Elevator => floor.find(Prop::Elevator).unwrap_or(floor.entry),
    };
    game.emit(Event::FloorEntered {
        depth,
        at: anchor.offset(0, 1),
    });
    trip::arrive(game, depth, matches!(landing, Landing::Ladder));
    story::arrive(game, depth);
    buildings::chart_floor(game);
    survey::record(game);
}

fn leave(game: &mut Play<'_>) {
    movement::halt(game);
    uses::blow(game);
    crystal::recall(game);
    charging::recall_from_beams(game);
}

/// Nodes on milestone floors grow back in time, but not over items that were left in their place.
fn regrow(game: &mut Play<'_>) {
    let ticks = game.state().tuning().milestones.regrowth_seconds.ticks();
    let regrown = game.state().masks().iter().filter_map(|(place, mask)| {
        let is_clear = |at: &TilePos| !mask.loot.contains_key(at);
        let due = mask
            .mined
            .iter()
            .filter(|(at, mined)| game.now().since(**mined) >= ticks && is_clear(at));
        let nodes: Vec<_> = due.map(|(&at, _)| at).collect();
        Some(Event::NodesRegrown {
            depth: place.depth().filter(|_| !nodes.is_empty())?,
            nodes,
        })
    });
    regrown
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|event| game.emit(event));
}

/// Returns the miner to the base. Every floor but the milestones is purged, and the backpack is kept.
pub(crate) fn end_expedition(game: &mut Play<'_>) {
    leave(game);
    sunstone::put_away(game);
    game.emit(Event::ReturnedToBase {
        at: town::map().entry,
    });
    purge(game, Place::Base);
    game.emit(Event::ExpeditionEnded);
    trip::end(game);
    sunstone::fill_at_the_tower(game);
    shop::take_orders(game);
    sway::invade(game);
}

pub(crate) fn apply(
    live: &mut Live,
    masks: &mut Masks<Mine>,
    tick: Tick,
    event: &Event,
) -> Result<(), Misfit> {
    let Some(Expedition {
        buffer,
        dumbwaiters_gone,
    }) = &mut live.expedition
    else {
        Misfit::unless(
            *event == Event::ExpeditionBegan,
            "no expedition is under way",
        )?;
        live.expeditions = live.expeditions.saturating_add(1);
        live.expedition = Some(Expedition::default());
        return Ok(());
    };
    match *event {
        Event::ExpeditionBegan => return Err(Misfit::new("an expedition is under way")),
        Event::FloorGenerated {
            depth,
            origin,
            width,
            height,
        } => {
            let place = Place::Floor(depth);
            Misfit::unless(
                masks.get(&place).is_none(),
                "that floor is in memory already",
            )?;
            let dumbwaiter_gone = dumbwaiters_gone.contains(&depth);
            let fallow = live.fallow.get(&depth).filter(|(until, _)| tick < *until);
            let picked_over = fallow.map(|(_, tiles)| tiles.clone()).unwrap_or_default();
            masks.insert(
                place,
                Mask {
                    picked_over,
                    dumbwaiter_gone,
                    ..Mask::untouched(origin, width, height)
                },
            );
            buffer.extend((!depth.is_milestone()).then_some(depth));
        }
        Event::FloorEntered { depth, at } => {
            let mask = masks.get(&Place::Floor(depth));
            mask.ok_or_else(|| Misfit::new("that floor is not in memory"))?
                .check_covers(at)?;
            if let Some(index) = buffer.iter().position(|&kept| kept == depth) {
                buffer[index..].rotate_left(1);
            }
            arrive(live, masks, Place::Floor(depth), at, tick);
        }
        Event::FloorPurged {
            depth,
            fallow_until,
        } => {
            let worked = masks.get(&Place::Floor(depth)).map(Mask::worked);
            live.fallow.retain(|_, (until, _)| tick < *until);
            live.fallow
                .extend(fallow_until.zip(worked).map(|rest| (depth, rest)));
            let place = Place::Floor(depth);
            let can_go = buffer.contains(&depth) && live.place != place;
            Misfit::unless(
                can_go && masks.remove(&place),
                "that floor cannot be purged",
            )?;
            buffer.retain(|&kept| kept != depth);
        }
        Event::ReturnedToBase { at } => arrive(live, masks, Place::Base, at, tick),
        Event::NodesRegrown { depth, ref nodes } => {
            let mask = masks.get_mut(&Place::Floor(depth));
            let were_mined =
                mask.is_some_and(|mask| nodes.iter().all(|at| mask.mined.remove(at).is_some()));
            Misfit::unless(were_mined, "those nodes were not mined")?;
        }
        Event::ExpeditionEnded => {
            let is_clean = buffer.is_empty() && live.place == Place::Base;
            Misfit::unless(is_clean, "the expedition has not been cleaned up")?;
            live.expedition = None;
        }
    }
    Ok(())
}

pub(crate) fn arrive(
    live: &mut Live,
    masks: &mut Masks<Mine>,
    place: Place,
    at: TilePos,
    tick: Tick,
) {
    if let Some(left) = masks.get_mut(&live.place) {
        left.ticks_here = left
            .ticks_here
            .saturating_add(tick.0.saturating_sub(live.arrived.0));
    }
    (live.place, live.arrived) = (place, tick);
    live.body = Body::standing(at, tick);
    live.survey = survey::Survey::default();
}
