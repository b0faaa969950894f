//! The tables under `wilds` in the tuning file, with the range of each value.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::bounded::{Amount, Coins, Count, Decimal, Percent, Radius, Seconds};
use crate::engine::whole::Whole;
use crate::mine::item::Item;
use crate::mine::wilds::character::Meteor;
use crate::mine::wilds::creature::Role;

type Culture = Whole<1, 10_000>;
/// From a second to a day.
type Spell = Decimal<100, 8_640_000>;
/// From three ticks to ten seconds.
type Moment = Decimal<5, 1_000>;

tables! {
    WildsTuning {
        sites: SiteTuning,
        health: HealthTuning,
        combat: CombatTuning,
        dungeons: DungeonTuning,
        sway: SwayTuning,
        keeping: KeepingTuning,
        gifts: BTreeMap<Meteor, GiftTuning>,
    }
    SiteTuning {
        growth_seconds: Spell,
        new_site_seconds: Spell,
        push_seconds: Spell,
        bounty: Coins,
        support_coins: Coins,
        support_seconds: Spell,
        summoning_seconds: Spell,
        summoning_damage: Count,
    }
    HealthTuning {
        points: Count,
        shield_seconds: Decimal<20, 300>,
        camp_seconds: Moment,
        rescue_fee: Coins,
        temper_spoils: [Count; 3],
        temper_percent: Whole<0, 25>,
    }
    CombatTuning {
        blow: Amount,
        tier_percent: Whole<0, 1_000>,
        wear: Amount,
        notice_tiles: Radius,
        trap_damage: Count,
        spike_seconds: Decimal<150, 500>,
        pillar_percent: Percent,
        opposition_percent: Percent,
        appeasements: Whole<1, 4>,
        monster_bounty: Coins,
        creature: FighterTuning,
        monster: FighterTuning,
    }
    FighterTuning {
        hp: Amount,
        damage: Count,
        step_seconds: Moment,
        warning_seconds: Moment,
        recovery_seconds: Moment,
        daze_seconds: Moment,
    }
    DungeonTuning {
        wall_hp: Amount,
        seam_hp: Amount,
        seam_spoils: Whole<1, 999>,
    }
    SwayTuning {
        culture_seconds: Spell,
        sway_culture: Culture,
        raid_culture: Culture,
        seed_culture: Culture,
        invasion_culture: Culture,
        invasion_calm_seconds: Seconds,
        raiders: Whole<1, 6>,
        raid_warning_seconds: Seconds,
        raid_seconds: Spell,
    }
    KeepingTuning {
        upkeep_coins: Coins,
        upkeep_seconds: Spell,
        rot_seconds: Spell,
        wall_seconds: Seconds,
        wall_stone: Count,
        demolition_stone: Count,
        maintenance_stone: Count,
        maintenance_seconds: Spell,
        sacrifice_seconds: Spell,
        regrowth_seconds: Seconds,
    }
    GiftTuning {
        coins: Coins,
        item: Item,
        count: Count,
    }
}

impl CombatTuning {
    pub fn of(&self, role: Role) -> &FighterTuning {
        if role == Role::Monster {
            &self.monster
        } else {
            &self.creature
        }
    }
}
