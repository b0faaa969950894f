//! The guild: contracts to clear a hazard, for a fee and materials.

use sunstone_engine::{Hundredths, State};

use super::parties::Party;
use crate::content::kit::Charm;
use crate::content::tuning::{HazardTuning, Tuning};
use crate::systems::input::Refusal;
use crate::systems::journal::{self, Discovery};
use crate::systems::kit::charms;
use crate::systems::miner::goods::{self, Cost, Sink};
use crate::systems::miner::reach;
use crate::systems::travel::hazard::Hazard;
use crate::systems::{Mine, Play, flags};
use crate::values::item::{Gear, Item};
use crate::values::place::Depth;

/// Returns the base fee at a depth. It grows exponentially, and saturates.
pub fn fee(depth: Depth, tuning: &HazardTuning) -> u64 {
    let gentle = depth
        .min(tuning.steep_depth)
        .get()
        .saturating_sub(tuning.first_depth.get());
    let steep = depth.get().saturating_sub(tuning.steep_depth.get());
    let first = Hundredths::whole(tuning.fee.get().into());
    grow(
        grow(first, tuning.fee_growth.get(), gentle),
        tuning.steep_fee_growth.get(),
        steep,
    )
    .round()
}

/// Multiplies by `per_ten` for every ten floors, interpolating linearly in between.
fn grow(mut amount: Hundredths, per_ten: Hundredths, floors: u32) -> Hundredths {
    for _ in 0..floors / 10 {
        // Stop once the amount no longer changes (saturated, or no growth), so that any depth is quick.
        match amount.times(per_ten) {
            same if same == amount => break,
            more => amount = more,
        }
    }
    amount.plus(
        amount
            .times(per_ten)
            .minus(amount)
            .scaled((floors % 10).into(), 10),
    )
}

/// Returns the cost of hiring one party to clear a hazard.
pub fn contract(depth: Depth, hazard: Hazard, party: u8, tuning: &Tuning) -> Option<Cost> {
    let rules = &tuning.hazards;
    let terms = rules.parties.get(usize::from(party))?;
    let row = rules
        .materials
        .iter()
        .rfind(|row| row.from_depth <= depth)
        .or(rules.materials.first())?;
    let share = |count: u32| (count * terms.materials_percent.get()).div_ceil(100);
    let kinds: &[Gear] = match hazard {
        Hazard::Gas => &[Gear::Respirator],
        Hazard::Flood => &[Gear::Pump],
        Hazard::Dermin => &[Gear::Sword, Gear::Armour, Gear::Trinket],
    };
    let pieces = share(row.gear.get()).div_ceil(kinds.len() as u32);
    let gear = kinds
        .iter()
        .map(|&kind| (Item::Gear(kind, row.metal), pieces));
    let own = Party::offered(depth, hazard, party).filter(|_| !tuning.is_classic());
    Some(Cost {
        items: gear
            .chain([(Item::Ore(row.ore), share(row.ore_count.get()))])
            .chain(own.map(|it| (it.row().asks.0.into(), it.row().asks.1)))
            .collect(),
        coins: Hundredths(fee(depth, rules))
            .scaled(terms.fee_percent.get().into(), 100)
            .0,
    })
}

/// As `contract`, less what a charm takes off the fee.
pub fn offer(state: &State<Mine>, depth: Depth, hazard: Hazard, party: u8) -> Option<Cost> {
    let cost = contract(depth, hazard, party, state.tuning())?;
    let saved = Hundredths(cost.coins).scaled(charms::percent(state, Charm::WarBanner).into(), 100);
    Some(Cost {
        coins: cost.coins - saved.0,
        ..cost
    })
}

pub(crate) fn hire(game: &mut Play<'_>, party: u8) -> Result<(), Refusal> {
    let (depth, hazard) = game
        .state()
        .flags()
        .open_hazard()
        .ok_or(Refusal::NoSuchOffer)?;
    reach::prop(game.view(), &[hazard.contact()])?;
    let cost = offer(game.state(), depth, hazard, party).ok_or(Refusal::NoSuchOffer)?;
    goods::pay(game, &cost, Sink::Contract)?;
    game.emit(flags::Event::HazardCleared {
        depth,
        hazard,
        party,
    });
    if let Some(party) = Party::offered(depth, hazard, party) {
        journal::record(game, Discovery::Party(depth, party));
    }
    Ok(())
}
