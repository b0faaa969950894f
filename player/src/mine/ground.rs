//! Paints rock, ground and water. Their outlines are blended from the tiles and roughened, so that
//! caves look worn and not built, and rock shows a face wherever there is ground south of it.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use sunstone_core::mine::floor::{Floor, Tile};
use sunstone_core::mine::geometry::TilePos;
use sunstone_core::mine::place::Place;

use super::grain::{blend, cloud, speck};
use super::{Stage, TILE};
use crate::canvas::opaque;
use crate::{Canvas, Colour};

/// How tall a rock face is, in pixels.
const FACE: i32 = 10;
/// How far the shadow of a face falls on the ground below it.
const SHADOW: i32 = 4;
const SIDE: usize = TILE as usize;

type Painted = [[[u8; 4]; SIDE]; SIDE];

/// The tiles of one floor that have been painted so far.
#[derive(Default)]
pub struct Ground {
    floor: Option<(Place, Arc<Floor>)>,
    dug: BTreeSet<TilePos>,
    painted: HashMap<(i32, i32), Painted>,
}

impl Ground {
    pub(super) fn draw(&mut self, stage: &Stage<'_>, canvas: &mut Canvas) {
        self.forget_what_changed(stage);
        for at in stage.camera.tiles() {
            let tile = self
                .painted
                .entry((at.x, at.y))
                .or_insert_with(|| Painter::new(stage, at).paint());
            let (x, y) = stage.camera.corner(at);
            for (row, down) in tile.iter().zip(0..) {
                canvas.copy_row(x, y + down, row);
            }
        }
    }

    fn forget_what_changed(&mut self, stage: &Stage<'_>) {
        let floor = &stage.terrain.floor;
        if !self
            .floor
            .as_ref()
            .is_some_and(|(place, kept)| *place == stage.place && Arc::ptr_eq(kept, floor))
        {
            *self = Self {
                floor: Some((stage.place, Arc::clone(floor))),
                ..Self::default()
            };
        }
        let Some(mask) = stage.terrain.mask.filter(|mask| mask.dug != self.dug) else {
            return;
        };
        for near in mask
            .dug
            .symmetric_difference(&self.dug)
            .flat_map(|at| at.square(2))
        {
            self.painted.remove(&(near.x, near.y));
        }
        self.dug.clone_from(&mask.dug);
    }
}

/// Paints one tile. Coordinates are pixels of the whole floor.
struct Painter<'a> {
    stage: &'a Stage<'a>,
    at: TilePos,
    /// The tiles within two of this one.
    around: Vec<Tile>,
    /// Which pixels are rock, for this tile and a border as wide as a face is tall.
    rock: Vec<bool>,
}

impl<'a> Painter<'a> {
    const SPAN: i32 = TILE + 2 * FACE;

    fn new(stage: &'a Stage<'a>, at: TilePos) -> Self {
        // Around the yard there is forest, not void.
        let tile = |near| match stage.terrain.tile(near) {
            Tile::Void | Tile::Bedrock if stage.place == Place::Base => Tile::Wall,
            tile => tile,
        };
        let mut painter = Self {
            stage,
            at,
            around: at.square(2).map(tile).collect(),
            rock: Vec::new(),
        };
        let (left, top) = (at.x * TILE - FACE, at.y * TILE - FACE);
        let is_uniform = painter
            .around
            .iter()
            .all(|t| t.is_opaque() == painter.around[0].is_opaque());
        painter.rock = (0..Self::SPAN * Self::SPAN)
            .map(|index| match is_uniform {
                true => painter.around[0].is_opaque(),
                false => {
                    painter.cover(
                        left + index % Self::SPAN,
                        top + index / Self::SPAN,
                        Tile::is_opaque,
                    ) > 0.46
                }
            })
            .collect();
        painter
    }

    /// How much the tiles that are `wanted` cover a pixel: from 0 to 1, give or take the roughness.
    fn cover(&self, x: i32, y: i32, wanted: impl Fn(Tile) -> bool) -> f32 {
        let smooth = blend(x - TILE / 2, y - TILE / 2, (TILE, TILE), |column, row| {
            let index = (row - self.at.y + 2) * 5 + column - self.at.x + 2;
            f32::from(u8::from(wanted(self.around[index as usize])))
        });
        smooth + (cloud(x, y, (4, 4), 1) - 0.5) * 0.36
    }

    fn is_rock(&self, x: i32, y: i32) -> bool {
        let (across, down) = (x - self.at.x * TILE + FACE, y - self.at.y * TILE + FACE);
        self.rock[(down * Self::SPAN + across) as usize]
    }

