//! What the logs of formats 1 to 3 start from. They do not hold it themselves.

use super::generator_1;
use crate::content::tuning::Tuning;

const SOUTH: u8 = 4;
const IN_THE_POUCH: u8 = 0;

/// The bytes of a `Live` of schema 1. A zero is also an empty list, no value, or a first variant.
pub fn live(tuning: &Tuning) -> Vec<u8> {
    let light = &tuning.sunstone;
    let charge_ticks =
        light.last_unit_seconds.ticks() + (light.units.get() - 1) * light.unit_seconds.ticks();
    let durability = tuning.pickaxe.tiers[0].durability.get().0;

    let in_town = [0u8; 4];
    let body = (generator_1::town().entry.centre(), [0u8; 5], SOUTH);
    let idle = [0u8; 5];
    let sunstones = (1u8, charge_ticks, 0u8, IN_THE_POUCH);
    let marker_and_crystal = [0u8; 4];
    let pickaxe = (1u8, [durability; 3]);
    let no_possessions = [0u8; 13];
    let live = (
        in_town,
        body,
        idle,
        sunstones,
        marker_and_crystal,
        pickaxe,
        no_possessions,
    );
    postcard::to_stdvec(&live).expect("numbers encode")
}
