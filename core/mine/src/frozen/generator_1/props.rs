//! Leaves behind what earlier miners did: carts, relic chests, a dumbwaiter, a burning lamp.

use sunstone_engine::Dice;

use super::{Draft, nodes};
use crate::content::floor::Tile;
use crate::content::prop::Prop;
use crate::values::geometry::TilePos;

/// Nothing to search is nearer the ladder than this.
const FROM_ENTRY: i32 = 12;

pub fn place(draft: &mut Draft<'_>, dice: &mut Dice) {
    let (odds, depth) = (&draft.tuning.floors, draft.depth);
    for prop in draft
        .floor
        .props
        .values_mut()
        .filter(|prop| **prop == Prop::Lamppost)
    {
        if dice.chance(odds.lit_lamppost_percent.whole(depth)) {
            *prop = Prop::LitLamppost;
        }
    }

    let entry = draft.floor.entry;
    let ground = draft.shuffled_ground(dice).into_iter();
    let mut spots = ground.filter(|at| at.distance_squared(entry) > FROM_ENTRY.pow(2));
    let carts = (odds.carts.at(depth).0 + u64::from(dice.below(100))) / 100;
    let chests = dice
        .chance(odds.relic_chest_percent.whole(depth))
        .then_some(Prop::RelicChest);
    for prop in (0..carts).map(|_| Prop::Cart).chain(chests) {
        let spot = spots.find(|&at| draft.is_bare(at) && nodes::can_block(&draft.floor, at));
        draft.floor.props.extend(spot.map(|at| (at, prop)));
    }

    let is_under_a_face = |at: &TilePos| {
        draft.is_bare(*at) && (-1..=1).all(|dx| draft.floor.tile(at.offset(dx, -1)) == Tile::Wall)
    };
    if dice.chance(odds.dumbwaiter_percent.whole(depth))
        && let Some(at) = spots.find(is_under_a_face)
    {
        draft.floor.props.insert(at.offset(0, -1), Prop::Dumbwaiter);
        draft.kept.set(at, true);
    }
}
