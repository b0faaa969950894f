//! Points and boxes, measured in squares: x runs east, y south and z up.

use std::ops::{Add, Mul, Neg, Sub};

use sunstone_canvas::noise::around;
use sunstone_cube::faces::Side;
use sunstone_cube::geometry::{self, EDGE, Spot, Way};

pub const SEA: f32 = height(geometry::SEA);
pub const EAST: Point = Point::new(1.0, 0.0, 0.0);
pub const SOUTH: Point = Point::new(0.0, 1.0, 0.0);
pub const UP: Point = Point::new(0.0, 0.0, 1.0);

pub const fn height(voxels: i16) -> f32 {
    voxels as f32 / EDGE as f32
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl Point {
    pub const fn new(x: f32, y: f32, z: f32) -> Self {
        Self { x, y, z }
    }

    /// Returns the centre of the ground at a spot.
    pub fn on(spot: Spot) -> Self {
        Self::new(
            f32::from(spot.x) + 0.5,
            f32::from(spot.y) + 0.5,
            height(spot.z),
        )
    }

    pub fn toward(way: Way) -> Self {
        let (east, south) = way.offset();
        Self::new(east.into(), south.into(), 0.0)
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    pub fn mix(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }

    /// Rotates by `turns` of a full circle, in the direction from the axis `from` to the axis `to`.
    pub fn turned(self, (from, to): (Self, Self), turns: f32) -> Self {
        let ((cos, sin), along, beside) = (around(turns), self.dot(from), self.dot(to));
        self + from * (along * (cos - 1.0) - beside * sin)
            + to * (beside * (cos - 1.0) + along * sin)
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Mul<f32> for Point {
    type Output = Self;
    fn mul(self, times: f32) -> Self {
        Self::new(self.x * times, self.y * times, self.z * times)
    }
}

/// A rectangle. Seen from its front, `across` runs to the right.
#[derive(Debug, Clone, Copy)]
pub struct Quad {
    pub corner: Point,
    pub across: Point,
    pub down: Point,
}

impl Quad {
    pub fn at(&self, across: f32, down: f32) -> Point {
        self.corner + self.across * across + self.down * down
    }

    /// The direction that it faces, of length 1.
    pub fn normal(&self) -> Point {
        let (one, other) = (self.across, self.down);
        let cross = Point::new(
            one.y * other.z - one.z * other.y,
            one.z * other.x - one.x * other.z,
            one.x * other.y - one.y * other.x,
        );
        cross * (1.0 / cross.dot(cross).sqrt().max(1e-9))
    }

    pub fn moved(self, by: Point) -> Self {
        Self {
            corner: self.corner + by,
            ..self
        }
    }
}

/// A rigid box, at any angle.
#[derive(Debug, Clone, Copy)]
pub struct Brick {
    pub middle: Point,
    /// The vectors from its centre to the centres of its east, south and top faces.
    pub halves: [Point; 3],
}

impl Brick {
    pub fn standing(foot: Point, width: f32, tall: f32) -> Self {
        Self {
            middle: foot + UP * (tall / 2.0),
            halves: [
                EAST * (width / 2.0),
                SOUTH * (width / 2.0),
                UP * (tall / 2.0),
            ],
        }
    }

    /// Returns a box the size of the player, standing on a spot.
    pub fn on(spot: Spot) -> Self {
        Self::standing(Point::on(spot), 1.0, 1.0)
    }

    pub fn moved(self, by: Point) -> Self {
        Self {
            middle: self.middle + by,
            ..self
        }
    }

    pub fn scaled(self, times: f32) -> Self {
        Self {
            halves: self.halves.map(|it| it * times),
            ..self
        }
    }

    pub fn turned(self, pivot: Point, sense: (Point, Point), turns: f32) -> Self {
        Self {
            middle: pivot + (self.middle - pivot).turned(sense, turns),
            halves: self.halves.map(|it| it.turned(sense, turns)),
        }
    }

    /// A cube, tipped over its front edge, or over the edge of a step that is `rise` high.
    pub fn rolled(self, way: Way, rise: f32, turns: f32) -> Self {
        let ahead = Point::toward(way);
        self.turned(
            self.middle + ahead * 0.5 + UP * (rise - 0.5),
            (UP, ahead),
            turns,
        )
    }

    /// Returns the face that pointed toward `side` before the box was rotated.
    pub fn face(&self, side: Side) -> Quad {
        let [east, south, up] = self.halves;
        let (out, across, down) = match side {
            Side::Up => (up, east, south),
            Side::Down => (-up, south, east),
            Side::South => (south, east, -up),
            Side::North => (-south, -east, -up),
            Side::East => (east, -south, -up),
            Side::West => (-east, south, -up),
        };
        Quad {
            corner: self.middle + out - across - down,
            across: across * 2.0,
            down: down * 2.0,
        }
    }
}

/// The top of a square.
pub fn lid(spot: Spot) -> Quad {
    Quad {
        corner: Point::on(spot) - (EAST + SOUTH) * 0.5,
        across: EAST,
        down: SOUTH,
    }
}
