//! Lighting of the fixed world: a high sun in the south-west, and ambient occlusion in corners.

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

    fn is_solid(&self, point: Point) -> bool {
        let (world, voxel) = (
            0.0..f32::from(WORLD_SQUARES),
            (point.z * f32::from(EDGE)) as u32,
        );
        world.contains(&point.x)
            && world.contains(&point.y)
            && voxel < 64
            && self.0[point.y as usize * WORLD_SQUARES as usize + point.x as usize] >> voxel & 1
                == 1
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
        self.daylight.is_solid(point)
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

    /// Returns the ambient occlusion at a point: the fraction of nearby samples in front of its face that are solid.
    pub fn occlusion(&self, point: Point, face: &Quad, reach: f32) -> f32 {
        let voxel = |rise: f32| (((point.z + rise) * f32::from(EDGE)) as u32).min(63);
        let is_level = face.across.z == 0.0 && face.down.z == 0.0;
        if is_level && (voxel(0.05)..=voxel(0.3)).all(|it| self.nearby >> it & 1 == 0) {
            return 0.0;
        }
        let unit = |edge: Point| edge * (reach / edge.dot(edge).sqrt());
        let (across, down, out) = (unit(face.across), unit(face.down), face.normal());
        let is_solid = |number: &i32| {
            let far = if number / 9 == 0 { 0.3 } else { 0.9 };
            self.is_solid(
                point
                    + (across * (number % 3 - 1) as f32 + down * (number / 3 % 3 - 1) as f32) * far
                    + out * (0.3 * far),
            )
        };
        (0..18).filter(is_solid).count() as f32 / 18.0
    }

    /// Returns the brightness multiplier at a point on a face, from shadow and occlusion.
    pub fn light(&self, point: Point, face: &Quad) -> f32 {
        let (normal, point) = (face.normal(), point + face.normal() * 0.02);
        let shade = match normal.dot(SUN) > 0.0 {
            true => (1.0 - self.sun(point)) * (0.1 + 0.13 * normal.z),
            false => 0.0,
        };
        let floor = Point {
            z: point.z.floor(),
            ..point
        };
        let is_roofed = self.is_solid(floor + UP * 1.1) && self.is_solid(floor + UP * 1.5);
        (1.0 - shade)
            * (1.0 - 0.42 * self.occlusion(point, face, 0.45))
            * if is_roofed { 0.55 } else { 1.0 }
    }
}

/// Samples `measure` on a grid over a face, and returns a function that interpolates the samples.
pub fn sample_face(face: &Quad, measure: impl Fn(Point) -> f32) -> impl Fn(f32, f32) -> f32 {
    let cells = |edge: Point| ((edge.dot(edge).sqrt() * SAMPLES + 0.5) as usize).max(1);
    let (columns, rows) = (cells(face.across), cells(face.down));
    let inside =
        |step: usize, steps: usize| (step as f32).clamp(0.03, steps as f32 - 0.03) / steps as f32;
    let points = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row)));
    let values: Vec<_> = points
        .map(|(column, row)| measure(face.at(inside(column, columns), inside(row, rows))))
        .collect();
    move |across, down| {
        let (across, down) = (across * columns as f32, down * rows as f32);
        let (column, row) = (
            (across as usize).min(columns - 1),
            (down as usize).min(rows - 1),
        );
        let line = |row: usize| {
            let at = row * (columns + 1) + column;
            values[at] + (values[at + 1] - values[at]) * (across - column as f32)
        };
        line(row) + (line(row + 1) - line(row)) * (down - row as f32)
    }
}
