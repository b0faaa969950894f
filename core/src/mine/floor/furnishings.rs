//! What a floor is furnished with: things to use, things that glow, and things only to look at.

use crate::Hundredths;

named_enum! {
    /// Something to use. It stands in the way, but for a dumbwaiter, which is set in a wall.
    Prop {
        Workbench = "workbench",
        Lamppost = "lamppost",
        LitLamppost = "lit_lamppost",
        Cart = "cart",
        RelicChest = "relic_chest",
        Dumbwaiter = "dumbwaiter",
        Elevator = "elevator",
        Shop = "shop",
        Workshop = "workshop",
        Alchemist = "alchemist",
        Aarinaq = "aarinaq",
        Adventurer = "adventurer",
        House = "house",
    }
}

impl Prop {
    pub const LAMPPOST_RADIUS: Hundredths = Hundredths(500);
}

named_enum! {
    /// Something that glows by itself.
    Beacon {
        WallMushrooms = "wall_mushrooms",
        FloorMushrooms = "floor_mushrooms",
        MushroomCircle = "mushroom_circle",
        GlowingOre = "glowing_ore",
        GlowingPuddle = "glowing_puddle",
        Fireflies = "fireflies",
        Sunbeam = "sunbeam",
        GlowingMineral = "glowing_mineral",
        Magma = "magma",
    }
}

impl Beacon {
    pub fn is_mushroom(self) -> bool {
        matches!(
            self,
            Self::WallMushrooms | Self::FloorMushrooms | Self::MushroomCircle
        )
    }

    pub fn radius(self) -> Hundredths {
        Hundredths(match self {
            Self::FloorMushrooms | Self::GlowingOre | Self::GlowingPuddle => 200,
            Self::WallMushrooms | Self::Fireflies | Self::Sunbeam | Self::GlowingMineral => 250,
            Self::MushroomCircle => 320,
            Self::Magma => 420,
        })
    }
}

named_enum! {
    /// Scenery that is walked over. Only a vent does anything: it bursts.
    Dressing {
        Timber = "timber",
        Rails = "rails",
        Stalagmites = "stalagmites",
        Reeds = "reeds",
        Cinders = "cinders",
        Vent = "vent",
        Bones = "bones",
        Glyph = "glyph",
        Tent = "tent",
        Cobbles = "cobbles",
    }
}
