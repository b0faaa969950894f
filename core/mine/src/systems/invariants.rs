//! What must be true of the mine after every event.

use sunstone_engine::{Misfit, State, View};

use super::Mine;
use super::floor::terrain::Terrain;
use super::kit::charms;
use super::miner::{backpack, goods, movement};
use super::travel::hazard;
use super::wilds::jump;
use crate::values::place::Place;

pub(crate) fn check(view: View<'_, Mine>) -> Result<(), Misfit> {
    let (state, live) = (view.state, view.state.live());

    let terrain = Terrain::here(view);
    let footprint = movement::footprint(live.body.position(view.now));
    let is_in_the_air = live.venture.lands.is_some();
    let below = live.body.position(view.now).tile();
    let is_standing = match is_in_the_air {
        true => terrain.is_open(below) || jump::is_a_gap(terrain.tile(below)),
        false => footprint.iter().all(|&at| terrain.is_open(at)),
    };
    Misfit::unless(is_standing, "the miner is not on open ground")?;
    Misfit::unless(
        is_in_the_air || !(live.is_locked() && live.body.leg.is_moving()),
        "the miner moves mid-action",
    )?;

    let buffer = live
        .expedition
        .as_ref()
        .map_or(&[][..], |expedition| &expedition.buffer);
    let depths = state.masks().iter().filter_map(|(place, _)| place.depth());
    let temporary: Vec<_> = depths.filter(|depth| !depth.is_milestone()).collect();
    let agree = temporary.len() == buffer.len() && buffer.iter().all(|d| temporary.contains(d));
    Misfit::unless(agree, "the buffer and the masks list different floors")?;
    let is_kept = |&depth| state.masks().get(&Place::Floor(depth)).is_some();
    Misfit::unless(
        state.flags().milestones.iter().all(is_kept),
        "a milestone has lost its mask",
    )?;

    // A change of tuning can lower a limit below what is already held, so check against the largest
    // limit of any edition.
    let tunings = || state.editions().iter().map(|edition| &edition.tuning);
    let fits = tunings().any(|t| buffer.len() <= t.expedition.floors_in_memory.get() as usize);
    Misfit::unless(fits, "too many floors are in memory")?;
    let is_packed = backpack::fits_the_widest_tuning(state);
    Misfit::unless(is_packed, "the backpack holds more than it has slots for")?;

    goods::check_ledger(state)?;
    check_wilds(state)?;
    let owns_its_charms = live.kit.worn.iter().all(|&it| charms::owns(state, it));
    Misfit::unless(owns_its_charms, "a charm is worn that is not owned")?;
    Misfit::unless(
        !live.kit.is_fuse_lit || live.place.depth().is_some(),
        "a fuse burns outside the mine",
    )?;

    let is_allowed = live
        .place
        .depth()
        .is_none_or(|depth| hazard::check_gate(state, depth).is_ok());
    Misfit::unless(is_allowed, "the miner is past an open hazard")?;
    let depth = live.place.depth().map_or(0, |depth| depth.get());
    Misfit::unless(
        depth <= state.flags().deepest,
        "the miner is below the deepest floor reached",
    )
}

fn check_wilds(state: &State<Mine>) -> Result<(), Misfit> {
    let (live, wilds) = (state.live(), &state.live().wilds);
    let is_at_peace = wilds.vigour.wounds == 0
        && !live.has_fallen()
        && live.venture.lands.is_none()
        && wilds.creatures.present.is_empty();
    Misfit::unless(
        live.place.is_outside() || is_at_peace,
        "there is combat in the town or the mine",
    )?;
    let mut lairs = state.masks().iter().filter_map(|(place, _)| place.lair());
    Misfit::unless(
        lairs.all(|lair| wilds.find(lair).is_some()),
        "a dungeon that is gone still has a mask",
    )
}

pub(crate) fn check_pristine(view: View<'_, Mine>, place: Place) -> Result<(), Misfit> {
    let terrain = Terrain::at(view, place);
    let Some(mask) = terrain.mask else {
        return Ok(());
    };
    let (recorded, generated) = (mask.origin.pristine_hash, terrain.floor.hash());
    if recorded == generated {
        return Ok(());
    }
    Err(Misfit::new(format!(
        "the generator has drifted: the log has the hash of {place} as {recorded:.16}, \
         and it is now {generated:.16}"
    )))
}
