//! The tiles that a small creature's attack covers, and a classic game's monsters'. Each of those has a near attack and a far one,
//! and none leaves the miner more than two steps from a safe tile.

use sunstone_engine::Dice;

use super::creature::{Act, Creature, Role};
use crate::systems::floor::terrain::Terrain;
use crate::values::context::Context;
use crate::values::geometry::TilePos;

/// Squared distances, in tiles.
const NEAR: i32 = 5;
const FAR: i32 = 40;
/// The chance that a monster makes a ranged attack in place of a step.
const FAR_PERCENT: u32 = 30;
const SPREAD: i32 = 8;

/// Returns the wind-up of an attack on the miner's tile, if the creature attacks from where it stands.
pub(super) fn choose(
    creature: &Creature,
    miner: TilePos,
    terrain: &Terrain<'_>,
    dice: &mut Dice,
) -> Option<Act> {
    let (here, distance) = (creature.to, creature.to.distance_squared(miner));
    let is_monster = creature.role == Role::Monster;
    let is_near = distance <= if is_monster { NEAR } else { 2 };
    if !(is_near || (is_monster && distance <= FAR && dice.chance(FAR_PERCENT))) {
        return None;
    }
    // `along` and `across` measure a tile along and across the line to the miner, scaled by that line's length.
    let (east, south) = if distance == 0 {
        (0, 1)
    } else {
        (miner.x - here.x, miner.y - here.y)
    };
    let along = |at: TilePos| (at.x - here.x) * east + (at.y - here.y) * south;
    let across = |at: TilePos| (at.x - here.x) * south - (at.y - here.y) * east;
    // `half_width` is in half tiles.
    let in_line = |at: TilePos, half_width: i32| {
        along(at) > 0 && 4 * across(at).pow(2) <= half_width.pow(2) * distance.max(1)
    };
    let splashes = [(); 4].map(|()| miner.offset(dice.within(-4..=4), dice.within(-4..=4)));
    let is_splashed = |at: TilePos| {
        splashes
            .iter()
            .any(|it| it.distance_squared(at) <= 1 && it.distance_squared(miner) > 8)
    };

    let covers = |at: TilePos| {
        let (from_here, from_miner) = (here.distance_squared(at), miner.distance_squared(at));
        match (creature.context, is_near) {
            _ if !is_monster => from_here <= 2 && from_miner <= 1,
            // The Broodmother spits, or charges.
            (Context::Nest, true) => from_miner <= 1 || is_splashed(at),
            (Context::Nest, false) => in_line(at, 3) && from_here <= distance + 12,
            // The Throned Star crosses two beams, or calls down stars.
            (Context::Meteor, true) => (at.x == miner.x || at.y == miner.y) && from_miner <= 36,
            (Context::Meteor, false) => from_miner <= 2 || is_splashed(at),
            // Old Thorn bristles, or sends up a ring of roots.
            (Context::Growth, true) => from_here <= NEAR,
            (Context::Growth, false) => (distance / 2..=distance * 3 / 2).contains(&from_here),
            // The Ash Warlord sweeps, or throws.
            (Context::Camp, true) => from_here <= 8 && along(at) >= 0,
            (Context::Camp, false) => in_line(at, 1),
        }
    };
    let tiles: Vec<_> = here
        .square(SPREAD)
        .filter(|&at| terrain.is_open(at) && covers(at))
        .collect();
    let is_charge = is_monster && creature.context == Context::Nest && !is_near;
    Some(Act::WindingUp {
        tiles,
        lands: if is_charge { miner } else { here },
    })
}
