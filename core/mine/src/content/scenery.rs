//! Scenery that cannot be used: beacons, which glow, and dressing, which is decoration.

use sunstone_engine::Hundredths;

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
        Landmark = "landmark",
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
            Self::Magma | Self::Landmark => 420,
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
        Ribs = "ribs",
        Shards = "shards",
        Roots = "roots",
        Masonry = "masonry",
        Flowers = "flowers",
        Paving = "paving",
        Waterfall = "waterfall",
    }
}
