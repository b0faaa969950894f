//! The workshop.

use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::content::prop::Prop;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::light::sunstone::{Spot, capacity_ticks};
use sunstone_mine::systems::miner::goods::{Cost, at_hand};
use sunstone_mine::systems::miner::tools::{self, Upgrade};
use sunstone_mine::systems::town::workshop;
use sunstone_mine::values::item::{Item, Tier};

use super::{Menu, Row, containers, people, wilds};
use crate::draw::item_name;

const TABS: [&str; 7] = [
    "Tools",
    "Sunstones",
    "Smelt",
    "Gear",
    "Store",
    "Take",
    "Wilds",
];

pub fn menu(view: View<'_, Mine>, tab: usize) -> Menu {
    let (blurb, rows) = match tab {
        0 => (
            "Paid for from your backpack and your storage. Upgrades carry over to a new pickaxe.",
            tools(view),
        ),
        1 => (
            "Stones in the charger fill side by side, even while you are below.",
            sunstones(view),
        ),
        2 => (
            "Elevators, upgrades and gear all need ingots.",
            crafts(view, |item| matches!(item, Item::Ingot(_))),
        ),
        3 => (
            "The guild's parties need gear, and elevators need beams and chains. Smelt ingots first.",
            crafts(view, |item| matches!(item, Item::Gear(..))),
        ),
        4 => {
            let all = Row::new("Store everything but supplies", Input::StoreAll);
            (
                "What is in your backpack.",
                [all]
                    .into_iter()
                    .chain(containers::deposits(view))
                    .collect(),
            )
        }
        5 => (
            "What is in storage. Dumbwaiters deliver here.",
            containers::withdrawals(view),
        ),
        _ => (
            "For beyond the south gate. Each kind of dungeon has its own spoil.",
            crafts(view, |item| matches!(item, Item::Token(_)))
                .into_iter()
                .chain(wilds::tempers(view))
                .collect(),
        ),
    };
    Menu {
        title: "Workshop".to_owned(),
        blurb: blurb.to_owned(),
        tabs: &TABS,
        rows,
        keeper: Some(Prop::Workshop),
        ..Menu::default()
    }
}

fn tools(view: View<'_, Mine>) -> Vec<Row> {
    let (state, live, tuning) = (view.state, view.state.live(), view.state.tuning());
    let mut rows = vec![Row {
        cost: tools::repair_cost(state),
        ..Row::new("Repair the pickaxe", Input::Repair)
    }];
    rows.push(Row::new("Rest, and charge your sunstones", Input::Rest));
    for &upgrade in Upgrade::ALL {
        let (steps, level) = (&tuning.upgrades, live.upgrades.level(upgrade));
        let label = match upgrade {
            Upgrade::Durability => format!("Durability +{}%", steps.durability_percent.get()),
            Upgrade::Damage => format!("Damage +{}%", steps.damage_percent.get()),
            Upgrade::Speed => format!("Swing speed +{}%", steps.speed_percent.get()),
            Upgrade::Backpack => format!("Backpack +{} slots", steps.backpack_slots.get()),
        };
        let (note, cost) = (
            format!("level {level} of {}", steps.levels.len()),
            tools::upgrade_cost(state, upgrade),
        );
        rows.push(Row {
            note,
            cost: cost.unwrap_or_default(),
            ..Row::new(label, Input::Upgrade(upgrade))
        });
    }
    for tier in Tier::ALL
        .into_iter()
        .filter(|&tier| tier > live.pickaxe.tier)
    {
        let facts = &tuning.pickaxe.tiers[tier.index()];
        let found_from = tools::band_start(tier, tuning)
            .saturating_sub(tuning.pickaxe.lead_floors.get())
            .max(1);
        let note = match state.flags().knows(tier) {
            true => format!("{} damage", facts.damage.get()),
            false => format!("blueprint is below L{}", found_from - 1),
        };
        let label = format!("Forge tier {}: {}", tier.get(), item_name(facts.ore.into()));
        rows.push(Row {
            note,
            cost: tools::forge_cost(tier, tuning),
            ..Row::new(label, Input::Forge(tier))
        });
    }
    rows.extend(people::requests(state, Prop::Workshop));
    rows
}

fn sunstones(view: View<'_, Mine>) -> Vec<Row> {
    let tuning = &view.state.tuning().sunstone;
    let stones = view
        .state
        .live()
        .sunstones
        .0
        .iter()
        .zip(0..=u8::MAX)
        .map(|(stone, index)| {
            let percent =
                u64::from(stone.charge(view.now, tuning)) * 100 / u64::from(capacity_ticks(tuning));
            let (label, place, input) = match stone.spot {
                Spot::Charger => (
                    "Take from the charger",
                    "charging",
                    Input::CollectSunstone(index),
                ),
                _ => (
                    "Leave in the charger",
                    "carried",
                    Input::ChargeSunstone(index),
                ),
            };
            Row {
                note: format!("{place}, {percent:>3}%"),
                ..Row::new(label, input)
            }
        });
    [Row::new("Rest until all are full", Input::Rest)]
        .into_iter()
        .chain(stones)
        .collect()
}

/// What can be made from a material that the miner has ever had, and tokens always.
fn crafts(view: View<'_, Mine>, is_listed: impl Fn(&Item) -> bool) -> Vec<Row> {
    let live = view.state.live();
    let row = |item| {
        let (material, each) = workshop::recipe(item, view.state.tuning())?;
        let count = (at_hand(live, material) / each).max(1);
        (matches!(item, Item::Token(_)) || live.ledger.items.contains_key(&material)).then(|| Row {
            note: format!("{} owned", at_hand(live, item)),
            cost: Cost::of(material, each, 0),
            bulk: Some(("Make all", Input::Craft { item, count })),
            ..Row::item(item, Input::Craft { item, count: 1 })
        })
    };
    Item::all().filter(is_listed).filter_map(row).collect()
}
