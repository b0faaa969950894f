//! Finding relics, and the museum's reward for a whole set.

use sunstone_engine::{State, Tick, View};

use super::{Discovery, record, trip};
use crate::content::building::Building;
use crate::content::kit::Charm;
use crate::content::relic::Relic;
use crate::systems::floor::finds::Cache;
use crate::systems::input::{Refusal, require};
use crate::systems::kit::charms;
use crate::systems::miner::goods::{self, Source};
use crate::systems::town::buildings;
use crate::systems::{Mine, Play, balance};
use crate::values::geometry::TilePos;
use crate::values::place::Depth;
use crate::values::region::Region;

/// After this long with nothing new, the next cache has a relic for sure.
const DROUGHT_TICKS: u32 = 35 * 60 * Tick::PER_SECOND;

fn is_missing(state: &State<Mine>, relic: Relic) -> bool {
    !state.flags().journal.has(Discovery::Relic(relic))
}

/// Returns the relic that this floor would give next.
pub fn next_at(state: &State<Mine>, depth: Depth) -> Option<Relic> {
    Relic::set(Region::of(depth)).find(|&it| it.row().from <= depth.get() && is_missing(state, it))
}

/// A drought ends with a relic even from further down, as far as the next region.
fn ending_a_drought(view: View<'_, Mine>, depth: Depth) -> Option<Relic> {
    let last = view
        .state
        .flags()
        .journal
        .0
        .iter()
        .rfind(|it| it.what.is_a_new_thing())?;
    let regions = Region::ALL[Region::of(depth) as usize..].iter().take(2);
    let mut relics = regions
        .flat_map(|&it| Relic::set(it))
        .filter(|_| view.now.since(last.tick) >= DROUGHT_TICKS);
    relics.find(|&it| is_missing(view.state, it))
}

/// A relic comes on top of whatever else a cache holds.
pub(crate) fn roll(game: &mut Play<'_>, cache: Cache, depth: Depth, at: TilePos) {
    let state = game.state();
    let Some(odds) = state
        .tuning()
        .discovery
        .as_ref()
        .map(|it| &it.relic_percent)
    else {
        return;
    };
    let plain = match cache {
        Cache::Pocket => odds.pocket,
        Cache::Cart => odds.cart,
        Cache::RelicChest => odds.relic_chest,
    };
    let luck = 100 + charms::percent(state, Charm::MagpieFeather) + trip::bonus_percent(state);
    let key = [depth.get().into(), at.key(), state.live().finds.opened];
    let is_lucky = state
        .seed()
        .dice("relic", &key)
        .chance(plain.get() * luck / 100);
    let found = next_at(state, depth).filter(|_| is_lucky);
    if let Some(relic) = found.or_else(|| ending_a_drought(game.view(), depth)) {
        record(game, Discovery::Relic(relic));
    }
}

pub fn found_of(state: &State<Mine>, region: Region) -> usize {
    Relic::set(region)
        .filter(|&it| state.flags().journal.has(Discovery::Relic(it)))
        .count()
}

/// The charm that a set gives. One that gives none gives a slot for a charm.
pub fn charm_for(region: Region) -> Option<Charm> {
    match region {
        Region::Shafts => Some(Charm::HareFoot),
        Region::Caverns => Some(Charm::MagpieFeather),
        Region::Rivers => Some(Charm::OwlEye),
        Region::Magma => Some(Charm::EmberHeart),
        Region::Bones => Some(Charm::ShortFuse),
        Region::Roots => Some(Charm::DeepBreath),
        Region::City => Some(Charm::Woodpecker),
        Region::Crystal | Region::Dawn => None,
    }
}

pub fn coins_for(state: &State<Mine>, region: Region) -> u64 {
    let nodes = state
        .tuning()
        .discovery
        .as_ref()
        .map_or(0, |it| it.set_reward_nodes.get());
    let last = Depth::new(*region.floors().end()).unwrap_or(Depth::FIRST);
    balance::node_value(last, state.tuning())
        .scaled(nodes.into(), 1)
        .round()
}

pub(crate) fn claim_set(game: &mut Play<'_>, region: Region) -> Result<(), Refusal> {
    buildings::reach_keeper(game.view(), Building::Museum)?;
    let state = game.state();
    require(
        !state.flags().journal.has(Discovery::Set(region)),
        Refusal::NoChange,
    )?;
    require(
        found_of(state, region) == Relic::set(region).count(),
        Refusal::IncompleteSet,
    )?;
    let coins = coins_for(state, region);
    record(game, Discovery::Set(region));
    game.emit(goods::Event::CoinsGained {
        coins,
        source: Source::Museum,
    });
    if let Some(charm) = charm_for(region) {
        charms::give(game, charm);
    }
    Ok(())
}
