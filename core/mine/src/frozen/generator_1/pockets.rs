//! Hides things in the walls: pockets, and veins of ore.

use sunstone_engine::Dice;

use super::{Draft, nodes};
use crate::content::floor::Tile;

/// Every wall beside open ground rolls. The winners are shuffled before the cap is applied, or
/// they would all be in the north.
pub fn hide(draft: &mut Draft<'_>, dice: &mut Dice) {
    let walls = &draft.tuning.walls;
    let floor = &mut draft.floor;
    let mut pockets: Vec<_> = (floor.tiles.positions())
        .filter(|&at| floor.tile(at) == Tile::Wall && !floor.props.contains_key(&at))
        .filter(|at| at.sides().into_iter().any(|side| floor.is_open(side)))
        .filter(|_| dice.chance(walls.pocket_percent.get()))
        .collect();
    dice.shuffle(&mut pockets);
    pockets.truncate(walls.most_pockets.get() as usize);
    pockets.sort();
    floor.pockets = pockets;
}

/// Veins lie within a short dig of the caves. Each holds about half a node.
pub fn embed_veins(draft: &mut Draft<'_>, dice: &mut Dice) {
    let per_10_000 = draft.tuning.walls.vein_percent.at(draft.depth).0;
    let weights = nodes::ore_weights(draft.depth, draft.tuning);
    let floor = &mut draft.floor;
    for at in floor.tiles.positions() {
        let is_vein = floor.tile(at) == Tile::Wall
            && u64::from(dice.below(10_000)) < per_10_000
            && at.square(2).any(|near| floor.tile(near).is_walkable())
            && !floor.pockets.contains(&at)
            && !floor.props.contains_key(&at);
        // The deeper of two rolls, so that a vein is worth the digging.
        if let Some(&ore) = is_vein
            .then(|| dice.weighted(&weights).max(dice.weighted(&weights)))
            .flatten()
        {
            let abundance = nodes::node_at_depth(ore, draft.depth, draft.tuning).abundance;
            floor.veins.insert(at, (ore, abundance.div_ceil(2)));
        }
    }
}
