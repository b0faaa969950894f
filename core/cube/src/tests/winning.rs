//! The bots play whole games.

use super::*;
use crate::bot::{Chaos, Progress};
use crate::items::{self, Whereabouts};

const AN_HOUR: u32 = 3600;

fn order_of_pickups(scene: &Scene) -> Vec<u8> {
    let picked = |event: &Event| match event {
        Event::Items(items::Event::CubePickedUp { cube, .. }) => Some(*cube),
        _ => None,
    };
    scene.events.iter().filter_map(picked).collect()
}

#[track_caller]
fn win(scene: &mut Scene) {
    let live = scene.hand_to(&mut Progress::default(), AN_HOUR).live();
    assert_eq!(
        live.deposited(),
        24,
        "stuck at {:?} after {} deaths",
        live.standing,
        live.deaths
    );
}

#[test]
fn the_progress_bot_wins_without_dying_and_another_seed_wins_in_another_order() {
    let [one, other] = [1, 2].map(|seed| {
        let mut scene = Scene::new_game(seed);
        win(&mut scene);
        println!("seed {seed} won at {}", scene.now());
        assert_eq!(
            (scene.live().deaths, scene.state().masks().iter().count()),
            (0, 9)
        );
        order_of_pickups(&scene)
    });
    assert_eq!((one.len(), other.len()), (24, 24));
    assert_ne!(one, other);
}

/// The two bots take turns, so that chaos is let loose all over the world. `Scene` checks after every
/// step that the 24 cubes are in 24 different places.
fn finish_after_chaos(seed: u64) -> (u32, bool) {
    let (mut scene, mut has_dropped) = (Scene::new_game(seed), false);
    for _ in 0..2 + seed % 4 {
        scene
            .hand_to(&mut Progress::default(), 40 + 17 * (seed % 7) as u32)
            .hand_to(&mut Chaos::default(), 120);
        let is_moved =
            |(it, home): (&Whereabouts, Spot)| matches!(*it, Whereabouts::Lying(at) if at != home);
        has_dropped |= scene
            .live()
            .cubes
            .iter()
            .zip(World::newest().homes)
            .any(is_moved);
    }
    let deaths = scene.live().deaths;
    win(&mut scene);
    (deaths, has_dropped)
}

#[test]
fn chaos_loses_no_cube_and_leaves_no_dead_end() {
    let games = [3, 6, 11].map(finish_after_chaos);
    assert!(
        games.iter().all(|it| it.0 > 0) && games.iter().any(|it| it.1),
        "{games:?}"
    );
}

#[test]
#[ignore = "it takes minutes"]
fn soak_no_dead_end_in_a_hundred_games() {
    let games: Vec<_> = (100..200).map(finish_after_chaos).collect();
    let (deaths, dropped) = (
        games.iter().map(|it| it.0).sum::<u32>(),
        games.iter().filter(|it| it.1).count(),
    );
    println!("{deaths} deaths, and cubes left lying in {dropped} games");
    assert!(dropped > 0);
}
