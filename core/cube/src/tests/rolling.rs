//! Rolling, balancing, steps, water and ice.

use std::collections::BTreeSet;

use super::*;
use crate::checkpoint::Death;
use crate::faces::{Face, Orientation};

#[test]
fn rolling_gives_the_24_orientations_of_a_real_cube_and_no_other() {
    let mut reached = BTreeSet::from([Orientation::UPRIGHT]);
    for _ in 0..6 {
        reached.extend(
            reached
                .clone()
                .into_iter()
                .flat_map(|it| Way::ALL.map(|way| it.rolled(way))),
        );
    }
    let all = (0..216).map(|it| Orientation {
        down: Face::ALL[it % 6],
        north: Face::ALL[it / 6 % 6],
        east: Face::ALL[it / 36],
    });
    assert_eq!(reached.len(), 24);
    assert_eq!(
        all.filter(|it| it.is_possible()).collect::<BTreeSet<_>>(),
        reached
    );
}

#[test]
fn a_gentle_press_rolls_one_square_any_way_and_puts_the_leading_face_down() {
    for way in Way::ALL {
        let mut scene = Scene::at(33, 40, 10);
        let leading = scene.live().standing.faces.face(Side::of(way));
        scene.send(Input::Steer(way));
        scene.wait(8).send(Input::LetGo);
        scene.wait(60);
        assert_eq!(
            (scene.place(), scene.live().standing.faces.down),
            (spot(33, 40, 10).step(way), leading)
        );
    }
}

#[test]
fn a_held_direction_rolls_on_at_full_speed() {
    let mut scene = Scene::at(30, 40, 10);
    scene.send(Input::Steer(East));
    assert_eq!(scene.wait(10 * 14).place(), spot(40, 40, 10));
}

#[test]
fn letting_go_before_the_tipping_point_pulls_back_and_after_it_does_not() {
    for (ticks, x) in [(7, 33), (8, 34)] {
        let mut scene = Scene::at(33, 40, 10);
        scene.send(Input::Steer(East));
        scene.wait(ticks).send(Input::LetGo);
        assert_eq!(scene.settle().place().x, x);
    }
}

#[test]
fn a_lean_in_an_illusion_is_the_same_whether_the_next_step_is_there_or_not() {
    let world = World::newest();
    let mut outcomes = BTreeSet::new();
    for &at in world
        .reachable()
        .iter()
        .filter(|it| world.material(**it) == Some(crate::world::Material::Illusion))
    {
        for way in Way::ALL {
            let mut scene = Scene::carrying(0, at);
            let Some(next) = scene.live().standing.attempt(world, way) else {
                continue;
            };
            scene.send(Input::Steer(way));
            assert!(
                scene.saw(body::Event::Leaned {
                    way,
                    began: Tick(0),
                    tips: Tick(8),
                    is_over_a_drop: false
                }),
                "{at:?}"
            );
            scene.wait(7).send(Input::LetGo);
            assert_eq!((scene.settle().place(), scene.death()), (at, None));
            outcomes.insert(next.is_fatal());
        }
    }
    assert_eq!(outcomes.len(), 2);
}

#[test]
fn the_cube_can_be_balanced_over_a_drop_for_as_long_as_one_likes() {
    let mut scene = Scene::at(45, 33, 15);
    scene.send(Input::Steer(North));
    scene.wait(8);
    for _ in 0..50 {
        scene.wait(6).send(Input::LetGo);
        scene.wait(6).send(Input::Steer(North));
        assert!(
            matches!(scene.live().pose, Pose::Leaning { began, .. } if scene.now().since(began) == 8)
        );
    }
    assert!(scene.saw(body::Event::Leaned {
        way: North,
        began: Tick(0),
        tips: Tick(16),
        is_over_a_drop: true
    }));
    assert_eq!(scene.wait(60).death(), Some(Death::Fell));
}

#[test]
fn a_step_of_five_is_climbed_or_dropped_with_a_half_turn() {
    let mut scene = Scene::at(35, 36, 10);
    let before = scene.live().standing.faces;
    assert_eq!(scene.roll(&[North]).place(), spot(35, 35, 15));
    assert_eq!(scene.live().standing.faces.down, before.down.opposite());
    assert_eq!(scene.roll(&[South]).live().standing.faces, before);
    assert_eq!(
        (scene.place(), scene.gaits()),
        (spot(35, 36, 10), vec![Gait::Climb, Gait::Drop])
    );
}

#[test]
fn a_rise_of_six_blocks_with_a_bump_and_a_drop_of_six_kills() {
    let mut below = Scene::at(39, 31, 10);
    assert_eq!(below.roll(&[North]).place(), spot(39, 31, 10));
    assert!(below.saw(body::Event::Bumped { way: North }));
    assert_eq!(
        Scene::at(39, 30, 16).roll(&[South]).death(),
        Some(Death::Fell)
    );
}

#[test]
fn the_cube_passes_under_a_walkway_and_through_a_passage() {
    assert_eq!(
        Scene::at(40, 52, 10).roll(&[North, North]).place(),
        spot(40, 50, 10)
    );
    assert_eq!(
        Scene::at(28, 44, 10)
            .roll(&[South, East, South, South])
            .place(),
        spot(28, 47, 10)
    );
}

#[test]
fn water_three_deep_is_waded_slowly_and_for_ever() {
    let time = |mut scene: Scene| scene.roll(&[South]).now().0;
    assert_eq!(
        (time(Scene::at(33, 40, 10)), time(Scene::at(45, 38, 5))),
        (14, 23)
    );
    assert_eq!(Scene::at(45, 38, 5).roll(&[South]).wait(3600).death(), None);
}

#[test]
fn deep_water_drowns_in_three_seconds_unless_it_is_left() {
    let mut scene = Scene::at(46, 38, 5);
    assert_eq!(scene.roll(&[East]).wait(179).death(), None);
    assert_eq!(scene.wait(1).death(), Some(Death::Drowned));
    assert_eq!(
        Scene::at(46, 38, 5)
            .roll(&[East])
            .wait(100)
            .roll(&[West])
            .wait(600)
            .death(),
        None
    );
}

#[test]
fn a_roll_onto_ice_slides_one_square_without_turning() {
    let mut scene = Scene::at(66, 15, 10);
    let faces = scene.live().standing.faces.rolled(East);
    assert_eq!(scene.roll(&[East]).place(), spot(68, 15, 10));
    assert_eq!(
        (scene.gaits(), scene.live().standing.faces),
        (vec![Gait::Roll, Gait::Slide], faces)
    );
}

#[test]
fn a_slide_goes_over_an_edge() {
    assert_eq!(
        Scene::at(67, 14, 10).roll(&[East]).death(),
        Some(Death::Fell)
    );
}

#[test]
fn there_is_no_slide_after_a_climb_or_a_drop_before_plain_ground_or_while_wading() {
    for (from, way, gait) in [
        (spot(68, 9, 10), South, Gait::Climb),
        (spot(69, 16, 15), West, Gait::Drop),
        (spot(68, 15, 10), East, Gait::Roll),
        (spot(62, 13, 5), East, Gait::Roll),
    ] {
        let mut scene = Scene::carrying(0, from);
        let to = scene.roll(&[way]).place();
        assert_eq!(
            (to.square(), scene.gaits()),
            (from.square().step(way), vec![gait])
        );
        assert_eq!(
            World::newest().material(to),
            Some(crate::world::Material::Ice)
        );
    }
}
