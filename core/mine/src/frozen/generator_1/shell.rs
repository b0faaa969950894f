//! Wraps the caves in diggable wall, then bedrock, then void.

use sunstone_engine::Dice;

use super::Draft;
use super::noise::Noise;
use crate::content::floor::Tile;
use crate::values::geometry::TilePos;

const THICKEST_WALL: u16 = 5;
const BEDROCK: u16 = 2;

/// Rock that the caves surround stays wall, however thick, so that short cuts can be dug.
pub fn enclose(draft: &mut Draft<'_>, dice: &mut Dice) {
    let noise = Noise::new(draft, 6, dice);
    let tiles = &draft.floor.tiles;
    let caves = tiles
        .positions()
        .filter(|&at| !draft.floor.tile(at).is_opaque());
    let from_caves = tiles.spread(caves, THICKEST_WALL, |_| true);
    let is_shell = |at| {
        from_caves
            .to(at)
            .is_some_and(|steps| steps < THICKEST_WALL || noise.at(at) >= 0)
    };
    let outside = tiles.reach(TilePos::new(0, 0), |at| !is_shell(at));
    let is_coast = |at: TilePos| {
        !outside.reaches(at) && at.sides().into_iter().any(|side| outside.reaches(side))
    };
    let from_coast = tiles.spread(
        tiles.positions().filter(|&at| is_coast(at)),
        BEDROCK,
        |_| true,
    );

    for at in tiles.positions().filter(|&at| outside.reaches(at)) {
        let tile = if from_coast.reaches(at) {
            Tile::Bedrock
        } else {
            Tile::Void
        };
        draft.floor.tiles.set(at, tile);
    }
}
