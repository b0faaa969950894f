//! Bugs that each need a rare combination, on which `hunt` is tuned. The scenarios in `rare/` reach each one.

use sunstone_engine::View;
use sunstone_mine::systems::floor::fixtures::Event::DumbwaiterWrecked;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::light::crystal::Event::ScanCompleted;
use sunstone_mine::systems::light::sunstone::{Glow, Spot};
use sunstone_mine::systems::light::torch::{self, Event::TorchDestroyed};
use sunstone_mine::systems::miner::goods::Event::ItemsMoved;
use sunstone_mine::systems::miner::goods::Holder;
use sunstone_mine::systems::town::shop::Event::OrderFilled;
use sunstone_mine::systems::wilds::site::Event::DungeonSummoned;
use sunstone_mine::values::place::Place;
use sunstone_mine::{Event, Mine};

/// Is called for each step that the rules take, with the state before it, its input unless it is a timer, and its events. It
/// panics if the step has one of the bugs.
pub fn strike(before: View<'_, Mine>, _input: Option<&Input>, events: &[Event]) {
    for event in events {
        torch_on_a_find(before, event);
        two_left_behind(before, event);
        spill_on_a_pile(before, event, events);
        overdue_order(before, event);
        summoned_over_camp(before, event);
    }
}

/// A wall that hides a vein or a pocket is dug from under a burning torch, while the sunstone is dim or empty.
fn torch_on_a_find(before: View<'_, Mine>, event: &Event) {
    let Event::Torch(TorchDestroyed { wall }) = event else {
        return;
    };
    let terrain = Terrain::here(before);
    let is_burning = torch::burning(&terrain).any(|(at, _)| at == *wall);
    let hides = terrain.floor.veins.contains_key(wall) || terrain.floor.pockets.contains(wall);
    let glow = before.state.live().sunstones.glow();
    assert!(
        !(is_burning && hides && matches!(glow, Glow::Dim | Glow::Empty)),
        "rare bug: a find was revealed by a light that is gone"
    );
}

/// The crystal's scan completes while the return channel is open and the only sunstone lies in a sunbeam.
fn two_left_behind(before: View<'_, Mine>, event: &Event) {
    let Event::Crystal(ScanCompleted { .. }) = event else {
        return;
    };
    let live = before.state.live();
    let is_in_beam = (live.sunstones.0.iter()).any(|it| matches!(it.spot, Spot::Beam(_)));
    assert!(
        !(is_in_beam && live.sunstones.in_hand().is_none() && live.channel.is_open()),
        "rare bug: only one thing left behind can be called home"
    );
}

/// A dumbwaiter is dug away with a load in it, and spills where a pile already lies.
fn spill_on_a_pile(before: View<'_, Mine>, event: &Event, events: &[Event]) {
    let Event::Goods(ItemsMoved {
        from: Holder::Dumbwaiter(_),
        into: Holder::Ground(_, at),
        ..
    }) = event
    else {
        return;
    };
    let is_wrecked =
        (events.iter()).any(|it| matches!(it, Event::Fixtures(DumbwaiterWrecked { .. })));
    let has_pile = Terrain::here(before)
        .mask
        .is_some_and(|it| it.loot.contains_key(at));
    assert!(
        !(is_wrecked && has_pile),
        "rare bug: a spilled load landed on ground that was taken"
    );
}

/// An order is filled after its time has run out, partly from the backpack and partly from the storage.
fn overdue_order(before: View<'_, Mine>, event: &Event) {
    let Event::Shop(OrderFilled { index }) = event else {
        return;
    };
    let live = before.state.live();
    let is_hit = live
        .orders
        .open
        .get(usize::from(*index))
        .is_some_and(|order| {
            let carried = live.backpack.count(order.ore);
            order.expires < before.now && (1..order.count).contains(&carried)
        });
    assert!(
        !is_hit,
        "rare bug: the customer left between two halves of a payment"
    );
}

/// A dungeon rises over the miner's camp, while the miner is in the Wilds with the return channel open.
fn summoned_over_camp(before: View<'_, Mine>, event: &Event) {
    let Event::Site(DungeonSummoned { glade, .. }) = event else {
        return;
    };
    let live = before.state.live();
    let is_over_camp = live.wilds.vigour.camp.is_some_and(|camp| {
        camp.place == Place::Wilds && live.wilds.glade(*glade).encircles(camp.fire.centre())
    });
    assert!(
        !(is_over_camp && live.place == Place::Wilds && live.channel.is_open()),
        "rare bug: the way home began from a resting place that is gone"
    );
}
