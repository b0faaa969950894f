//! The workshop's furnace, bench and storage. Its forge is in `tools`, and its charger in `light`.

use crate::content::building::Building;
use crate::content::prop::Prop;
use crate::content::tuning::Tuning;
use crate::systems::Play;
use crate::systems::input::{Refusal, require};
use crate::systems::miner::goods::{self, Cost, Holder, Sink, Source};
use crate::systems::miner::{backpack, reach};
use crate::values::item::{Item, Pile, Supply};
use crate::values::ore::Ore;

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

pub(crate) fn craft(game: &mut Play<'_>, item: Item, count: u32) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Workshop])?;
    let (material, each) = recipe(item, game.state().tuning()).ok_or(Refusal::NoSuchOffer)?;
    require(count > 0, Refusal::NoChange)?;
    let needed = each.checked_mul(count).ok_or(Refusal::CannotAfford)?;
    goods::pay(game, &Cost::of(material, needed, 0), Sink::Craft)?;
    backpack::gain(game, item, count, Source::Workshop);
    // The smeltery gets one ore back from the slag of each ingot.
    if matches!(item, Item::Ingot(_))
        && each > 1
        && game.state().flags().journal.is_built(Building::Smeltery)
    {
        backpack::gain(game, material, count, Source::Workshop);
    }
    Ok(())
}

/// Moves the backpack's contents to storage, except for supplies and tokens.
pub(crate) fn store_all(game: &mut Play<'_>) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Workshop])?;
    let carried = game.state().live().backpack.iter();
    let haul: Pile = carried
        .filter(|(item, _)| !matches!(item, Item::Supply(_) | Item::Token(_)))
        .collect();
    require(!haul.is_empty(), Refusal::NotCarried)?;
    backpack::move_all(game, &haul, Holder::Backpack, Holder::Storage);
    Ok(())
}
