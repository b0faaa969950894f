//! A fourth set of bugs that each need a rare combination. `hunt` is measured on these, and is not tuned on them.

use sunstone_engine::View;
use sunstone_mine::systems::floor::finds::{self, Cache};
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::kit;
use sunstone_mine::systems::light::crystal;
use sunstone_mine::systems::light::sunstone::Glow;
use sunstone_mine::systems::miner::backpack::Load;
use sunstone_mine::systems::miner::goods::{self, Holder};
use sunstone_mine::systems::miner::pickaxe;
use sunstone_mine::systems::miner::task::Chore;
use sunstone_mine::systems::travel;
use sunstone_mine::systems::wilds::health;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::{Depth, Place};
use sunstone_mine::{Event, Mine};

/// Is called for each step that the rules take, with the state before it, its input unless it is a timer, and its events. It
/// panics if the step has one of the bugs.
pub fn strike(before: View<'_, Mine>, input: Option<&Input>, events: &[Event]) {
    for event in events {
        match *event {
            Event::Finds(finds::Event::CacheOpened {
                cache: Cache::Cart | Cache::RelicChest,
                ..
            }) => overflow_in_the_dark(before, events),
            Event::Kit(kit::Event::TileShattered { at }) if input.is_none() => {
                blast_under_a_swing(before, at)
            }
            Event::Crystal(crystal::Event::ScanCompleted { ref found, .. }) => {
                scan_during_a_repair(before, found)
            }
            Event::Travel(travel::Event::FloorEntered { depth, at }) => {
                heavy_landing_on_a_pile(before, depth, at)
            }
            Event::Health(health::Event::MinerRescued) => rescue_on_part_of_the_fee(before),
            _ => {}
        }
    }
}

/// A cart or a chest is searched by a dim or empty sunstone, and what it holds does not all fit in the backpack.
fn overflow_in_the_dark(before: View<'_, Mine>, events: &[Event]) {
    let is_dark = matches!(
        before.state.live().sunstones.glow(),
        Glow::Dim | Glow::Empty
    );
    let overflows = events.iter().any(|it| {
        matches!(
            it,
            Event::Goods(goods::Event::ItemsGained {
                into: Holder::Ground(..),
                ..
            })
        )
    });
    assert!(
        !(is_dark && overflows),
        "rare bug: the rest of a find had no lit tile to fall on"
    );
}

/// A blasting charge shatters a node that is already damaged, while the miner is swinging at it.
fn blast_under_a_swing(before: View<'_, Mine>, at: TilePos) {
    let terrain = Terrain::here(before);
    let is_damaged = terrain.mask.is_some_and(|it| it.hp_left.contains_key(&at));
    let is_swung_at = before.state.live().swing.is_some() && pickaxe::target(before) == at;
    assert!(
        !(terrain.node(at).is_some() && is_damaged && is_swung_at),
        "rare bug: a node owes its last drop to both the blast and the swing"
    );
}

/// The crystal's scan completes and finds something while the miner is repairing the pickaxe at a workbench.
fn scan_during_a_repair(before: View<'_, Mine>, found: &[TilePos]) {
    let task = before.state.live().task;
    let is_repairing = task.is_some_and(|it| it.chore == Chore::Repairing);
    assert!(
        found.is_empty() || !is_repairing,
        "rare bug: the scan ended a task that was not the crystal's"
    );
}

/// A miner who is slowed by their load comes back to a floor, and arrives on a tile where a pile lies.
fn heavy_landing_on_a_pile(before: View<'_, Mine>, depth: Depth, at: TilePos) {
    let mask = before.state.masks().get(&Place::Floor(depth));
    let has_pile = mask.is_some_and(|it| it.loot.contains_key(&at));
    assert!(
        !(has_pile && Load::of(before.state).is_burdensome()),
        "rare bug: the pile underfoot was weighed with the backpack"
    );
}

/// The guild is called to a dungeon by a miner who has some coins, but fewer than its fee.
fn rescue_on_part_of_the_fee(before: View<'_, Mine>) {
    let live = before.state.live();
    let fee = u64::from(before.state.tuning().wilds.health.rescue_fee.get());
    let is_in_a_dungeon = !matches!(live.place, Place::Base | Place::Floor(_) | Place::Wilds);
    assert!(
        !(is_in_a_dungeon && (1..fee).contains(&live.coins)),
        "rare bug: a rescue from a dungeon took more coins than the miner has"
    );
}
