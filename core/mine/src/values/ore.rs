//! The ores. Each also has a table in `assets/tuning.toml`, and the sprites `node_NAME` and `item_NAME`.

use self::Sort::{Gem, Metal, Rock};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Rock,
    /// It can be smelted.
    Metal,
    /// It rings when struck, and its veins are crystals.
    Gem,
}

pub struct OreRow {
    /// The first schema that can store it.
    pub schema: u32,
    pub sort: Sort,
    /// The colour of its chips, ingots and veins, as `0xrrggbb`.
    pub colour: u32,
}

table! {
    /// What nodes and walls yield.
    Ore: OreRow {
        Stone = "stone" { schema: 1, sort: Rock, colour: 0xa8_a2_a8 },
        Iron = "iron" { schema: 1, sort: Metal, colour: 0xc9_80_5a },
        Bronze = "bronze" { schema: 1, sort: Metal, colour: 0xc7_9a_48 },
        Silver = "silver" { schema: 1, sort: Metal, colour: 0xdf_e8_f2 },
        Copper = "copper" { schema: 1, sort: Metal, colour: 0xf0_7a_3c },
        Quartz = "quartz" { schema: 1, sort: Gem, colour: 0xf4_df_e8 },
        Gold = "gold" { schema: 1, sort: Metal, colour: 0xff_d2_3c },
        Amethyst = "amethyst" { schema: 1, sort: Gem, colour: 0xb0_68_f0 },
        Cobalt = "cobalt" { schema: 1, sort: Metal, colour: 0x4a_78_f0 },
        Jade = "jade" { schema: 1, sort: Rock, colour: 0x62_c8_94 },
        Sapphire = "sapphire" { schema: 1, sort: Gem, colour: 0x3c_9c_ff },
        Obsidian = "obsidian" { schema: 1, sort: Gem, colour: 0x5c_48_78 },
        Titanium = "titanium" { schema: 1, sort: Metal, colour: 0x9c_c4_cc },
        Ruby = "ruby" { schema: 1, sort: Gem, colour: 0xf0_38_58 },
        Emerald = "emerald" { schema: 1, sort: Gem, colour: 0x28_dc_68 },
        Diamond = "diamond" { schema: 1, sort: Gem, colour: 0xb0_f4_ff },
        Moonstone = "moonstone" { schema: 1, sort: Gem, colour: 0xc8_c4_ff },
        Adamant = "adamant" { schema: 1, sort: Metal, colour: 0xc8_3c_78 },
        Mithril = "mithril" { schema: 1, sort: Metal, colour: 0x78_f0_dc },
        Starmetal = "starmetal" { schema: 1, sort: Gem, colour: 0xff_f0_a0 },
    }
}

impl Ore {
    pub fn is_metal(self) -> bool {
        self.row().sort == Metal
    }

    pub fn is_gem(self) -> bool {
        self.row().sort == Gem
    }
}