    fn paint(&self) -> Painted {
        std::array::from_fn(|down| {
            std::array::from_fn(|across| {
                let (x, y) = (
                    self.at.x * TILE + across as i32,
                    self.at.y * TILE + down as i32,
                );
                opaque(if self.is_rock(x, y) {
                    self.rock_colour(x, y)
                } else {
                    self.ground_colour(x, y)
                })
            })
        })
    }

    fn rock_colour(&self, x: i32, y: i32) -> Colour {
        let biome = &self.stage.biome;
        let is_bedrock = self.cover(x, y, |tile| matches!(tile, Tile::Bedrock | Tile::Void)) > 0.5;
        let (top, face) = match is_bedrock {
            true => (Colour::hex(0x21_1e_2a), Colour::hex(0x45_44_58)),
            false => (biome.rock, biome.face),
        };
        if let Some(height) = (1..=FACE).find(|&drop| !self.is_rock(x, y + drop)) {
            let slab = (cloud(x, y, (3, 9), 2) * 3.0).floor() * 0.13;
            let seam = if cloud(x, y, (9, 2), 3) > 0.74 {
                -0.16
            } else {
                0.0
            };
            return face.shade(match height {
                1 => 0.42,
                FACE => 1.3,
                _ => 0.56 + height as f32 * 0.036 + slab + seam,
            });
        }
        if self.cover(x, y, |tile| tile == Tile::Void) > 0.5 {
            return Colour::NIGHT;
        }
        let open_within = |reach: i32| {
            [(-reach, 0), (reach, 0), (0, -reach)]
                .iter()
                .any(|(dx, dy)| !self.is_rock(x + dx, y + dy))
        };
        if open_within(1) {
            return top.shade(0.55);
        }
        if open_within(2) || open_within(3) {
            return top.mix(face, 0.75);
        }
        // Lumps that are lit from the north.
        let lumps = |y| cloud(x, y, (7, 6), 4);
        top.shade(match (lumps(y) > 0.56, lumps(y - 1) > 0.56) {
            (true, false) => 1.28,
            (true, true) => 1.1,
            (false, true) => 0.76,
            (false, false) => 0.94,
        })
    }

    fn ground_colour(&self, x: i32, y: i32) -> Colour {
        let biome = &self.stage.biome;
        let under_face = (1..=SHADOW).find(|&rise| self.is_rock(x, y - rise));
        let beside_rock = self.is_rock(x - 2, y) || self.is_rock(x + 2, y);
        let light = under_face.map_or(if beside_rock { 0.84 } else { 1.0 }, |rise| {
            0.58 + rise as f32 * 0.07
        });

        let has = |wanted: Tile| self.around.contains(&wanted);
        let is_hole = |tile| matches!(tile, Tile::Chasm | Tile::Plank);
        // Rock counts too, so that a chasm runs right up to the walls.
        let is_sunk = |y| {
            self.cover(x, y, is_hole) > 0.2
                && self.cover(x, y, |t| is_hole(t) || t.is_opaque()) > 0.5
        };
        if (has(Tile::Chasm) || has(Tile::Plank)) && is_sunk(y) {
            let drop = (1..=FACE - 2).find(|&rise| !is_sunk(y - rise));
            return drop.map_or(Colour::NIGHT, |drop| {
                biome.face.shade(0.75 - drop as f32 * 0.08)
            });
        }
        let heat = if has(Tile::Magma) {
            self.cover(x, y, |tile| tile == Tile::Magma)
        } else {
            0.0
        };
        if heat > 0.45 {
            let flow = (cloud(x, y, (9, 6), 10) * 2.4 + heat.min(1.0) * 1.6) as usize;
            return Colour::hex([0x80_20_18, 0xc8_38_18, 0xf8_78_20, 0xff_c0_48][flow.min(3)]);
        }
        if heat > 0.25 {
            return Colour::hex(0x30_18_1c);
        }

        let wet = |y| self.cover(x, y, |tile| tile == Tile::Water);
        if wet(y) > 0.45 {
            let tone = match () {
                () if wet(y - 2) <= 0.45 => 0.66,
                () if wet(y) < 0.6 => 1.22,
                () if cloud(x, y, (8, 2), 5) > 0.8 => 1.14,
                () => 0.95,
            };
            return biome.water.shade(tone * light);
        }
        let bank = if wet(y) > 0.27 { 0.8 } else { 1.0 };
        let patch = cloud(x, y, (22, 15), 6) * 0.75 + cloud(x, y, (5, 4), 7) * 0.25;
        let is_pebble = |x: i32, y: i32| speck(x.div_euclid(2), y, 8) > 0.992;
        let tone = match () {
            () if is_pebble(x, y) => 1.22,
            () if is_pebble(x, y - 1) => 0.72,
            () if speck(x, y, 9) > 0.96 => 0.86,
            () => 0.86 + (patch * 4.0).floor() * 0.055,
        };
        biome.ground.shade(tone * light * bank)
    }
}
