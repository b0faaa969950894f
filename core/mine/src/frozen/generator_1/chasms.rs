//! Opens chasms, on a few floors and never on the main path: across a side tunnel, or in a ring
//! around an islet with a relic chest on it.

use sunstone_engine::Dice;

use super::Draft;
use super::noise::Noise;
use crate::content::floor::Tile;
use crate::content::prop::Prop;
use crate::values::geometry::TilePos;

const FIRST_DEPTH: u32 = 6;
const MOST: u32 = 3;
/// The widest tunnel that a chasm is laid across.
const LONGEST: i32 = 5;

pub fn split(draft: &mut Draft<'_>, dice: &mut Dice) {
    let percent = draft.tuning.floors.chasm_percent.whole(draft.depth);
    if draft.depth.get() < FIRST_DEPTH || !dice.chance(percent) {
        return;
    }
    let is_on_main_path = draft.main_path();
    let ground = draft.shuffled_ground(dice);
    let noise = Noise::new(draft, 1, dice);
    let crumbles = |at| noise.at(at) > -25;
    for _ in 0..=dice.below(MOST) {
        let (is_islet, width) = (dice.chance(30), dice.within(1..=3));
        let shape = |at| {
            if is_islet {
                ring(draft, at, &crumbles)
            } else {
                cut(draft, at, width, &crumbles)
            }
        };
        let is_free = |tiles: &[TilePos]| {
            let is_apart = |at: &TilePos| {
                at.square(3)
                    .all(|near| draft.floor.tile(near) != Tile::Chasm)
            };
            tiles.iter().all(|at| !is_on_main_path(*at) && is_apart(at))
        };
        let found = ground
            .iter()
            .find_map(|&at| Some((at, shape(at).filter(|tiles| is_free(tiles))?)));
        let Some((centre, tiles)) = found else {
            continue;
        };
        for at in tiles {
            draft.floor.tiles.set(at, Tile::Chasm);
            // The banks stay clear, so that a plank can be laid from either.
            at.square(1).for_each(|bank| draft.kept.set(bank, true));
        }
        if is_islet {
            draft.floor.props.insert(centre, Prop::RelicChest);
        }
    }
}

/// A round moat, one tile wide, or two where its outer bank `crumbles`.
fn ring(
    draft: &Draft<'_>,
    centre: TilePos,
    crumbles: &impl Fn(TilePos) -> bool,
) -> Option<Vec<TilePos>> {
    let is_moat = |&at: &TilePos| match at.distance_squared(centre) {
        4 | 5 => true,
        8..=10 => crumbles(at) && at.square(1).all(|near| draft.is_bare(near)),
        _ => false,
    };
    centre
        .square(3)
        .all(|at| draft.is_bare(at))
        .then(|| centre.square(3).filter(is_moat).collect())
}

/// A crack from wall to wall, which is up to `width` tiles wide where its far bank `crumbles`.
fn cut(
    draft: &Draft<'_>,
    start: TilePos,
    width: i32,
    crumbles: &impl Fn(TilePos) -> bool,
) -> Option<Vec<TilePos>> {
    [(1, 0), (0, 1)].into_iter().find_map(|(dx, dy)| {
        let widened = span(draft, start, (dx, dy))?.into_iter().flat_map(|edge| {
            let beyond = (1..width).map(move |row| edge.offset(dy * row, dx * row));
            [edge]
                .into_iter()
                .chain(beyond.take_while(|&at| draft.is_bare(at) && crumbles(at)))
        });
        Some(widened.collect())
    })
}

fn span(draft: &Draft<'_>, through: TilePos, (dx, dy): (i32, i32)) -> Option<Vec<TilePos>> {
    let at = |step: i32| through.offset(dx * step, dy * step);
    let wall = |sign: i32| {
        (0..=LONGEST)
            .map(|step| step * sign)
            .find(|&s| draft.floor.tile(at(s)) == Tile::Wall)
    };
    let tiles: Vec<_> = (wall(-1)? + 1..wall(1)?).map(at).collect();
    let fits = (2..=LONGEST as usize).contains(&tiles.len());
    (fits && tiles.iter().all(|&tile| draft.is_bare(tile))).then_some(tiles)
}
