//! Rivers, which run right across a floor through rooms and rock alike, and the falls that feed them.

use sunstone_engine::Dice;

use crate::content::floor::Tile;
use crate::content::scenery::Dressing;
use crate::frozen::generator_1::noise::Noise;
use crate::frozen::generator_1::{Draft, MARGIN};
use crate::values::geometry::TilePos;

const FALLS_APART: i32 = 14;
/// A fall needs so much of the five by five tiles below it to be water.
const LEAST_WATER: usize = 11;

fn river_count(draft: &Draft<'_>) -> i32 {
    let water = draft.tuning.floors.water.whole(draft.depth);
    let least = draft
        .tuning
        .discovery
        .as_ref()
        .map(|it| it.river_water.get());
    least.map_or(0, |least| {
        i32::from(water >= least) + i32::from(water * 2 >= least * 3)
    })
}

pub fn cut(draft: &mut Draft<'_>, dice: &mut Dice) {
    let (width, height) = (draft.floor.tiles.width(), draft.floor.tiles.height());
    let count = river_count(draft);
    for river in 1..=count {
        let (bends, breadths) = (Noise::new(draft, 13, dice), Noise::new(draft, 5, dice));
        let (middle, slope) = (height * river / (count + 1), dice.within(-25..=25));
        let row_at =
            |x: i32| middle + (x - width / 2) * slope / 100 + bends.at(TilePos::new(x, 0)) / 11;
        for x in MARGIN..width - MARGIN {
            // Each column reaches to the next one's row, so that a steep bend leaves no gap.
            let (here, next) = (row_at(x), row_at(x + 1));
            let breadth = breadths.at(TilePos::new(x, 0));
            let (north, south) = (
                here.min(next) - i32::from(breadth > -30),
                here.max(next) + 1 + i32::from(breadth > 35),
            );
            for y in north - 1..=south + 1 {
                let at = TilePos::new(x, y);
                if (north..=south).contains(&y) && draft.is_workable(at) {
                    draft.floor.tiles.set(at, Tile::Water);
                } else if breadths.at(at) > -20 && draft.floor.tile(at) == Tile::Wall {
                    draft.carve(at);
                }
            }
        }
    }
}

/// Hangs falls on plain rock faces over broad water, on a floor that has rivers or would have.
pub fn spill(draft: &mut Draft<'_>, dice: &mut Dice) {
    if river_count(draft) == 0 {
        return;
    }
    let mut falls: Vec<TilePos> = Vec::new();
    for at in draft.shuffled_ground(dice) {
        let (floor, wall) = (&draft.floor, at.offset(0, -1));
        let is_plain = || {
            !floor.pockets.contains(&wall)
                && !floor.beacons.contains_key(&wall)
                && !floor.props.contains_key(&wall)
        };
        let water_below = || {
            at.offset(0, 2)
                .square(2)
                .filter(|&it| floor.tile(it) == Tile::Water)
                .count()
        };
        if floor.tile(at) == Tile::Water
            && (-1..=1).all(|east| floor.tile(wall.offset(east, 0)) == Tile::Wall)
            && falls
                .iter()
                .all(|it| it.distance_squared(at) > FALLS_APART.pow(2))
            && is_plain()
            && water_below() >= LEAST_WATER
        {
            falls.push(at);
        }
    }
    draft
        .floor
        .dressing
        .extend(falls.into_iter().map(|at| (at, Dressing::Waterfall)));
}
