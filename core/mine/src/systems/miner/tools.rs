//! The pickaxe as a tool: its tiers and upgrades, its wear, and repairing it.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, Misfit, State};

use super::goods::{self, Cost, Sink};
use super::reach;
use super::task::{self, Chore};
use crate::content::kit::Charm;
use crate::content::prop::{Prop, Purpose};
use crate::content::tuning::{TierTuning, Tuning};
use crate::systems::input::{Refusal, require};
use crate::systems::journal::{self, Discovery};
use crate::systems::kit::charms;
use crate::systems::live::Live;
use crate::systems::{Mine, Play};
use crate::values::item::{Item, Tier};
use crate::values::place::{Depth, Place};

named_enum! {
    /// A pickaxe is intact while its primary durability lasts, critical while its critical
    /// durability does, then impaired.
    Condition {
        Intact = "intact",
        Critical = "critical",
        Impaired = "impaired",
    }
}

named_enum! {
    /// What the workshop can improve, a level at a time.
    Upgrade {
        Durability = "durability",
        Damage = "damage",
        Speed = "speed",
        Backpack = "backpack",
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upgrades(pub std::collections::BTreeMap<Upgrade, u8>);

impl Upgrades {
    pub fn level(&self, upgrade: Upgrade) -> u32 {
        self.0.get(&upgrade).copied().unwrap_or(0).into()
    }

    /// `base`, with `percent` of it added for each level.
    fn boost(&self, upgrade: Upgrade, base: Hundredths, percent: u32) -> Hundredths {
        base.scaled((100 + self.level(upgrade) * percent).into(), 100)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pickaxe {
    pub tier: Tier,
    /// The size of each of the two durability pools, primary and critical.
    pub durability: Hundredths,
    pub primary: Hundredths,
    pub critical: Hundredths,
}

impl Pickaxe {
    pub(crate) fn first(tuning: &Tuning) -> Self {
        Self::new(Tier::FIRST, tuning.pickaxe.tiers[0].durability.get())
    }

    pub fn new(tier: Tier, durability: Hundredths) -> Self {
        Self {
            tier,
            durability,
            primary: durability,
            critical: durability,
        }
    }

    pub fn facts<'a>(&self, tuning: &'a Tuning) -> &'a TierTuning {
        &tuning.pickaxe.tiers[self.tier.index()]
    }

    pub fn condition(&self) -> Condition {
        if self.primary > Hundredths::ZERO {
            Condition::Intact
        } else if self.critical > Hundredths::ZERO {
            Condition::Critical
        } else {
            Condition::Impaired
        }
    }

    /// Returns the damage of one hit on a target that needs a pickaxe of `needed_tier`.
    pub fn damage(&self, upgrades: &Upgrades, needed_tier: u32, tuning: &Tuning) -> Hundredths {
        let factors = &tuning.pickaxe;
        let base = self.facts(tuning).damage.get();
        let base = upgrades.boost(Upgrade::Damage, base, tuning.upgrades.damage_percent.get());
        let mut damage = base.times(match self.condition() {
            Condition::Intact => Hundredths::ONE,
            Condition::Critical => factors.critical_damage.get(),
            Condition::Impaired => factors.impaired_damage.get(),
        });
        if self.tier.get() < needed_tier {
            damage = damage.times(factors.under_tier_damage.get());
        }
        damage.max(Hundredths(1))
    }
}

pub fn swing_ticks(upgrades: &Upgrades, tuning: &Tuning) -> u16 {
    let speed = upgrades.boost(
        Upgrade::Speed,
        Hundredths::ONE,
        tuning.upgrades.speed_percent.get(),
    );
    let ticks = tuning
        .pickaxe
        .swing_seconds
        .get()
        .scaled(100, speed.0)
        .ticks();
    ticks.max(tuning.pickaxe.fastest_swing_seconds.ticks()) as u16
}

/// Returns the first floor of the depth range that a tier is meant for.
pub fn band_start(tier: Tier, tuning: &Tuning) -> u32 {
    let (first, growth) = (
        tuning.pickaxe.first_span.get(),
        tuning.pickaxe.span_growth.get().0,
    );
    let span = |power| {
        Hundredths::whole(first.into())
            .scaled(growth.pow(power), 100u64.pow(power))
            .round()
    };
    1 + (0..tier.get() - 1).map(span).sum::<u64>() as u32
}

/// The tiers whose blueprints can be found at a depth.
pub fn tiers_found_at(depth: Depth, tuning: &Tuning) -> impl Iterator<Item = Tier> {
    let lead = tuning.pickaxe.lead_floors.get();
    Tier::ALL
        .into_iter()
        .filter(move |&tier| band_start(tier, tuning) <= depth.get().saturating_add(lead))
}

/// Returns the cost of a repair where the miner is, in proportion to the durability lost. Any wear
/// costs at least one ore.
pub fn repair_cost(state: &State<Mine>) -> Cost {
    let (pickaxe, tuning) = (&state.live().pickaxe, state.tuning());
    let factor = match state.live().place {
        Place::Base => tuning.pickaxe.workshop_repair_factor,
        _ => tuning.pickaxe.camp_repair_factor,
    };
    let whole = pickaxe.durability.plus(pickaxe.durability);
    let gone = whole.minus(pickaxe.primary).minus(pickaxe.critical);
    let facts = pickaxe.facts(tuning);
    let ore = factor
        .get()
        .scaled(facts.repair_ore.get().into(), 1)
        .scaled(gone.0, whole.0)
        .round() as u32;
    Cost::of(facts.ore, ore.max((gone > Hundredths::ZERO).into()), 0)
}

pub fn forge_cost(tier: Tier, tuning: &Tuning) -> Cost {
    let facts = &tuning.pickaxe.tiers[tier.index()];
    Cost::of(
        facts.ore,
        facts.forge_ore.get(),
        facts.forge_coins.get().into(),
    )
}

/// What the next level costs, if there is one.
pub fn upgrade_cost(state: &State<Mine>, upgrade: Upgrade) -> Option<Cost> {
    let (tuning, level) = (
        state.tuning(),
        state.live().upgrades.level(upgrade) as usize,
    );
    let (price, metal) = (
        tuning.upgrades.levels.get(level)?,
        tuning.pickaxe.tiers.get(level)?.ore,
    );
    Some(Cost::of(
        Item::Ingot(metal),
        price.ingots.get(),
        price.coins.get().into(),
    ))
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    PickaxeWorn {
        by: Hundredths,
    },
    PickaxeDegraded {
        to: Condition,
    },
    PickaxeRepaired,
    /// The miner has a new pickaxe, or a new head on the old one, at full durability.
    PickaxeForged {
        tier: Tier,
        durability: Hundredths,
    },
    Upgraded {
        upgrade: Upgrade,
        level: u8,
    },
}

pub(crate) fn wear(game: &mut Play<'_>, by: Hundredths) {
    let before = game.state().live().pickaxe.condition();
    if before == Condition::Impaired {
        return;
    }
    let by = by.scaled(
        (100 - charms::percent(game.state(), Charm::Whetstone)).into(),
        100,
    );
    game.emit(Event::PickaxeWorn { by });
    let to = game.state().live().pickaxe.condition();
    if to != before {
        game.emit(Event::PickaxeDegraded { to });
    }
}

/// Repairs the pickaxe: instantly at the workshop, or as a timed task, paid in advance, at a workbench.
pub(crate) fn repair(game: &mut Play<'_>) -> Result<(), Refusal> {
    let mut benches = Prop::all_for(Purpose::Repair);
    benches.push(Prop::Workshop);
    reach::prop(game.view(), &benches)?;
    let cost = repair_cost(game.state());
    require(!cost.items.is_empty(), Refusal::Undamaged)?;
    goods::pay(game, &cost, Sink::Repair)?;
    match game.state().live().place {
        Place::Base => game.emit(Event::PickaxeRepaired),
        _ => {
            let ticks = game.state().tuning().pickaxe.camp_repair_seconds.ticks();
            task::begin(game, Chore::Repairing, ticks);
        }
    }
    Ok(())
}

pub(crate) fn forge(game: &mut Play<'_>, tier: Tier) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Workshop])?;
    require(tier > game.state().live().pickaxe.tier, Refusal::NoChange)?;
    require(game.state().flags().knows(tier), Refusal::NoBlueprint)?;
    goods::pay(game, &forge_cost(tier, game.state().tuning()), Sink::Forge)?;
    fit_head(game, tier);
    journal::record(game, Discovery::Pickaxe(tier));
    Ok(())
}

pub(crate) fn upgrade(game: &mut Play<'_>, upgrade: Upgrade) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Workshop])?;
    let cost = upgrade_cost(game.state(), upgrade).ok_or(Refusal::NoSuchOffer)?;
    goods::pay(game, &cost, Sink::Upgrade)?;
    let level = game.state().live().upgrades.level(upgrade) as u8 + 1;
    game.emit(Event::Upgraded { upgrade, level });
    if upgrade == Upgrade::Durability {
        fit_head(game, game.state().live().pickaxe.tier);
    }
    Ok(())
}

pub(crate) fn fit_head(game: &mut Play<'_>, tier: Tier) {
    let (upgrades, tuning) = (&game.state().live().upgrades, game.state().tuning());
    let base = tuning.pickaxe.tiers[tier.index()].durability.get();
    let durability = upgrades.boost(
        Upgrade::Durability,
        base,
        tuning.upgrades.durability_percent.get(),
    );
    game.emit(Event::PickaxeForged { tier, durability });
}

pub(crate) fn apply(live: &mut Live, event: &Event) -> Result<(), Misfit> {
    let pickaxe = &mut live.pickaxe;
    match *event {
        Event::PickaxeWorn { by } => {
            let is_intact = pickaxe.condition() == Condition::Intact;
            let pool = if is_intact {
                &mut pickaxe.primary
            } else {
                &mut pickaxe.critical
            };
            *pool = pool.minus(by);
        }
        Event::PickaxeDegraded { to } => {
            Misfit::unless(
                pickaxe.condition() == to,
                "the pickaxe is in another condition",
            )?;
        }
        Event::PickaxeRepaired => *pickaxe = Pickaxe::new(pickaxe.tier, pickaxe.durability),
        Event::PickaxeForged { tier, durability } => *pickaxe = Pickaxe::new(tier, durability),
        Event::Upgraded { upgrade, level } => {
            let is_next = u32::from(level) == live.upgrades.level(upgrade) + 1 && level <= 5;
            Misfit::unless(is_next, "that is not the next level")?;
            live.upgrades.0.insert(upgrade, level);
        }
    }
    Ok(())
}
