//! The shop.

use std::fmt::Display;
use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::content::prop::Prop;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::miner::goods::{Cost, at_hand};
use sunstone_mine::systems::town::shop;
use sunstone_mine::values::item::{Item, Pile, Supply};

use sunstone_mine::systems::journal::needs::{self, Need};

use super::{Menu, Row, describe, people};
use crate::draw::hud::journal::need_name;
use crate::draw::item_name;

pub fn menu(view: View<'_, Mine>, tab: usize) -> Menu {
    let metal = view.state.live().pickaxe.facts(view.state.tuning()).ore;
    let selling = format!(
        "What have you brought up? I buy from your storage too. Keep some {metal} to repair your pickaxe!"
    );
    let (blurb, rows) = match tab {
        0 => (selling.as_str(), sales(view)),
        1 => (
            "Everything a miner needs, and the odd part for an elevator.",
            wares(view),
        ),
        _ => (
            "Customers pay well, even for ore from near the top. New ones come while you are below.",
            people::requests(view.state, Prop::Shop)
                .chain(orders(view))
                .collect(),
        ),
    };
    Menu {
        title: "Shop".to_owned(),
        blurb: blurb.to_owned(),
        tabs: &["Sell", "Buy", "Orders"],
        rows,
        keeper: Some(Prop::Shop),
        ..Menu::default()
    }
}

fn sales(view: View<'_, Mine>) -> Vec<Row> {
    let is_pressing = |it: &Need| {
        matches!(
            it,
            Need::Contract(0) | Need::Elevator(_) | Need::Pickaxe(_) | Need::Request(_)
        ) || view.state.live().guide.pinned == Some(*it)
    };
    let pressing = needs::all(view.state)
        .into_iter()
        .filter(|it| is_pressing(&it.0));
    let wanted = Vec::from_iter(
        pressing.map(|(need, cost)| (need, needs::with_materials(view.state, cost.items))),
    );
    let row = |item| {
        let kept = wanted.iter().find(|it| it.1.count(item) > 0);
        let warning = |(need, all): &(Need, Pile)| {
            format!(
                "{}\n{} needs {}.",
                describe::item(view, item),
                need_name(view.state, *need),
                all.count(item)
            )
        };
        let (each, count) = (
            shop::value(item, view.state.tuning())?,
            at_hand(view.state.live(), item),
        );
        (count > 0).then(|| Row {
            note: format!("{}{count} at {each} each", kept.map_or("", |_| "needed · ")),
            about: kept.map(warning),
            bulk: Some(("Sell all", Input::Sell { item, count })),
            ..Row::item(item, Input::Sell { item, count: 1 })
        })
    };
    Item::all().filter_map(row).collect()
}

/// The count comes first, and is left out at 0, so that it cannot be taken for the miner's coins.
fn price_note(coins: impl Display, owned: impl Display) -> String {
    match owned.to_string().as_str() {
        "0" => format!("{coins} coins"),
        owned => format!("{owned} owned · {coins} coins"),
    }
}

pub fn wares(view: View<'_, Mine>) -> Vec<Row> {
    let live = view.state.live();
    let supplies = Supply::ALL.iter().filter_map(|&supply| {
        let coins = shop::price(supply, view.state.tuning())?;
        Some(Row {
            note: price_note(coins, at_hand(live, supply.into())),
            cost: Cost::coins(coins),
            ..Row::item(supply.into(), Input::Buy { supply, count: 1 })
        })
    });
    let stone = shop::sunstone_price(view.state).map(|coins| Row {
        note: price_note(coins, live.sunstones.0.len().saturating_sub(1)),
        cost: Cost::coins(coins),
        sprite: Some("sunstone".to_owned()),
        ..Row::new("Spare sunstone", Input::BuySunstone)
    });
    stone.into_iter().chain(supplies).collect()
}

fn orders(view: View<'_, Mine>) -> Vec<Row> {
    let row = |(order, index): (&shop::Order, u8)| Row {
        icon: Some(order.ore.into()),
        note: format!("pays {}", order.coins),
        cost: Cost::of(order.ore, order.count, 0),
        ..Row::new(
            format!("{} {}", order.count, item_name(order.ore.into())),
            Input::FillOrder(index),
        )
    };
    view.state
        .live()
        .orders
        .open
        .iter()
        .zip(0..=u8::MAX)
        .map(row)
        .collect()
}
