//! The progress bot's rounds in town: the shop, the workshop, the guild, and back down.

use sunstone_engine::{State, View};

use super::east_end;
use super::errand::Errand;
use super::plan::{Plan, Project};
use crate::content::prop::Prop;
use crate::systems::Mine;
use crate::systems::input::Input;
use crate::systems::journal::needs::owned;
use crate::systems::light::sunstone::{self, Spot};
use crate::systems::miner::backpack::Load;
use crate::systems::miner::goods::Cost;
use crate::systems::miner::tools;
use crate::systems::town::{self, shop, workshop};
use crate::values::item::{Item, Pile, Supply};
use crate::values::place::Place;

/// The supplies that it tries to carry.
const SUPPLIES: [(Supply, u32); 3] = [(Supply::Torch, 3), (Supply::Plank, 3), (Supply::Fuel, 1)];

pub fn chore(view: View<'_, Mine>, plan: &Plan) -> Option<Errand> {
    let (state, map) = (view.state, town::map_of(view.state));
    let at_guild = || match plan.project {
        Project::Contract(hazard, party) if plan.cost.is_met(state.live()) => {
            Some((hazard.contact(), Input::Hire(party)))
        }
        _ => None,
    };
    let chore = (at_shop(state, plan).map(|input| (Prop::Shop, input)))
        .or_else(|| at_workshop(view, plan).map(|input| (Prop::Workshop, input)))
        .or_else(at_guild)
        .or_else(|| east_end::chore(state, plan));
    let Some((prop, input)) = chore else {
        return east_end::change_charms(state).map(|input| Errand::here(view, input));
    };
    Some(Errand::at(view, map.find(prop)?, input))
}

pub fn go_down(view: View<'_, Mine>, plan: &Plan) -> Errand {
    Errand::at(
        view,
        town::map().exit,
        Input::Travel(Place::Floor(plan.entrance(view.state))),
    )
}

fn at_shop(state: &State<Mine>, plan: &Plan) -> Option<Input> {
    let (live, tuning, surplus) = (state.live(), state.tuning(), plan.surplus(state));
    if let Some(index) = live
        .orders
        .open
        .iter()
        .position(|order| surplus.count(order.ore) >= order.count)
    {
        return Some(Input::FillOrder(index as u8));
    }
    let is_ordered = |item| {
        live.orders
            .open
            .iter()
            .any(|order| Item::Ore(order.ore) == item)
    };
    // Ore is held back for an order only when the project does not need the coins.
    let for_sale = surplus
        .iter()
        .find(|&(item, _)| !is_ordered(item) || live.coins < plan.coins);
    if let Some((item, count)) = for_sale {
        return Some(Input::Sell { item, count });
    }
    let wants_a_stone = live.sunstones.0.len() <= tuning.sunstone.reserves.get() as usize;
    if wants_a_stone && shop::sunstone_price(state).is_some_and(|price| price <= live.coins) {
        return Some(Input::BuySunstone);
    }
    let components = plan.needed.iter().filter_map(|(item, count)| match item {
        Item::Supply(supply) => Some((supply, count)),
        _ => None,
    });
    components.chain(SUPPLIES).find_map(|(supply, wanted)| {
        let count = wanted
            .saturating_sub(owned(state, supply.into()))
            .min(Load::of(state).room_for(supply.into()));
        let can_buy = count > 0 && shop::price(supply, tuning)? * u64::from(count) <= live.coins;
        can_buy.then_some(Input::Buy { supply, count })
    })
}

fn at_workshop(view: View<'_, Mine>, plan: &Plan) -> Option<Input> {
    let (state, live) = (view.state, view.state.live());
    let repair = tools::repair_cost(state);
    let finish = match plan.project {
        Project::Forge(tier) if state.flags().knows(tier) => Some(Input::Forge(tier)),
        Project::Upgrade(upgrade) => Some(Input::Upgrade(upgrade)),
        _ => None,
    };
    (finish.filter(|_| plan.cost.is_met(live)))
        .or((!repair.items.is_empty() && repair.is_met(live)).then_some(Input::Repair))
        .or_else(|| craft(state, plan))
        .or_else(|| pack(state, plan))
        .or_else(|| charge(view))
}

fn craft(state: &State<Mine>, plan: &Plan) -> Option<Input> {
    plan.needed.iter().find_map(|(item, wanted)| {
        let (material, each) = workshop::recipe(item, state.tuning())?;
        let count = wanted.saturating_sub(owned(state, item));
        let cost = Cost::of(material, count.saturating_mul(each), 0);
        (count > 0 && cost.is_met(state.live())).then_some(Input::Craft { item, count })
    })
}

/// Returns the next input toward a backpack with only its supplies, plus an elevator's parts once it has them all.
fn pack(state: &State<Mine>, plan: &Plan) -> Option<Input> {
    let live = state.live();
    let is_delivery = matches!(plan.project, Project::Elevator(_)) && plan.cost.is_met(live);
    let parts = plan.cost.items.iter().filter(|_| is_delivery);
    let kit: Pile = SUPPLIES
        .map(|(supply, count)| (supply.into(), count))
        .into_iter()
        .chain(parts)
        .collect();
    let extra = live
        .backpack
        .iter()
        .find(|&(item, count)| count > kit.count(item));
    let deposit = extra.map(|(item, count)| Input::Deposit {
        item,
        count: count - kit.count(item),
    });
    deposit.or_else(|| {
        kit.iter().find_map(|(item, wanted)| {
            let missing = wanted - live.backpack.count(item);
            let count = missing
                .min(live.storage.count(item))
                .min(Load::of(state).room_for(item));
            (count > 0).then_some(Input::Withdraw { item, count })
        })
    })
}

fn charge(view: View<'_, Mine>) -> Option<Input> {
    let tuning = &view.state.tuning().sunstone;
    let &(emptiest, _) = sunstone::by_charge(view, |_| true).first()?;
    if emptiest < sunstone::capacity_ticks(tuning) / 2 {
        return Some(Input::Rest);
    }
    let (_, left_behind) = sunstone::by_charge(view, |spot| spot == Spot::Charger).pop()?;
    view.state
        .live()
        .sunstones
        .has_room(tuning)
        .then_some(Input::CollectSunstone(left_behind))
}
