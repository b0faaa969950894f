//! The tools and the charms. Each has figures in the tuning, and the sprite `tool_NAME` or `charm_NAME`.

named_enum! {
    /// Something that the tinker sells once, and that is then ready again after each use.
    Tool {
        Rod = "rod",
        Charge = "charge",
        Lantern = "lantern",
        Drill = "drill",
        Fork = "fork",
        Moths = "moths",
    }
}

named_enum! {
    /// Something that changes one figure while it is worn.
    Charm {
        MoleClaw = "mole_claw",
        HareFoot = "hare_foot",
        MuleShoe = "mule_shoe",
        Whetstone = "whetstone",
        MagpieFeather = "magpie_feather",
        HomingPin = "homing_pin",
        OwlEye = "owl_eye",
        SmithThumb = "smith_thumb",
        GemLoupe = "gem_loupe",
        ShortFuse = "short_fuse",
        LuckyPenny = "lucky_penny",
        Woodpecker = "woodpecker",
        EmberHeart = "ember_heart",
        DeepBreath = "deep_breath",
        Mandible = "mandible",
        StarIron = "star_iron",
        LivingRoot = "living_root",
        WarBanner = "war_banner",
    }
}
