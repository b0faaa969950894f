//! Squares, heights and directions. x runs east, y runs south, and heights are in voxels.

use serde::{Deserialize, Serialize};

/// The edge of a square and of the player, in voxels. It is also the highest step.
pub const EDGE: i16 = 5;
/// The height of the sea's surface.
pub const SEA: i16 = 8;
pub const SECTION_SQUARES: i16 = 24;
pub const WORLD_SQUARES: i16 = 3 * SECTION_SQUARES;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    North,
    East,
    South,
    West,
}

impl Way {
    /// Clockwise, seen from above.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn offset(self) -> (i16, i16) {
        [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Square {
    pub x: i16,
    pub y: i16,
}

impl Square {
    pub fn offset(self, east: i16, south: i16) -> Self {
        Self {
            x: self.x.saturating_add(east),
            y: self.y.saturating_add(south),
        }
    }

    pub fn step(self, way: Way) -> Self {
        let (east, south) = way.offset();
        self.offset(east, south)
    }

    pub fn at(self, z: i16) -> Spot {
        Spot {
            x: self.x,
            y: self.y,
            z,
        }
    }

    /// Returns the Manhattan distance, which is the number of rolls on open ground.
    pub fn distance(self, other: Self) -> u32 {
        u32::from(self.x.abs_diff(other.x)) + u32::from(self.y.abs_diff(other.y))
    }

    /// Returns its row-major index, if it is in the world.
    pub fn index(self) -> Option<usize> {
        let range = 0..WORLD_SQUARES;
        (range.contains(&self.x) && range.contains(&self.y))
            .then(|| (self.y * WORLD_SQUARES + self.x) as usize)
    }
}

/// A square and a height: a surface where a cube can be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Spot {
    pub x: i16,
    pub y: i16,
    pub z: i16,
}

impl Spot {
    pub fn square(self) -> Square {
        Square {
            x: self.x,
            y: self.y,
        }
    }

    /// The next square, at the same height.
    pub fn step(self, way: Way) -> Self {
        self.square().step(way).at(self.z)
    }

    pub fn is_wet(self) -> bool {
        self.z < SEA
    }

    pub fn is_submerged(self) -> bool {
        self.z <= SEA - EDGE
    }

    pub fn is_in_world(self) -> bool {
        self.square().index().is_some() && (0..=255).contains(&self.z)
    }
}

/// A rectangle of squares, from its north-west corner to its south-east one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Zone(pub Square, pub Square);

impl Zone {
    pub fn contains(self, Square { x, y }: Square) -> bool {
        (self.0.x..=self.1.x).contains(&x) && (self.0.y..=self.1.y).contains(&y)
    }

    pub fn squares(self) -> impl Iterator<Item = Square> {
        (self.0.y..=self.1.y).flat_map(move |y| (self.0.x..=self.1.x).map(move |x| Square { x, y }))
    }
}

/// Numbered from the south-west, northward and then eastward.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Section {
    S1,
    S2,
    S3,
    S4,
    S5,
    S6,
    S7,
    S8,
    S9,
}

impl std::fmt::Display for Section {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, f)
    }
}

impl Section {
    pub const ALL: [Self; 9] = {
        use Section::*;
        [S1, S2, S3, S4, S5, S6, S7, S8, S9]
    };

    pub fn of(square: Square) -> Self {
        let part = |along: i16| (along / SECTION_SQUARES).clamp(0, 2) as usize;
        Self::ALL[3 * part(square.x) + 2 - part(square.y)]
    }

    pub fn zone(self) -> Zone {
        let (column, row) = (self as i16 / 3, 2 - self as i16 % 3);
        let corner = Square {
            x: column * SECTION_SQUARES,
            y: row * SECTION_SQUARES,
        };
        Zone(
            corner,
            corner.offset(SECTION_SQUARES - 1, SECTION_SQUARES - 1),
        )
    }

    pub fn name(self) -> &'static str {
        [
            "The Triplets' Yard",
            "The Rooftops",
            "The Liar's Walk",
            "The Workings",
            "The Hub",
            "The Frozen Tower",
            "The Pyramid",
            "The Far Bank",
            "The Glacier",
        ][self as usize]
    }
}
