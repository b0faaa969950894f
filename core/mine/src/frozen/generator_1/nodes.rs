//! Scatters ore, mostly in the pocket rooms and along their walls, and never across a way through.

use sunstone_engine::{Dice, Hundredths};

use super::Draft;
use crate::content::floor::{Floor, Node, Role};
use crate::content::tuning::Tuning;
use crate::values::geometry::TilePos;
use crate::values::ore::Ore;
use crate::values::place::Depth;

const TRIES_PER_NODE: u64 = 20;
/// How often a node is of the same ore as the last one in its room.
const VEIN_PERCENT: u32 = 40;

pub fn scatter(draft: &mut Draft<'_>, dice: &mut Dice) {
    let density = draft.tuning.floors.nodes_per_100_tiles.at(draft.depth);
    let wanted = density.scaled(draft.walkable().count() as u64, 100).round();
    let shares: Vec<(usize, u32)> = (draft.floor.rooms.iter().enumerate())
        .filter(|(_, room)| room.template.is_none())
        .map(|(index, room)| (index, if room.role == Role::Pocket { 5 } else { 2 }))
        .collect();
    let mut veins: Vec<Option<Node>> = vec![None; draft.floor.rooms.len()];

    for _ in 0..wanted * TRIES_PER_NODE {
        let Some(&index) = dice.weighted(&shares) else {
            break;
        };
        if draft.floor.nodes.len() as u64 >= wanted {
            break;
        }
        let room = &draft.floor.rooms[index];
        let reach = room.radius + 2;
        let at = room
            .centre
            .offset(dice.within(-reach..=reach), dice.within(-reach..=reach));
        let by_wall = at
            .ring()
            .iter()
            .any(|&near| draft.floor.tile(near).is_opaque());
        if !draft.is_bare(at) || !can_block(&draft.floor, at) || !(by_wall || dice.chance(35)) {
            continue;
        }
        match veins[index].filter(|_| dice.chance(VEIN_PERCENT)) {
            Some(node) => _ = draft.floor.nodes.insert(at, node),
            None => veins[index] = plant(draft, at, dice),
        }
    }
}

/// Rolls a node for this depth and puts it down. There is none if no ore occurs here.
pub fn plant(draft: &mut Draft<'_>, at: TilePos, dice: &mut Dice) -> Option<Node> {
    let &ore = dice.weighted(&ore_weights(draft.depth, draft.tuning))?;
    let node = node_at_depth(ore, draft.depth, draft.tuning);
    draft.floor.nodes.insert(at, node);
    Some(node)
}

/// Whether something solid can stand here, with every open tile around it still joined to the
/// others and every solid thing beside it still in reach.
pub fn can_block(floor: &Floor, at: TilePos) -> bool {
    let open = at.ring().map(|near| floor.is_open(near));
    // The open stretches of the ring are counted where they start, but for a lone corner, which
    // never depended on this tile.
    let starts =
        (0..8).filter(|&i| open[i] && !open[(i + 7) % 8] && (i % 2 == 0 || open[(i + 1) % 8]));
    let stays_joined = starts.count() == 1 || open == [true; 8];
    let is_solid = |side| floor.tile(side).is_walkable() && !floor.is_open(side);
    let has_other_way = |side: TilePos| side.sides().iter().any(|&s| s != at && floor.is_open(s));
    stays_joined
        && at
            .sides()
            .into_iter()
            .all(|side| !is_solid(side) || has_other_way(side))
}

/// How strongly each ore occurs at a depth.
pub fn ore_weights(depth: Depth, tuning: &Tuning) -> Vec<(Ore, u32)> {
    tuning
        .ores
        .iter()
        .map(|(&ore, facts)| (ore, facts.curve.whole(depth)))
        .collect()
}

pub fn node_at_depth(ore: Ore, depth: Depth, tuning: &Tuning) -> Node {
    let (facts, scale) = (tuning.ore(ore), &tuning.nodes);
    let hp = facts.hp.get().times(scale.hp_factor.at(depth));
    let abundance = scale
        .abundance_factor
        .at(depth)
        .scaled(facts.abundance.get().into(), 1);
    Node {
        ore,
        hp: Hundredths::whole(hp.round().max(1)),
        hardness: facts.hardness.get().times(scale.hardness_factor.at(depth)),
        abundance: abundance.round().max(1) as u32,
    }
}
