//! Lighting of the fixed world: a high sun in the south-west, and ambient occlusion in corners.

use sunstone_canvas::noise::whole_part;
use sunstone_cube::geometry::{EDGE, Square, WORLD_SQUARES, Zone};
use sunstone_cube::world::{Material, World};

use super::space::{Point, Quad, UP};

pub const SUN: Point = Point::new(-0.55, 0.3, 1.0);
/// Light samples along the edge of a square. Values in between are interpolated.
const SAMPLES: f32 = 5.0;

/// Returns the brightness of an unshadowed face with this normal.
pub fn tone(normal: Point) -> f32 {
    (0.74 + 0.26 * normal.z + 0.12 * normal.y - 0.06 * normal.x).min(1.0)
}

/// For each square, a bit for each voxel of height that stops light.
pub struct Daylight(Vec<u64>);

impl Daylight {
    pub fn new(world: &World, is_revealed: bool) -> Self {
        let below = |voxels: i16| (1_u64 << voxels.clamp(0, 63)) - 1;
        let column = |square| {
            world
                .column(square)
                .iter()
                .fold(0, |bits, span| match span.material {
                    Material::Illusion if !is_revealed => bits,
                    Material::Tree => bits | below(span.top - 2) & !below(span.bottom + EDGE + 1),
                    _ => bits | below(span.top) & !below(span.bottom),
                })
        };
        let last = WORLD_SQUARES - 1;
        Self(
            Zone(Square { x: 0, y: 0 }, Square { x: last, y: last })
                .squares()
                .map(column)
                .collect(),
        )
    }

    fn column(&self, square: Square) -> u64 {
        let world = 0..WORLD_SQUARES;
        match world.contains(&square.x) && world.contains(&square.y) {
            true => self.0[square.y as usize * WORLD_SQUARES as usize + square.x as usize],
            false => 0,
        }
    }

    pub fn over(&self, square: Square) -> Lighting<'_> {
        let (mut ceiling, mut clear_above) = (0.0_f32, 0.0_f32);
        for other in Zone(square.offset(-8, -1), square.offset(1, 5)).squares() {
            let top = (64 - self.column(other).leading_zeros()) as f32 / f32::from(EDGE);
            // How far the lowest ray to the sun has risen as it gets there, and the highest as it leaves.
            let (west, south) = (f32::from(square.x - other.x), f32::from(other.y - square.y));
            let least = ((west - 1.1) / 0.6).max((south - 1.1) / 0.35).max(0.0);
            if least <= ((west + 1.1) / 0.5).min((south + 1.1) / 0.25) {
                (ceiling, clear_above) = (ceiling.max(top), clear_above.max(top - least));
            }
        }
        let around = Zone(square.offset(-1, -1), square.offset(1, 1)).squares();
        Lighting {
            daylight: self,
            ceiling,
            clear_above,
            nearby: around.fold(0, |bits, it| bits | self.column(it)),
        }
    }

    /// It has no branches, so that the points are worked on together.
    #[inline]
    fn count_solid<const N: usize>(&self, points: [Point; N]) -> u32 {
        let (edge, last) = (f32::from(WORLD_SQUARES), f32::from(WORLD_SQUARES - 1));
        let places = points.map(|Point { x, y, z }| {
            let is_within = (x >= 0.0) & (x < edge) & (y >= 0.0) & (y < edge);
            let square = whole_part(y, last)
                .wrapping_mul(WORLD_SQUARES.into())
                .wrapping_add(whole_part(x, last));
            // The top voxel is never solid.
            (
                square,
                whole_part(if is_within { z * f32::from(EDGE) } else { 63.0 }, 63.0),
            )
        });
        places.iter().fold(0, |count: u32, &(square, voxel)| {
            count.wrapping_add(self.0[square as usize].wrapping_shr(voxel as u32) as u32 & 1)
        })
    }
}

/// The light over one square. It knows how high the things around it are, and so casts few rays.
pub struct Lighting<'a> {
    daylight: &'a Daylight,
    /// The top of all that could shade the square, and the height above which nothing does.
    ceiling: f32,
    clear_above: f32,
    /// A bit for each voxel of height that is solid here or in a square beside this.
    nearby: u64,
}

