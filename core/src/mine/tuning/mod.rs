//! The mine's balance numbers. `assets/tuning.toml` gives their defaults and says what each means.

pub mod bounded;

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize};

use self::bounded::{Amount, Curve, Decimal, Factor, Percent, Radius, Seconds, Strength, Whole};
use super::item::{Ore, Weight};
use crate::{TextError, parse_toml};

const DEFAULTS: &str = include_str!("../../../assets/tuning.toml");

/// Declares one table of the tuning file. A key that is not listed is an error.
macro_rules! tables {
    ($($name:ident { $($(#[$attribute:meta])* $key:ident: $kind:ty,)* })*) => {$(
        #[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$attribute])* pub $key: $kind,)*
        }
    )*};
}

tables! {
    Tuning {
        miner: MinerTuning,
        backpack: BackpackTuning,
        sunstone: SunstoneTuning,
        pickaxe: PickaxeTuning,
        walls: WallTuning,
        nodes: NodeTuning,
        expedition: ExpeditionTuning,
        floors: FloorTuning,
        #[serde(deserialize_with = "every_ore")]
        ores: BTreeMap<Ore, OreTuning>,
    }

    MinerTuning {
        tiles_per_second: Decimal<100, 1_500>,
        reach_tiles: Decimal<150, 400>,
    }

    BackpackTuning {
        slots: Whole<1, 60>,
        stack: Whole<1, 999>,
        light_percent: Percent,
        medium_percent: Percent,
        heavy_percent: Percent,
        slowdown_percent: Whole<0, 75>,
    }

    SunstoneTuning {
        units: Whole<1, 500>,
        unit_seconds: Seconds,
        last_unit_seconds: Seconds,
        bright_percent: Percent,
        soft_percent: Percent,
        bright_radius: Radius,
        soft_radius: Radius,
        dim_radius: Radius,
        base_charge_seconds: Seconds,
    }

    PickaxeTuning {
        swing_seconds: Decimal<5, 1_000>,
        fastest_swing_seconds: Decimal<5, 1_000>,
        bedrock_wear: Amount,
        critical_damage: Factor,
        impaired_damage: Factor,
        under_tier_damage: Factor,
        tiers: [TierTuning; 5],
    }

    TierTuning {
        damage: Amount,
        durability: Amount,
        ore: Ore,
        repair_ore: Whole<1, 999>,
    }

    WallTuning {
        hp: Amount,
        hp_per_floor: Decimal<0, 10_000>,
        hardness: Amount,
        hardness_per_15_floors: Decimal<0, 10_000>,
        pocket_percent: Percent,
        most_pockets: Whole<0, 50>,
    }

    NodeTuning {
        stage_percents: [Whole<0, 33>; 3],
        hp_factor: Curve<1, 100_000>,
        hardness_factor: Curve<1, 100_000>,
        abundance_factor: Curve<1, 1_000>,
    }

    ExpeditionTuning {
        floors_in_memory: Whole<2, 100>,
        return_seconds: Seconds,
        return_cooldown_seconds: Seconds,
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
        water: Strength,
        nodes_per_100_tiles: Curve<0, 2_000>,
        beacon_percent: Curve<0, 5_000>,
    }

    OreTuning {
        weight: Weight,
        tier: Whole<1, 5>,
        hp: Amount,
        hardness: Amount,
        abundance: Whole<1, 999>,
        curve: Strength,
    }
}

impl Tuning {
    pub fn ore(&self, ore: Ore) -> &OreTuning {
        &self.ores[&ore]
    }
}

fn every_ore<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<Ore, OreTuning>, D::Error> {
    let ores = BTreeMap::deserialize(from)?;
    match Ore::ALL.iter().find(|ore| !ores.contains_key(*ore)) {
        Some(missing) => Err(serde::de::Error::missing_field(missing.name())),
        None => Ok(ores),
    }
}

impl Default for Tuning {
    fn default() -> Self {
        static PARSED: LazyLock<Tuning> =
            LazyLock::new(|| parse_toml(DEFAULTS, "").expect("the embedded tuning is valid"));
        PARSED.clone()
    }
}

/// Reads a tuning file. It need only hold the keys that differ from the defaults.
impl FromStr for Tuning {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Self, TextError> {
        parse_toml(text, DEFAULTS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Hundredths;
    use crate::mine::place::Depth;

    #[test]
    fn a_file_overrides_only_the_keys_it_names() {
        let tuning: Tuning = "[ores.iron]\nhp = 12.5".parse().unwrap();
        assert_eq!(tuning.ore(Ore::Iron).hp.get(), Hundredths(1250));
        assert_eq!(
            tuning.ore(Ore::Iron).curve,
            Tuning::default().ore(Ore::Iron).curve
        );
        assert_eq!("".parse(), Ok(Tuning::default()));
    }

    #[test]
    fn a_byte_order_mark_and_windows_line_ends_change_nothing() {
        let saved_on_windows = format!("\u{feff}{}", DEFAULTS.replace('\n', "\r\n"));
        assert_eq!(saved_on_windows.parse(), Ok(Tuning::default()));
    }

    #[test]
    fn a_mistake_is_reported_with_its_line_and_cause() {
        for (text, line, cause) in [
            (
                "[backpack]\nslots = 20\nstak = 5",
                3,
                "unknown field `stak`",
            ),
            (
                "\n[backpack]\nslots = 0",
                3,
                "0 is out of range: it must be from 1 to 60",
            ),
            ("[backpack]\nslots = 2.5", 2, "2.5 is not a whole number"),
            ("[walls]\nhp = -3", 2, "-3 is not a number from 0 up"),
            ("[walls]\nhp = 0.125", 2, "at most two decimal places"),
            ("[floors]\nwidth = [[1, 9000]]", 2, "from 40 to 250"),
            (
                "[floors]\nwater = [[9, 1], [3, 2]]",
                2,
                "each deeper than the one before",
            ),
            ("[ores.cheese]\nhp = 1", 1, "unknown variant `cheese`"),
            ("[walls]\nhp = ", 2, ""),
        ] {
            let error = text.parse::<Tuning>().unwrap_err();
            assert_eq!(error.line, Some(line), "{text:?} gave {error}");
            assert!(error.problem.contains(cause), "{text:?} gave {error}");
        }
    }

    #[test]
    fn a_curve_is_straight_between_its_points_and_level_outside_them() {
        let tuning: Tuning = "floors.water = [[10, 20], [20, 70], [30, 0]]"
            .parse()
            .unwrap();
        let at = |depth| tuning.floors.water.whole(Depth::new(depth).unwrap());
        assert_eq!(
            [1, 10, 12, 20, 29, 30, u32::MAX].map(at),
            [20, 20, 30, 70, 7, 0, 0]
        );
    }
}
