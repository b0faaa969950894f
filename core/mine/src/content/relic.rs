//! The relics. Each has the sprite `relic_NAME`, and its words in the client's `story.txt`.

use crate::values::place::Depth;
use crate::values::region::Region;

pub struct RelicRow {
    /// It is found from this floor to the end of its region, unless it ends a drought.
    pub from: u32,
}

table! {
    /// A treasure that is found once, and takes no room.
    Relic: RelicRow {
        TinCanary = "tin_canary" { from: 1 },
        LunchPail = "lunch_pail" { from: 2 },
        BrassTally = "brass_tally" { from: 3 },
        PitPonyShoe = "pit_pony_shoe" { from: 5 },
        ShiftWhistle = "shift_whistle" { from: 6 },
        ChalkMap = "chalk_map" { from: 11 },
        BatFlute = "bat_flute" { from: 13 },
        CavePearl = "cave_pearl" { from: 16 },
        KnottedRope = "knotted_rope" { from: 19 },
        InkcapPen = "inkcap_pen" { from: 22 },
        OddBoot = "odd_boot" { from: 25 },
        BottledLetter = "bottled_letter" { from: 31 },
        ToyBoat = "toy_boat" { from: 35 },
        FerryToken = "ferry_token" { from: 39 },
        GlassFloat = "glass_float" { from: 44 },
        EelCharm = "eel_charm" { from: 48 },
        WaterClock = "water_clock" { from: 53 },
        FirstLink = "first_link" { from: 61 },
        SalamanderGlove = "salamander_glove" { from: 66 },
        ObsidianMirror = "obsidian_mirror" { from: 71 },
        SingingKettle = "singing_kettle" { from: 76 },
        SmokedGoggles = "smoked_goggles" { from: 81 },
        EmberDice = "ember_dice" { from: 86 },
        DoorKey = "door_key" { from: 92 },
        MilkTooth = "milk_tooth" { from: 101 },
        BoneComb = "bone_comb" { from: 104 },
        StoneFeather = "stone_feather" { from: 108 },
        AmberMoth = "amber_moth" { from: 112 },
        Scrimshaw = "scrimshaw" { from: 115 },
        GlassAcorn = "glass_acorn" { from: 121 },
        CaughtRainbow = "caught_rainbow" { from: 124 },
        CrystalNest = "crystal_nest" { from: 128 },
        FrostLens = "frost_lens" { from: 132 },
        ChimeLeaf = "chime_leaf" { from: 135 },
        LanternSeed = "lantern_seed" { from: 141 },
        RootDoll = "root_doll" { from: 144 },
        SapCandle = "sap_candle" { from: 148 },
        PruningHook = "pruning_hook" { from: 152 },
        UpsideFlower = "upside_flower" { from: 155 },
        CarryingYoke = "carrying_yoke" { from: 161 },
        WornSandal = "worn_sandal" { from: 164 },
        ClayLamp = "clay_lamp" { from: 168 },
        StairTablet = "stair_tablet" { from: 172 },
        SunMask = "sun_mask" { from: 175 },
        ShellFlake = "shell_flake" { from: 181 },
        MarensSpanner = "marens_spanner" { from: 184 },
        KnittedCosy = "knitted_cosy" { from: 188 },
        MusicBox = "music_box" { from: 192 },
        MorningJar = "morning_jar" { from: 195 },
    }
}

impl Relic {
    pub fn region(self) -> Region {
        Region::of(Depth::new(self.row().from).unwrap_or(Depth::FIRST))
    }

    /// A region's relics, the shallowest first.
    pub fn set(region: Region) -> impl Iterator<Item = Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(move |it| it.region() == region)
    }
}
