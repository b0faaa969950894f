//! How the values of older schemas become today's. Nothing that has been released here may change
//! what it gives, so when one of the types that it names changes, the old type moves in here.

use std::sync::LazyLock;

use super::tuning::WildsTuning;
use super::wilds::Wilds;
use crate::{Misfit, Part, Stored, parse_toml};

/// What a save of schema 1 gets for the Wilds. It is not today's defaults, which are free to change.
const FIRST_WILDS_TUNING: &str = r#"
health = { points = 100, shield_seconds = 1, camp_seconds = 3, rescue_fee = 150, temper_spoils = [6, 12, 20], temper_percent = 15 }
dungeons = { wall_hp = 30, seam_hp = 40, seam_spoils = 4 }
[sites]
growth_seconds = 1800
new_site_seconds = 900
push_seconds = 90
bounty = 120
support_coins = 60
support_seconds = 300
summoning_seconds = 15
summoning_damage = 60
[combat]
blow = 10
tier_percent = 15
wear = 1
notice_tiles = 5.5
trap_damage = 12
spike_seconds = 2.5
pillar_percent = 15
opposition_percent = 15
appeasements = 4
monster_bounty = 600
creature = { hp = 20, damage = 10, step_seconds = 0.4, warning_seconds = 0.85, recovery_seconds = 1, daze_seconds = 0.5 }
monster = { hp = 200, damage = 22, step_seconds = 0.5, warning_seconds = 1.15, recovery_seconds = 1.6, daze_seconds = 3 }
[sway]
culture_seconds = 180
sway_culture = 2
raid_culture = 4
seed_culture = 8
invasion_culture = 16
invasion_calm_seconds = 5400
raiders = 4
raid_warning_seconds = 15
raid_seconds = 90
[keeping]
upkeep_coins = 100
upkeep_seconds = 3600
rot_seconds = 1500
wall_seconds = 60
wall_stone = 2
demolition_stone = 30
maintenance_stone = 10
maintenance_seconds = 1800
sacrifice_seconds = 1800
regrowth_seconds = 1200
[gifts]
wandering = { coins = 50, item = "torch", count = 6 }
burrowing = { coins = 200, item = "iron_ingot", count = 12 }
throned = { coins = 900, item = "cog", count = 1 }
verdant = { coins = 200, item = "stake", count = 3 }
burning = { coins = 400, item = "votive", count = 6 }
"#;

pub(super) fn upcast(old: &mut Stored) -> Result<(), Misfit> {
    static WILDS_TUNING: LazyLock<WildsTuning> =
        LazyLock::new(|| parse_toml(FIRST_WILDS_TUNING, "").expect("the embedded tuning is valid"));
    // Schema 2 added the Wilds: last fields here, and in every other type only last variants.
    match (old.schema(), old.part()) {
        (1, Part::Tuning) => old.append(&*WILDS_TUNING),
        (1, Part::Live) => old.append(&Wilds::default()),
        // No invasion, no victories and no gifts.
        (1, Part::Flags) => old.append(&(None::<()>, Vec::<()>::new(), Vec::<()>::new())),
        _ => Ok(()),
    }
}
