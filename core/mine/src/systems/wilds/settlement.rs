//! A war camp's tents and people, who can be supported or opposed. Their tiles are marked as used in the Wilds' mask, which blocks them.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, Masks, Misfit, View};

use super::creature::{self, Role};
use super::glade::Glade;
use super::{danger, health, passage, site, spawning};
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::{Refusal, require};
use crate::systems::live::Live;
use crate::systems::miner::{movement, reach};
use crate::systems::{Mine, Play};
use crate::values::context::Context;
use crate::values::geometry::TilePos;
use crate::values::place::Place;

/// The middle of each tent, from the glade's stone. A tent is three tiles wide.
pub const TENTS: [(i32, i32); 3] = [(-4, -2), (4, -2), (0, -4)];
pub const DEFENDERS: usize = 3;
/// No tent goes up this near the miner, who may be in the middle of a jump.
const ELBOW_ROOM: Hundredths = Hundredths(350);

named_enum! {
    Settler {
        Captain = "captain",
        Cook = "cook",
        Deserter = "deserter",
    }
}

named_enum! {
    /// It outlasts the camp, and its Warlord remembers it.
    Stance {
        Stranger = "stranger",
        Supported = "supported",
        Opposed = "opposed",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    TentsPitched { glade: u8, tiles: Vec<TilePos> },
    TentsStruck { tiles: Vec<TilePos> },
    StanceTaken { glade: u8, stance: Stance },
}

impl Settler {
    pub fn tile(self, glade: &Glade) -> TilePos {
        let (east, south) = [(2, 1), (-3, 0), (-5, 3)][self as usize];
        glade.cairn.offset(east, south)
    }
}

fn tiles(glade: &Glade) -> Vec<TilePos> {
    let tents = TENTS.into_iter().flat_map(|(east, south)| {
        (-1..=1).map(move |aside| glade.cairn.offset(east + aside, south))
    });
    tents
        .chain(Settler::ALL.iter().map(|it| it.tile(glade)))
        .collect()
}

/// Whether the tents of a glade are up, on the terrain of the Wilds.
pub fn is_pitched(terrain: &Terrain<'_>, glade: &Glade) -> bool {
    terrain.is_used(Settler::Captain.tile(glade))
}

/// The stance toward a glade's camp while that is still a site, if it has had tents.
pub fn stance(live: &Live, number: u8) -> Option<Stance> {
    live.wilds
        .glade(number)
        .site()
        .filter(|it| it.summons.is_none())?;
    live.venture.stances.get(&number).copied()
}

/// Pitches the tents of each camp, and strikes those of a glade that has one no longer.
pub(super) fn update(game: &mut Play<'_>) {
    for (number, glade) in Vec::from_iter(game.state().live().wilds.numbered()) {
        let (live, tiles) = (game.state().live(), tiles(&glade));
        let is_a_camp = glade
            .site()
            .is_some_and(|it| it.context == Context::Camp && it.summons.is_none());
        let is_near = |at: &TilePos| {
            live.place == Place::Wilds
                && live
                    .body
                    .position(game.now())
                    .is_within(ELBOW_ROOM, at.centre())
        };
        let is_up = game
            .state()
            .masks()
            .get(&Place::Wilds)
            .is_some_and(|it| it.used.contains(&Settler::Captain.tile(&glade)));
        if is_up && !is_a_camp {
            game.emit(Event::TentsStruck { tiles });
            movement::adjust(game);
        } else if is_a_camp
            && !is_up
            && danger::tuning(game.state()).is_some()
            && !tiles.iter().any(is_near)
        {
            game.emit(Event::TentsPitched {
                glade: number,
                tiles,
            });
            movement::adjust(game);
        }
    }
}

/// The nearest settler in reach who will still talk, with their glade's number.
pub fn in_reach(view: View<'_, Mine>) -> Result<(u8, Settler, TilePos), Refusal> {
    let live = view.state.live();
    let is_friendly = |it: &(u8, Glade)| {
        live.place == Place::Wilds && stance(live, it.0).is_some_and(|it| it != Stance::Opposed)
    };
    let people = live
        .wilds
        .numbered()
        .filter(is_friendly)
        .flat_map(|(number, glade)| {
            Settler::ALL
                .iter()
                .map(move |&it| (number, it, it.tile(&glade)))
        });
    let people: Vec<_> = people.collect();
    let nearest = reach::nearest(view, people.iter().map(|it| it.2))?;
    people
        .into_iter()
        .find(|it| it.2 == nearest)
        .ok_or(Refusal::OutOfReach)
}

pub(super) fn beside(view: View<'_, Mine>, wanted: Settler) -> Result<u8, Refusal> {
    let (number, settler, _) = in_reach(view)?;
    require(settler == wanted, Refusal::OutOfReach).map(|()| number)
}

pub(super) fn take_stance(game: &mut Play<'_>, glade: u8, to: Stance) {
    if stance(game.state().live(), glade).is_none_or(|it| it == to) {
        return;
    }
    game.emit(Event::StanceTaken { glade, stance: to });
    if to == Stance::Opposed {
        spawning::here(game);
        let defenders = game
            .state()
            .live()
            .wilds
            .creatures
            .present
            .iter()
            .filter(|it| it.role == Role::Defender(glade));
        Vec::from_iter(defenders.map(|it| it.id))
            .into_iter()
            .for_each(|id| creature::startle(game, id));
    }
}

/// Challenges the captain, whose defenders come out.
pub(super) fn oppose(game: &mut Play<'_>) -> Result<(), Refusal> {
    let glade = beside(game.view(), Settler::Captain)?;
    take_stance(game, glade, Stance::Opposed);
    Ok(())
}

/// The camp breaks up when its last defender is beaten.
pub(super) fn beat_one(game: &mut Play<'_>, glade: u8) {
    if game
        .state()
        .live()
        .wilds
        .creatures
        .present
        .iter()
        .all(|it| it.role != Role::Defender(glade))
    {
        site::clear(game, glade);
    }
}

/// The cook heals anyone who has not turned on the camp.
pub(super) fn share_a_meal(game: &mut Play<'_>) -> Result<(), Refusal> {
    beside(game.view(), Settler::Cook)?;
    require(
        game.state().live().wilds.vigour.wounds > 0,
        Refusal::NoChange,
    )?;
    health::heal(game);
    Ok(())
}

pub(crate) fn apply(live: &mut Live, masks: &mut Masks<Mine>, event: &Event) -> Result<(), Misfit> {
    let used = &mut passage::mask(masks, Place::Wilds)?.used;
    let (glade, stance) = match *event {
        Event::TentsStruck { ref tiles } => {
            return Misfit::unless(
                tiles.iter().all(|at| used.remove(at)),
                "no tents stand there",
            );
        }
        Event::TentsPitched { glade, ref tiles } => {
            Misfit::unless(
                tiles.iter().all(|&at| used.insert(at)),
                "tents stand there already",
            )?;
            (glade, Stance::Stranger)
        }
        Event::StanceTaken { glade, stance } => (glade, stance),
    };
    live.wilds.glade_mut(glade)?;
    live.venture.stances.insert(glade, stance);
    Ok(())
}
