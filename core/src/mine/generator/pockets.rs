//! Hides pockets in the walls.

use super::Draft;
use crate::Dice;
use crate::mine::floor::Tile;

/// Every wall beside open ground rolls. The winners are shuffled before the cap is applied, or
/// they would all be in the north.
pub fn hide(draft: &mut Draft<'_>, dice: &mut Dice) {
    let walls = &draft.tuning.walls;
    let floor = &mut draft.floor;
    let mut pockets: Vec<_> = (floor.tiles.positions())
        .filter(|&at| floor.tile(at) == Tile::Wall)
        .filter(|at| at.sides().into_iter().any(|side| floor.is_open(side)))
        .filter(|_| dice.chance(walls.pocket_percent.get()))
        .collect();
    dice.shuffle(&mut pockets);
    pockets.truncate(walls.most_pockets.get() as usize);
    pockets.sort();
    floor.pockets = pockets;
}
