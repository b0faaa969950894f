//! Roughens the walls, and fills in any hollow that this leaves cut off.

use sunstone_engine::Dice;

use super::Draft;
use crate::content::floor::Tile;
use crate::values::geometry::TilePos;

/// Bites notches out of flat faces, and wears away splinters of rock.
pub fn weather(draft: &mut Draft<'_>, dice: &mut Dice) {
    let percent = 4 + draft.tuning.floors.raggedness.whole(draft.depth) / 8;
    erode(draft, |_, open_ring| open_ring >= 3 && dice.chance(percent));
    erode(draft, |open_sides, open_ring| {
        open_sides >= 3 && open_ring >= 6
    });
}

/// Carves, all at once, the walls beside open ground that `crumbles` picks by how much of it is around them.
fn erode(draft: &mut Draft<'_>, mut crumbles: impl FnMut(usize, usize) -> bool) {
    let floor = &draft.floor;
    let open = |tiles: &[TilePos]| {
        tiles
            .iter()
            .filter(|&&at| floor.tile(at).is_walkable())
            .count()
    };
    let crumbled: Vec<_> = (floor.tiles.positions())
        .filter(|&at| floor.tile(at) == Tile::Wall)
        .filter(|&at| match open(&at.sides()) {
            0 => false,
            sides => crumbles(sides, open(&at.ring())),
        })
        .collect();
    for at in crumbled {
        draft.carve(at);
    }
}

/// Turns ground that cannot be reached from the entry back into rock.
pub fn seal_orphans(draft: &mut Draft<'_>, _: &mut Dice) {
    let floor = &mut draft.floor;
    let reached = floor
        .tiles
        .reach(floor.entry, |at| floor.tile(at).is_walkable());
    for at in floor.tiles.positions().filter(|&at| !reached.reaches(at)) {
        floor.tiles.set(at, Tile::Wall);
    }
    floor.nodes.retain(|&at, _| reached.reaches(at));
    floor.dressing.retain(|&at, _| reached.reaches(at));
    floor.props.retain(|&at, _| reached.reaches(at));
    floor.beacons.retain(|&at, _| reached.reaches(at));
}
