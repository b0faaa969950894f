//! Short descriptions of things, for the menus.

use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::miner::tools::Upgrade;
use sunstone_mine::systems::town::shop;
use sunstone_mine::systems::wilds::danger;
use sunstone_mine::values::item::{Gear, Item};

pub fn item(view: View<'_, Mine>, item: Item) -> String {
    let tuning = view.state.tuning();
    let words = match item {
        Item::Ore(ore) => &format!(
            "A {} {}.",
            tuning.ore(ore).weight,
            if ore.is_metal() {
                "ore, which smelts into ingots"
            } else {
                "mineral"
            }
        ),
        Item::Ingot(_) => "For elevators, upgrades and the guild's gear.",
        Item::Gear(Gear::Beam | Gear::Chain, _) => "For repairing an elevator.",
        Item::Gear(
            gear @ (Gear::Sword | Gear::Armour | Gear::Trinket | Gear::Respirator),
            metal,
        ) if !tuning.is_classic() => {
            let percent = danger::gear_percent(view.state, gear, tuning.ore(metal).tier.get());
            &match gear {
                Gear::Sword => format!(
                    "For a guild party. Carried in the Wilds, it adds {percent}% to your blows."
                ),
                Gear::Armour => format!(
                    "For a guild party. Carried in the Wilds, it takes {percent}% from harm."
                ),
                Gear::Trinket => format!(
                    "For a guild party. Carried in the Wilds, it keeps monsters open {percent}% longer."
                ),
                _ => {
                    "For a guild party. Carried in the Wilds, it keeps off murk and ash.".to_owned()
                }
            }
        }
        Item::Gear(..) => "A guild party needs this to clear a closed floor.",
        Item::Blueprint(_) => "A spare: you know this design already.",
        Item::Spoil(_) => {
            "From a dungeon's seams. The workshop tempers a miner with it, for the Wilds."
        }
        Item::Token(token) => token.row().purpose,
        Item::Supply(supply) => supply.row().purpose,
    };
    match shop::value(item, tuning) {
        Some(coins) => format!("{words} Sells for {coins}."),
        None => words.to_owned(),
    }
}

pub fn input(input: Input) -> &'static str {
    match input {
        Input::Repair => "A cracked pickaxe strikes at half its strength.",
        Input::Upgrade(Upgrade::Durability) => "More blows between repairs.",
        Input::Upgrade(Upgrade::Damage) => "Fewer blows to break a rock.",
        Input::Upgrade(Upgrade::Speed) => "Less time between blows.",
        Input::Upgrade(Upgrade::Backpack) => "More room, and more ore before you slow down.",
        Input::Forge(_) => "Deeper ores need a better pickaxe.",
        Input::BuySunstone => "A spare light, to change to when yours fades.",
        Input::Rest => "Time passes until every stone is charged.",
        Input::SendFreight => "It goes to your storage, and your streak goes on.",
        Input::Wilds(input) => super::wilds::describe(input),
        _ => "",
    }
}

/// Returns the label for what the use key does on a row.
pub fn verb(input: Input) -> &'static str {
    match input {
        Input::Sell { .. } => "Sell one",
        Input::Buy { .. } | Input::BuySunstone | Input::BuyTool(_) | Input::BuyCharm(_) => "Buy",
        Input::Build(_) => "Build",
        Input::UseTool(_) => "Use",
        Input::Wear(_) => "Put on",
        Input::TakeOff(_) => "Take off",
        Input::Pin(_) => "Pin",
        Input::Unpin => "Unpin",
        Input::Craft { .. } => "Make one",
        Input::Deposit { .. } => "Store one",
        Input::Withdraw { .. } => "Take one",
        Input::FillOrder(_) | Input::FillRequest(_) => "Deliver",
        Input::Hire(_) => "Hire",
        Input::Travel(_) => "Go",
        _ => "Choose",
    }
}
