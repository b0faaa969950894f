//! A third set of bugs that each need a rare combination. `hunt` is measured on these, and is not tuned on them.

use sunstone_engine::View;
use sunstone_mine::content::floor::Tile;
use sunstone_mine::systems::floor::fixtures;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::light::sunstone::Spot;
use sunstone_mine::systems::miner::goods::{self, Holder};
use sunstone_mine::systems::miner::reach;
use sunstone_mine::systems::town::shop;
use sunstone_mine::systems::travel;
use sunstone_mine::systems::wilds::health;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::item::Item;
use sunstone_mine::values::place::{Depth, Place};
use sunstone_mine::{Event, Mine};

/// Is called for each step that the rules take, with the state before it, its input unless it is a timer, and its events. It
/// panics if the step has one of the bugs.
pub fn strike(before: View<'_, Mine>, input: Option<&Input>, events: &[Event]) {
    for event in events {
        match *event {
            Event::Fixtures(fixtures::Event::DumbwaiterWrecked { .. }) => spill_on_a_marker(before),
            Event::Shop(shop::Event::OrderFilled { index }) => late_order(before, index),
            Event::Travel(travel::Event::FloorEntered { depth, .. }) => {
                elevator_without_a_stone(before, depth)
            }
            Event::Goods(goods::Event::ItemsMoved {
                item,
                count,
                from: Holder::Ground(_, at),
                ..
            }) if input == Some(&Input::PickUp) => pile_on_a_plank(before, at, item, count),
            Event::Health(health::Event::MinerFell) => felled_on_the_way_home(before),
            _ => {}
        }
    }
}

/// A loaded dumbwaiter is dug out of its wall, and its load spills onto a glow marker.
fn spill_on_a_marker(before: View<'_, Mine>) {
    let Some(mask) = Terrain::here(before).mask else {
        return;
    };
    let is_marked = mask.markers.contains_key(&reach::underfoot(before));
    assert!(
        mask.dumbwaiter.is_empty() || !is_marked,
        "rare bug: the dumbwaiter's load found no bare ground"
    );
}

/// An order that is past its time, and not yet withdrawn, is filled partly from the backpack and partly from storage.
fn late_order(before: View<'_, Mine>, index: u8) {
    let live = before.state.live();
    let order = live.orders.open[usize::from(index)];
    let is_split = (1..order.count).contains(&live.backpack.count(order.ore));
    assert!(
        !(order.expires < before.now && is_split),
        "rare bug: a late order was closed between its two payments"
    );
}

/// An expedition begins by elevator while every sunstone is in the workshop's charger.
fn elevator_without_a_stone(before: View<'_, Mine>, depth: Depth) {
    let live = before.state.live();
    let is_by_elevator = live.place == Place::Base && depth.is_milestone();
    let has_no_stone = (live.sunstones.0.iter()).all(|it| it.spot == Spot::Charger);
    assert!(
        !(is_by_elevator && has_no_stone),
        "rare bug: the elevator found no sunstone to light"
    );
}

/// Items are picked up from a plank over a chasm, and the backpack has room for only some of them.
fn pile_on_a_plank(before: View<'_, Mine>, at: TilePos, item: Item, taken: u32) {
    let terrain = Terrain::here(before);
    let pile = terrain.mask.and_then(|mask| mask.loot.get(&at));
    let is_partial = pile.is_some_and(|pile| taken < pile.count(item));
    assert!(
        !(is_partial && terrain.tile(at) == Tile::Plank),
        "rare bug: the rest of the pile was put back into the chasm"
    );
}

/// The hit that fells the miner comes during the return channel, and their camp is in another place.
fn felled_on_the_way_home(before: View<'_, Mine>) {
    let live = before.state.live();
    let camps_elsewhere = health::resurrection_point(live).is_some_and(|it| it.place != live.place);
    assert!(
        !(live.channel.is_open() && camps_elsewhere),
        "rare bug: a fallen miner is bound for both the town and the camp"
    );
}
