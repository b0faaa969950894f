//! Charms: getting them, and wearing a few. Each changes one figure, where that is worked out.

use sunstone_engine::State;

use super::Event;
use crate::content::building::Building;
use crate::content::kit::Charm;
use crate::systems::input::{Refusal, require};
use crate::systems::journal::{self, Discovery, relics};
use crate::systems::miner::goods::{self, Cost, Sink};
use crate::systems::town::buildings;
use crate::systems::{Mine, Play};
use crate::values::place::Place;

/// How much a charm changes its figure by, whether or not it is worn.
pub fn strength_percent(state: &State<Mine>, charm: Charm) -> u32 {
    let percent = state
        .tuning()
        .discovery
        .as_ref()
        .and_then(|it| it.charm_percents.get(&charm));
    percent.map_or(0, |it| it.get())
}

/// The same while it is worn, and otherwise 0. It is at most 100.
pub fn percent(state: &State<Mine>, charm: Charm) -> u32 {
    match state.live().kit.worn.contains(&charm) {
        true => strength_percent(state, charm),
        false => 0,
    }
}

pub fn owns(state: &State<Mine>, charm: Charm) -> bool {
    state.flags().journal.has(Discovery::Charm(charm))
}

pub fn slots(state: &State<Mine>) -> usize {
    let adds_one = |what: Discovery| match what {
        Discovery::Set(region) => relics::charm_for(region).is_none(),
        _ => what == Discovery::Building(Building::Jeweller),
    };
    let first = state
        .tuning()
        .discovery
        .as_ref()
        .map_or(0, |it| it.charm_slots.get());
    first as usize
        + state
            .flags()
            .journal
            .0
            .iter()
            .filter(|it| adds_one(it.what))
            .count()
}

/// Returns `None` for one that is owned, or that the jeweller does not have yet.
pub fn cost(state: &State<Mine>, charm: Charm) -> Option<Cost> {
    let price = state
        .tuning()
        .discovery
        .as_ref()?
        .charm_prices
        .get(&charm)?;
    let is_in_stock = state.flags().journal.is_built(Building::Jeweller)
        && price.from_depth.get() <= state.flags().deepest;
    (is_in_stock && !owns(state, charm)).then(|| Cost::coins(price.coins.get().into()))
}

fn has_free_slot(state: &State<Mine>) -> bool {
    state.live().kit.worn.len() < slots(state)
}

/// A new charm is put on at once if there is room.
pub(crate) fn give(game: &mut Play<'_>, charm: Charm) {
    journal::record(game, Discovery::Charm(charm));
    if has_free_slot(game.state()) && !game.state().live().kit.worn.contains(&charm) {
        game.emit(Event::CharmWorn { charm });
    }
}

pub(crate) fn buy(game: &mut Play<'_>, charm: Charm) -> Result<(), Refusal> {
    buildings::reach_keeper(game.view(), Building::Jeweller)?;
    let cost = cost(game.state(), charm).ok_or(Refusal::NoSuchOffer)?;
    goods::pay(game, &cost, Sink::Charm)?;
    give(game, charm);
    Ok(())
}

pub(crate) fn wear(game: &mut Play<'_>, charm: Charm) -> Result<(), Refusal> {
    let state = game.state();
    require(owns(state, charm), Refusal::NotCarried)?;
    require(!state.live().kit.worn.contains(&charm), Refusal::NoChange)?;
    require(state.live().place == Place::Base, Refusal::NotInTown)?;
    require(has_free_slot(state), Refusal::NoFreeSlot)?;
    game.emit(Event::CharmWorn { charm });
    Ok(())
}

pub(crate) fn take_off(game: &mut Play<'_>, charm: Charm) -> Result<(), Refusal> {
    let live = game.state().live();
    require(live.kit.worn.contains(&charm), Refusal::NoChange)?;
    require(live.place == Place::Base, Refusal::NotInTown)?;
    game.emit(Event::CharmTakenOff { charm });
    Ok(())
}
