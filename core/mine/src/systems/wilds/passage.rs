//! Going between the town, the Wilds and the dungeons. None of it is an expedition.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Masks, Misfit, Tick, View};

use super::glade::{Glade, Occupant};
use super::{health, jump, puzzle, rot, site, spawning};
use crate::content::feature::Feature;
use crate::systems::floor::mask::{Mask, Origin};
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::Refusal;
use crate::systems::light::survey;
use crate::systems::live::Live;
use crate::systems::miner::movement::{self, Velocity};
use crate::systems::miner::{pickaxe, reach, task};
use crate::systems::travel::{self, channel};
use crate::systems::{Mine, Play, town};
use crate::values::context::Lair;
use crate::values::geometry::TilePos;
use crate::values::place::Place;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The Wilds or a dungeon was generated, with an empty mask.
    PlaceGenerated {
        place: Place,
        origin: Origin,
        width: u8,
        height: u8,
    },
    WildsDiscovered {
        cairns: Vec<TilePos>,
    },
    PlaceEntered {
        place: Place,
        at: TilePos,
    },
    /// A summoning caught the miner, who is moved out of its circle.
    TurnedToFireflies {
        from: TilePos,
        to: TilePos,
    },
}

/// Returns the exit in reach: its tile, its destination, and the arrival tile if that is not the entry.
pub fn in_reach(view: View<'_, Mine>) -> Result<(TilePos, Place, Option<TilePos>), Refusal> {
    let (live, entry) = (view.state.live(), Terrain::here(view).floor.entry);
    let way = match live.place {
        Place::Base => {
            Some((town::GATE, Place::Wilds, None)).filter(|_| super::is_open(view.state))
        }
        Place::Floor(_) => None,
        Place::Wilds => {
            let door = |it: &Glade| Some((it.cairn, Place::Dungeon(it.dungeon()?.lair), None));
            let doors = live.wilds.glades.iter().filter_map(door);
            let gate = (entry, Place::Base, Some(town::GATE.offset(0, -1)));
            doors
                .chain([gate])
                .find(|it| reach::nearest(view, [it.0]).is_ok())
        }
        Place::Dungeon(lair) => {
            let door = live
                .wilds
                .find(lair)
                .map(|(number, _)| live.wilds.glade(number).cairn);
            door.map(|door| (entry, Place::Wilds, Some(door.offset(0, 1))))
        }
    };
    let way = way.ok_or(Refusal::OutOfReach)?;
    reach::nearest(view, [way.0]).map(|_| way)
}

pub(super) fn pass(game: &mut Play<'_>) -> Result<(), Refusal> {
    let (_, place, at) = in_reach(game.view())?;
    go(game, place, at);
    Ok(())
}

/// Takes the miner to town, after the return channel or a rescue by the guild.
pub(crate) fn go_home(game: &mut Play<'_>) {
    go(game, Place::Base, Some(town::map().entry));
}

/// Ends whatever the miner is doing, and leaves them standing.
pub(crate) fn break_off(game: &mut Play<'_>) {
    channel::interrupt(game, false);
    jump::finish(game);
    if game.state().live().swing.is_some() {
        game.emit(pickaxe::Event::SwingEnded);
    }
    if game.state().live().task.is_some() {
        game.emit(task::Event::TaskEnded);
    }
    movement::halt(game);
}

/// Moves the miner to a place. If `at` is `None`, they arrive just south of the entry.
pub(crate) fn go(game: &mut Play<'_>, place: Place, at: Option<TilePos>) {
    break_off(game);
    let terrain = Terrain::at(game.view(), place);
    let (floor, is_new) = (
        terrain.floor.clone(),
        terrain.mask.is_none() && place != Place::Base,
    );
    if is_new {
        let (origin, width, height) = terrain.identity(game.state(), place);
        game.emit(Event::PlaceGenerated {
            place,
            origin,
            width,
            height,
        });
    }
    match place {
        Place::Base => health::heal(game),
        Place::Dungeon(lair) => rot::regrow(game, lair),
        Place::Wilds | Place::Floor(_) => {}
    }
    game.emit(Event::PlaceEntered {
        place,
        at: at.unwrap_or(floor.entry.offset(0, 1)),
    });
    if is_new && place == Place::Wilds {
        let cairns = floor.features.iter().filter(|it| *it.1 == Feature::Cairn);
        game.emit(Event::WildsDiscovered {
            cairns: cairns.map(|it| *it.0).collect(),
        });
        survey::reveal_everything(game);
        site::plant_first(game);
    }
    if place.lair().is_some() {
        puzzle::begin_again(game);
        survey::record(game);
    }
    spawning::here(game);
}

/// Sets the miner down on a random open tile just outside a glade's circle.
pub(super) fn scatter(game: &mut Play<'_>, glade: &Glade, by: Lair) {
    break_off(game);
    let (terrain, from) = (Terrain::here(game.view()), reach::underfoot(game.view()));
    let around = glade
        .cairn
        .square(5)
        .filter(|&at| terrain.is_open(at) && !glade.encircles(at.centre()));
    let spots: Vec<_> = around.collect();
    let mut dice = game.state().seed().dice("fireflies", &[by.number.into()]);
    let to = dice
        .pick(&spots)
        .copied()
        .unwrap_or(terrain.floor.entry.offset(0, 1));
    game.emit(Event::TurnedToFireflies { from, to });
    game.emit(movement::Event::Moved {
        from: to.centre(),
        velocity: Velocity::REST,
        ticks: 0,
        heading: None,
    });
}

pub(super) fn mask(masks: &mut Masks<Mine>, place: Place) -> Result<&mut Mask, Misfit> {
    masks
        .get_mut(&place)
        .ok_or_else(|| Misfit::new("that place is not in memory"))
}

pub(crate) fn apply(
    live: &mut Live,
    masks: &mut Masks<Mine>,
    tick: Tick,
    event: &Event,
) -> Result<(), Misfit> {
    match *event {
        Event::PlaceGenerated {
            place,
            origin,
            width,
            height,
        } => {
            Misfit::unless(
                place.is_outside() && masks.get(&place).is_none(),
                "that place cannot be generated",
            )?;
            masks.insert(place, Mask::untouched(origin, width, height));
        }
        Event::WildsDiscovered { ref cairns } => {
            Misfit::unless(live.wilds.glades.is_empty(), "the Wilds are known already")?;
            let glade = |&cairn| Glade {
                cairn,
                occupant: Occupant::Nothing,
                claim: None,
            };
            live.wilds.glades = cairns.iter().map(glade).collect();
        }
        Event::PlaceEntered { place, at } => {
            Misfit::unless(
                live.expedition.is_none() && place.depth().is_none(),
                "that is no way into or out of the mine",
            )?;
            if place != Place::Base {
                mask(masks, place)?.check_covers(at)?;
            }
            travel::arrive(live, masks, place, at, tick);
            live.wilds.creatures.present.clear();
            live.wilds.peril = None;
            (live.venture.attempt, live.venture.sky.star) = Default::default();
        }
        Event::TurnedToFireflies { .. } => {}
    }
    Ok(())
}
