//! Figures that follow from a tuning, for whoever balances it.

use std::ops::RangeInclusive;

use sunstone_engine::{Hundredths, Tick};

use super::miner::tools::{self, Pickaxe, Upgrades};
use super::travel::elevator;
use crate::content::tuning::Tuning;
use crate::content::tuning::coherence::Flaw;
use crate::generator::{node_at_depth, ore_weights};
use crate::values::item::Tier;
use crate::values::ore::Ore;
use crate::values::place::Depth;

/// The last floor that the curves are designed for.
pub const DESIGNED_DEPTH: u32 = 200;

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
pub fn uncarriable_elevator(tuning: &Tuning) -> Option<Flaw> {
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
        .map(|depth| {
            let problem = format!("No backpack can carry the parts for the elevator on {depth}.");
            Flaw::at("milestones.elevator_", depth.get()..=depth.get(), problem)
        })
}

/// Returns each run of floors, down to [`DESIGNED_DEPTH`], of which something is so.
fn runs(is_so: impl Fn(Depth) -> bool) -> Vec<RangeInclusive<u32>> {
    let depths: Vec<_> = (1..=DESIGNED_DEPTH)
        .filter(|&it| Depth::new(it).is_some_and(&is_so))
        .collect();
    depths
        .chunk_by(|above, below| above + 1 == *below)
        .map(|run| run[0]..=run[run.len() - 1])
        .collect()
}

fn describe(depths: &RangeInclusive<u32>) -> String {
    match (depths.start(), depths.end()) {
        (first, last) if first == last => format!("on L{first}"),
        (first, last) => format!("from L{first} to L{last}"),
    }
}

/// Returns what a tuning is not refused for, but is unlikely to be meant.
pub fn warnings(tuning: &Tuning) -> Vec<Flaw> {
    let mut found = Vec::new();
    for depths in runs(|depth| ore_weights(depth, tuning).iter().all(|it| it.1 == 0)) {
        found.push(Flaw::at(
            "ores.",
            depths.clone(),
            format!("No ore occurs {}.", describe(&depths)),
        ));
    }
    for tier in Tier::ALL {
        let (ore, band) = (
            tuning.pickaxe.tiers[tier.index()].ore,
            tools::band_start(tier, tuning),
        );
        if let Some(start) = tuning.ore(ore).curve.start().filter(|it| it.get() > band) {
            let problem = format!(
                "The tier {} pickaxe is meant from L{band}, but its {ore} first occurs on {start}.",
                tier.get()
            );
            found.push(Flaw::of_ore(ore, band..=start.get() - 1, problem));
        }
    }
    for (&ore, facts) in &tuning.ores {
        let needed = facts.tier.get();
        if let Some(depths) =
            runs(|depth| facts.curve.whole(depth) > 0 && matched_tier(depth, tuning).get() < needed)
                .first()
        {
            let problem = format!(
                "There is {ore} {}, before the tier {needed} pickaxe that it needs.",
                describe(depths)
            );
            found.push(Flaw::of_ore(ore, depths.clone(), problem));
        }
    }
    let hazards = &tuning.hazards;
    let has_no_kind = |depth| {
        [&hazards.gas, &hazards.flood, &hazards.dermin]
            .iter()
            .all(|it| it.whole(depth) == 0)
    };
    for depths in runs(|depth| depth >= hazards.first_depth && has_no_kind(depth)) {
        found.push(Flaw::at(
            "hazards.",
            depths.clone(),
            format!("No kind of hazard has any weight {}.", describe(&depths)),
        ));
    }
    found
}
