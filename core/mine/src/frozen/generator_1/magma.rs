//! Pools of magma: landmarks in the larger rooms, with ground all round them, off the main path.

use sunstone_engine::Dice;

use super::Draft;
use super::noise::Noise;
use crate::content::floor::Tile;
use crate::content::scenery::Beacon;
use crate::values::geometry::TilePos;

pub fn well_up(draft: &mut Draft<'_>, dice: &mut Dice) {
    if !dice.chance(draft.tuning.floors.magma_percent.whole(draft.depth)) {
        return;
    }
    let is_on_main_path = draft.main_path();
    let shore = Noise::new(draft, 2, dice);
    let ground = draft.shuffled_ground(dice);
    for _ in 0..=dice.below(3) {
        let pool = |centre: TilePos| {
            let shore = &shore;
            centre
                .square(3)
                .filter(move |&at| at.distance_squared(centre) * 100 <= 620 + 3 * shore.at(at))
        };
        let has_room =
            |at: TilePos| !is_on_main_path(at) && at.square(1).all(|near| draft.is_bare(near));
        let Some(&centre) = ground.iter().find(|&&centre| pool(centre).all(has_room)) else {
            return;
        };
        for at in pool(centre) {
            draft.floor.tiles.set(at, Tile::Magma);
        }
        draft.floor.beacons.insert(centre, Beacon::Magma);
    }
}
