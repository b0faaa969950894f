//! The tables under `wilds` in the tuning file, and `discovery.dangers`, with the range of each value.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sunstone_engine::Bounded;

use super::bounded::{Amount, Coins, Count, Decimal, Percent, Radius, Seconds};
use crate::values::context::Meteor;
use crate::values::item::Item;

type Culture = Bounded<1, 10_000>;
/// From a second to a day.
type LongSeconds = Decimal<100, 8_640_000>;
/// From three ticks to ten seconds.
type ShortSeconds = Decimal<5, 1_000>;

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
        growth_seconds: LongSeconds,
        new_site_seconds: LongSeconds,
        push_seconds: LongSeconds,
        bounty: Coins,
        support_coins: Coins,
        support_seconds: LongSeconds,
        summoning_seconds: LongSeconds,
        summoning_damage: Count,
    }
    HealthTuning {
        points: Count,
        shield_seconds: Decimal<20, 300>,
        camp_seconds: ShortSeconds,
        rescue_fee: Coins,
        temper_spoils: [Count; 3],
        temper_percent: Bounded<0, 25>,
    }
    CombatTuning {
        blow: Amount,
        tier_percent: Bounded<0, 1_000>,
        wear: Amount,
        notice_tiles: Radius,
        trap_damage: Count,
        spike_seconds: Decimal<150, 500>,
        pillar_percent: Percent,
        opposition_percent: Percent,
        appeasements: Bounded<1, 4>,
        monster_bounty: Coins,
        creature: FighterTuning,
        monster: FighterTuning,
    }
    FighterTuning {
        hp: Amount,
        damage: Count,
        step_seconds: ShortSeconds,
        warning_seconds: ShortSeconds,
        recovery_seconds: ShortSeconds,
        daze_seconds: ShortSeconds,
    }
    DungeonTuning {
        wall_hp: Amount,
        seam_hp: Amount,
        seam_spoils: Bounded<1, 999>,
    }
    SwayTuning {
        culture_seconds: LongSeconds,
        sway_culture: Culture,
        raid_culture: Culture,
        seed_culture: Culture,
        invasion_culture: Culture,
        invasion_calm_seconds: Seconds,
        raiders: Bounded<1, 6>,
        raid_warning_seconds: Seconds,
        raid_seconds: LongSeconds,
    }
    KeepingTuning {
        upkeep_coins: Coins,
        upkeep_seconds: LongSeconds,
        rot_seconds: LongSeconds,
        wall_seconds: Seconds,
        wall_stone: Count,
        demolition_stone: Count,
        maintenance_stone: Count,
        maintenance_seconds: LongSeconds,
        sacrifice_seconds: LongSeconds,
        regrowth_seconds: Seconds,
    }
    DangerTuning {
        depth_percent: Percent,
        culture_percent: Percent,
        most_culture: Culture,
        bounty_nodes: Count,
        young_percent: Bounded<1, 100>,
        guarded_percent: Percent,
        opening_seconds: ShortSeconds,
        sword_percent: Percent,
        armour_percent: Bounded<0, 15>,
        trinket_percent: Percent,
        ward_percent: Bounded<0, 25>,
        dare_percent: Percent,
        bramble_percent: Bounded<10, 100>,
        bramble_seconds: LongSeconds,
        mud_percent: Bounded<10, 100>,
        murk_percent: Percent,
        ash_percent: Percent,
        star_seconds: LongSeconds,
    }
    GiftTuning {
        coins: Coins,
        item: Item,
        count: Count,
    }
}
