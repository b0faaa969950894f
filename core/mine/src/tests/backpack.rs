//! Carrying, spilling, dropping and storing.

use super::scene::{AHEAD, CELL, Scene, node};
use crate::content::prop::Prop;
use crate::systems::input::{Input, Refusal};
use crate::systems::miner::movement;
use crate::systems::miner::prompt::{Offer, prompt};
use crate::values::item::Item;
use crate::values::ore::Ore;

const IRON: Item = Item::Ore(Ore::Iron);

#[test]
fn past_any_one_threshold_the_miner_is_15_percent_slower_and_never_more() {
    for (light, medium, heavy, speed) in [
        (16, 0, 0, 72),
        (17, 0, 0, 61),
        (0, 12, 0, 72),
        (0, 13, 0, 61),
        (0, 0, 8, 72),
        (0, 0, 9, 61),
        (4, 8, 8, 72),
    ] {
        let mut mine = Scene::drawn(CELL);
        mine.give(Ore::Silver, light * 20)
            .give(Ore::Stone, medium * 20)
            .give(Ore::Iron, heavy * 20);
        assert_eq!(
            movement::speed(mine.view()),
            speed,
            "{light} light, {medium} medium, {heavy} heavy"
        );
    }
    let mut mine = Scene::drawn_with(CELL, "backpack.medium_percent = 40", |_| {});
    assert_eq!(
        movement::speed(mine.give(Ore::Stone, 200).give(Ore::Iron, 200).view()),
        61
    );
}

#[test]
fn loot_tops_up_a_stack_and_the_rest_falls_at_the_miners_feet() {
    let mut mine = Scene::facing(node(Ore::Iron, 10, 1, 7));
    mine.give(Ore::Stone, 19 * 20).give(Ore::Iron, 18).swing();
    let feet = AHEAD.offset(0, -1);
    assert_eq!(
        (
            mine.live().backpack.count(IRON),
            mine.mask(1).unwrap().loot[&feet].count(IRON)
        ),
        (20, 5)
    );
    assert_eq!(mine.send(Input::PickUp), Err(Refusal::NoRoom));
    assert_eq!(
        prompt(mine.view()).unwrap().offer,
        Offer::Act(Input::Ascend)
    );

    mine.does(Input::Drop {
        item: Ore::Stone.into(),
        count: 40,
    })
    .does(Input::PickUp);
    assert_eq!(
        (mine.carried(IRON), mine.carried(Ore::Stone)),
        (25, 18 * 20),
        "the iron comes first"
    );
    assert!(
        mine.mask(1).unwrap().loot[&feet]
            .iter()
            .eq([(Ore::Stone.into(), 20)])
    );
}

#[test]
fn only_what_is_carried_can_be_dropped_and_it_can_be_taken_back() {
    let mut mine = Scene::drawn(CELL);
    mine.give(Ore::Iron, 3);
    for count in [0, 4, u32::MAX] {
        assert_eq!(
            mine.send(Input::Drop { item: IRON, count }),
            Err(Refusal::NotCarried)
        );
    }
    assert!(
        mine.does(Input::Drop {
            item: IRON,
            count: 3
        })
        .live()
        .backpack
        .is_empty()
    );
    assert_eq!(mine.does(Input::PickUp).live().backpack.count(IRON), 3);
    assert_eq!(mine.send(Input::PickUp), Err(Refusal::OutOfReach));
}

#[test]
fn the_backpack_comes_home_whole_and_empties_into_storage() {
    let mut mine = Scene::drawn(CELL);
    mine.give(Ore::Iron, 25).go_home();
    assert_eq!(mine.send(Input::StoreAll), Err(Refusal::OutOfReach));
    let live = mine.go_to(Prop::Workshop).does(Input::StoreAll).live();
    assert_eq!(
        (live.backpack.count(IRON), live.storage.count(IRON)),
        (0, 25)
    );
}

#[test]
fn dropping_a_load_speeds_up_a_walk_that_is_under_way() {
    let mut mine = Scene::drawn(CELL);
    mine.give(Ore::Iron, 180)
        .does(Input::Walk(crate::values::geometry::Direction::South))
        .wait(2);
    assert_eq!(mine.live().body.leg.velocity.1, 61);
    assert_eq!(
        mine.does(Input::Drop {
            item: IRON,
            count: 20
        })
        .live()
        .body
        .leg
        .velocity
        .1,
        72
    );
}

#[test]
fn an_item_from_nowhere_breaks_the_ledger() {
    use sunstone_engine::Game;
    let mut mine = Scene::drawn(CELL);
    let check = |mine: &Scene| {
        crate::systems::Mine::check_invariants(mine.view()).map_err(|misfit| misfit.to_string())
    };
    assert_eq!(check(mine.give(Ore::Iron, 2).give_coins(5)), Ok(()));
    assert!(
        check(mine.set(|live| live.storage.add(IRON, 1).unwrap()))
            .unwrap_err()
            .contains("3 iron")
    );
    assert!(
        check(mine.set(|live| live.coins += 1))
            .unwrap_err()
            .contains("coins")
    );
}

#[test]
fn the_backpack_is_held_to_the_widest_tuning_after_a_migration_or_a_retune() {
    let holds = |slots_used: u32, later: &str| {
        let mut mine = Scene::new(1, "backpack.slots = 10", None);
        let stack = mine.view().state.tuning().backpack.stack.get();
        let mut state = mine
            .give(Ore::Iron, slots_used * stack)
            .view()
            .state
            .clone();
        let edition = sunstone_engine::Edition::new(4, later.parse().unwrap());
        state.begin(
            sunstone_engine::Tick(0),
            &sunstone_engine::Cause::Upgrade(edition),
        );
        let view = sunstone_engine::View::new(&state, mine.view().cache, mine.now());
        crate::systems::invariants::check(view).is_ok()
    };
    for (later, widest) in [(10, 10), (8, 10), (12, 12)] {
        let later = format!("backpack.slots = {later}");
        assert_eq!(
            [widest, widest + 1].map(|it| holds(it, &later)),
            [true, false]
        );
    }
}
