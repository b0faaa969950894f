//! Elevators: what it takes to repair one.

use crate::content::prop::Prop;
use crate::content::tuning::Tuning;
use crate::systems::input::{Refusal, require};
use crate::systems::journal::{self, Discovery};
use crate::systems::miner::goods::{self, Cost, Sink};
use crate::systems::miner::reach;
use crate::systems::{Play, flags};
use crate::values::item::{Gear, Item, Supply};
use crate::values::ore::Ore;
use crate::values::place::Depth;

/// The raw ore comes from the elevator's own floor and this many above it.
const NEARBY_FLOORS: u32 = 4;

/// Returns the special component that an elevator at this depth needs.
pub fn component(depth: Depth, tuning: &Tuning) -> Supply {
    match &tuning.milestones {
        rules if depth >= rules.runestone_depth => Supply::Runestone,
        rules if depth >= rules.lens_depth => Supply::Lens,
        _ => Supply::Cog,
    }
}

/// Returns the cost of repairing an elevator: ingots, beams and chains of the commonest metal nearby, the commonest
/// other ore, and components.
pub fn requirement(depth: Depth, tuning: &Tuning) -> Cost {
    let nearby =
        || (depth.get().saturating_sub(NEARBY_FLOORS)..=depth.get()).filter_map(Depth::new);
    let commonest = |wanted: &dyn Fn(Ore) -> bool| {
        let weight = |ore: Ore| {
            nearby()
                .map(|floor| tuning.ore(ore).curve.whole(floor))
                .sum::<u32>()
        };
        let ores = tuning
            .ores
            .keys()
            .copied()
            .filter(|&ore| wanted(ore) && weight(ore) > 0);
        ores.max_by_key(|&ore| weight(ore))
    };
    let metal = commonest(&Ore::is_metal);
    let raw = commonest(&|ore| Some(ore) != metal && ore != Ore::Stone).or(metal);
    let amounts = &tuning.milestones;
    // A third of the ingots go as beams, and a third as chains.
    let (ingots, each) = (
        amounts.elevator_ingots.whole(depth),
        tuning.town.ingots_per_gear.get(),
    );
    let pieces = if tuning.is_classic() {
        0
    } else {
        (ingots / (3 * each)).max(1)
    };
    let items = [
        raw.map(|ore| (Item::Ore(ore), amounts.elevator_ore.whole(depth))),
        metal.map(|ore| (Item::Ingot(ore), ingots.saturating_sub(2 * pieces * each))),
        metal.map(|ore| (Item::Gear(Gear::Beam, ore), pieces)),
        metal.map(|ore| (Item::Gear(Gear::Chain, ore), pieces)),
        Some((
            component(depth, tuning).into(),
            amounts.elevator_components.whole(depth),
        )),
    ];
    Cost {
        items: items.into_iter().flatten().collect(),
        coins: 0,
    }
}

pub(crate) fn repair(game: &mut Play<'_>) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Elevator])?;
    let depth = game.state().live().underground()?;
    require(
        !game.state().flags().elevators.contains(&depth),
        Refusal::NoChange,
    )?;
    goods::pay(
        game,
        &requirement(depth, game.state().tuning()),
        Sink::Elevator,
    )?;
    game.emit(flags::Event::ElevatorRepaired { depth });
    journal::record(game, Discovery::Elevator(depth));
    Ok(())
}
