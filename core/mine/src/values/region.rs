//! The regions of the mine: its first four biomes, and the five parts of the Nethermost.

use std::ops::RangeInclusive;

use super::place::Depth;

named_enum! {
    /// A run of floors with a look, a scene and a set of relics of its own. Generators rely on their depths.
    Region {
        Shafts = "shafts",
        Caverns = "caverns",
        Rivers = "rivers",
        Magma = "magma",
        Bones = "bones",
        Crystal = "crystal",
        Roots = "roots",
        City = "city",
        Dawn = "dawn",
    }
}

/// The last floor of each region.
const LAST_FLOORS: [u32; 9] = [10, 30, 60, 100, 120, 140, 160, 180, 200];

impl Region {
    /// The floor on which the story ends.
    pub const FINALE: u32 = 200;

    pub fn of(depth: Depth) -> Self {
        Self::ALL[LAST_FLOORS.partition_point(|&last| last < Self::designed_floor(depth))]
    }

    /// Returns the floor that this one looks like. Past the finale, L101 to L180 come round again.
    pub fn designed_floor(depth: Depth) -> u32 {
        match depth.get().checked_sub(Self::FINALE + 1) {
            Some(past) => 101 + past % 80,
            None => depth.get(),
        }
    }

    pub fn floors(self) -> RangeInclusive<u32> {
        let above = (self as usize).checked_sub(1).map(|it| LAST_FLOORS[it]);
        above.unwrap_or(0) + 1..=LAST_FLOORS[self as usize]
    }
}
