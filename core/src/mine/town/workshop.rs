//! The workshop's furnace, bench and storage. Its forge is in `tools`, and its charger in `light`.

use crate::mine::floor::Prop;
use crate::mine::goods::{self, Cost, Holder, Sink, Source};
use crate::mine::input::{Refusal, require};
use crate::mine::item::{Item, Ore, Pile, Supply};
use crate::mine::tuning::Tuning;
use crate::mine::{Play, backpack, reach};

const TOKEN_MATERIALS: u32 = 3;

/// What one of an item is made from, if it can be made.
pub fn recipe(item: Item, tuning: &Tuning) -> Option<(Item, u32)> {
    match item {
        Item::Ingot(ore) if ore.is_metal() => {
            Some((Item::Ore(ore), tuning.town.ore_per_ingot.get()))
        }
        Item::Gear(_, ore) if ore.is_metal() => {
            Some((Item::Ingot(ore), tuning.town.ingots_per_gear.get()))
        }
        Item::STAKE => Some((Supply::Plank.into(), TOKEN_MATERIALS)),
        Item::VOTIVE => Some((Ore::Bronze.into(), TOKEN_MATERIALS)),
        _ => None,
    }
}

pub(in crate::mine) fn craft(game: &mut Play<'_>, item: Item, count: u32) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Workshop])?;
    let (material, each) = recipe(item, game.state().tuning()).ok_or(Refusal::NoSuchOffer)?;
    require(count > 0, Refusal::NoChange)?;
    let needed = each.checked_mul(count).ok_or(Refusal::CannotAfford)?;
    goods::pay(game, &Cost::of(material, needed, 0), Sink::Craft)?;
    backpack::gain(game, item, count, Source::Workshop);
    Ok(())
}

/// Supplies and tokens stay in the backpack, since they are there to be taken along.
pub(in crate::mine) fn store_all(game: &mut Play<'_>) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Workshop])?;
    let carried = game.state().live().backpack.iter();
    let haul: Pile = carried
        .filter(|(item, _)| !matches!(item, Item::Supply(_) | Item::Token(_)))
        .collect();
    require(!haul.is_empty(), Refusal::NotCarried)?;
    backpack::move_all(game, &haul, Holder::Backpack, Holder::Storage);
    Ok(())
}
