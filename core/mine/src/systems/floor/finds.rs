//! Pockets, carts and relic chests. What each holds is rolled as it is opened.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Dice, Masks, Misfit, Tick};

use super::terrain::Terrain;
use crate::content::kit::Charm;
use crate::content::prop::{Prop, Purpose};
use crate::generator;
use crate::systems::input::Refusal;
use crate::systems::journal::relics;
use crate::systems::kit::charms;
use crate::systems::live::Live;
use crate::systems::miner::goods::{self, Source};
use crate::systems::miner::{backpack, reach, tools};
use crate::systems::travel::elevator;
use crate::systems::{Mine, Play, flags};
use crate::values::geometry::TilePos;
use crate::values::item::{Item, Supply};
use crate::values::ore::Ore;
use crate::values::place::Depth;

named_enum! {
    /// Something that can be opened.
    Cache {
        Pocket = "pocket",
        Cart = "cart",
        RelicChest = "relic_chest",
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finds {
    /// How many caches have been opened. It seeds the next roll.
    pub opened: u64,
    /// Recently emptied caches, and when each refills. This outlasts their floors, so that
    /// regenerating a floor does not refill them.
    emptied: Vec<(Depth, TilePos, Tick)>,
}

impl Finds {
    pub fn is_picked_over(&self, depth: Depth, at: TilePos, now: Tick) -> bool {
        self.emptied
            .iter()
            .any(|&(floor, tile, until)| (floor, tile) == (depth, at) && now < until)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    CacheOpened {
        cache: Cache,
        at: TilePos,
        restock_ticks: u32,
    },
}

pub(crate) fn search(game: &mut Play<'_>) -> Result<(), Refusal> {
    let at = reach::prop(game.view(), &Prop::all_for(Purpose::Search))?;
    let cache = match Terrain::here(game.view()).floor.props.get(&at) {
        Some(Prop::RelicChest) => Cache::RelicChest,
        _ => Cache::Cart,
    };
    open(game, cache, at);
    Ok(())
}

pub(crate) fn open(game: &mut Play<'_>, cache: Cache, at: TilePos) {
    let (state, tuning) = (game.state(), game.state().tuning().clone());
    let Some(depth) = state.live().place.depth() else {
        return;
    };
    let finds = &state.live().finds;
    let mut dice = state
        .seed()
        .dice("find", &[depth.get().into(), at.key(), finds.opened]);
    let is_picked_over = finds.is_picked_over(depth, at, game.now());
    let restock_ticks = if is_picked_over {
        0
    } else {
        tuning.finds.restock_seconds.ticks()
    };
    game.emit(Event::CacheOpened {
        cache,
        at,
        restock_ticks,
    });

    if !is_picked_over {
        relics::roll(game, cache, depth, at);
    }

    let odds = match cache {
        Cache::Pocket => &tuning.finds.pocket,
        Cache::Cart => &tuning.finds.cart,
        Cache::RelicChest => &tuning.finds.relic_chest,
    };
    let source = Source::Find(at);
    // A chest is too rare to hold only a spare blueprint.
    let is_known = |tier| game.state().flags().knows(tier);
    let would_let_down = cache == Cache::RelicChest
        && !tuning.is_classic()
        && tools::tiers_found_at(depth, &tuning).all(is_known);
    if is_picked_over {
        backpack::gain(game, Ore::Stone.into(), 1, source);
    } else if dice.chance(odds.blueprint_percent.get()) && !would_let_down {
        find_blueprint(game, depth, source);
    } else if dice.chance(odds.component_percent.get()) {
        backpack::gain(game, elevator::component(depth, &tuning).into(), 1, source);
    } else {
        find_ordinary(game, cache, depth, &mut dice, source);
    }
}

/// Teaches the lowest unknown blueprint of this depth, or else gives a spare copy of the highest.
fn find_blueprint(game: &mut Play<'_>, depth: Depth, source: Source) {
    let tiers: Vec<_> = tools::tiers_found_at(depth, game.state().tuning()).collect();
    if let Some(&tier) = tiers
        .iter()
        .find(|&&tier| !game.state().flags().knows(tier))
    {
        game.emit(flags::Event::BlueprintLearned { tier });
    } else if let Some(&tier) = tiers.last() {
        backpack::gain(game, Item::Blueprint(tier), 1, source);
    }
}

fn find_ordinary(game: &mut Play<'_>, cache: Cache, depth: Depth, dice: &mut Dice, source: Source) {
    if cache == Cache::Cart && dice.chance(45) {
        let supply =
            [Supply::Torch, Supply::Torch, Supply::Plank, Supply::Fuel][dice.below(4) as usize];
        return backpack::gain(game, supply.into(), 1 + dice.below(2), source);
    }
    let tuning = game.state().tuning().clone();
    let weights = generator::ore_weights(depth, &tuning);
    // Take the deepest ore of several rolls. Rarer caches get more rolls, and so better ore.
    let (rolls, halves_of_a_node) = match cache {
        Cache::Cart => (1, 1),
        Cache::Pocket => (3, 2),
        Cache::RelicChest => (5, 3),
    };
    let Some(&ore) = (0..rolls).filter_map(|_| dice.weighted(&weights)).max() else {
        return;
    };
    let count =
        (generator::node_at_depth(ore, depth, &tuning).abundance * halves_of_a_node).div_ceil(2);
    let more = count * charms::percent(game.state(), Charm::LivingRoot) / 100;
    backpack::gain(game, ore.into(), count + more, source);
    if cache == Cache::RelicChest {
        let coins = u64::from(count) * u64::from(tuning.ore(ore).price.get());
        game.emit(goods::Event::CoinsGained { coins, source });
    }
}

pub(crate) fn apply(
    live: &mut Live,
    masks: &mut Masks<Mine>,
    tick: Tick,
    &Event::CacheOpened {
        cache,
        at,
        restock_ticks,
    }: &Event,
) -> Result<(), Misfit> {
    let mask = live.mask(masks)?;
    mask.check_covers(at)?;
    Misfit::unless(
        cache == Cache::Pocket || mask.used.insert(at),
        "that was searched before",
    )?;
    let finds = &mut live.finds;
    finds.opened = finds.opened.wrapping_add(1);
    finds.emptied.extend(
        live.place
            .depth()
            .map(|depth| (depth, at, tick.after(restock_ticks))),
    );
    finds.emptied.retain(|&(_, _, until)| tick < until);
    Ok(())
}
