//! The suggested next goal, which the HUD always shows.

use sunstone_engine::View;
use sunstone_mine::content::prop::Prop;
use sunstone_mine::systems::light::sunstone::{self, Spot};
use sunstone_mine::systems::miner::backpack::Load;
use sunstone_mine::systems::miner::tools::{self, Condition};
use sunstone_mine::systems::travel::elevator;
use sunstone_mine::systems::{Mine, town};
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::item::{Item, Tier};
use sunstone_mine::values::place::Place;

use super::wilds::words;

const FIRST_ORE: u64 = 5;

pub struct Goal {
    pub words: String,
    /// The tile that the goal's arrow points to, in the town or the Wilds.
    pub at: Option<TilePos>,
}

fn see(with: Prop, words: impl Into<String>) -> Option<Goal> {
    Some(Goal {
        words: words.into(),
        at: town::map().find(with),
    })
}

/// How much ore has ever been gathered.
pub fn ore_gathered(view: View<'_, Mine>) -> u64 {
    let accounts = view.state.live().ledger.items.iter();
    let ores = accounts.filter(|(item, _)| matches!(item, Item::Ore(_)));
    ores.fold(0, |sum, (_, account)| sum.saturating_add(account.gained))
}

/// Returns the total charge that the miner carries, in full sunstones.
fn light_left(view: View<'_, Mine>) -> f32 {
    let stones = sunstone::by_charge(view, |spot| spot != Spot::Charger);
    let capacity = sunstone::capacity_ticks(&view.state.tuning().sunstone);
    stones
        .iter()
        .map(|&(charge, _)| charge as f32 / capacity as f32)
        .sum()
}

pub fn goal(view: View<'_, Mine>) -> Goal {
    let place = view.state.live().place;
    let errand = match place {
        Place::Base => in_town(view),
        Place::Floor(_) => below(view).map(|words| Goal { words, at: None }),
        Place::Wilds | Place::Dungeon(_) => Some(words::goal(view)),
    };
    errand.unwrap_or_else(|| Goal {
        words: far_off(view),
        at: (place == Place::Base).then(|| town::map().exit),
    })
}

fn in_town(view: View<'_, Mine>) -> Option<Goal> {
    let (live, flags, tuning) = (view.state.live(), view.state.flags(), view.state.tuning());
    let load = Load::of(view.state);
    let has_ore = live
        .backpack
        .iter()
        .any(|(item, _)| matches!(item, Item::Ore(_)));
    let can_forge = |tier: &Tier| {
        *tier > live.pickaxe.tier
            && flags.knows(*tier)
            && tools::forge_cost(*tier, tuning).is_met(live)
    };
    if has_ore && live.ledger.coins.gained == 0 {
        see(Prop::Shop, "Sell some ore at the shop")
    } else if let Some(tier) = Tier::ALL.into_iter().rfind(can_forge) {
        see(
            Prop::Workshop,
            format!("Forge the tier {} pickaxe", tier.get()),
        )
    } else if live.pickaxe.condition() != Condition::Intact
        && tools::repair_cost(view.state).is_met(live)
    {
        see(Prop::Workshop, "Repair your pickaxe at the workshop")
    } else if light_left(view) < 0.8 {
        see(
            Prop::Workshop,
            "Rest at the workshop to charge your sunstone",
        )
    } else if has_ore && load.slots_used() * 2 > load.slots {
        see(Prop::Shop, "Sell or store your ore")
    } else if let Some(invasion) = flags.invasion {
        Some(Goal {
            words: format!(
                "Clear the Dermin's dungeon, or hire a party, to open {}",
                invasion.depth
            ),
            at: Some(town::GATE),
        })
    } else {
        let (depth, hazard) = flags.open_hazard()?;
        see(
            hazard.contact(),
            format!("Hire a party at the guild to open {depth}"),
        )
    }
}

fn below(view: View<'_, Mine>) -> Option<String> {
    let (live, flags) = (view.state.live(), view.state.flags());
    let (load, gathered) = (Load::of(view.state), ore_gathered(view));
    let words = match () {
        () if light_left(view) < 0.1 => "Your light is nearly gone: return to town",
        () if live.pickaxe.condition() == Condition::Impaired => {
            "Return to town to mend your pickaxe"
        }
        () if load.slots_used() >= load.slots => "Your backpack is full: return to town",
        () if gathered < FIRST_ORE && flags.deepest == 1 => {
            return Some(format!("Mine some ore: {gathered} of {FIRST_ORE}"));
        }
        () if flags.deepest == 1 => "Find the shaft down, in the south",
        () if flags.deepest < 3 && live.expeditions == 1 => "Gather ore, and go down to L3",
        () if live.expeditions == 1 && gathered >= FIRST_ORE => "Return to town and sell your ore",
        () => return None,
    };
    Some(words.to_owned())
}

fn far_off(view: View<'_, Mine>) -> String {
    let (live, flags, tuning) = (view.state.live(), view.state.flags(), view.state.tuning());
    let next_tier = Tier::ALL.into_iter().find(|&tier| tier > live.pickaxe.tier);
    let is_due = |tier: &Tier| flags.deepest >= tools::band_start(*tier, tuning);
    let ruined = (flags.milestones.last()).filter(|depth| !flags.elevators.contains(depth));
    match (flags.open_hazard(), ruined, next_tier.filter(is_due)) {
        (Some((depth, _)), ..) => format!("Gather what the guild needs to open {depth}"),
        (_, Some(&depth), _) if elevator::requirement(depth, tuning).is_met(live) => {
            format!("Take the parts to the elevator on {depth}")
        }
        (_, Some(depth), _) => format!("Gather parts for the elevator on {depth}"),
        (.., Some(tier)) if flags.knows(tier) => {
            format!("Gather ore for the tier {} pickaxe", tier.get())
        }
        (.., Some(tier)) => format!("Find the tier {} blueprint in cracked walls", tier.get()),
        _ => format!(
            "Reach the elevator on L{}",
            (flags.deepest / 10).saturating_add(1).saturating_mul(10)
        ),
    }
}
