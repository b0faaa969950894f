//! Making one floor anew over and over must earn less than going on.

use super::scene::{AHEAD, CELL, Scene, depth, node};
use crate::bots::{Errand, Route};
use crate::content::prop::Prop;
use crate::systems::balance;
use crate::systems::input::Input;
use crate::systems::miner::reach;
use crate::systems::town::shop;
use crate::values::geometry::{Direction, TilePos};
use crate::values::item::Tier;
use crate::values::ore::Ore;
use crate::values::place::Place;

const MINUTES: u32 = 20;
/// Nothing but the time is to limit either way of playing.
const NO_LIMITS: &str =
    "backpack.stack = 999\nbackpack.heavy_percent = 100\nhazards.first_depth = 999";

fn run(mine: &mut Scene, at: TilePos, input: Input) {
    let mut errand = Errand::at(mine.view(), at, input);
    while errand.still_stands(mine.view()) {
        let turn = errand.pursue(mine.view());
        turn.input
            .into_iter()
            .for_each(|input| _ = mine.does(input));
        mine.wait(
            turn.wait_ticks
                .max(mine.live().swing.map_or(0, |swing| swing.ticks.into())),
        );
    }
}

/// Takes the nearest `count` of the floor's nodes, pockets, carts and chests.
fn work(mine: &mut Scene, count: usize) {
    for _ in 0..count {
        let terrain = mine.terrain();
        let from_miner = Route::to(&terrain, [reach::underfoot(mine.view())]);
        let caches = terrain.props().filter(|&(at, prop)| {
            matches!(prop, Prop::Cart | Prop::RelicChest) && !terrain.is_used(at)
        });
        let jobs = (terrain
            .nodes()
            .map(|(at, _)| at)
            .chain(terrain.pockets())
            .map(|at| (at, Input::Swing)))
        .chain(caches.map(|(at, _)| (at, Input::Search)));
        let steps = |(at, _): &(TilePos, _)| {
            at.sides()
                .into_iter()
                .filter_map(|side| from_miner.steps_from(side))
                .min()
        };
        if let Some((at, input)) = jobs.filter(|job| steps(job).is_some()).min_by_key(steps) {
            run(mine, at, input);
        }
    }
}

fn earnings(seed: u64, milestone: u32, count: usize, farms: bool) -> u64 {
    let mut mine = Scene::new(seed, NO_LIMITS, None);
    let tier: Tier = balance::matched_tier(depth(milestone + 10), mine.tuning());
    mine.set(|live| {
        live.pickaxe = crate::systems::miner::tools::Pickaxe::new(
            tier,
            sunstone_engine::Hundredths::whole(1_000_000),
        )
    });
    if milestone > 0 {
        mine.start_at(milestone);
    }
    let end = mine.travel_to(milestone + 1).now().after(MINUTES * 3600);
    while mine.now() < end {
        work(&mut mine, count);
        if farms && milestone == 0 {
            // The first floor is made anew by the ladder, which can be quicker than the channel.
            let ladder = mine.terrain().floor.entry;
            match count {
                ..=4 => run(&mut mine, ladder, Input::Ascend),
                _ => _ = mine.go_home(),
            }
        } else if farms {
            let entrance = mine.go_home().terrain().floor.exit;
            run(
                &mut mine,
                entrance,
                Input::Travel(Place::Floor(depth(milestone))),
            );
        }
        let shaft = mine.terrain().floor.exit;
        run(&mut mine, shaft, Input::Descend);
    }
    let worth = |(item, count)| shop::value(item, mine.tuning()).unwrap_or(0) * u64::from(count);
    (mine.live().coins + mine.live().backpack.iter().map(worth).sum::<u64>()) * end.0 / mine.now().0
}

#[test]
fn at_its_best_pace_going_on_beats_farming_at_its_best() {
    check_best_paces([0, 120]);
}

#[test]
#[ignore = "a soak test"]
fn soak_going_on_beats_farming_below_two_more_milestones() {
    check_best_paces([10, 300]);
}

fn check_best_paces(milestones: [u32; 2]) {
    for milestone in milestones {
        let best = |farms| {
            [2, 4, 12, 30]
                .map(|count| {
                    (1..=3)
                        .map(|seed| earnings(seed, milestone, count, farms))
                        .sum::<u64>()
                })
                .into_iter()
                .max()
        };
        let (farming, going_on) = (best(true), best(false));
        println!("below L{milestone}: farming {farming:?}, going on {going_on:?}");
        assert!(farming < going_on);
    }
}

#[test]
fn a_floor_made_anew_within_eight_minutes_of_being_mined_yields_half() {
    let mut mine = Scene::facing(node(Ore::Iron, 10, 1, 8));
    let mut after_waiting = |ticks| {
        let before = mine
            .wait(ticks)
            .travel_to(0)
            .travel_to(1)
            .carried(Ore::Iron);
        mine.swing().carried(Ore::Iron) - before
    };
    assert_eq!(
        [0, 0, 470 * 60, 480 * 60].map(&mut after_waiting),
        [8, 4, 4, 8]
    );
}

#[test]
fn only_what_was_struck_is_picked_over_be_it_a_vein_or_a_node_left_standing() {
    let mut mine = Scene::drawn_with(CELL, "", |floor| {
        floor.nodes.extend([
            (AHEAD, node(Ore::Iron, 20, 1, 20)),
            ((2, 2).into(), node(Ore::Silver, 10, 1, 8)),
        ]);
        floor.veins.insert((5, 2).into(), (Ore::Gold, 4));
    });
    for (iron, gold) in [(6, 4), (6 + 2, 4 + 2)] {
        mine.swing()
            .walk(Direction::East, 60)
            .swing()
            .swing()
            .swing()
            .travel_to(0)
            .travel_to(1);
        assert_eq!(
            (mine.carried(Ore::Iron), mine.carried(Ore::Gold)),
            (iron, gold)
        );
    }
    assert_eq!(
        mine.walk(Direction::West, 0).swing().carried(Ore::Silver),
        8
    );
}
