//! What makes one floor unlike the rest: a landmark, or being a special floor.

named_enum! {
    /// The centrepiece of a milestone, or from `Canteen` on of a set piece. Its sprite is `landmark_NAME`.
    Landmark {
        WindingHouse = "winding_house",
        StoneOrgan = "stone_organ",
        MotherCap = "mother_cap",
        DrownedMill = "drowned_mill",
        LastFerry = "last_ferry",
        KettleFalls = "kettle_falls",
        Chainworks = "chainworks",
        GlassGarden = "glass_garden",
        GreatBellows = "great_bellows",
        RoundDoor = "round_door",
        Leviathan = "leviathan",
        GreatSpiral = "great_spiral",
        Prism = "prism",
        CrystalHarp = "crystal_harp",
        Taproot = "taproot",
        PaleOrchard = "pale_orchard",
        StoneCarrier = "stone_carrier",
        Orrery = "orrery",
        MarensHouse = "marens_house",
        Sleeper = "sleeper",
        Canteen = "canteen",
        CartWreck = "cart_wreck",
        BatRoost = "bat_roost",
        HermitHut = "hermit_hut",
        PaintedStone = "painted_stone",
        LockGate = "lock_gate",
        HeronShrine = "heron_shrine",
        GiantLily = "giant_lily",
        HotSpring = "hot_spring",
        DeadEngine = "dead_engine",
        SalamanderNest = "salamander_nest",
        EggClutch = "egg_clutch",
        SplitGeode = "split_geode",
        RootCradle = "root_cradle",
        SilentMarket = "silent_market",
        Sundial = "sundial",
        HangingStone = "hanging_stone",
        EndlessStair = "endless_stair",
    }
}

named_enum! {
    /// A kind of floor that is announced at the shaft above it.
    Special {
        Motherlode = "motherlode",
        Honeycomb = "honeycomb",
        Hoard = "hoard",
        AbandonedShift = "abandoned_shift",
        Sunlit = "sunlit",
        Garden = "garden",
        Drowned = "drowned",
        Furnace = "furnace",
        Warren = "warren",
        Hollow = "hollow",
        Starlit = "starlit",
    }
}
