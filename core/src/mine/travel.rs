//! Expeditions: moving between floors, which of them stay in memory, and the cleanup at the end.

use serde::{Deserialize, Serialize};

use super::floor::mask::{Mask, Origin};
use super::floor::terrain::Terrain;
use super::geometry::TilePos;
use super::input::{Refusal, require};
use super::light::{sunstone, survey};
use super::live::{Live, in_reach};
use super::movement::{self, Body};
use super::place::{Depth, Place};
use super::{Mine, Play, base, flags, generator};
use crate::{Masks, Misfit, State, Tick};

/// One trip from the base and back. Quitting the game does not end it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expedition {
    /// The floors in memory that are not milestones, least recently visited first.
    pub buffer: Vec<Depth>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    ExpeditionBegan,
    /// A floor came into memory, untouched.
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
    /// A floor left memory, with its mask and all that lay on it.
    FloorPurged {
        depth: Depth,
    },
    ReturnedToBase {
        at: TilePos,
    },
    ExpeditionEnded,
}

impl Event {
    /// The floor that this is about, which need not be the one the miner is on.
    pub(super) fn depth(&self) -> Option<Depth> {
        match *self {
            Self::FloorGenerated { depth, .. }
            | Self::FloorEntered { depth, .. }
            | Self::FloorPurged { depth } => Some(depth),
            _ => None,
        }
    }
}

/// Which end of a floor the miner arrives at.
#[derive(Clone, Copy)]
pub(super) enum Landing {
    Ladder,
    Shaft,
}

pub(super) fn descend(game: &mut Play<'_>) -> Result<(), Refusal> {
    let view = game.view();
    require(
        in_reach(view, Terrain::here(view).floor.exit),
        Refusal::OutOfReach,
    )?;
    match view.state.live().place {
        Place::Base => begin_expedition(game),
        Place::Floor(depth) => enter(game, depth.below().ok_or(Refusal::Bottom)?, Landing::Ladder),
    }
    Ok(())
}

pub(super) fn ascend(game: &mut Play<'_>) -> Result<(), Refusal> {
    let view = game.view();
    let depth = view
        .state
        .live()
        .place
        .depth()
        .ok_or(Refusal::NotUnderground)?;
    require(
        in_reach(view, Terrain::here(view).floor.entry),
        Refusal::OutOfReach,
    )?;
    match depth.above() {
        Some(above) => enter(game, above, Landing::Shaft),
        None => end_expedition(game),
    }
    Ok(())
}

pub(super) fn begin_expedition(game: &mut Play<'_>) {
    game.emit(Event::ExpeditionBegan);
    sunstone::kindle(game);
    enter(game, Depth::FIRST, Landing::Ladder);
}

/// The floor that entering `depth` would push out of memory.
pub fn would_purge(state: &State<Mine>, depth: Depth) -> Option<Depth> {
    let buffer = &state.live().expedition.as_ref()?.buffer;
    let is_full = buffer.len() >= state.tuning().expedition.floors_in_memory.get() as usize;
    let takes_a_place = !depth.is_milestone() && !buffer.contains(&depth);
    buffer.first().copied().filter(|_| is_full && takes_a_place)
}

pub(super) fn enter(game: &mut Play<'_>, depth: Depth, landing: Landing) {
    movement::halt(game);
    while let Some(oldest) = would_purge(game.state(), depth) {
        game.emit(Event::FloorPurged { depth: oldest });
    }
    let Terrain { floor, mask } = Terrain::at(game.view(), Place::Floor(depth));
    if mask.is_none() {
        let edition = game.state().editions().len() as u32 - 1;
        let origin = Origin {
            generator: generator::VERSION,
            edition,
            pristine_hash: floor.hash(),
        };
        let (width, height) = (floor.tiles.width() as u8, floor.tiles.height() as u8);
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
    };
    game.emit(Event::FloorEntered {
        depth,
        at: anchor.offset(0, 1),
    });
    survey::record(game);
}

/// Back to the base. Every floor but the milestones is forgotten, and the backpack is kept.
pub(super) fn end_expedition(game: &mut Play<'_>) {
    movement::halt(game);
    game.emit(Event::ReturnedToBase {
        at: base::map().entry,
    });
    for depth in game
        .state()
        .live()
        .expedition
        .clone()
        .unwrap_or_default()
        .buffer
    {
        game.emit(Event::FloorPurged { depth });
    }
    sunstone::put_on_charge(game);
    game.emit(Event::ExpeditionEnded);
}

pub(super) fn apply(
    live: &mut Live,
    masks: &mut Masks<Mine>,
    tick: Tick,
    event: &Event,
) -> Result<(), Misfit> {
    let Some(Expedition { buffer }) = &mut live.expedition else {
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
            masks.insert(place, Mask::untouched(origin, width, height));
            buffer.extend((!depth.is_milestone()).then_some(depth));
        }
        Event::FloorEntered { depth, at } => {
            let mask = masks.get(&Place::Floor(depth));
            mask.ok_or_else(|| Misfit::new("that floor is not in memory"))?
                .check_covers(at)?;
            if let Some(index) = buffer.iter().position(|&kept| kept == depth) {
                buffer[index..].rotate_left(1);
            }
            arrive(live, Place::Floor(depth), at, tick);
        }
        Event::FloorPurged { depth } => {
            let place = Place::Floor(depth);
            let can_go = buffer.contains(&depth) && live.place != place;
            Misfit::unless(
                can_go && masks.remove(&place),
                "that floor cannot be purged",
            )?;
            buffer.retain(|&kept| kept != depth);
        }
        Event::ReturnedToBase { at } => arrive(live, Place::Base, at, tick),
        Event::ExpeditionEnded => {
            let is_clean = buffer.is_empty() && live.place == Place::Base;
            Misfit::unless(is_clean, "the expedition has not been cleaned up")?;
            live.expedition = None;
        }
    }
    Ok(())
}

fn arrive(live: &mut Live, place: Place, at: TilePos, tick: Tick) {
    live.place = place;
    live.body = Body::standing(at, tick);
    live.survey = survey::Survey::default();
}
