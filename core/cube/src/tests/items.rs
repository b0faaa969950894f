//! Picking up, dropping and depositing Item Cubes.

use super::*;
use crate::geometry::Section;
use crate::items::{Slot, Whereabouts};
use crate::rolling::Cutscene;

const BY_THE_KEEPER: Spot = Spot {
    x: 40,
    y: 32,
    z: 10,
};

#[test]
fn the_sections_have_their_share_of_the_24() {
    let count = |section: Section| {
        World::newest()
            .homes
            .iter()
            .filter(|it| Section::of(it.square()) == section)
            .count()
    };
    assert_eq!(Section::ALL.map(count), [1, 1, 4, 1, 1, 5, 3, 2, 6]);
}

#[test]
fn a_cube_is_picked_up_by_an_empty_face_and_not_by_a_full_one() {
    let mut scene = Scene::carrying(1, spot(33, 40, 10));
    assert!(
        scene
            .go_with_a_cube_down(BY_THE_KEEPER.step(South))
            .live()
            .cube_at(BY_THE_KEEPER)
            .is_some()
    );
    scene.go(|it| it.standing.at == BY_THE_KEEPER && it.found.is_none());
    assert_eq!(scene.live().carried(), 1);
    let cube = scene.live().cube_at(BY_THE_KEEPER);
    scene.go(|it| it.found.is_some());
    assert_eq!(scene.live().cube_in(scene.live().standing.faces.down), cube);
    assert_eq!(
        (scene.live().carried(), scene.live().cube_at(BY_THE_KEEPER)),
        (2, None)
    );
}

#[test]
fn six_is_the_most_that_can_be_carried() {
    for (carried, is_left) in [(5, false), (6, true)] {
        let mut scene = Scene::carrying(carried, spot(40, 34, 10));
        scene.go(|it| it.standing.at == BY_THE_KEEPER && it.filled == 0b11_1111);
        assert_eq!(
            (
                scene.live().carried(),
                scene.live().cube_at(BY_THE_KEEPER).is_some()
            ),
            (6, is_left)
        );
    }
}

#[test]
fn only_the_face_that_is_down_drops_its_cube_which_then_stays_until_it_is_rolled_over() {
    let (mut scene, at) = (Scene::carrying(1, spot(33, 43, 10)), spot(33, 43, 10));
    assert_eq!(
        scene.roll(&[East]).send(Input::Act),
        Some(Refusal::NothingFacesDown)
    );
    assert_eq!(scene.roll(&[West]).send(Input::Act), None);
    assert_eq!(
        scene.wait(600).die().live().cubes[0],
        Whereabouts::Lying(at)
    );
    assert_eq!(scene.go_to(at).live().cube_at(at), None);
}

#[test]
fn cubes_drop_only_on_fixed_dry_plain_empty_squares() {
    for (at, refusal) in [
        (spot(45, 38, 5), Refusal::InWater),
        (spot(67, 15, 10), Refusal::NotPlain),
        (spot(66, 20, 20), Refusal::NotPlain),
        (spot(58, 14, 25), Refusal::NotPlain),
        (spot(43, 66, 10), Refusal::NotPlain),
        (spot(59, 33, 15), Refusal::NotPlain),
        (spot(48, 31, 15), Refusal::NotPlain),
        (spot(10, 33, 40), Refusal::NotPlain),
        (spot(56, 30, 15), Refusal::SquareTaken),
    ] {
        assert_eq!(
            Scene::carrying(2, at).send(Input::Act),
            Some(refusal),
            "{at:?}"
        );
    }
    let mut under_water = Scene::carrying(6, spot(46, 38, 5));
    assert_eq!(
        under_water.roll(&[East]).send(Input::Act),
        Some(Refusal::InWater)
    );
    assert_eq!(
        Scene::carrying(1, spot(33, 43, 10))
            .tip(East)
            .send(Input::Act),
        Some(Refusal::Busy)
    );
}

#[test]
fn a_pillar_is_filled_from_the_side_once_and_for_good() {
    let (mut scene, at) = (Scene::carrying(2, spot(35, 39, 10)), spot(35, 39, 10));
    assert_eq!(scene.send(Input::Act), Some(Refusal::NothingFacesThePillar));
    let faces_it = |it: &Node| it.standing.at == at && it.has_cube(Side::North);
    assert_eq!(scene.go(faces_it).send(Input::Act), None);
    assert_eq!(
        scene.go(faces_it).send(Input::Act),
        Some(Refusal::SlotTaken)
    );
    assert!(scene.die().live().is_filled(Slot {
        pillar: 1,
        side: South
    }));
    assert_eq!(
        (scene.state().flags().lamps_lit, scene.live().carried()),
        (1, 1)
    );
}

#[test]
fn the_24th_cube_ends_the_game_and_the_world_stays_open() {
    let mut scene = Scene::with(Setup {
        at: Some(spot(37, 40, 10)),
        deposited: 23,
        carried: 1,
        ..Setup::default()
    });
    scene.go(|it| it.standing.at == spot(38, 42, 10) && it.has_cube(Side::East));
    assert_eq!(
        (scene.state().flags().won_at, scene.send(Input::Act)),
        (None, None)
    );
    assert_eq!(scene.state().flags().won_at, Some(scene.now()));
    assert!(matches!(
        scene.live().pose,
        Pose::Watching {
            sight: Cutscene::Ending,
            ..
        }
    ));
    assert_eq!(scene.settle().roll(&[West]).place(), spot(37, 42, 10));
}
