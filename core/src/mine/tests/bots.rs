//! The bots, with every invariant checked after every event.

use std::collections::BTreeSet;

use super::scene::Scene;
use crate::mine::bot::{Chaos, Progress};
use crate::mine::{Event, Mine};
use crate::{Bot, Tick};

/// Gives how many inputs were refused.
pub fn play(mine: &mut Scene, mut bot: impl Bot<Mine>, minutes: u32) -> u32 {
    let end = mine.now().after(minutes * 60 * Tick::PER_SECOND);
    let mut refused = 0;
    while mine.now() < end {
        let turn = bot.turn(mine.view());
        refused += u32::from(turn.input.is_some_and(|input| mine.send(input).is_err()));
        mine.wait(turn.wait_ticks);
    }
    refused
}

fn kinds(events: &[Event]) -> BTreeSet<String> {
    let kind = |event| {
        format!("{event:?}")
            .split(['(', ' ', ')'])
            .nth(1)
            .unwrap()
            .to_owned()
    };
    events.iter().map(kind).collect()
}

#[test]
fn the_progress_bot_mines_digs_passes_a_milestone_and_comes_home() {
    for seed in 1..=4 {
        let mut mine = Scene::generated(seed);
        assert_eq!(play(&mut mine, Progress::default(), 40), 0, "seed {seed}");
        let seen = kinds(&mine.events());
        for kind in [
            "NodeMined",
            "WallDug",
            "MilestoneReached",
            "FloorPurged",
            "ChannelCompleted",
            "PickaxeRepaired",
        ] {
            assert!(seen.contains(kind), "seed {seed} had no {kind}");
        }
    }
}

#[test]
fn the_chaos_bot_breaks_no_invariant() {
    for seed in 1..=6 {
        let mut mine = Scene::generated(seed);
        assert!(play(mine.travel_to(seed as u32 * 3), Chaos::default(), 30) > 100);
    }
}
