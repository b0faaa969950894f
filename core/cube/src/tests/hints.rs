//! The notches tell the truth, and the illusion is revealed.

use super::*;
use crate::geometry::Section;
use crate::notches;
use crate::rolling::Cutscene;
use crate::works::Works;
use crate::world::Material;

#[test]
fn a_notched_edge_kills_and_a_bare_edge_of_ice_or_carved_stone_does_not() {
    let mut notched = Vec::new();
    for square in Section::ALL.into_iter().flat_map(|it| it.zone().squares()) {
        for span in World::newest().column(square) {
            for way in Way::ALL {
                let (at, is_always_marked) = (
                    square.at(span.top),
                    matches!(span.material, Material::Ice | Material::Carved),
                );
                let warns =
                    notches::warns(World::newest(), &Works::at_start(World::newest()), at, way);
                if warns || is_always_marked {
                    let mut scene = Scene::carrying(0, at);
                    assert_eq!(
                        scene.roll(&[way]).death().is_some(),
                        warns,
                        "{at:?} {way:?}"
                    );
                    notched.extend(warns.then_some(span.material));
                }
            }
        }
    }
    assert!(
        [Material::Ice, Material::Carved, Material::Illusion]
            .iter()
            .all(|it| notched.contains(it))
    );
}

#[test]
fn a_rung_is_notched_where_a_walkway_only_seems_to_go_on() {
    let warned = |at| {
        Way::ALL
            .map(|way| notches::warns(World::newest(), &Works::at_start(World::newest()), at, way))
    };
    assert_eq!(warned(spot(14, 26, 30)), [true, false, false, false]);
    assert_eq!(warned(spot(17, 13, 35)), [true, false, false, false]);
    assert_eq!(warned(spot(25, 33, 10)), [false; 4]);
}

#[test]
fn a_middle_notch_points_to_a_cube_for_as_long_as_it_lies_there() {
    let (mut scene, beside) = (Scene::at(66, 18, 10), spot(66, 13, 10));
    assert!(notches::points_to_a_cube(
        World::newest(),
        scene.live(),
        beside
    ));
    assert!(!notches::points_to_a_cube(
        World::newest(),
        scene.live(),
        spot(66, 14, 10)
    ));
    assert!(!notches::points_to_a_cube(
        World::newest(),
        scene.go_to(spot(66, 12, 10)).live(),
        beside
    ));
}

#[test]
fn a_doorways_notches_count_the_safe_rolls_to_a_hidden_cube() {
    assert_eq!(World::newest().doorways.len(), 2);
    for &doorway in &World::newest().doorways {
        let mut scene = Scene::opened("tower lift", doorway.from);
        scene.roll(&vec![
            doorway.way;
            notches::safe_rolls(World::newest(), doorway)
        ]);
        assert!(scene.death().is_none() && World::newest().homes.contains(&scene.place()));
        assert!(scene.roll(&[doorway.way]).death().is_some());
    }
}

#[test]
fn the_first_step_on_the_last_lift_reveals_the_illusion_for_good() {
    let mut scene = Scene::opened("illusion gap", spot(19, 3, 35));
    assert!(matches!(
        scene.tip(East).wait(20).live().pose,
        Pose::Watching {
            sight: Cutscene::Reveal,
            ..
        }
    ));
    assert!(matches!(
        scene.settle().roll(&[West]).tip(East).wait(20).live().pose,
        Pose::Resting { .. }
    ));
    assert!(scene.die().state().flags().is_revealed);
}

/// How many of a square's 25 voxels the camera sees. It looks along the diagonal of a cube.
fn in_sight(at: Spot) -> usize {
    let works = Works::at_start(World::newest());
    let is_clear = |&voxel: &i16| {
        (1..60).all(|far| {
            let (east, south, z) = (
                2 * (voxel % 5 + far) + 1,
                2 * (voxel / 5 + far) + 1,
                at.z + far,
            );
            let mut solids =
                works.solids(World::newest(), at.square().offset(east / 10, south / 10));
            !solids.any(|it| (it.bottom..it.top).contains(&z))
        })
    };
    (0..25).filter(is_clear).count()
}

#[test]
fn every_key_switch_and_spawn_point_is_in_sight_and_every_hidden_cube_has_a_notch() {
    let (world, live) = (World::newest(), Live::default());
    let marked = world
        .features
        .iter()
        .filter(|it| !matches!(it.1, crate::world::Feature::Home(_)));
    let unseen: Vec<_> = marked.filter(|it| in_sight(*it.0) < 15).collect();
    assert!(unseen.is_empty(), "{unseen:?}");

    let is_hinted = |home: Spot| {
        let around = (0..9).map(|it| home.square().offset(it % 3 - 1, it / 3 - 1));
        let mut tops =
            around.flat_map(|square| world.column(square).iter().map(move |it| square.at(it.top)));
        let is_behind = |&doorway: &crate::world::Approach| {
            (0..notches::safe_rolls(World::newest(), doorway))
                .fold(doorway.from, |at, _| at.step(doorway.way))
                == home
        };
        tops.any(|it| notches::points_to_a_cube(World::newest(), &live, it))
            || world.doorways.iter().any(is_behind)
    };
    let lost: Vec<_> = world
        .homes
        .into_iter()
        .filter(|&it| in_sight(it) < 8 && !is_hinted(it))
        .collect();
    assert!(lost.is_empty(), "{lost:?}");
    assert!(world.homes.into_iter().any(|it| in_sight(it) == 0));
}
