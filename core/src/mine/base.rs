//! The base: a yard with a chest, a workbench and the way into the mine.

use std::sync::{Arc, LazyLock};

use super::backpack::{self, Holder, Sink};
use super::floor::drawing::Drawing;
use super::floor::terrain::Terrain;
use super::floor::{Floor, Prop};
use super::geometry::TilePos;
use super::input::{Refusal, require};
use super::item::Item;
use super::live::nearest_in_reach;
use super::{Mine, Play, movement, pickaxe};
use crate::View;

pub fn map() -> Arc<Floor> {
    static MAP: LazyLock<Arc<Floor>> =
        LazyLock::new(|| Arc::new(Drawing(include_str!("../../assets/base.txt")).to_floor()));
    Arc::clone(&MAP)
}

/// The nearest prop of one kind, if it is in reach.
pub fn prop_in_reach(view: View<'_, Mine>, wanted: Prop) -> Option<TilePos> {
    let floor = Terrain::here(view).floor;
    nearest_in_reach(
        view,
        floor
            .props
            .iter()
            .filter(|(_, prop)| **prop == wanted)
            .map(|(&at, _)| at),
    )
}

pub(super) fn store_all(game: &mut Play<'_>) -> Result<(), Refusal> {
    prop_in_reach(game.view(), Prop::Chest).ok_or(Refusal::OutOfReach)?;
    let carried = game.state().live().backpack.clone();
    require(!carried.is_empty(), Refusal::NotCarried)?;
    let (from, into) = (Holder::Backpack, Holder::Storage);
    for (item, count) in carried.iter() {
        game.emit(backpack::Event::ItemsMoved {
            item,
            count,
            from,
            into,
        });
    }
    movement::carry_on(game);
    Ok(())
}

/// Mends both pools, for ore from the backpack first and then from the chest.
pub(super) fn repair(game: &mut Play<'_>) -> Result<(), Refusal> {
    prop_in_reach(game.view(), Prop::Workbench).ok_or(Refusal::OutOfReach)?;
    let (live, tuning) = (game.state().live(), game.state().tuning());
    let item = Item::Ore(live.pickaxe.facts(tuning).ore);
    let cost = live.pickaxe.repair_cost(tuning);
    require(cost > 0, Refusal::Undamaged)?;
    let carried = cost.min(live.backpack.count(item));
    require(
        cost - carried <= live.storage.count(item),
        Refusal::CannotAfford,
    )?;

    for (count, from) in [
        (carried, Holder::Backpack),
        (cost - carried, Holder::Storage),
    ] {
        if count > 0 {
            game.emit(backpack::Event::ItemsSpent {
                item,
                count,
                from,
                sink: Sink::Repair,
            });
        }
    }
    game.emit(pickaxe::Event::PickaxeRepaired);
    movement::carry_on(game);
    Ok(())
}
