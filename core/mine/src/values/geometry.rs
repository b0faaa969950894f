//! Tiles, points within them, and the eight directions.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};
use sunstone_engine::Hundredths;

/// A tile of a floor. `y` grows southward. Stored as two bytes, so a floor is at most 255 across.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(from = "(u8, u8)")]
pub struct TilePos {
    // Declared before `x`, so that tiles sort in reading order.
    pub y: i32,
    pub x: i32,
}

impl TilePos {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    #[must_use]
    pub fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }

    #[must_use]
    pub fn toward(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        self.offset(dx, dy)
    }

    /// The four tiles that share a side with this one.
    pub fn sides(self) -> [Self; 4] {
        [
            self.offset(0, -1),
            self.offset(1, 0),
            self.offset(0, 1),
            self.offset(-1, 0),
        ]
    }

    /// The eight tiles around this one, clockwise from north.
    pub fn ring(self) -> [Self; 8] {
        let [north, east, south, west] = self.sides();
        [
            north,
            north.offset(1, 0),
            east,
            east.offset(0, 1),
            south,
            south.offset(-1, 0),
            west,
            west.offset(0, -1),
        ]
    }

    /// The square that reaches `reach` tiles each way, in reading order.
    pub fn square(self, reach: i32) -> impl Iterator<Item = Self> {
        (-reach..=reach).flat_map(move |dy| (-reach..=reach).map(move |dx| self.offset(dx, dy)))
    }

    pub fn distance_squared(self, other: Self) -> i32 {
        (self.x - other.x).pow(2) + (self.y - other.y).pow(2)
    }

    /// Whether `other` is no more than `radius` tiles away, centre to centre.
    pub fn is_within(self, radius: Hundredths, other: Self) -> bool {
        self.centre().is_within(radius, other.centre())
    }

    pub fn centre(self) -> Point {
        let middle = |tile| tile * Point::PER_TILE + Point::PER_TILE / 2;
        Point {
            x: middle(self.x),
            y: middle(self.y),
        }
    }

    /// This tile as part of a key for dice.
    pub fn key(self) -> u64 {
        u64::from(self.y.cast_unsigned()) << 32 | u64::from(self.x.cast_unsigned())
    }
}

impl From<(u8, u8)> for TilePos {
    fn from((x, y): (u8, u8)) -> Self {
        Self::new(x.into(), y.into())
    }
}

impl Serialize for TilePos {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let byte = |value| u8::try_from(value).map_err(serde::ser::Error::custom);
        (byte(self.x)?, byte(self.y)?).serialize(serializer)
    }
}

impl fmt::Display for TilePos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// A position finer than a tile.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "(i32, i32)", try_from = "(i32, i32)")]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    /// How many points make one tile.
    pub const PER_TILE: i32 = 1024;

    pub fn tile(self) -> TilePos {
        TilePos::new(
            self.x.div_euclid(Self::PER_TILE),
            self.y.div_euclid(Self::PER_TILE),
        )
    }

    #[must_use]
    pub fn offset(self, dx: i32, dy: i32) -> Self {
        Self {
            x: self.x + dx,
            y: self.y + dy,
        }
    }

    pub fn distance_squared(self, other: Self) -> u64 {
        let square = |a: i32, b: i32| u64::from(a.abs_diff(b)).pow(2);
        square(self.x, other.x) + square(self.y, other.y)
    }

    /// Whether `other` is no more than `radius` tiles away.
    pub fn is_within(self, radius: Hundredths, other: Self) -> bool {
        self.distance_squared(other) <= u64::from(Self::length(radius).unsigned_abs()).pow(2)
    }

    /// A length in tiles, as a length in points.
    pub fn length(tiles: Hundredths) -> i32 {
        let points = tiles
            .scaled(Self::PER_TILE.unsigned_abs().into(), 1)
            .round();
        i32::try_from(points).unwrap_or(i32::MAX)
    }
}

impl From<Point> for (i32, i32) {
    fn from(point: Point) -> Self {
        (point.x, point.y)
    }
}

impl TryFrom<(i32, i32)> for Point {
    type Error = &'static str;

    fn try_from((x, y): (i32, i32)) -> Result<Self, Self::Error> {
        let on_a_floor = |value| (0..256 * Self::PER_TILE).contains(&value);
        (on_a_floor(x) && on_a_floor(y))
            .then_some(Self { x, y })
            .ok_or("a point off any floor")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    North,
    NorthEast,
    East,
    SouthEast,
    South,
    SouthWest,
    West,
    NorthWest,
}

impl Direction {
    /// Clockwise from north.
    pub const ALL: [Self; 8] = [
        Self::North,
        Self::NorthEast,
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
    ];
    pub const CARDINAL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn offset(self) -> (i32, i32) {
        [
            (0, -1),
            (1, -1),
            (1, 0),
            (1, 1),
            (0, 1),
            (-1, 1),
            (-1, 0),
            (-1, -1),
        ][self as usize]
    }

    /// The direction with these signs, unless both are zero.
    pub fn of(dx: i32, dy: i32) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|direction| direction.offset() == (dx.signum(), dy.signum()))
    }

    pub fn is_diagonal(self) -> bool {
        self as usize % 2 == 1
    }
}
