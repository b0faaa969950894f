//! The shop and the workshop, and that nobody is ever stuck.

use sunstone_engine::Hundredths;

use super::scene::{CELL, Scene, depth};
use crate::bots::Progress;
use crate::content::prop::Prop;
use crate::content::tuning::Tuning;
use crate::systems::balance;
use crate::systems::input::{Input, Refusal};
use crate::systems::miner::tools::{self, Condition};
use crate::systems::town::shop;
use crate::values::item::{Gear, Item, Supply};
use crate::values::ore::Ore;

fn at(prop: Prop) -> Scene {
    let mut mine = Scene::drawn(CELL);
    mine.go_home().go_to(prop);
    mine
}

#[test]
fn the_shop_buys_ore_from_the_backpack_and_the_storage_and_nothing_that_it_sells() {
    let (mut mine, item) = (at(Prop::Workshop), Ore::Silver.into());
    mine.give(item, 4)
        .does(Input::StoreAll)
        .give(item, 3)
        .give(Supply::Cog, 1);
    assert_eq!(
        mine.send(Input::Sell { item, count: 1 }),
        Err(Refusal::OutOfReach)
    );
    assert_eq!(
        mine.go_to(Prop::Shop).send(Input::Sell { item, count: 8 }),
        Err(Refusal::CannotAfford)
    );
    assert_eq!(mine.does(Input::Sell { item, count: 6 }).live().coins, 36);
    assert_eq!(
        (mine.carried(item), mine.live().storage.count(item)),
        (0, 1)
    );
    assert_eq!(
        mine.send(Input::Sell {
            item: Supply::Cog.into(),
            count: 1
        }),
        Err(Refusal::NoSuchOffer)
    );
}

#[test]
fn twelve_torches_are_carried_and_take_no_slot() {
    let mut mine = at(Prop::Shop);
    let buy = |supply, count| Input::Buy { supply, count };
    assert_eq!(
        mine.give_coins(95).send(buy(Supply::Torch, 12)),
        Err(Refusal::CannotAfford)
    );
    assert_eq!(
        mine.give_coins(1)
            .give(Ore::Stone, 400)
            .does(buy(Supply::Torch, 12))
            .live()
            .coins,
        0
    );
    mine.give_coins(999);
    assert_eq!(
        [Supply::Torch, Supply::Plank].map(|supply| mine.send(buy(supply, 1))),
        [Err(Refusal::NoRoom); 2]
    );
}

#[test]
fn orders_keep_shallow_ore_worth_having_at_any_depth() {
    let mut mine = Scene::generated(4);
    mine.set_flags(|flags| flags.deepest = 150);
    let mut asked = Vec::new();
    for _ in 0..30 {
        let order = mine.go_home().live().orders.open[0];
        let before = mine
            .go_to(Prop::Shop)
            .give(order.ore, order.count)
            .live()
            .coins;
        assert_eq!(
            mine.does(Input::FillOrder(0)).live().coins - before,
            order.coins
        );
        assert!(
            order.coins > 50 * u64::from(order.count) && mine.live().orders.open.len() == 2,
            "{order:?}"
        );
        asked.push(order.ore);
        mine.travel_to(1).wait(600 * 60);
    }
    assert!(asked.iter().any(|&ore| ore <= Ore::Silver) && !asked.contains(&Ore::Starmetal));
}

#[test]
fn a_spare_blueprint_sells_for_less_than_a_local_node_yields() {
    let tuning = Tuning::default();
    for floor in (1..=220).map(depth) {
        let spare = Item::Blueprint(tools::tiers_found_at(floor, &tuning).last().unwrap());
        assert!(
            shop::value(spare, &tuning).unwrap() < balance::node_value(floor, &tuning).round(),
            "{floor}"
        );
    }
}

#[test]
fn ore_is_smelted_into_ingots_and_ingots_are_made_into_gear() {
    let mut mine = at(Prop::Workshop);
    let craft = |item, count| Input::Craft { item, count };
    let (ingot, pump) = (
        Item::Ingot(Ore::Copper),
        Item::Gear(Gear::Pump, Ore::Copper),
    );
    mine.give(Ore::Copper, 17)
        .does(craft(ingot, 4))
        .does(craft(pump, 1));
    assert_eq!(
        [Ore::Copper.into(), ingot, pump].map(|item| mine.carried(item)),
        [1, 1, 1]
    );
    assert_eq!(
        mine.send(craft(ingot, u32::MAX)),
        Err(Refusal::CannotAfford)
    );
    assert_eq!(
        mine.give(Ore::Ruby, 9)
            .send(craft(Item::Ingot(Ore::Ruby), 1)),
        Err(Refusal::NoSuchOffer)
    );
}

#[test]
fn with_no_coins_no_light_and_an_impaired_pickaxe_there_is_still_a_way_up() {
    let mut mine = Scene::generated(5);
    mine.wait(315 * 60).set(|live| {
        (live.pickaxe.primary, live.pickaxe.critical) = (Hundredths::ZERO, Hundredths::ZERO)
    });
    assert_eq!(
        (
            mine.live().coins,
            mine.charges(),
            mine.live().pickaxe.condition()
        ),
        (0, vec![0], Condition::Impaired)
    );
    assert_eq!(mine.play(Progress::default(), 75), 0);
    assert!(mine.flags().elevators.contains(&depth(10)));
}

#[test]
fn stepping_in_and_out_of_the_mine_brings_no_new_orders() {
    let mut mine = Scene::generated(4);
    let order = mine
        .travel_to(3)
        .go_home()
        .go_to(Prop::Shop)
        .live()
        .orders
        .open[0];
    let board = mine
        .give(order.ore, order.count)
        .does(Input::FillOrder(0))
        .live()
        .orders
        .clone();
    for _ in 0..50 {
        assert_eq!(
            mine.travel_to(1).wait(600).travel_to(0).live().orders,
            board
        );
    }
    assert_eq!(
        mine.travel_to(1)
            .wait(6000)
            .travel_to(0)
            .live()
            .orders
            .open
            .len(),
        3
    );
    assert!(
        !mine
            .travel_to(1)
            .wait(3600 * 60)
            .go_home()
            .live()
            .orders
            .open
            .contains(&board.open[0])
    );
}
