//! Every kind of input at random, with every invariant checked after every event.

use super::scene::Scene;
use crate::bots::Chaos;
use crate::values::item::{Item, Supply, Tier};
use crate::values::ore::Ore;

/// Game `number` has its own seed, and starts at one of these milestones, or else as a new game.
const STARTS: [Option<u32>; 10] = [
    None,
    Some(10),
    Some(30),
    Some(60),
    None,
    Some(80),
    Some(140),
    Some(200),
    Some(5000),
    Some(4_294_967_290),
];

fn run(number: u64, minutes: u32) {
    let mut mine = Scene::generated(number);
    if let Some(milestone) = STARTS[number as usize % STARTS.len()] {
        // With something to spend, more of what it tries gets past the first check.
        mine.start_at(milestone)
            .give_coins(50_000 * number)
            .give(Item::TORCH, 12);
        mine.give(Supply::Plank, 20)
            .give(Ore::Iron, 40)
            .give(Item::Ingot(Ore::Iron), 20);
        mine.set(|live| live.pickaxe.tier = Tier::ALL[(milestone as usize / 40).min(4)]);
    }
    assert!(
        mine.play(Chaos::default(), minutes) > minutes,
        "game {number} tried nothing illegal"
    );
}

#[test]
fn a_short_slice_breaks_nothing() {
    (0..10).for_each(|number| run(number, 20));
}

#[test]
#[ignore = "a soak test"]
fn soak_for_a_hundred_hours() {
    (10..110).for_each(|number| run(number, 60));
}
