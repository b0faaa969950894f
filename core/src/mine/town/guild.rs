//! The guild: contracts to clear a hazard, for a fee and materials.

use crate::Hundredths;
use crate::mine::goods::{self, Cost, Sink};
use crate::mine::hazard::Hazard;
use crate::mine::input::Refusal;
use crate::mine::item::{Gear, Item};
use crate::mine::place::Depth;
use crate::mine::tuning::{HazardTuning, Tuning};
use crate::mine::{Play, flags, reach};

/// The usual fee at a depth. It is exponential, and stops at the most that can be counted.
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

/// Multiplies by `per_ten` for every ten floors, in a straight line between them.
fn grow(mut amount: Hundredths, per_ten: Hundredths, floors: u32) -> Hundredths {
    for _ in 0..floors / 10 {
        // It soon stops changing, having saturated or having no growth, so any depth is quick.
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

/// What one of a hazard's parties asks for.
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
    Some(Cost {
        items: gear
            .chain([(Item::Ore(row.ore), share(row.ore_count.get()))])
            .collect(),
        coins: Hundredths(fee(depth, rules))
            .scaled(terms.fee_percent.get().into(), 100)
            .0,
    })
}

pub(in crate::mine) fn hire(game: &mut Play<'_>, party: u8) -> Result<(), Refusal> {
    let (depth, hazard) = game
        .state()
        .flags()
        .open_hazard()
        .ok_or(Refusal::NoSuchOffer)?;
    reach::prop(game.view(), &[hazard.contact()])?;
    let cost = contract(depth, hazard, party, game.state().tuning()).ok_or(Refusal::NoSuchOffer)?;
    goods::pay(game, &cost, Sink::Contract)?;
    game.emit(flags::Event::HazardCleared {
        depth,
        hazard,
        party,
    });
    Ok(())
}
