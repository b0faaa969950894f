//! Special floors: which floors are, and how each kind differs. Every one has a relic chest more.

use std::ops::RangeInclusive;

use sunstone_engine::{Dice, Seed};

use super::VERSION;
use crate::content::landmark::Special;
use crate::content::prop::Prop;
use crate::content::scenery::{Beacon, Dressing};
use crate::content::tuning::Tuning;
use crate::content::tuning::bounded::Curve;
use crate::frozen::generator_1::{Draft, nodes};
use crate::values::place::Depth;

const KINDS: [(Special, RangeInclusive<u32>); 11] = [
    (Special::Motherlode, 3..=u32::MAX),
    (Special::Honeycomb, 11..=u32::MAX),
    (Special::Hoard, 31..=u32::MAX),
    (Special::AbandonedShift, 3..=80),
    (Special::Sunlit, 3..=100),
    (Special::Garden, 11..=60),
    (Special::Drowned, 25..=60),
    (Special::Furnace, 66..=100),
    (Special::Warren, 41..=u32::MAX),
    (Special::Hollow, 15..=100),
    (Special::Starlit, 101..=u32::MAX),
];

const MOTHERLODE_NODES: usize = 36;

pub fn special_floor(seed: Seed, depth: Depth, tuning: &Tuning) -> Option<Special> {
    let percent = tuning.discovery.as_ref()?.special_floor_percent.get();
    let mut dice = seed.dice("floor/special", &[VERSION.into(), depth.get().into()]);
    let kinds = KINDS.into_iter().filter(|it| it.1.contains(&depth.get()));
    let is_special = !depth.is_milestone() && dice.chance(percent);
    dice.pick(&Vec::from_iter(kinds.map(|it| it.0)))
        .copied()
        .filter(|_| is_special)
}

/// Returns the tuning that the ordinary passes make a special floor by.
pub fn tuning_for(special: Special, usual: &Tuning) -> Tuning {
    let mut tuning = usual.clone();
    let floors = &mut tuning.floors;
    let lights: &[Beacon] = match special {
        Special::Sunlit => &[Beacon::Sunbeam],
        Special::Garden => &[
            Beacon::MushroomCircle,
            Beacon::FloorMushrooms,
            Beacon::WallMushrooms,
        ],
        Special::Starlit => &[Beacon::GlowingMineral, Beacon::Fireflies],
        _ => &[],
    };
    if !lights.is_empty() {
        floors.beacon_percent = Curve::level(16);
        floors.beacons = lights.iter().map(|&it| (it, Curve::level(50))).collect();
    }
    match special {
        Special::Honeycomb => tuning.walls.vein_percent = Curve::level(14),
        Special::AbandonedShift => {
            floors.carts = Curve::level(9);
            floors.camp_percent = Curve::level(100);
            floors.dressing.insert(Dressing::Timber, Curve::level(3));
        }
        Special::Drowned => floors.water = Curve::level(100),
        Special::Furnace => {
            floors.magma_percent = Curve::level(100);
            floors.dressing.insert(Dressing::Vent, Curve::level(1));
        }
        Special::Warren => {
            (floors.rooms, floors.room_radius) = (Curve::level(26), Curve::level(3));
            (floors.loop_percent, floors.tunnel_width) = (Curve::level(70), Curve::level(10));
        }
        _ => {}
    }
    tuning
}

/// Adds a special floor's chests, and a motherlode's ore: the deepest of four rolls.
pub fn enrich(draft: &mut Draft<'_>, dice: &mut Dice) {
    let Some(special) = draft.floor.special else {
        return;
    };
    let weights = nodes::ore_weights(draft.depth, draft.tuning);
    let ore = (0..4)
        .filter_map(|_| dice.weighted(&weights))
        .max()
        .filter(|_| special == Special::Motherlode);
    let node = ore.map(|&it| nodes::node_at_depth(it, draft.depth, draft.tuning));
    let chests = if special == Special::Hoard { 4 } else { 1 };
    let mut ground = draft.shuffled_ground(dice).into_iter();
    for number in 0..chests + node.map_or(0, |_| MOTHERLODE_NODES) {
        let Some(at) = ground.find(|&at| draft.is_bare(at) && nodes::can_block(&draft.floor, at))
        else {
            return;
        };
        match node.filter(|_| number >= chests) {
            Some(node) => _ = draft.floor.nodes.insert(at, node),
            None => _ = draft.floor.props.insert(at, Prop::RelicChest),
        }
    }
}
