//! Smooth, coloured lighting with shadows from rock. Explored ground that is unlit gets the biome's ambient dark, and
//! unexplored ground is fog.

use sunstone_canvas::Canvas;
use sunstone_canvas::GLOWING;
use sunstone_canvas::noise::{blend, cloud, ease, whole_part};
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::values::geometry::{Point, TilePos};

use super::lighting::Lamp;
use super::{Stage, TILE};

/// Light is worked out every few pixels, and blended in between.
const CELL: i32 = 4;
const COLUMNS: i32 = Canvas::WIDTH / CELL + 2;
const ROWS: i32 = Canvas::HEIGHT / CELL + 3;
/// The strength of the haze, which adds a light's own colour whatever it falls on.
const HAZE: f32 = 12.0;
/// How far light sinks into rock at full strength, in tiles: enough to show a face.
const SINK: f32 = 0.95;
/// How far faint light goes on into rock, in tiles. It never comes out of the other side.
const GLIMMER: f32 = 2.6;

/// Cells that are fixed to the floor and not to the screen, so shadows do not crawl as it scrolls.
pub struct LightMap {
    /// The pixel of the floor that the first cell is at.
    left: i32,
    top: i32,
    /// Red, green and blue light, and how thick the fog is.
    cells: Vec<[f32; 4]>,
}

impl LightMap {
    pub fn remembered(stage: &Stage<'_>) -> Self {
        let snap = |pixel: i32| pixel.div_euclid(CELL) * CELL;
        let (left, top) = (snap(stage.camera.left), snap(stage.camera.top));
        let (corner, across) = (
            TilePos::new(left.div_euclid(TILE) - 1, top.div_euclid(TILE) - 1),
            COLUMNS * CELL / TILE + 4,
        );
        let tiles = (0..across * (ROWS * CELL / TILE + 4))
            .map(|it| corner.offset(it % across, it / across));
        let tiles: Vec<_> = tiles
            .map(|at| f32::from(u8::from(stage.is_explored(at))))
            .collect();
        let explored = |x: i32, y: i32| tiles[((y - corner.y) * across + x - corner.x) as usize];
        let dark = stage.biome.dark.0.map(|channel| f32::from(channel) / 255.0);
        let wind = (stage.turns(1 << 16) * 8192.0) as i32;
        let cell = |index: i32| {
            let (x, y) = (left + index % COLUMNS * CELL, top + index / COLUMNS * CELL);
            let memory = blend(x - TILE / 2, y - TILE / 2, (TILE, TILE), explored);
            let mist = match memory {
                1.0 => 0.0,
                _ => {
                    cloud(x + wind, y, (90, 44), 33) * 0.6 + cloud(x - wind, y, (38, 22), 34) * 0.4
                }
            };
            let [red, green, blue] = dark.map(|channel| channel * memory);
            [
                red,
                green,
                blue,
                (1.0 - memory) * (12.0 + 44.0 * mist * mist),
            ]
        };
        Self {
            left,
            top,
            cells: (0..COLUMNS * ROWS).map(cell).collect(),
        }
    }

    /// Adds a lamp's light. If `terrain` is `None`, it casts no shadows.
    pub fn add(&mut self, terrain: Option<&Terrain<'_>>, lamp: &Lamp) {
        let from = [lamp.at.x, lamp.at.y].map(|points| points as f32 / Point::PER_TILE as f32);
        let rays = (lamp.radius * 48.0) as usize;
        let reach = |ray: usize| {
            let heading = heading(ray as f32 * 4.0 / rays as f32);
            terrain.map_or((lamp.radius, lamp.radius), |it| {
                cast(it, from, heading, lamp.radius)
            })
        };
        let reach: Vec<_> = (0..rays).map(reach).collect();

        let span = |middle: f32, origin: i32, count: i32| {
            let cell = |tiles: f32| ((tiles * TILE as f32) as i32 - origin) / CELL;
            cell(middle - lamp.radius).max(0)..(cell(middle + lamp.radius) + 2).min(count)
        };
        for row in span(from[1], self.top, ROWS) {
            for column in span(from[0], self.left, COLUMNS) {
                let east = (self.left + column * CELL) as f32 / TILE as f32 - from[0];
                let south = (self.top + row * CELL) as f32 / TILE as f32 - from[1];
                let distance = (east * east + south * south).sqrt();
                let (enters, leaves) =
                    reach[(quarters(east, south) * rays as f32 / 4.0 + 0.5) as usize % rays];
                let sunk = distance - enters;
                let glimmer = 0.7 * ease(1.0 - sunk / GLIMMER) * ease((leaves - distance) / 0.3);
                let unshaded = ease((SINK - sunk) / 0.35).max(glimmer);
                let ahead = east * lamp.facing.0 as f32 + south * lamp.facing.1 as f32;
                let near = 1.0 - distance / lamp.radius;
                let strength =
                    ease((ahead + 1.3) / 0.6) * ease(near / 0.55) * unshaded * (0.78 + 0.22 * near);
                let cell = &mut self.cells[(row * COLUMNS + column) as usize];
                let strongest = lamp.colour.into_iter().fold(0.01, f32::max);
                for (channel, added) in cell.iter_mut().zip(lamp.colour) {
                    // A light's own hue deepens toward its edge, as a flame's does.
                    let hue = 1.0 - (1.0 - added / strongest) * (1.0 - near) * 1.5;
                    // Overlapping lights do not saturate: each adds a share of the remaining headroom.
                    *channel += added * hue.max(0.0) * strength * (1.0 - *channel / 1.35);
                }
                cell[3] *= 1.0 - strength;
            }
        }
    }

