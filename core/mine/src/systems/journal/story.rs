//! The story and the sights: a scene for each region, a page on each milestone, and landmarks.

use sunstone_engine::{Hundredths, State};

use super::{Discovery, record};
use crate::content::prop::Prop;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::{Refusal, require};
use crate::systems::light::sunstone;
use crate::systems::miner::reach;
use crate::systems::{Mine, Play};
use crate::values::geometry::TilePos;
use crate::values::place::{Depth, Place};
use crate::values::region::Region;

/// How near the miner must come to a landmark, to have seen it.
const SEEN_WITHIN: Hundredths = Hundredths(550);

pub(crate) fn arrive(game: &mut Play<'_>, depth: Depth) {
    let scene = match depth.get() > Region::FINALE {
        true => Discovery::Beyond,
        false => Discovery::Region(Region::of(depth)),
    };
    record(game, scene);
    if let Some(special) = Terrain::here(game.view()).floor.special {
        record(game, Discovery::Special(special));
    }
}

pub(crate) fn look_around(game: &mut Play<'_>) {
    let landmark = Terrain::here(game.view()).floor.landmark;
    let miner = reach::underfoot(game.view());
    if let Some((_, landmark)) = landmark.filter(|it| miner.is_within(SEEN_WITHIN, it.0)) {
        record(game, Discovery::Landmark(landmark));
    }
}

/// Returns where a milestone's page stands. On a floor of generator 1 that is beside the elevator, so that old saves can read them all.
pub fn note_at(state: &State<Mine>, terrain: &Terrain<'_>, place: Place) -> Option<TilePos> {
    place
        .depth()
        .filter(|it| it.is_milestone() && it.get() <= Region::FINALE)?;
    let floor = &terrain.floor;
    let by_the_elevator = || {
        let elevator = floor.find(Prop::Elevator)?;
        let spots = [(2, 0), (-2, 0), (1, 1)].map(|(east, south)| elevator.offset(east, south));
        spots.into_iter().find(|&at| floor.is_open(at))
    };
    floor
        .note
        .or_else(by_the_elevator)
        .filter(|_| !state.tuning().is_classic())
}

pub(crate) fn read(game: &mut Play<'_>) -> Result<(), Refusal> {
    let (view, depth) = (game.view(), game.state().live().underground()?);
    reach::nearest(
        view,
        note_at(view.state, &Terrain::here(view), Place::Floor(depth)),
    )?;
    require(
        !view.state.flags().journal.has(Discovery::Note(depth)),
        Refusal::NoChange,
    )?;
    record(game, Discovery::Note(depth));
    if Discovery::Note(depth) == Discovery::finale() {
        sunstone::top_up(game, 100);
    }
    Ok(())
}
