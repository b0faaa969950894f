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
/// No ground is higher than this many squares.
const HIGHEST_SQUARES: i16 = 11;

fn standing(world: &World, works: &Works, at: Spot) -> PuzzleState {
    PuzzleState {
        at,
        works: *works,
        ..PuzzleState::at_start(world)
    }
}

/// Whether a square's edge is notched, which warns that rolling off that side is fatal. Ice and carved stone have a notch
/// at every such edge, and other ground where the edge looks like a way on.
pub fn warns(world: &World, works: &Works, at: Spot, way: Way) -> bool {
    let is_always_marked = matches!(world.material(at), Some(Material::Ice | Material::Carved));
    standing(world, works, at).would_die(world, way)
        && (is_always_marked || looks_like_a_way_on(world, works, at, way))
}

/// Whether any ground is drawn just where the next square would be. The camera looks along the diagonal of a cube, so
/// that is ground so many squares further south-east and as many higher, or further north-west and lower.
fn looks_like_a_way_on(world: &World, works: &Works, at: Spot, way: Way) -> bool {
    let next = at.square().step(way);
    (1 - at.z / EDGE..=HIGHEST_SQUARES).any(|steps| {
        let mut solids = works.solids(world, next.offset(steps, steps));
        // A plinth is one voxel higher.
        solids.any(|it| (0..=1).contains(&(it.top - at.z - steps * EDGE)))
    })
}

/// Whether an edge is part of an optical illusion, at which nothing but a notch may tell a drop from a step.
pub fn is_illusory(world: &World, at: Spot, way: Way) -> bool {
    match world.material(at) {
        Some(Material::Illusion) => true,
        Some(Material::Walkway) => seems_to_go_on(world, at, way),
        _ => false,
    }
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
