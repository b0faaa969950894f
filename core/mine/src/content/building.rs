//! The buildings that coins can raise in town.

use super::prop::Prop;

pub struct BuildingRow {
    /// Who stands in front of it. Until it is built, a sign stands there.
    pub keeper: Prop,
}

table! {
    /// A building at the town's east end. Its price is in the tuning.
    Building: BuildingRow {
        Museum = "museum" { keeper: Prop::Curator },
        Inn = "inn" { keeper: Prop::Innkeeper },
        Jeweller = "jeweller" { keeper: Prop::Jeweller },
        Smeltery = "smeltery" { keeper: Prop::Smelter },
        SunTower = "sun_tower" { keeper: Prop::LensKeeper },
        Depot = "depot" { keeper: Prop::Hauler },
        Observatory = "observatory" { keeper: Prop::Astronomer },
        Belfry = "belfry" { keeper: Prop::BellRinger },
    }
}

impl Building {
    pub fn kept_by(prop: Prop) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.row().keeper == prop)
    }
}
