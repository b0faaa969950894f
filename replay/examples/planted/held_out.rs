//! More bugs that each need a rare combination.

use sunstone_engine::View;
use sunstone_mine::content::floor::Tile;
use sunstone_mine::systems::floor::finds::Event::CacheOpened;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::light::sunstone::Spot;
use sunstone_mine::systems::light::torch::Event::TorchDestroyed;
use sunstone_mine::systems::miner::goods::Event::{ItemsMoved, ItemsSpent};
use sunstone_mine::systems::miner::goods::Holder;
use sunstone_mine::systems::miner::{backpack, reach};
use sunstone_mine::systems::travel::channel::Event::ChannelCompleted;
use sunstone_mine::systems::wilds::health::Event::MinerFell;
use sunstone_mine::{Event, Mine};

/// Is called for each step that the rules take, with the state before it, its input unless it is a timer, and its events. It
/// panics if the step has one of the bugs.
pub fn strike(before: View<'_, Mine>, input: Option<&Input>, events: &[Event]) {
    for event in events {
        torch_on_a_pocket(before, event, events);
        two_things_left_behind(before, event);
        fall_while_returning(before, event);
    }
    match input {
        Some(Input::Forge(_)) => split_bill_at_the_forge(before, events),
        Some(Input::PickUp) => leftovers_in_water(before, events),
        _ => {}
    }
}

/// A pocket is dug open that a scan has marked and that a torch hangs on.
fn torch_on_a_pocket(before: View<'_, Mine>, event: &Event, events: &[Event]) {
    let Event::Torch(TorchDestroyed { wall }) = event else {
        return;
    };
    let opens = (events.iter()).any(|it| matches!(it, Event::Finds(CacheOpened { .. })));
    let is_marked = (Terrain::here(before).mask).is_some_and(|it| it.scanned.contains(wall));
    assert!(
        !(opens && is_marked),
        "rare bug: a marked wall was cleared twice"
    );
}

/// The return channel completes with a sunstone in a sunbeam and the crystal on the ground.
fn two_things_left_behind(before: View<'_, Mine>, event: &Event) {
    if !matches!(event, Event::Channel(ChannelCompleted)) {
        return;
    }
    let live = before.state.live();
    let is_charging = (live.sunstones.0.iter()).any(|it| matches!(it.spot, Spot::Beam(_)));
    assert!(
        !(is_charging && live.crystal.at.is_some()),
        "rare bug: only one thing left behind can be called back"
    );
}

/// The miner falls in a dungeon while the return channel is open.
fn fall_while_returning(before: View<'_, Mine>, event: &Event) {
    if !matches!(event, Event::Health(MinerFell)) {
        return;
    }
    let live = before.state.live();
    assert!(
        !(live.channel.is_open() && live.place.lair().is_some()),
        "rare bug: a fallen miner is still on the way home"
    );
}

/// A pickaxe is forged in place of a worn one, and paid for from both the backpack and the storage.
fn split_bill_at_the_forge(before: View<'_, Mine>, events: &[Event]) {
    let pays_from = |holder: Holder| {
        (events.iter())
            .any(|it| matches!(it, Event::Goods(ItemsSpent { from, .. }) if *from == holder))
    };
    let pickaxe = &before.state.live().pickaxe;
    let is_worn = pickaxe.primary < pickaxe.durability;
    assert!(
        !(is_worn && pays_from(Holder::Backpack) && pays_from(Holder::Storage)),
        "rare bug: the trade-in was taken off both halves of the bill"
    );
}

/// The miner stands in water and picks up a pile of which only a part fits.
fn leftovers_in_water(before: View<'_, Mine>, events: &[Event]) {
    let terrain = Terrain::here(before);
    let Ok((at, _)) = backpack::loot_in_reach(before) else {
        return;
    };
    let pile = terrain.mask.and_then(|it| it.loot.get(&at));
    let lying: u64 = pile.map_or(0, |it| it.iter().map(|(_, count)| u64::from(count)).sum());
    let taken: u64 = (events.iter())
        .map(|it| match it {
            Event::Goods(ItemsMoved { count, .. }) => u64::from(*count),
            _ => 0,
        })
        .sum();
    let is_wading = terrain.tile(reach::underfoot(before)) == Tile::Water;
    assert!(
        !(is_wading && (1..lying).contains(&taken)),
        "rare bug: the rest of the pile has no dry ground to lie on"
    );
}
