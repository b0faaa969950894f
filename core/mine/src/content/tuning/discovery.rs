//! The tuning of all that a classic game lacks: places, relics, tools, charms, buildings, and the dangers of the Wilds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sunstone_engine::Bounded;

use super::bounded::{Coins, Count, Factor, Percent, Radius, Seconds};
use super::wilds::DangerTuning;
use crate::content::building::Building;
use crate::content::kit::{Charm, Tool};
use crate::values::place::Depth;

tables! {
    DiscoveryTuning {
        special_floor_percent: Percent,
        set_piece_percent: Percent,
        vast_room_percent: Percent,
        river_water: Bounded<1, 101>,
        relic_percent: RelicOdds,
        streak_percent: Percent,
        most_streak: Bounded<0, 100>,
        inn_streak: Bounded<0, 100>,
        charm_slots: Bounded<0, 10>,
        set_reward_nodes: Count,
        party_reward_nodes: Bounded<1, 999>,
        request_premium: Factor,
        tools: BTreeMap<Tool, ToolTuning>,
        charm_percents: BTreeMap<Charm, Percent>,
        charm_prices: BTreeMap<Charm, Price>,
        buildings: BTreeMap<Building, Price>,
        dangers: DangerTuning,
    }

    RelicOdds {
        pocket: Percent,
        cart: Percent,
        relic_chest: Percent,
    }

    ToolTuning {
        from_depth: Depth,
        coins: Coins,
        seconds: Seconds,
        cooldown_seconds: Seconds,
        radius: Radius,
    }

    Price {
        from_depth: Depth,
        coins: Coins,
    }
}
