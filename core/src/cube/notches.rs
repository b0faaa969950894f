//! The four kinds of notch. Each is worked out from the map by the rules of rolling, so none can lie.

use super::Live;
use super::geometry::{EDGE, Spot, Way};
use super::items::Whereabouts;
use super::rolling::Standing;
use super::works::Works;
use super::world::{Approach, Material, world};

/// How many steps up or down a piece can be, and still be taken for a neighbour.
const FURTHEST_ILLUSION: i16 = 4;

fn standing(works: &Works, at: Spot) -> Standing {
    Standing {
        at,
        works: *works,
        ..Standing::default()
    }
}

/// Whether a square's edge is notched: a crack in ice, a groove in carved stone, or a cut in a
/// walkway's rung. Each says that to roll off that side is death.
pub fn warns(works: &Works, at: Spot, way: Way) -> bool {
    let is_marked = match world().material(at) {
        Some(Material::Ice | Material::Carved) => true,
        Some(Material::Walkway | Material::Illusion) => seems_to_go_on(at, way),
        _ => false,
    };
    is_marked && standing(works, at).would_die(way)
}

/// Whether a walkway that is somewhere else is drawn just where the next square would be.
pub fn seems_to_go_on(at: Spot, way: Way) -> bool {
    let next = at.square().step(way);
    (-FURTHEST_ILLUSION..=FURTHEST_ILLUSION)
        .filter(|&steps| steps != 0)
        .any(|steps| {
            let double = next.offset(steps, steps).at(at.z + steps * EDGE);
            matches!(
                world().material(double),
                Some(Material::Walkway | Material::Illusion)
            )
        })
}

/// Whether ice or carved stone is notched in its middle: a cube lies on one of the eight squares round it.
pub fn points_to_a_cube(live: &Live, at: Spot) -> bool {
    let is_around = |it: Spot| it.x.abs_diff(at.x).max(it.y.abs_diff(at.y)) == 1;
    matches!(world().material(at), Some(Material::Ice | Material::Carved))
        && live
            .cubes
            .iter()
            .any(|it| matches!(*it, Whereabouts::Lying(spot) if is_around(spot)))
}

/// The notches beside a doorway: how many rolls straight through it are safe.
pub fn safe_rolls(doorway: Approach) -> usize {
    let start = standing(&Works::default(), doorway.from);
    std::iter::successors(Some(start), |it| it.after(doorway.way, |_| {})).count() - 1
}
