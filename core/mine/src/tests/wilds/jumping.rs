//! The jump.

use super::*;
use crate::content::floor::Tile;

/// A hall with a chasm of this width across it, from row 6 on. The miner is at its edge, walking south.
fn at_a_chasm(width: i32) -> Scene {
    let mut floor = hall(&[]);
    for (x, y) in (2..17).flat_map(|x| (6..6 + width).map(move |y| (x, y))) {
        floor.tiles.set(at(x, y), Tile::Chasm);
    }
    let mut scene = inside(Context::Nest, DANGERS, floor);
    scene
        .put_at(at(5, 4))
        .does(Input::Walk(Direction::South))
        .wait(60);
    scene
}

#[test]
fn it_clears_one_tile_and_falls_short_of_two() {
    assert_eq!(
        [1, 2].map(|width| at_a_chasm(width)
            .wilds_input(WildsInput::Jump)
            .wait(30)
            .underfoot()
            .y),
        [8, 5]
    );
}

#[test]
fn in_the_air_one_can_only_steer_and_the_walk_goes_on_that_way() {
    let mut scene = at_a_chasm(1);
    scene
        .wilds_input(WildsInput::Jump)
        .wait(10)
        .does(Input::Walk(Direction::East));
    assert_eq!(
        [scene.send(Input::Swing), scene.attempt(WildsInput::Jump)],
        [Err(Refusal::Busy); 2]
    );
    assert_eq!(scene.quit_and_resume().wait(20 + 30).underfoot(), at(7, 8));
}

#[test]
fn it_passes_over_a_hidden_trap_and_a_plate() {
    let mut scene = inside(
        Context::Nest,
        DANGERS,
        hall(&[
            (at(5, 5), Feature::Snare),
            (at(8, 5), Feature::Plate { gate: at(9, 9) }),
        ]),
    );
    for x in [5, 8] {
        scene
            .put_at(at(x, 4))
            .does(Input::Walk(Direction::South))
            .wilds_input(WildsInput::Jump)
            .does(Input::Stop)
            .wait(40);
        assert_eq!(
            (scene.underfoot(), events_of!(scene, Device)),
            (at(x, 6), vec![])
        );
    }
}

#[test]
fn a_miner_who_falls_in_mid_air_comes_down_on_the_far_side() {
    let mut scene = at_a_chasm(1);
    let now = scene.wilds_input(WildsInput::Jump).wait(10).now();
    let (here, act) = (scene.underfoot(), |tiles| {
        crate::systems::wilds::creature::Act::WindingUp {
            tiles,
            lands: THRONE,
        }
    });
    let role = crate::systems::wilds::creature::Role::Guard;
    let guard = Creature {
        id: 9,
        context: Context::Nest,
        role,
        home: THRONE,
        hp: Hundredths(1),
        act: act(vec![here]),
        from: THRONE.centre(),
        to: THRONE,
        since: now,
        ticks: 0,
    };
    scene
        .wounded(99)
        .set(|live| live.wilds.creatures.present.push(guard))
        .wait(0);
    assert_eq!(
        (here, scene.live().has_fallen(), scene.underfoot()),
        (at(5, 6), true, at(5, 8))
    );
}

#[test]
fn there_is_none_in_the_mine_the_town_or_a_classic_game() {
    let scenes = [
        Scene::generated(1),
        arranged("depth = 0", DANGERS, None),
        quiet(""),
    ];
    assert_eq!(
        scenes.map(|mut it| it.attempt(WildsInput::Jump)),
        [Err(Refusal::NotOutside); 3]
    );
}
