//! The Angry Triplets.

use super::*;
use crate::checkpoint::Death;
use crate::triplets;

fn homes(scene: &Scene) -> [Spot; 3] {
    scene.live().triplets.each.map(|it| it.at)
}

#[test]
fn they_sleep_until_the_player_comes_and_their_touch_kills() {
    let mut scene = Scene::at(9, 53, 20);
    assert_eq!(
        homes(scene.roll(&[South]).wait(600)),
        World::newest().arena.homes
    );
    assert_eq!(scene.roll(&[South]).wait(400).death(), Some(Death::Caught));
    assert_eq!(homes(scene.settle()), World::newest().arena.homes);
}

#[test]
fn each_keeps_to_its_level_at_half_speed_or_at_the_players_on_the_players() {
    for (at, way, speeds) in [
        (spot(3, 65, 25), South, [14, 28, 28]),
        (spot(6, 66, 15), West, [28, 14, 28]),
        (spot(10, 64, 10), West, [28, 28, 14]),
    ] {
        let mut scene = Scene::carrying(0, at);
        let each = scene.roll(&[way]).wait(60).live().triplets.each;
        assert_eq!(each.map(|it| it.lands.unwrap().since(it.began)), speeds);
        assert_eq!(each.map(|it| it.at.z), [25, 15, 10]);
        let nearness = |at: Spot| at.square().distance(scene.place().square());
        for (it, home) in each.iter().zip(World::newest().arena.homes) {
            // One on another level may have to go round.
            assert!(it.at != home && (it.at.z != at.z || nearness(it.at) < nearness(home)));
        }
    }
}

#[test]
fn rolling_head_on_into_one_does_not_pass_through_it() {
    for delay in 0..14 {
        let mut scene = Scene::at(15, 56, 15);
        scene.roll(&[South]).wait(delay).send(Input::Steer(South));
        assert_eq!(scene.wait(100).death(), Some(Death::Caught), "{delay}");
    }
}

#[test]
fn a_step_hides_the_player_for_a_while_and_recharges() {
    let mut scene = Scene::at(8, 58, 15);
    scene.roll(&[West, West, West]);
    assert_eq!(
        (scene.place(), homes(scene.wait(470))),
        (spot(5, 58, 20), World::newest().arena.homes)
    );
    assert_ne!(homes(scene.wait(100)), World::newest().arena.homes);
    assert_eq!(scene.wait(1200).death(), None);
    let cover = triplets::Cover {
        is_on_step: false,
        since: Tick(0),
        spent_ticks: 480,
    };
    assert_eq!([100, 500].map(|now| cover.spent(Tick(now), 480)), [380, 0]);
}
