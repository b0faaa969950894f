//! Smooth, coloured light with rock in its way. Ground that was seen before stays faintly blue, and
//! the rest is dark.

use std::f32::consts::TAU;

use sunstone_core::mine::floor::terrain::Terrain;
use sunstone_core::mine::floor::{Beacon, Prop, Tile};
use sunstone_core::mine::geometry::{Point, TilePos};
use sunstone_core::mine::hazard::{self, Hazard};
use sunstone_core::mine::light::sunstone::{self, Glow};
use sunstone_core::mine::light::torch::{self, Flame};
use sunstone_core::mine::light::{sight, survey};
use sunstone_core::mine::{Event, Mine};
use sunstone_core::{Hundredths, Tick, View};

use super::grain::{blend, ease, speck};
use super::{Stage, TILE, glowing};
use crate::{Canvas, Colour};

/// Light is worked out every few pixels, and blended in between.
const CELL: i32 = 4;
const COLUMNS: i32 = Canvas::WIDTH / CELL + 2;
const ROWS: i32 = Canvas::HEIGHT / CELL + 2;
const REMEMBERED: [f32; 3] = [0.2, 0.25, 0.46];
/// Dust in the air, which shows a light's own colour whatever it falls on.
const HAZE: f32 = 18.0;
const SUNSTONE: [f32; 3] = [1.2, 1.04, 0.8];
/// How far light sinks into rock, in tiles: enough to show a face, and never through a wall.
const SINK: f32 = 0.95;
const DIMMING_TICKS: f32 = 90.0;

struct Lamp {
    at: Point,
    /// In tiles.
    radius: f32,
    colour: [f32; 3],
    /// A torch lights nothing behind the face of its wall. Other lamps face no way.
    facing: (i32, i32),
}

impl Lamp {
    fn new(at: TilePos, radius: Hundredths, colour: Colour, strength: f32) -> Self {
        let colour = colour
            .0
            .map(|channel| f32::from(channel) / 255.0 * strength);
        Self {
            at: at.centre(),
            radius: tiles(radius) + 0.6,
            colour,
            facing: (0, 0),
        }
    }
}

/// Multiplies the canvas by the light that falls on it.
pub fn shine(
    stage: &Stage<'_>,
    view: View<'_, Mine>,
    recent: &[(Tick, Event)],
    canvas: &mut Canvas,
) {
    let terrain = &stage.terrain;
    let flicker = |at: TilePos, ticks: i32| speck(stage.clock() / ticks, at.x + at.y, 32) - 0.5;
    let beacons = survey::beacons(terrain).map(|(at, beacon)| {
        let pulse = 0.07 * breath(view.now, 200, speck(at.x, at.y, 30));
        let strength = if matches!(beacon, Beacon::Sunbeam | Beacon::Magma) {
            1.1
        } else {
            0.8
        };
        let colour = glowing::beacon_colour(stage, at, beacon);
        Lamp::new(
            sight::beacon_origin(at, beacon),
            beacon.radius(),
            colour,
            strength + pulse,
        )
    });
    let lampposts = survey::burning_lampposts(terrain).map(|at| {
        Lamp::new(
            at,
            Prop::LAMPPOST_RADIUS,
            Colour::hex(0xff_b8_68),
            1.05 + 0.08 * flicker(at, 7),
        )
    });
    let torches = torch::burning(terrain).map(|(wall, torch)| {
        let unsteadiness = if torch.flame == Flame::Steady {
            0.1 * flicker(wall, 6)
        } else {
            0.6 * flicker(wall, 3)
        };
        let (radius, colour) = (
            view.state.tuning().torch.radius.get(),
            glowing::flame_colour(torch),
        );
        Lamp {
            facing: torch.facing.offset(),
            ..Lamp::new(
                wall.toward(torch.facing),
                radius,
                colour,
                1.1 + unsteadiness,
            )
        }
    });
    let dermin = (hazard::below(view.state) == Some(Hazard::Dermin))
        .then(|| Lamp::new(terrain.floor.exit, Hundredths(300), glowing::DERMIN, 1.2));

    let mut light = LightMap::remembered(stage);
    let all = beacons
        .chain(lampposts)
        .chain(torches)
        .chain([sunstone_lamp(view, recent)])
        .chain(dermin);
    for lamp in all.filter(|lamp| stage.camera.sees(lamp.at.tile(), lamp.radius as i32 + 1)) {
        light.add(terrain, &lamp);
    }
    light.soften();
    light.apply(stage, canvas);
}

