//! Fills hollows in the rooms with shallow water.

use sunstone_engine::Dice;

use super::Draft;
use super::noise::Noise;
use crate::content::floor::Tile;

pub fn pool(draft: &mut Draft<'_>, dice: &mut Dice) {
    let wetness = draft.tuning.floors.water.whole(draft.depth);
    let shore = Noise::new(draft, 2, dice);
    for room in draft.floor.rooms.clone() {
        if room.template.is_some() || !dice.chance(wetness * 4 / 5 + wetness.min(10)) {
            continue;
        }
        let reach = room.radius / 2;
        let middle = room
            .centre
            .offset(dice.within(-reach..=reach), dice.within(-reach..=reach));
        let widest = 150 + room.radius * wetness.cast_signed();
        let radius_hundredths = dice.within(widest / 2..=widest);
        for at in middle.square(widest / 50) {
            let distance_hundredths = (at.distance_squared(middle) * 10_000).isqrt();
            if distance_hundredths <= radius_hundredths * (200 + shore.at(at)) / 200
                && draft.is_bare(at)
            {
                draft.floor.tiles.set(at, Tile::Water);
            }
        }
    }
}
