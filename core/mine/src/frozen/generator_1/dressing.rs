//! Dresses a floor in its biome's scenery.

use sunstone_engine::Dice;

use super::Draft;
use crate::content::floor::Tile;
use crate::content::scenery::Dressing;
use crate::values::geometry::TilePos;

pub fn scatter(draft: &mut Draft<'_>, dice: &mut Dice) {
    let ground = draft.shuffled_ground(dice);
    for (&dressing, density) in &draft.tuning.floors.dressing {
        let wanted = density
            .at(draft.depth)
            .scaled(ground.len() as u64, 100)
            .round();
        let (skipped, rest) = ground.split_at(dice.below(ground.len() as u32) as usize);
        let mut spots = rest.iter().chain(skipped);
        for _ in 0..wanted {
            let Some(&at) = spots.find(|&&at| draft.is_bare(at) && suits(draft, dressing, at))
            else {
                break;
            };
            let tiles: Vec<_> = match dressing {
                Dressing::Rails => (0..dice.within(3..=7))
                    .map(|east| at.offset(east, 0))
                    .collect(),
                // Vents come in clusters.
                Dressing::Vent => vec![at, at.offset(2, dice.within(-1..=1)), at.offset(0, 2)],
                _ => vec![at],
            };
            for at in tiles {
                if !draft.is_bare(at) {
                    break;
                }
                draft.floor.dressing.insert(at, dressing);
            }
        }
    }
}

fn suits(draft: &Draft<'_>, dressing: Dressing, at: TilePos) -> bool {
    let is_near = |tile| at.ring().iter().any(|&near| draft.floor.tile(near) == tile);
    match dressing {
        Dressing::Timber => {
            let wall = at.offset(0, -1);
            let floor = &draft.floor;
            floor.tile(wall) == Tile::Wall
                && !floor.pockets.contains(&wall)
                && !floor.beacons.contains_key(&wall)
        }
        Dressing::Stalagmites => is_near(Tile::Wall),
        Dressing::Reeds => is_near(Tile::Water),
        Dressing::Rails => (0..3).all(|east| draft.is_bare(at.offset(east, 0))),
        _ => true,
    }
}
