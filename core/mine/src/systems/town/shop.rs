//! The shop: selling, buying, and customers' orders.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, Misfit, State, Tick};

use crate::content::kit::Charm;
use crate::content::prop::Prop;
use crate::content::tuning::Tuning;
use crate::systems::input::{Refusal, require};
use crate::systems::kit::charms;
use crate::systems::light::sunstone;
use crate::systems::live::Live;
use crate::systems::miner::backpack::{self, Load};
use crate::systems::miner::goods::{self, Cost, Sink, Source};
use crate::systems::miner::reach;
use crate::systems::{Mine, Play, balance};
use crate::values::item::{Item, Supply};
use crate::values::ore::Ore;
use crate::values::place::Depth;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    pub ore: Ore,
    pub count: u32,
    pub coins: u64,
    /// It is withdrawn at the end of the first expedition after this.
    pub expires: Tick,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Orders {
    pub open: Vec<Order>,
    /// How many orders have ever been placed. It seeds the next roll.
    placed: u64,
    last_placed: Tick,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    OrderPlaced(Order),
    OrderFilled { index: u8 },
    OrderWithdrawn { index: u8 },
}

/// What the shop pays for one, if it buys such things.
pub fn value(item: Item, tuning: &Tuning) -> Option<u64> {
    match item {
        Item::Ore(ore) => Some(tuning.ore(ore).price.get().into()),
        Item::Spoil(_) => value(Ore::Gold.into(), tuning),
        Item::Blueprint(tier) => {
            let ore = value(tuning.pickaxe.tiers[tier.index()].ore.into(), tuning)?;
            Some(ore * u64::from(tuning.town.blueprint_price_ore.get()))
        }
        _ => None,
    }
}

/// What the shop charges for one.
pub fn price(supply: Supply, tuning: &Tuning) -> Option<u64> {
    tuning
        .town
        .prices
        .get(&supply)
        .map(|coins| coins.get().into())
}

pub fn sunstone_price(state: &State<Mine>) -> Option<u64> {
    let (owned, tuning) = (state.live().sunstones.0.len() as u64, state.tuning());
    (owned < tuning.sunstone.most_owned.get().into())
        .then(|| owned * u64::from(tuning.town.sunstone_price.get()))
}

pub(crate) fn sell(game: &mut Play<'_>, item: Item, count: u32) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Shop])?;
    let each = value(item, game.state().tuning()).ok_or(Refusal::NoSuchOffer)?;
    require(count > 0, Refusal::NoChange)?;
    goods::pay(game, &Cost::of(item, count, 0), Sink::Shop)?;
    game.emit(goods::Event::CoinsGained {
        coins: each
            * u64::from(count)
            * u64::from(100 + charms::percent(game.state(), Charm::LuckyPenny))
            / 100,
        source: Source::Shop,
    });
    Ok(())
}

pub(crate) fn buy(game: &mut Play<'_>, supply: Supply, count: u32) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Shop])?;
    let each = price(supply, game.state().tuning()).ok_or(Refusal::NoSuchOffer)?;
    require(count > 0, Refusal::NoChange)?;
    require(
        count <= Load::of(game.state()).room_for(supply.into()),
        Refusal::NoRoom,
    )?;
    goods::pay(game, &Cost::coins(each * u64::from(count)), Sink::Shop)?;
    backpack::gain(game, supply.into(), count, Source::Shop);
    Ok(())
}

pub(crate) fn buy_sunstone(game: &mut Play<'_>) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Shop])?;
    let coins = sunstone_price(game.state()).ok_or(Refusal::NoSuchOffer)?;
    goods::pay(game, &Cost::coins(coins), Sink::Shop)?;
    sunstone::acquire(game);
    Ok(())
}

pub(crate) fn fill_order(game: &mut Play<'_>, index: u8) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Shop])?;
    let order = *game
        .state()
        .live()
        .orders
        .open
        .get(usize::from(index))
        .ok_or(Refusal::NoSuchOffer)?;
    goods::pay(game, &Cost::of(order.ore, order.count, 0), Sink::Order)?;
    game.emit(Event::OrderFilled { index });
    game.emit(goods::Event::CoinsGained {
        coins: order.coins,
        source: Source::Order,
    });
    Ok(())
}

/// Updates the orders at the end of an expedition. New ones depend on the time played, so stepping in and out of the
/// mine brings none. The first call fills the board.
pub(crate) fn take_orders(game: &mut Play<'_>) {
    let now = game.now();
    while let Some(index) = game
        .state()
        .live()
        .orders
        .open
        .iter()
        .position(|order| order.expires < now)
    {
        game.emit(Event::OrderWithdrawn { index: index as u8 });
    }
    let (orders, tuning) = (&game.state().live().orders, &game.state().tuning().town);
    let room = tuning.orders.get().saturating_sub(orders.open.len() as u32);
    let customers = now.since(orders.last_placed) / tuning.order_seconds.ticks();
    for _ in 0..if orders.placed == 0 {
        room
    } else {
        room.min(customers)
    } {
        if let Some(order) = roll_order(game.state(), now) {
            game.emit(Event::OrderPlaced(order));
        }
    }
}

/// Rolls an order for an ore that occurs on a reached floor and is not on order already. Its price
/// scales with the deepest floor.
fn roll_order(state: &State<Mine>, now: Tick) -> Option<Order> {
    let (live, tuning) = (state.live(), state.tuning());
    let deepest = Depth::new(state.flags().deepest)?;
    let mut dice = state.seed().dice("order", &[live.orders.placed]);
    let is_known = |&ore: &Ore| {
        tuning
            .ore(ore)
            .curve
            .start()
            .is_some_and(|start| start <= deepest)
            && live.orders.open.iter().all(|order| order.ore != ore)
    };
    let ore = *dice.pick(
        &tuning
            .ores
            .keys()
            .copied()
            .filter(is_known)
            .collect::<Vec<_>>(),
    )?;
    let count = (tuning.town.order_count.get() * (50 + dice.below(101))).div_ceil(100);

    let price = |ore: Ore| Hundredths::whole(tuning.ore(ore).price.get().into());
    let each = price(ore).max(balance::average_at(deepest, tuning, price));
    let coins = each
        .times(tuning.town.order_premium.get())
        .scaled(count.into(), 1)
        .round();
    Some(Order {
        ore,
        count,
        coins,
        expires: now.after(tuning.town.order_patience_seconds.ticks()),
    })
}

pub(crate) fn apply(live: &mut Live, tick: Tick, event: &Event) -> Result<(), Misfit> {
    let orders = &mut live.orders;
    match *event {
        Event::OrderPlaced(order) => {
            orders.open.push(order);
            orders.last_placed = tick;
            orders.placed = orders.placed.wrapping_add(1);
        }
        Event::OrderFilled { index } | Event::OrderWithdrawn { index } => {
            Misfit::unless(
                usize::from(index) < orders.open.len(),
                "there is no such order",
            )?;
            orders.open.remove(index.into());
        }
    }
    Ok(())
}
