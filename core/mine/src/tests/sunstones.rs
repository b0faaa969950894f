//! Sunstones: draining, swapping and charging.

use super::scene::{CELL, Scene, camp};
use crate::content::prop::Prop;
use crate::systems::Event;
use crate::systems::input::{Input, Refusal};
use crate::systems::light::sunstone::{self, Glow};

const FULL: u32 = 315 * 60;

fn buy(mine: &mut Scene, stones: usize) -> &mut Scene {
    mine.go_home().give_coins(100_000).go_to(Prop::Shop);
    (0..stones).for_each(|_| _ = mine.does(Input::BuySunstone));
    mine
}

#[test]
fn a_full_stone_lasts_315_seconds_and_dims_in_steps() {
    let mut mine = Scene::drawn(CELL);
    let tuning = mine.tuning().sunstone.clone();
    let dimmings: Vec<_> = (mine.wait(400 * 60).timed_events().into_iter())
        .map(|(tick, event)| match event {
            Event::Sunstone(sunstone::Event::SunstoneDimmed { to }) => {
                (tick.0 / 60, to.radius(&tuning).0)
            }
            other => panic!("standing still logged {other:?}"),
        })
        .collect();
    // 15 units of 30 are still 50 %, and 5 are still 15 %.
    assert_eq!(dimmings, [(160, 400), (260, 250), (315, 150)]);
    let units_after = |seconds: u32| sunstone::units((315 - seconds) * 60, &tuning);
    assert_eq!(
        [0, 9, 10, 289, 290, 314, 315].map(units_after),
        [30, 30, 29, 2, 1, 1, 0]
    );
}

#[test]
fn from_empty_it_takes_200_seconds_in_the_charger_and_none_is_gained_outside_it() {
    let mut mine = Scene::drawn(CELL);
    assert_eq!(mine.wait(FULL).go_home().wait(9000).charges(), [0]);
    mine.go_to(Prop::Workshop).does(Input::ChargeSunstone(0));
    assert_eq!(mine.wait(100 * 60).charges(), [FULL / 2]);
    assert!(mine.wait(100 * 60 - 1).charges() < vec![FULL]);
    assert_eq!(
        mine.wait(1)
            .does(Input::CollectSunstone(0))
            .wait(9000)
            .charges(),
        [FULL]
    );
}

#[test]
fn from_empty_it_takes_50_seconds_in_a_sunbeam_and_gives_no_light_meanwhile() {
    let mut mine = camp();
    mine.wait(FULL).does(Input::PlaceInBeam);
    assert_eq!(
        (mine.wait(25 * 60).charges(), mine.live().sunstones.glow()),
        (vec![FULL / 2], Glow::Empty)
    );
    assert!(mine.wait(25 * 60 - 1).charges() < vec![FULL]);
    assert_eq!(mine.wait(500).does(Input::TakeFromBeam).charges(), [FULL]);
    assert_eq!(mine.live().sunstones.glow(), Glow::Bright);
}

#[test]
fn only_the_stone_in_hand_drains_and_swapping_gains_nothing() {
    let mut mine = Scene::drawn(CELL);
    assert_eq!(mine.send(Input::SwapSunstone), Err(Refusal::NotCarried));
    let before: u32 = buy(&mut mine, 2).charges().iter().sum();
    mine.travel_to(1);
    for _ in 0..50 {
        mine.wait(599).does(Input::SwapSunstone);
    }
    assert_eq!(mine.charges().iter().sum::<u32>(), before - 50 * 599);
}

#[test]
fn three_reserves_are_carried_and_the_rest_charge_while_the_miner_is_away() {
    let mut mine = Scene::drawn(CELL);
    buy(mine.wait(FULL), 4).go_to(Prop::Workshop);
    assert_eq!(mine.send(Input::CollectSunstone(4)), Err(Refusal::NoRoom));
    mine.does(Input::ChargeSunstone(0))
        .does(Input::CollectSunstone(4))
        .travel_to(1);
    assert_eq!(
        mine.wait(200 * 60).charges(),
        [FULL, FULL, FULL, FULL, FULL - 200 * 60]
    );
}

#[test]
fn a_rest_lasts_as_long_as_the_emptiest_stone_needs() {
    let mut mine = Scene::drawn(CELL);
    buy(mine.wait(FULL), 1)
        .travel_to(1)
        .wait(FULL / 2)
        .go_home()
        .go_to(Prop::Workshop);
    assert!(mine.does(Input::Rest).wait(200 * 60 - 1).live().is_locked());
    assert_eq!(mine.wait(1).send(Input::Rest), Err(Refusal::NoChange));
    assert_eq!(
        (mine.travel_to(1).charges(), mine.live().sunstones.glow()),
        (vec![FULL; 2], Glow::Bright)
    );
}