fn tiles(length: Hundredths) -> f32 {
    length.0 as f32 / 100.0
}

/// A wave from -1 to 1.
fn breath(now: Tick, period_ticks: u64, phase: f32) -> f32 {
    (((now.0 % period_ticks) as f32 / period_ticks as f32 + phase) * TAU).sin()
}

fn sunstone_lamp(view: View<'_, Mine>, recent: &[(Tick, Event)]) -> Lamp {
    let glow = view.state.live().sunstones.glow();
    let radius_of = |glow: Glow| tiles(glow.radius(&view.state.tuning().sunstone));
    let mut radius = radius_of(glow);
    let dimmed = recent
        .iter()
        .rfind(|(_, e)| matches!(e, Event::Sunstone(sunstone::Event::SunstoneDimmed { .. })));
    if let (Some(&(tick, _)), Some(&before)) = (dimmed, Glow::ALL.get(glow as usize + 1)) {
        radius +=
            (radius_of(before) - radius) * ease(1.0 - view.now.since(tick) as f32 / DIMMING_TICKS);
    }
    let (unsteadiness, strength) = match glow {
        Glow::Bright | Glow::Soft => (0.12 * breath(view.now, 170, 0.0), 1.0),
        Glow::Dim => (
            0.3 * (speck((view.now.0 / 4 % 100_000) as i32, 0, 31) - 0.5),
            1.0,
        ),
        Glow::Empty => (0.0, 0.55),
    };
    Lamp {
        at: view.state.live().body.position(view.now),
        radius: radius + 0.7 + unsteadiness,
        colour: SUNSTONE.map(|channel| channel * strength),
        facing: (0, 0),
    }
}

/// Cells that are fixed to the floor and not to the screen, so shadows do not crawl as it scrolls.
struct LightMap {
    /// The pixel of the floor that the first cell is at.
    left: i32,
    top: i32,
    cells: Vec<[f32; 3]>,
}

impl LightMap {
    fn remembered(stage: &Stage<'_>) -> Self {
        let snap = |pixel: i32| pixel.div_euclid(CELL) * CELL;
        let (left, top) = (snap(stage.camera.left), snap(stage.camera.top));
        let explored = |x, y| {
            let is_explored = stage
                .terrain
                .mask
                .is_some_and(|mask| mask.explored.contains(TilePos::new(x, y)));
            f32::from(u8::from(is_explored))
        };
        let molten = |x, y| {
            f32::from(u8::from(
                stage.terrain.floor.tile(TilePos::new(x, y)) == Tile::Magma,
            ))
        };
        let cell = |index: i32| {
            let x = left + index % COLUMNS * CELL - TILE / 2;
            let y = top + index / COLUMNS * CELL - TILE / 2;
            let memory = blend(x, y, (TILE, TILE), explored);
            // Magma shines by itself, once it has been seen.
            let heat = if memory > 0.0 {
                ease(blend(x, y, (TILE, TILE), molten) * 2.0)
            } else {
                0.0
            };
            REMEMBERED.map(|channel| (channel + (1.0 - channel) * heat) * memory)
        };
        Self {
            left,
            top,
            cells: (0..COLUMNS * ROWS).map(cell).collect(),
        }
    }

