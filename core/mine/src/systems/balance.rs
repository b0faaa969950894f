//! Figures that follow from a tuning, for whoever balances it.

use sunstone_engine::{Hundredths, Tick};

use super::miner::tools::{self, Pickaxe, Upgrades};
use super::travel::elevator;
use crate::content::tuning::Tuning;
use crate::generator::{node_at_depth, ore_weights};
use crate::values::item::Tier;
use crate::values::ore::Ore;
use crate::values::place::Depth;

/// Averages a per-ore figure over the nodes at a depth.
pub fn average_at(depth: Depth, tuning: &Tuning, figure: impl Fn(Ore) -> Hundredths) -> Hundredths {
    let weights = ore_weights(depth, tuning);
    let weighted = weights
        .iter()
        .map(|&(ore, weight)| figure(ore).scaled(weight.into(), 1));
    let total = weights.iter().map(|&(_, weight)| u64::from(weight)).sum();
    weighted
        .fold(Hundredths::ZERO, Hundredths::plus)
        .scaled(1, total)
}

/// Returns the pickaxe tier that is meant for a depth.
pub fn matched_tier(depth: Depth, tuning: &Tuning) -> Tier {
    Tier::ALL
        .into_iter()
        .rfind(|&tier| tools::band_start(tier, tuning) <= depth.get())
        .unwrap_or(Tier::FIRST)
}

/// Returns how many swings an intact pickaxe with no upgrades needs to mine a node.
pub fn swings_to_mine(tier: Tier, ore: Ore, depth: Depth, tuning: &Tuning) -> u64 {
    let damage = Pickaxe::new(tier, Hundredths::ONE).damage(
        &Upgrades::default(),
        tuning.ore(ore).tier.get(),
        tuning,
    );
    node_at_depth(ore, depth, tuning).hp.0.div_ceil(damage.0)
}

/// Returns how many seconds the average node of a depth takes to mine.
pub fn seconds_to_mine(tier: Tier, depth: Depth, tuning: &Tuning) -> Hundredths {
    let swings = average_at(depth, tuning, |ore| {
        Hundredths::whole(swings_to_mine(tier, ore, depth, tuning))
    });
    swings.scaled(
        tools::swing_ticks(&Upgrades::default(), tuning).into(),
        Tick::PER_SECOND.into(),
    )
}

/// What the average node of a depth sells for.
pub fn node_value(depth: Depth, tuning: &Tuning) -> Hundredths {
    average_at(depth, tuning, |ore| {
        let abundance = node_at_depth(ore, depth, tuning).abundance;
        Hundredths::whole(u64::from(abundance) * u64::from(tuning.ore(ore).price.get()))
    })
}

/// The first elevator, down to L300, whose parts do not fit in a fully upgraded backpack.
pub fn uncarriable_elevator(tuning: &Tuning) -> Option<Depth> {
    let (backpack, upgrades) = (&tuning.backpack, &tuning.upgrades);
    let slots = backpack.slots.get() + upgrades.backpack_slots.get() * upgrades.levels.len() as u32;
    (1..=300)
        .filter_map(Depth::new)
        .filter(|depth| depth.is_milestone())
        .find(|&depth| {
            let parts = elevator::requirement(depth, tuning).items;
            parts
                .iter()
                .map(|(_, count)| count.div_ceil(backpack.stack.get()))
                .sum::<u32>()
                > slots
        })
}