    /// Blurs across and then down, which turns the edges of shadows into penumbras.
    pub fn soften(&mut self) {
        for stride in [1, COLUMNS as usize] {
            let sharp = self.cells.clone();
            for index in stride..sharp.len() - stride {
                let column = index % COLUMNS as usize;
                if stride > 1 || (1..COLUMNS as usize - 1).contains(&column) {
                    let [before, here, after] =
                        [index - stride, index, index + stride].map(|i| sharp[i]);
                    self.cells[index] =
                        std::array::from_fn(|c| (before[c] + here[c] + after[c]) / 3.0);
                }
            }
        }
    }

    /// Each loop is a plain one over a row, so that the compiler can use vector instructions.
    pub fn apply(&self, stage: &Stage<'_>, canvas: &mut Canvas) {
        let mix = |a: [f32; 4], b: [f32; 4], step: usize| -> [f32; 4] {
            let share = step as f32 / CELL as f32;
            std::array::from_fn(|c| a[c] + (b[c] - a[c]) * share)
        };
        let [red, green, blue] = stage.biome.dark.0.map(|channel| f32::from(channel) / 200.0);
        let (fog, columns, cell) = ([red, green, blue], COLUMNS as usize, CELL as usize);
        let (mut line, mut lights) = (
            vec![[0.0; 4]; columns],
            vec![[0.0; 4]; (columns - 1) * cell],
        );
        let mut fogs = lights.clone();
        for (pixels, y) in canvas
            .rows_mut()
            .zip((stage.camera.top - self.top) as usize..)
        {
            let (above, below) = self.cells[y / cell * columns..].split_at(columns);
            for ((light, above), below) in line.iter_mut().zip(above).zip(below) {
                *light = mix(*above, *below, y % cell);
            }
            for (lights, ends) in lights.chunks_exact_mut(cell).zip(line.windows(2)) {
                (0..cell).for_each(|step| lights[step] = mix(ends[0], ends[1], step));
            }
            let lights = &mut lights[(stage.camera.left - self.left) as usize..];
            for ((pixel, light), haze) in pixels.iter().zip(&mut *lights).zip(&mut fogs) {
                *haze = [
                    fog[0] * light[3],
                    fog[1] * light[3],
                    fog[2] * light[3],
                    255.0,
                ];
                // A glowing pixel reaches full brightness in even a little light.
                if pixel[3] == GLOWING {
                    let own = (light[0].max(light[1]).max(light[2]) * 3.0).min(1.0);
                    *light = light.map(|it| it.max(own));
                }
            }
            let channels = pixels
                .as_flattened_mut()
                .iter_mut()
                .zip(lights.as_flattened());
            for ((channel, light), fog) in channels.zip(fogs.as_flattened()) {
                *channel =
                    whole_part((f32::from(*channel) * 0.95 + HAZE) * light + fog, 255.0) as u8;
            }
        }
    }
}

/// Returns a direction as a pseudo-angle from 0 to 4, in quarter turns. It is plain arithmetic, so
/// it is the same on every platform.
fn quarters(east: f32, south: f32) -> f32 {
    let along = east / (east.abs() + south.abs()).max(1e-6);
    if south >= 0.0 {
        1.0 - along
    } else {
        3.0 + along
    }
}

/// Returns the unit vector for a pseudo-angle from `quarters`.
fn heading(quarters: f32) -> [f32; 2] {
    let (east, side) = if quarters <= 2.0 {
        (1.0 - quarters, 1.0)
    } else {
        (quarters - 3.0, -1.0)
    };
    let south = side * (1.0 - f32::abs(east));
    [east, south].map(|part| part / (east * east + south * south).sqrt())
}

/// How far a ray goes before it meets rock, and before it comes out again, in tiles.
fn cast(terrain: &Terrain<'_>, from: [f32; 2], heading: [f32; 2], limit: f32) -> (f32, f32) {
    let mut tile = from.map(|coordinate| coordinate.floor() as i32);
    let mut next = [0, 1].map(|axis| {
        let within = from[axis] - from[axis].floor();
        let to_edge = if heading[axis] > 0.0 {
            1.0 - within
        } else {
            within
        };
        to_edge / heading[axis].abs().max(1e-6)
    });
    let mut enters = None;
    loop {
        let axis = usize::from(next[1] < next[0]);
        let distance = next[axis];
        tile[axis] += if heading[axis] > 0.0 { 1 } else { -1 };
        let is_rock = terrain.is_opaque(TilePos::new(tile[0], tile[1]));
        match enters {
            _ if distance > limit => return (enters.unwrap_or(distance), distance),
            Some(enters) if !is_rock || distance > enters + GLIMMER => return (enters, distance),
            None if is_rock => enters = Some(distance),
            _ => {}
        }
        next[axis] += 1.0 / heading[axis].abs().max(1e-6);
    }
}