    fn add(&mut self, terrain: &Terrain<'_>, lamp: &Lamp) {
        let from = [lamp.at.x, lamp.at.y].map(|points| points as f32 / Point::PER_TILE as f32);
        let rays = (lamp.radius * 48.0) as usize;
        let reach: Vec<f32> = (0..rays)
            .map(|ray| cast(terrain, from, ray as f32 / rays as f32 * TAU, lamp.radius))
            .collect();

        let span = |middle: f32, origin: i32, count: i32| {
            let cell = |tiles: f32| ((tiles * TILE as f32) as i32 - origin) / CELL;
            cell(middle - lamp.radius).max(0)..(cell(middle + lamp.radius) + 2).min(count)
        };
        for row in span(from[1], self.top, ROWS) {
            for column in span(from[0], self.left, COLUMNS) {
                let east = (self.left + column * CELL) as f32 / TILE as f32 - from[0];
                let south = (self.top + row * CELL) as f32 / TILE as f32 - from[1];
                let distance = east.hypot(south);
                let ray = (south.atan2(east) / TAU * rays as f32).round() as i32;
                let sunk = distance - reach[ray.rem_euclid(rays as i32) as usize];
                let ahead = east * lamp.facing.0 as f32 + south * lamp.facing.1 as f32;
                let edge = ease((ahead + 1.3) / 0.6) * ease((1.0 - distance / lamp.radius) / 0.45);
                let strength =
                    edge * (1.0 - 0.22 * distance / lamp.radius) * ease((SINK - sunk) / 0.35);
                let cell = &mut self.cells[(row * COLUMNS + column) as usize];
                for (channel, added) in cell.iter_mut().zip(lamp.colour) {
                    // Lights pool without burning out: each fills part of what the others left.
                    *channel += added * strength * (1.0 - *channel / 1.3);
                }
            }
        }
    }

    /// Blurs across and then down, which turns the edges of shadows into penumbras.
    fn soften(&mut self) {
        for stride in [1, COLUMNS as usize] {
            let sharp = self.cells.clone();
            for index in stride..sharp.len() - stride {
                let column = index % COLUMNS as usize;
                if stride > 1 || (1..COLUMNS as usize - 1).contains(&column) {
                    let [before, here, after] =
                        [index - stride, index, index + stride].map(|i| sharp[i]);
                    self.cells[index] = [0, 1, 2].map(|c| (before[c] + here[c] + after[c]) / 3.0);
                }
            }
        }
    }

    fn apply(&self, stage: &Stage<'_>, canvas: &mut Canvas) {
        let mix = |a: [f32; 3], b: [f32; 3], step: i32| {
            [0, 1, 2].map(|c| a[c] + (b[c] - a[c]) * step as f32 / CELL as f32)
        };
        for (pixels, y) in canvas.rows_mut().zip(stage.camera.top - self.top..) {
            let above = &self.cells[(y / CELL * COLUMNS) as usize..];
            let line: Vec<[f32; 3]> = (0..COLUMNS as usize)
                .map(|column| mix(above[column], above[column + COLUMNS as usize], y % CELL))
                .collect();
            for (pixel, x) in pixels.iter_mut().zip(stage.camera.left - self.left..) {
                let column = (x / CELL) as usize;
                let light = mix(line[column], line[column + 1], x % CELL);
                for channel in 0..3 {
                    let lit = ((f32::from(pixel[channel]) * 0.92 + HAZE) * light[channel]) as u8;
                    pixel[channel] = lit.max(Colour::NIGHT.0[channel]);
                }
            }
        }
    }
}

/// How far a ray goes before it meets rock, in tiles.
fn cast(terrain: &Terrain<'_>, from: [f32; 2], angle: f32, limit: f32) -> f32 {
    let heading = [angle.cos(), angle.sin()];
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
    loop {
        let axis = usize::from(next[1] < next[0]);
        let distance = next[axis];
        tile[axis] += if heading[axis] > 0.0 { 1 } else { -1 };
        if distance > limit || terrain.is_opaque(TilePos::new(tile[0], tile[1])) {
            return distance;
        }
        next[axis] += 1.0 / heading[axis].abs().max(1e-6);
    }
}
