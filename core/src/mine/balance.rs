//! Figures that follow from a tuning, for whoever balances it.

use super::elevator;
use super::generator::{node_at_depth, ore_weights};
use super::item::{Ore, Tier};
use super::place::Depth;
use super::tools::{self, Pickaxe, Upgrades};
use super::tuning::Tuning;
use crate::{Hundredths, Tick};

/// The average over a depth's nodes of some figure of their ore.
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

/// The tier whose band a depth is in.
pub fn matched_tier(depth: Depth, tuning: &Tuning) -> Tier {
    Tier::ALL
        .into_iter()
        .rfind(|&tier| tools::band_start(tier, tuning) <= depth.get())
        .unwrap_or(Tier::FIRST)
}

/// How many swings a sound pickaxe with no upgrades takes over a node.
pub fn swings_to_mine(tier: Tier, ore: Ore, depth: Depth, tuning: &Tuning) -> u64 {
    let damage = Pickaxe::new(tier, Hundredths::ONE).damage(
        &Upgrades::default(),
        tuning.ore(ore).tier.get(),
        tuning,
    );
    node_at_depth(ore, depth, tuning).hp.0.div_ceil(damage.0)
}

/// The same in seconds, for the average node of a depth.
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
