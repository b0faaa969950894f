//! The cube's six faces, and which way each of them points.

use serde::{Deserialize, Serialize};

use crate::geometry::Way;

/// A direction in the world. Opposite directions are adjacent in this list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Down,
    Up,
    North,
    South,
    East,
    West,
}

impl Side {
    pub const ALL: [Self; 6] = [
        Self::Down,
        Self::Up,
        Self::North,
        Self::South,
        Self::East,
        Self::West,
    ];

    pub fn of(way: Way) -> Self {
        [Self::North, Self::East, Self::South, Self::West][way as usize]
    }

    /// Returns where a face that points this way will point after one roll.
    pub fn rolled(self, way: Way) -> Self {
        let (ahead, behind) = (Self::of(way), Self::of(way.opposite()));
        match self {
            Self::Up => ahead,
            Self::Down => behind,
            _ if self == ahead => Self::Down,
            _ if self == behind => Self::Up,
            _ => self,
        }
    }
}

/// A face of the player. A is opposite B, C is opposite D, and E is opposite F.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Face {
    A,
    B,
    C,
    D,
    E,
    F,
}

impl Face {
    pub const ALL: [Self; 6] = [Self::A, Self::B, Self::C, Self::D, Self::E, Self::F];

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Orientation {
    pub down: Face,
    pub north: Face,
    pub east: Face,
}

impl Orientation {
    pub const UPRIGHT: Self = Self {
        down: Face::A,
        north: Face::C,
        east: Face::E,
    };

    pub fn face(self, side: Side) -> Face {
        let face = [self.down, self.north, self.east][side as usize / 2];
        Face::ALL[face as usize ^ (side as usize & 1)]
    }

    pub fn side(self, face: Face) -> Side {
        Side::ALL
            .into_iter()
            .find(|&side| self.face(side) == face)
            .unwrap_or(Side::Down)
    }

    pub fn rolled(self, way: Way) -> Self {
        let from = |side: Side| self.face(side.rolled(way.opposite()));
        Self {
            down: from(Side::Down),
            north: from(Side::North),
            east: from(Side::East),
        }
    }

    /// Whether it is one of the 24 rotations of a cube, and not a mirror image.
    pub fn is_possible(self) -> bool {
        let faces = [self.down, self.north, self.east].map(|it| it as usize);
        let [down, north, east] = faces.map(|it| it / 2);
        let is_in_turn = (down + 1) % 3 == north;
        let flips = faces.iter().sum::<usize>();
        down != north && down + north + east == 3 && is_in_turn == flips.is_multiple_of(2)
    }
}