impl Lighting<'_> {
    fn is_solid(&self, point: Point) -> bool {
        self.daylight.count_solid([point]) == 1
    }

    /// Returns the fraction of the sun that is visible from a point.
    fn sun(&self, point: Point) -> f32 {
        if point.z > self.clear_above {
            return 1.0;
        }
        let is_clear = |&(east, south): &(f32, f32)| {
            let step = (SUN + Point::new(east, south, 0.0)) * 0.38;
            let steps = ((11.2_f32.min(self.ceiling + step.z) - point.z) / step.z) as i32;
            !(0..steps).any(|count| self.is_solid(point + step * (count as f32 + 0.2)))
        };
        [(0.05, 0.02), (-0.05, -0.02), (0.02, -0.05), (-0.02, 0.05)]
            .iter()
            .filter(|it| is_clear(it))
            .count() as f32
            / 4.0
    }

    /// Returns a function for the ambient occlusion at a point: the fraction of nearby samples in front of its face that are solid.
    pub fn occlusion(&self, face: &Quad, reach: f32) -> impl Fn(Point) -> f32 {
        let is_level = face.across.z == 0.0 && face.down.z == 0.0;
        let unit = |edge: Point| edge * (reach / edge.dot(edge).sqrt());
        let (across, down, out) = (unit(face.across), unit(face.down), face.normal());
        let layers = [0.3, 0.9].map(|far| {
            let aside = |number: usize| {
                (across * ((number % 3) as f32 - 1.0) + down * ((number / 3) as f32 - 1.0)) * far
            };
            (std::array::from_fn::<_, 9, _>(aside), out * (0.3 * far))
        });
        move |point| {
            let voxel = |rise: f32| (((point.z + rise) * f32::from(EDGE)) as u32).min(63);
            if is_level && (voxel(0.05)..=voxel(0.3)).all(|it| self.nearby >> it & 1 == 0) {
                return 0.0;
            }
            let count = |(asides, out): &([Point; 9], Point)| {
                self.daylight
                    .count_solid(asides.map(|it| point + it + *out))
            };
            layers.iter().map(count).sum::<u32>() as f32 / 18.0
        }
    }

    /// Returns a function for the brightness multiplier at a point on a face, from shadow and occlusion.
    pub fn light(&self, face: &Quad) -> impl Fn(Point) -> f32 {
        let (normal, occlusion) = (face.normal(), self.occlusion(face, 0.45));
        move |point| {
            let point = point + normal * 0.02;
            let shade = match normal.dot(SUN) > 0.0 {
                true => (1.0 - self.sun(point)) * (0.1 + 0.13 * normal.z),
                false => 0.0,
            };
            let floor = Point {
                z: whole_part(point.z, 63.0) as f32,
                ..point
            };
            let is_roofed = self.is_solid(floor + UP * 1.1) && self.is_solid(floor + UP * 1.5);
            (1.0 - shade) * (1.0 - 0.42 * occlusion(point)) * if is_roofed { 0.55 } else { 1.0 }
        }
    }
}

/// Samples `measure` on a grid over a face, and returns a function that interpolates the samples.
pub fn sample_face(face: &Quad, measure: impl Fn(Point) -> f32) -> impl Fn(f32, f32) -> f32 {
    let cells = |edge: Point| ((edge.dot(edge).sqrt() * SAMPLES + 0.5) as usize).max(1);
    let (columns, rows) = (cells(face.across), cells(face.down));
    let inside =
        |step: usize, steps: usize| (step as f32).clamp(0.03, steps as f32 - 0.03) / steps as f32;
    let mut values = Vec::with_capacity((rows + 1) * (columns + 1));
    for down in (0..rows + 1).map(|row| inside(row, rows)) {
        values
            .extend((0..columns + 1).map(|column| measure(face.at(inside(column, columns), down))));
    }
    let (is_even, width, depth) = (
        values.iter().all(|&it| it == values[0]),
        columns as f32,
        rows as f32,
    );
    move |across, down| {
        if is_even {
            return values[0];
        }
        let (across, down) = (across * width, down * depth);
        let (column, row) = (
            whole_part(across, width - 1.0),
            whole_part(down, depth - 1.0),
        );
        let line = |row: i32| {
            let at = row as usize * (columns + 1) + column as usize;
            values[at] + (values[at + 1] - values[at]) * (across - column as f32)
        };
        line(row) + (line(row + 1) - line(row)) * (down - row as f32)
    }
}
