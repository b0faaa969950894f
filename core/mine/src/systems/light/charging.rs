//! Charging sunstones: in a sunbeam, and in the workshop's charger.

use sunstone_engine::View;

use super::sunstone::{Spot, by_charge, capacity_ticks, equip_fullest, is_in_hand, shift};
use super::survey;
use crate::content::prop::Prop;
use crate::content::scenery::Beacon;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::{Refusal, require};
use crate::systems::miner::reach;
use crate::systems::miner::task::{self, Chore};
use crate::systems::{Mine, Play};
use crate::values::geometry::TilePos;

/// Returns the nearest sunbeam in reach, and the charge and index of any stone in it.
pub fn beam_in_reach(view: View<'_, Mine>) -> Result<(TilePos, Option<(u32, u8)>), Refusal> {
    let floor = Terrain::here(view).floor;
    let beams = floor
        .beacons
        .iter()
        .filter(|(_, beacon)| **beacon == Beacon::Sunbeam);
    let at = reach::nearest(view, beams.map(|(&at, _)| at))?;
    Ok((at, by_charge(view, |spot| spot == Spot::Beam(at)).pop()))
}

pub(crate) fn place_in_beam(game: &mut Play<'_>) -> Result<(), Refusal> {
    let (at, lying) = beam_in_reach(game.view())?;
    require(lying.is_none(), Refusal::NoRoom)?;
    let carried = by_charge(game.view(), |spot| spot == Spot::Pouch || is_in_hand(spot));
    let &emptiest = carried.first().ok_or(Refusal::NotCarried)?;
    survey::catch_up(game);
    shift(game, [emptiest], Spot::Beam(at));
    keep_one_lit(game);
    Ok(())
}

pub(crate) fn take_from_beam(game: &mut Play<'_>) -> Result<(), Refusal> {
    let stone = beam_in_reach(game.view())?.1.ok_or(Refusal::OutOfReach)?;
    shift(game, [stone], Spot::Pouch);
    keep_one_lit(game);
    Ok(())
}

/// Returns the stones that were left in sunbeams to the miner, with their current charge.
pub(crate) fn recall_from_beams(game: &mut Play<'_>) {
    shift(
        game,
        by_charge(game.view(), |spot| matches!(spot, Spot::Beam(_))),
        Spot::Pouch,
    );
    keep_one_lit(game);
}

fn keep_one_lit(game: &mut Play<'_>) {
    let live = game.state().live();
    let has_spare = live
        .sunstones
        .0
        .iter()
        .any(|stone| stone.spot == Spot::Pouch);
    if live.place.depth().is_some() && live.sunstones.in_hand().is_none() && has_spare {
        equip_fullest(game);
        survey::record(game);
    }
}

/// Moves a stone into or out of the workshop's charger.
pub(crate) fn exchange(game: &mut Play<'_>, stone: u8, to: Spot) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Workshop])?;
    let elsewhere = by_charge(game.view(), |spot| spot != to);
    let found = elsewhere
        .into_iter()
        .find(|&(_, index)| index == stone)
        .ok_or(Refusal::NoChange)?;
    let has_room = game
        .state()
        .live()
        .sunstones
        .has_room(&game.state().tuning().sunstone);
    require(to == Spot::Charger || has_room, Refusal::NoRoom)?;
    shift(game, [found], to);
    Ok(())
}

/// Rests until every stone is full. They charge in parallel, so the emptiest sets the duration.
pub(crate) fn rest(game: &mut Play<'_>) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Workshop])?;
    let tuning = &game.state().tuning().sunstone;
    let (capacity, to_fill) = (capacity_ticks(tuning), tuning.base_charge_seconds.ticks());
    let emptiest = by_charge(game.view(), |_| true)
        .first()
        .map_or(capacity, |&(charge, _)| charge);
    require(emptiest < capacity, Refusal::NoChange)?;
    shift(game, by_charge(game.view(), |_| true), Spot::Charger);
    let ticks = (u64::from(capacity - emptiest) * u64::from(to_fill)).div_ceil(capacity.into());
    task::begin(game, Chore::Resting, ticks as u32);
    Ok(())
}

/// Fills the pouch from the charger.
pub(crate) fn collect_fullest(game: &mut Play<'_>) {
    for stone in by_charge(game.view(), |spot| spot == Spot::Charger)
        .into_iter()
        .rev()
    {
        if game
            .state()
            .live()
            .sunstones
            .has_room(&game.state().tuning().sunstone)
        {
            shift(game, [stone], Spot::Pouch);
        }
    }
}
