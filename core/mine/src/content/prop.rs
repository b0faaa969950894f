//! The props. Underground, each is drawn with the sprite of its name, and one that has been searched
//! with `NAME_used`.

use sunstone_engine::Hundredths;

use self::Purpose::{Light, Repair, Scenery, Search, Visit};

/// What the "use" key does at a prop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Scenery,
    Repair,
    Light,
    Search,
    /// It opens a menu, and this is its prompt.
    Visit(&'static str),
}

pub struct PropRow {
    pub purpose: Purpose,
}

table! {
    /// An object that blocks its tile, except for a dumbwaiter, which is set in a wall. A plinth is the ground under a landmark.
    Prop: PropRow {
        Workbench = "workbench" { purpose: Repair },
        Lamppost = "lamppost" { purpose: Light },
        LitLamppost = "lit_lamppost" { purpose: Scenery },
        Cart = "cart" { purpose: Search },
        RelicChest = "relic_chest" { purpose: Search },
        Dumbwaiter = "dumbwaiter" { purpose: Visit("Dumbwaiter") },
        Elevator = "elevator" { purpose: Visit("Ruined elevator") },
        Shop = "shop" { purpose: Visit("Trade") },
        Workshop = "workshop" { purpose: Visit("Craft, repair and rest") },
        Alchemist = "alchemist" { purpose: Visit("The alchemist: gas") },
        Aarinaq = "aarinaq" { purpose: Visit("The Aarinaq envoy: floods") },
        Adventurer = "adventurer" { purpose: Visit("The captain: Dermin") },
        House = "house" { purpose: Scenery },
        Plinth = "plinth" { purpose: Scenery },
        Tinker = "tinker" { purpose: Visit("Tools") },
        Curator = "curator" { purpose: Visit("The museum") },
        Innkeeper = "innkeeper" { purpose: Visit("The inn") },
        Jeweller = "jeweller" { purpose: Visit("Charms") },
        Smelter = "smelter" { purpose: Visit("The smeltery") },
        LensKeeper = "lens_keeper" { purpose: Visit("The sun tower") },
        Hauler = "hauler" { purpose: Visit("The depot") },
        Astronomer = "astronomer" { purpose: Visit("The observatory") },
        BellRinger = "bell_ringer" { purpose: Visit("The belfry") },
    }
}

impl Prop {
    pub const LAMPPOST_RADIUS: Hundredths = Hundredths(500);

    pub fn purpose(self) -> Purpose {
        self.row().purpose
    }

    pub fn all_for(purpose: Purpose) -> Vec<Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(|it| it.purpose() == purpose)
            .collect()
    }
}
