//! The four kinds of notch, which are hints cut into the ground. Each is computed from the map by the rules of rolling,
//! so it is always accurate.

use crate::Live;
use crate::geometry::{EDGE, Spot, Way};
use crate::items::Whereabouts;
use crate::rolling::PuzzleState;
use crate::works::Works;
use crate::world::{Approach, Material, World};

/// How many steps above or below a piece can be, and still look adjacent on screen.
const FURTHEST_ILLUSION: i16 = 4;

fn standing(world: &World, works: &Works, at: Spot) -> PuzzleState {
    PuzzleState {
        at,
        works: *works,
        ..PuzzleState::at_start(world)
    }
}

/// Whether a square's edge is notched: a crack in ice, a groove in carved stone, or a cut in a walkway's rung. Each
/// warns that rolling off that side is fatal.
pub fn warns(world: &World, works: &Works, at: Spot, way: Way) -> bool {
    let is_marked = match world.material(at) {
        Some(Material::Ice | Material::Carved) => true,
        Some(Material::Walkway | Material::Illusion) => seems_to_go_on(world, at, way),
        _ => false,
    };
    is_marked && standing(world, works, at).would_die(world, way)
}

/// Whether a walkway at another height lines up on screen with the next square, as an optical illusion.
pub fn seems_to_go_on(world: &World, at: Spot, way: Way) -> bool {
    let next = at.square().step(way);
    (-FURTHEST_ILLUSION..=FURTHEST_ILLUSION)
        .filter(|&steps| steps != 0)
        .any(|steps| {
            let double = next.offset(steps, steps).at(at.z + steps * EDGE);
            matches!(
                world.material(double),
                Some(Material::Walkway | Material::Illusion)
            )
        })
}

/// Whether ice or carved stone is notched in its middle: a cube lies on one of the eight squares round it.
pub fn points_to_a_cube(world: &World, live: &Live, at: Spot) -> bool {
    let is_around = |it: Spot| it.x.abs_diff(at.x).max(it.y.abs_diff(at.y)) == 1;
    matches!(world.material(at), Some(Material::Ice | Material::Carved))
        && live
            .cubes
            .iter()
            .any(|it| matches!(*it, Whereabouts::Lying(spot) if is_around(spot)))
}

/// Returns how many rolls straight through a doorway are safe, which the notches beside it show.
pub fn safe_rolls(world: &World, doorway: Approach) -> usize {
    let start = standing(world, &Works::at_start(world), doorway.from);
    std::iter::successors(Some(start), |it| it.after(world, doorway.way, |_| {})).count() - 1
}
