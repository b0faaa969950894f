//! Lifts, the controlled block, the platform and the swing bridge.

use super::*;
use crate::checkpoint::Death;
use crate::works;

#[test]
fn a_lock_fills_its_gap_once_it_is_open_and_stays() {
    assert_eq!(
        Scene::at(51, 33, 15).roll(&[East]).death(),
        Some(Death::Fell)
    );
    let mut scene = Scene::opened("river gap", spot(51, 33, 15));
    assert_eq!(
        scene.roll(&[East]).wait(300).roll(&[East]).place(),
        spot(53, 33, 15)
    );
    assert_eq!(scene.wait(300).height_of("river gap"), 15);
}

#[test]
fn a_one_way_lift_carries_without_turning_and_goes_back_empty() {
    let mut scene = Scene::at(69, 43, 55);
    let faces = scene.live().standing.faces.rolled(North);
    assert_eq!(scene.roll(&[North]).wait(300).place(), spot(69, 42, 15));
    assert_eq!(scene.live().standing.faces, faces);
    assert_eq!(scene.roll(&[North]).height_of("tall lift"), 55);
    assert_eq!(
        scene.roll(&[South]).wait(600).roll(&[South]).place(),
        spot(69, 41, 15)
    );
}

#[test]
fn a_two_way_lift_stays_where_it_was_left_and_goes_back_with_a_rider() {
    let mut scene = Scene::at(66, 21, 20);
    assert_eq!(
        scene.roll(&[North, North]).wait(600).height_of("ice lift"),
        10
    );
    assert_eq!(scene.roll(&[South]).place(), spot(66, 20, 20));
}

#[test]
fn a_two_way_lift_comes_to_a_player_who_waits_and_a_held_key_then_boards_it() {
    let mut scene = Scene::at(66, 18, 10);
    assert_eq!(scene.roll(&[South]).wait(39).height_of("ice lift"), 20);
    scene.wait(1).send(Input::Steer(South));
    assert_eq!(
        (scene.height_of("ice lift"), scene.wait(39).place()),
        (10, spot(66, 19, 10))
    );
    assert_eq!(scene.wait(10).place(), spot(66, 20, 10));
}

#[test]
fn a_parked_lift_neither_comes_nor_carries() {
    assert_eq!(
        Scene::at(44, 15, 25)
            .roll(&[West])
            .wait(600)
            .height_of("tower lift"),
        5
    );
    assert_eq!(
        Scene::at(16, 30, 10).roll(&[West]).wait(600).place(),
        spot(15, 30, 10)
    );
}

#[test]
fn a_controller_rolls_the_block_which_fits_its_slot_only_deck_upward() {
    let (mut scene, plan) = (Scene::at(34, 60, 20), &World::newest().block);
    assert_eq!(
        scene.roll(&[West, East]).live().standing.works.block,
        plan.at.square().step(West)
    );
    scene.go(|it| {
        let works = it.standing.works;
        it.standing.at == plan.controls
            && works.block.step(North) == plan.slot
            && works.block_deck != Side::South
    });
    scene.events.clear();
    assert!(
        scene
            .roll(&[North])
            .saw(works::Event::BlockStuck { way: North })
    );
    let works = scene
        .go(|it| it.standing.works.is_block_seated(World::newest()))
        .live()
        .standing
        .works;
    assert_eq!(works.block_deck, Side::Up);
    assert_eq!(
        scene
            .go_to(plan.controls)
            .roll(&[South])
            .live()
            .standing
            .works,
        works
    );
}

#[test]
fn the_seated_block_bridges_the_high_walkway() {
    for (block_seated, death) in [(false, Some(Death::Fell)), (true, None)] {
        let mut scene = Scene::with(Setup {
            at: Some(spot(32, 51, 20)),
            block_seated,
            ..Setup::default()
        });
        assert_eq!(scene.roll(&[East, East]).death(), death);
    }
}

#[test]
fn the_platform_gathers_speed_crosses_and_comes_back() {
    let mut scene = Scene::at(43, 65, 10);
    let faces = scene.live().standing.faces.rolled(South).rolled(East);
    assert_eq!(scene.roll(&[South, East]).place(), spot(52, 66, 10));
    assert_eq!(scene.live().standing.faces, faces);
    assert_eq!(
        scene.gaits()[2..],
        [&[Gait::CastOff][..], &[Gait::Sail; 6], &[Gait::Brake]].concat()
    );
    assert_eq!(
        scene.roll(&[West, West, East, North]).place(),
        spot(43, 65, 10)
    );
}

#[test]
fn stepping_off_a_controller_halts_the_platform_on_a_square() {
    let mut scene = Scene::at(43, 66, 10);
    scene.tip(East).wait(45).tip(West).settle();
    assert_eq!(
        scene.gaits(),
        [
            Gait::Roll,
            Gait::CastOff,
            Gait::Sail,
            Gait::Brake,
            Gait::Roll
        ]
    );
    assert_eq!(
        (
            scene.wait(600).place(),
            scene.live().standing.works.platform
        ),
        (spot(46, 66, 10), 3)
    );
}

#[test]
fn the_bridge_is_pushed_a_quarter_turn_and_back_and_from_no_other_side() {
    let mut scene = Scene::at(60, 12, 15);
    assert_eq!(scene.roll(&[West]).place(), spot(60, 12, 15));
    assert!(
        scene
            .roll(&[South, West, North])
            .live()
            .standing
            .works
            .is_bridge_swung
    );
    assert_eq!(scene.gaits().last(), Some(&Gait::Push));
    assert_eq!(
        scene.go_to(spot(58, 11, 25)).roll(&[West; 4]).place(),
        spot(54, 11, 25)
    );
    assert!(
        !scene
            .go_to(spot(59, 9, 15))
            .roll(&[South])
            .live()
            .standing
            .works
            .is_bridge_swung
    );
    assert_eq!(scene.roll(&[South]).death(), Some(Death::Fell));
}

#[test]
fn steering_at_the_water_does_not_halt_the_platform() {
    let mut scene = Scene::at(43, 66, 10);
    scene.tip(East).wait(45).tip(South).settle();
    assert_eq!(
        scene.live().standing.works.platform,
        World::newest().platform.squares
    );
}

/// Events are applied without knowing the version of the map.
#[test]
fn every_map_keeps_to_what_applying_an_event_assumes() {
    for world in (1..=World::newest().version).map(World::numbered) {
        assert!(world.platform.squares <= crate::works::MOST_PLATFORM_SQUARES);
        assert_eq!(world.arena.homes, World::numbered(1).arena.homes);
    }
}
