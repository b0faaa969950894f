//! Spawn points, and what a death takes back.

use super::*;
use crate::items::Whereabouts;
use crate::world::Colour;

const FAR_BANK: Spot = Spot {
    x: 59,
    y: 33,
    z: 15,
};
const HALF_HIDDEN: Spot = Spot {
    x: 56,
    y: 30,
    z: 15,
};

#[test]
fn a_game_starts_on_the_pyramid_which_is_the_first_spawn_point() {
    let mut scene = Scene::new_game(1);
    assert_eq!(scene.settle().place(), spot(35, 33, 25));
    assert_eq!(scene.roll(&[South, South]).die().place(), spot(35, 33, 25));
    assert_eq!(scene.live().deaths, 1);
}

#[test]
fn the_last_spawn_point_rolled_over_is_the_one_and_an_old_one_must_be_rolled_over_again() {
    let mut scene = Scene::opened("river gap", spot(58, 33, 15));
    assert_eq!(scene.roll(&[East, East]).die().place(), FAR_BANK);
    assert_eq!(
        scene
            .go_to(World::newest().start)
            .go_to(spot(58, 33, 15))
            .die()
            .place(),
        World::newest().start
    );
    assert_eq!(scene.go_to(FAR_BANK).die().place(), FAR_BANK);
}

#[test]
fn a_respawn_restores_the_faces_the_keys_and_the_moving_parts() {
    let mut scene = Scene::at(64, 34, 15);
    let saved = scene.roll(&[South]).go_to(FAR_BANK).live().standing;
    assert!(saved.works.holds(Colour::Blue));
    scene.go(|it| it.standing.works.is_open(lift("causeway gap")));
    assert_eq!(scene.die().live().standing, saved);
    // Once a spawn point has been rolled over, it stays solved.
    scene
        .go(|it| it.standing.works.is_open(lift("causeway gap")))
        .go_to(FAR_BANK)
        .die();
    assert_eq!(scene.height_of("causeway gap"), 20);
}

#[test]
fn a_cube_goes_back_unless_a_spawn_point_was_rolled_over_since() {
    let mut scene = Scene::at(58, 33, 15);
    let cube = scene.roll(&[East]).live().cube_at(HALF_HIDDEN);
    assert_eq!(scene.go_to(HALF_HIDDEN).live().carried(), 1);
    assert_eq!(scene.die().live().cube_at(HALF_HIDDEN), cube);
    assert_eq!(
        scene
            .go_to(HALF_HIDDEN)
            .go_to(FAR_BANK)
            .die()
            .live()
            .carried(),
        1
    );
}

#[test]
fn a_lost_cube_goes_to_where_it_was_picked_up_or_else_to_its_first_home() {
    let at = spot(33, 43, 10);
    let drop_and_take = || {
        let mut scene = Scene::carrying(2, at);
        scene.send(Input::Act);
        scene.roll(&[East, West]);
        scene
    };
    assert_eq!(
        drop_and_take().die().live().cubes[0],
        Whereabouts::Lying(at)
    );
    let mut scene = drop_and_take();
    // Round to the same square, upside down.
    scene.roll(&[East, East, South, West, West, North]);
    assert_eq!(scene.send(Input::Act), None);
    assert_eq!(
        scene.die().live().cubes[..2],
        [
            Whereabouts::Lying(World::newest().homes[0]),
            Whereabouts::Lying(at)
        ]
    );
}

#[test]
fn returning_to_the_checkpoint_works_in_mid_air_and_in_mid_talk_but_only_once() {
    let mut scene = Scene::at(36, 33, 20);
    scene.send(Input::Act);
    assert!(matches!(scene.live().pose, Pose::Talking(_)));
    assert_eq!(scene.die().tip(South).send(Input::ReturnToCheckpoint), None);
    assert_eq!(scene.send(Input::ReturnToCheckpoint), Some(Refusal::Busy));
    assert_eq!(
        (scene.settle().place(), scene.live().deaths),
        (World::newest().start, 2)
    );
}
