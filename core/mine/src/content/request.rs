//! What the townspeople ask for. Their words are in the client's `story.txt`.

use super::kit::Charm;
use super::prop::Prop;
use crate::values::item::{Gear, Item};
use crate::values::ore::Ore;

pub struct RequestRow {
    pub person: Prop,
    /// It is asked once the miner has been this deep.
    pub from: u32,
    pub wants: (Item, u32),
    /// What it gives besides coins.
    pub charm: Option<Charm>,
}

table! {
    /// A favour that is done once.
    Request: RequestRow {
        NewHinges = "new_hinges" { person: Prop::Workshop, from: 3, wants: (Item::Ore(Ore::Iron), 25), charm: Some(Charm::MoleClaw) },
        BrassScales = "brass_scales" { person: Prop::Shop, from: 8, wants: (Item::Ore(Ore::Bronze), 30), charm: None },
        DisplayCases = "display_cases" { person: Prop::Curator, from: 13, wants: (Item::Ore(Ore::Silver), 25), charm: None },
        CopperPots = "copper_pots" { person: Prop::Innkeeper, from: 21, wants: (Item::Ingot(Ore::Copper), 6), charm: Some(Charm::MuleShoe) },
        ClockCrystals = "clock_crystals" { person: Prop::Tinker, from: 27, wants: (Item::Ore(Ore::Quartz), 30), charm: Some(Charm::HomingPin) },
        PurpleTincture = "purple_tincture" { person: Prop::Alchemist, from: 34, wants: (Item::Ore(Ore::Amethyst), 25), charm: None },
        WeddingRings = "wedding_rings" { person: Prop::Jeweller, from: 42, wants: (Item::Ingot(Ore::Gold), 6), charm: None },
        BlueGlaze = "blue_glaze" { person: Prop::Shop, from: 49, wants: (Item::Ore(Ore::Cobalt), 50), charm: None },
        RiverStones = "river_stones" { person: Prop::Aarinaq, from: 56, wants: (Item::Ore(Ore::Jade), 35), charm: None },
        CrucibleLining = "crucible_lining" { person: Prop::Smelter, from: 68, wants: (Item::Ore(Ore::Obsidian), 50), charm: None },
        ParadeSwords = "parade_swords" { person: Prop::Adventurer, from: 77, wants: (Item::Gear(Gear::Sword, Ore::Cobalt), 3), charm: None },
        BlueLens = "blue_lens" { person: Prop::LensKeeper, from: 87, wants: (Item::Ore(Ore::Sapphire), 25), charm: None },
        NewAnvil = "new_anvil" { person: Prop::Workshop, from: 96, wants: (Item::Ingot(Ore::Titanium), 14), charm: None },
        RubyBearings = "ruby_bearings" { person: Prop::Tinker, from: 107, wants: (Item::Ore(Ore::Ruby), 30), charm: None },
        CraneChain = "crane_chain" { person: Prop::Hauler, from: 118, wants: (Item::Gear(Gear::Chain, Ore::Titanium), 4), charm: None },
        GreenWindows = "green_windows" { person: Prop::Innkeeper, from: 127, wants: (Item::Ore(Ore::Emerald), 30), charm: None },
        GlassCutter = "glass_cutter" { person: Prop::Curator, from: 136, wants: (Item::Ore(Ore::Diamond), 25), charm: None },
        MoonMirror = "moon_mirror" { person: Prop::Astronomer, from: 153, wants: (Item::Ore(Ore::Moonstone), 45), charm: None },
        EverlastingPot = "everlasting_pot" { person: Prop::Smelter, from: 164, wants: (Item::Ingot(Ore::Adamant), 15), charm: None },
        GiftForHome = "gift_for_home" { person: Prop::Aarinaq, from: 173, wants: (Item::Ore(Ore::Mithril), 40), charm: None },
        NewClapper = "new_clapper" { person: Prop::BellRinger, from: 184, wants: (Item::Ingot(Ore::Mithril), 10), charm: None },
        FallenStar = "fallen_star" { person: Prop::Shop, from: 194, wants: (Item::Ore(Ore::Starmetal), 25), charm: None },
    }
}
