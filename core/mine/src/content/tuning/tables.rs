//! The tables of the tuning file, with the range of each value.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sunstone_engine::Bounded;

use super::bounded::{
    Amount, Coins, Count, Curve, Decimal, Factor, Percent, Radius, Seconds, Strength,
};
use super::discovery::DiscoveryTuning;
use super::wilds::WildsTuning;
use crate::content::scenery::{Beacon, Dressing};
use crate::values::item::{Supply, Weight};
use crate::values::ore::Ore;
use crate::values::place::Depth;

tables! {
    Tuning {
        miner: MinerTuning,
        backpack: BackpackTuning,
        sunstone: SunstoneTuning,
        torch: TorchTuning,
        marker: MarkerTuning,
        crystal: CrystalTuning,
        pickaxe: PickaxeTuning,
        upgrades: UpgradeTuning,
        walls: WallTuning,
        finds: FindTuning,
        nodes: NodeTuning,
        expedition: ExpeditionTuning,
        milestones: MilestoneTuning,
        hazards: HazardTuning,
        town: TownTuning,
        floors: FloorTuning,
        ores: BTreeMap<Ore, OreTuning>,
        wilds: WildsTuning,
        discovery: Option<DiscoveryTuning>,
    }

    MinerTuning {
        tiles_per_second: Decimal<100, 1_500>,
        reach_tiles: Decimal<160, 400>,
    }

    BackpackTuning {
        slots: Bounded<1, 60>,
        stack: Bounded<1, 999>,
        light_percent: Percent,
        medium_percent: Percent,
        heavy_percent: Percent,
        slowdown_percent: Bounded<0, 75>,
        most_torches: Bounded<0, 99>,
        dumbwaiter_slots: Bounded<1, 60>,
    }

    SunstoneTuning {
        units: Bounded<1, 500>,
        unit_seconds: Decimal<5, 360_000>,
        last_unit_seconds: Decimal<5, 360_000>,
        bright_percent: Percent,
        soft_percent: Percent,
        bright_radius: Radius,
        soft_radius: Radius,
        dim_radius: Radius,
        base_charge_seconds: Seconds,
        beam_charge_seconds: Seconds,
        reserves: Bounded<0, 7>,
        most_owned: Bounded<1, 16>,
    }

    TorchTuning {
        radius: Radius,
        seconds: Seconds,
        warning_seconds: Seconds,
    }

    MarkerTuning {
        cooldown_seconds: Seconds,
    }

    CrystalTuning {
        place_seconds: Seconds,
        scan_seconds: Seconds,
        radius: Radius,
        cooldown_seconds: Seconds,
    }

    PickaxeTuning {
        swing_seconds: Decimal<5, 1_000>,
        fastest_swing_seconds: Decimal<5, 1_000>,
        bedrock_wear: Amount,
        critical_damage: Factor,
        impaired_damage: Factor,
        under_tier_damage: Factor,
        under_tier_yield: Factor,
        over_tier_yield: Factor,
        first_span: Bounded<1, 1_000>,
        span_growth: Decimal<100, 1_000>,
        lead_floors: Bounded<0, 1_000>,
        workshop_repair_factor: Factor,
        camp_repair_factor: Factor,
        camp_repair_seconds: Seconds,
        tiers: [TierTuning; 5],
    }

    TierTuning {
        damage: Amount,
        durability: Amount,
        ore: Ore,
        repair_ore: Count,
        forge_ore: Count,
        forge_coins: Coins,
    }

    UpgradeTuning {
        durability_percent: Bounded<0, 1_000>,
        damage_percent: Bounded<0, 1_000>,
        speed_percent: Bounded<0, 1_000>,
        backpack_slots: Bounded<0, 6>,
        levels: [LevelTuning; 5],
    }

    LevelTuning {
        ingots: Count,
        coins: Coins,
    }

    WallTuning {
        hp: Amount,
        hp_per_floor: Decimal<0, 10_000>,
        hardness: Amount,
        hardness_per_15_floors: Decimal<0, 10_000>,
        pocket_percent: Percent,
        most_pockets: Bounded<0, 50>,
        vein_percent: Strength,
    }

    FindTuning {
        pocket: FindOdds,
        cart: FindOdds,
        relic_chest: FindOdds,
        restock_seconds: Seconds,
    }

    FindOdds {
        blueprint_percent: Percent,
        component_percent: Percent,
    }

    NodeTuning {
        stage_percents: [Bounded<0, 33>; 3],
        hp_factor: Curve<1, 100_000>,
        hardness_factor: Curve<1, 100_000>,
        abundance_factor: Curve<1, 1_000>,
    }

    ExpeditionTuning {
        floors_in_memory: Bounded<2, 100>,
        fallow_seconds: Seconds,
        picked_over_yield: Factor,
        return_seconds: Seconds,
        return_cooldown_seconds: Seconds,
        vent_seconds: Seconds,
        vent_radius: Radius,
    }

    MilestoneTuning {
        regrowth_seconds: Seconds,
        elevator_ore: Curve<100, 999_900>,
        elevator_ingots: Curve<100, 999_900>,
        elevator_components: Curve<100, 999_900>,
        lens_depth: Depth,
        runestone_depth: Depth,
    }

    HazardTuning {
        first_depth: Depth,
        safe_floors: Bounded<0, 1_000>,
        percent_per_floor: Percent,
        gas: Strength,
        flood: Strength,
        dermin: Strength,
        fee: Coins,
        fee_growth: Decimal<100, 1_000>,
        steep_depth: Depth,
        steep_fee_growth: Decimal<100, 1_000>,
        parties: [PartyTuning; 3],
        materials: Vec<MaterialTuning>,
    }

    PartyTuning {
        fee_percent: Bounded<1, 1_000>,
        materials_percent: Bounded<1, 1_000>,
    }

    MaterialTuning {
        from_depth: Depth,
        metal: Ore,
        gear: Count,
        ore: Ore,
        ore_count: Count,
    }

    TownTuning {
        ore_per_ingot: Bounded<1, 99>,
        ingots_per_gear: Bounded<1, 99>,
        prices: BTreeMap<Supply, Coins>,
        sunstone_price: Coins,
        blueprint_price_ore: Bounded<0, 999>,
        orders: Bounded<0, 8>,
        order_count: Count,
        order_premium: Factor,
        order_seconds: Seconds,
        order_patience_seconds: Seconds,
    }

    FloorTuning {
        width: Curve<4_000, 25_000>,
        height: Curve<5_000, 25_000>,
        rooms: Curve<200, 10_000>,
        room_radius: Curve<300, 1_200>,
        room_variety: Strength,
        hall_percent: Strength,
        template_percent: Strength,
        raggedness: Strength,
        winding: Strength,
        loop_percent: Strength,
        tunnel_width: Strength,
        pillars: Strength,
        water: Strength,
        magma_percent: Strength,
        chasm_percent: Strength,
        camp_percent: Strength,
        relic_chest_percent: Strength,
        dumbwaiter_percent: Strength,
        lit_lamppost_percent: Strength,
        carts: Curve<0, 2_000>,
        nodes_per_100_tiles: Curve<0, 2_000>,
        beacon_percent: Curve<0, 5_000>,
        beacons: BTreeMap<Beacon, Strength>,
        dressing: BTreeMap<Dressing, Curve<0, 2_000>>,
    }

    OreTuning {
        weight: Weight,
        tier: Bounded<1, 5>,
        hp: Amount,
        hardness: Amount,
        abundance: Bounded<1, 999>,
        price: Bounded<1, 1_000_000>,
        curve: Strength,
    }
}
