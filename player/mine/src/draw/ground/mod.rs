//! Paints rock, ground and water. Their outlines are blended from the tiles and roughened, so that
//! caves look worn and not built, and rock shows a face wherever there is ground south of it.

mod surfaces;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use sunstone_canvas::GLOWING;
use sunstone_canvas::noise::{blend, cloud, stone};
use sunstone_canvas::{Canvas, Colour};
use sunstone_mine::content::floor::{Floor, Tile};
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::Place;

use self::surfaces::Paint;
use super::{Iris, Stage, TILE};

/// How tall a rock face is, in pixels.
const FACE: i32 = 13;
/// How far the shadow of a face falls on the ground below it.
const SHADOW: i32 = 4;
/// How many off-screen tiles are painted ahead each frame, so that no frame has to paint a whole row.
const TILES_AHEAD: usize = 6;
/// And how many while the iris hides most of the screen.
const TILES_BEHIND_THE_IRIS: usize = 24;
const SIDE: usize = TILE as usize;
const BLANK: Painted = [[[0, 0, 0, 255]; SIDE]; SIDE];

type Painted = [[[u8; 4]; SIDE]; SIDE];

/// The tiles of one floor that have been painted so far.
#[derive(Default)]
pub struct Ground {
    floor: Option<(Place, Arc<Floor>)>,
    gate: Option<TilePos>,
    dug: BTreeSet<TilePos>,
    painted: HashMap<(i32, i32), Painted>,
}

impl Ground {
    pub(super) fn draw(&mut self, stage: &Stage<'_>, iris: Option<Iris>, canvas: &mut Canvas) {
        self.forget_what_changed(stage);
        for at in stage.camera.tiles(0) {
            let (x, y) = stage.camera.corner(at);
            let tile = match iris.is_some_and(|it| it.hides((x + TILE / 2, y + TILE / 2), TILE)) {
                true => &BLANK,
                false => &*self
                    .painted
                    .entry((at.x, at.y))
                    .or_insert_with(|| Painter::new(stage, at).paint()),
            };
            for (row, down) in tile.iter().zip(0..) {
                canvas.copy_row(x, y + down, row);
            }
        }
        let is_new = |at: &TilePos| !self.painted.contains_key(&(at.x, at.y));
        let coming = stage
            .camera
            .tiles(1)
            .filter(is_new)
            .take(iris.map_or(TILES_AHEAD, |_| TILES_BEHIND_THE_IRIS));
        for at in coming.collect::<Vec<_>>() {
            self.painted
                .insert((at.x, at.y), Painter::new(stage, at).paint());
        }
    }

    fn forget_what_changed(&mut self, stage: &Stage<'_>) {
        let floor = &stage.terrain.floor;
        if self.gate != stage.gate
            || !self
                .floor
                .as_ref()
                .is_some_and(|(place, kept)| *place == stage.place && Arc::ptr_eq(kept, floor))
        {
            *self = Self {
                floor: Some((stage.place, Arc::clone(floor))),
                gate: stage.gate,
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

fn cover(x: i32, y: i32, wanted: impl Fn(TilePos) -> bool) -> f32 {
    let smooth = blend(x - TILE / 2, y - TILE / 2, (TILE, TILE), |column, row| {
        f32::from(u8::from(wanted(TilePos::new(column, row))))
    });
    // Skip the noise on bare ground: it adds at most 0.2, and no caller has a lower threshold.
    if smooth == 0.0 {
        0.0
    } else {
        smooth + (cloud(x, y, (5, 5), 1) - 0.5) * 0.4
    }
}

/// Paints one tile. Coordinates are pixels of the whole floor.
struct Painter<'a> {
    stage: &'a Stage<'a>,
    at: TilePos,
    /// The tiles within two of this one.
    around: Vec<Tile>,
    /// Which pixels are rock, for this tile, a [`SHADOW`] round it, and a face's height below it.
    rock: Vec<bool>,
}

impl<'a> Painter<'a> {
    const SPAN: i32 = TILE + 2 * SHADOW;

    fn new(stage: &'a Stage<'a>, at: TilePos) -> Self {
        // In the open air these tiles are forest, which has no rock faces.
        let tile = |near| match stage.terrain.tile(near) {
            Tile::Void | Tile::Bedrock if stage.place.is_open_air() => Tile::Floor,
            tile => tile,
        };
        let mut painter = Self {
            stage,
            at,
            around: at.square(2).map(tile).collect(),
            rock: Vec::new(),
        };
        let (left, top) = (at.x * TILE - SHADOW, at.y * TILE - SHADOW);
        let is_uniform = painter
            .around
            .iter()
            .all(|t| t.is_opaque() == painter.around[0].is_opaque());
        painter.rock = (0..Self::SPAN * (SHADOW + TILE + FACE))
            .map(|index| match is_uniform {
                true => painter.around[0].is_opaque(),
                false => {
                    painter.outline(
                        left + index % Self::SPAN,
                        top + index / Self::SPAN,
                        Tile::is_opaque,
                    ) > 0.46
                }
            })
            .collect();
        painter
    }

    /// Returns how much the `wanted` tiles cover a pixel: from 0 to 1, plus noise.
    fn cover(&self, x: i32, y: i32, wanted: impl Fn(Tile) -> bool) -> f32 {
        let index = |at: TilePos| (at.y - self.at.y + 2) * 5 + at.x - self.at.x + 2;
        cover(x, y, |at| wanted(self.around[index(at) as usize]))
    }

    /// As `cover`, for rock and chasms, whose edges are straight in a dungeon.
    fn outline(&self, x: i32, y: i32, wanted: impl Fn(Tile) -> bool) -> f32 {
        if self.stage.place.lair().is_none() {
            return self.cover(x, y, wanted);
        }
        let (east, south) = (
            x.div_euclid(TILE) - self.at.x,
            y.div_euclid(TILE) - self.at.y,
        );
        f32::from(u8::from(wanted(
            self.around[((south + 2) * 5 + east + 2) as usize],
        )))
    }

    fn is_rock(&self, x: i32, y: i32) -> bool {
        let (across, down) = (x - self.at.x * TILE + SHADOW, y - self.at.y * TILE + SHADOW);
        self.rock[(down * Self::SPAN + across) as usize]
    }

    fn paint(&self) -> Painted {
        std::array::from_fn(|down| {
            std::array::from_fn(|across| {
                let (x, y) = (
                    self.at.x * TILE + across as i32,
                    self.at.y * TILE + down as i32,
                );
                let (Colour([red, green, blue]), glows) = match self.is_rock(x, y) {
                    true => (self.rock_colour(x, y), false),
                    false => self.ground_paint(x, y),
                };
                [red, green, blue, if glows { GLOWING } else { 255 }]
            })
        })
    }

    fn rock_colour(&self, x: i32, y: i32) -> Colour {
        let biome = &self.stage.biome;
        let is_bedrock =
            self.outline(x, y, |tile| matches!(tile, Tile::Bedrock | Tile::Void)) > 0.5;
        let (top, face) = match is_bedrock {
            true => (Colour::hex(0x21_1e_2a), Colour::hex(0x45_44_58)),
            false => (biome.rock, biome.face),
        };
        if let Some(height) = (1..=FACE).find(|&drop| !self.is_rock(x, y + drop)) {
            let look = biome.look_at(x, y);
            return match height {
                1 => face.shade(0.36),
                FACE => face.shade(1.35),
                _ => surfaces::rock_face(x, y, height as f32 / FACE as f32, face, look),
            };
        }
        if self.outline(x, y, |tile| tile == Tile::Void) > 0.5 {
            return Colour::NIGHT;
        }
        let open_within = |reach: i32| {
            let sides = [(-reach, 0), (reach, 0), (0, -reach)];
            sides.iter().any(|(dx, dy)| !self.is_rock(x + dx, y + dy))
        };
        match () {
            () if open_within(1) => top.shade(0.45),
            () if open_within(2) => face.shade(1.1),
            () if open_within(3) || open_within(4) => surfaces::rock_top(x, y, top.mix(face, 0.55)),
            () => surfaces::rock_top(x, y, top),
        }
    }

    fn ground_paint(&self, x: i32, y: i32) -> Paint {
        let biome = &self.stage.biome;
        let under_face = (1..=SHADOW).find(|&rise| self.is_rock(x, y - rise));
        let beside_rock = self.is_rock(x - 3, y) || self.is_rock(x + 1, y);
        let light = under_face.map_or(if beside_rock { 0.78 } else { 1.0 }, |rise| {
            0.52 + rise as f32 * 0.08
        });
        if let Some(paint) = self.chasm(x, y).or_else(|| self.magma(x, y)) {
            return paint;
        }

        let has_water = self.around.contains(&Tile::Water);
        let wet = |y| {
            if has_water {
                self.cover(x, y, |tile| tile == Tile::Water)
            } else {
                0.0
            }
        };
        if wet(y) > 0.45 {
            let colour = match () {
                () if wet(y - 2) <= 0.45 => biome.water.shade(0.6),
                () if wet(y) < 0.53 => biome.water.mix(Colour::CREAM, 0.45),
                () if wet(y) < 0.75 => biome.water.mix(biome.ground, 0.25).shade(1.12),
                () if stone(x, y, (14, 7), 5).edge < 0.07 => biome.water.shade(1.08),
                () => biome.water.shade(0.9),
            };
            return (colour.shade(light), false);
        }
        let (colour, glows) = self
            .path(x, y)
            .map_or_else(|| surfaces::floor(x, y, biome), |it| (it, false));
        (
            colour.shade(light * if wet(y) > 0.27 { 0.76 } else { 1.0 }),
            glows,
        )
    }

    /// Returns the colour of cobbles, a trail or the shade of trees at a pixel in the open air.
    fn path(&self, x: i32, y: i32) -> Option<Colour> {
        let (stage, floor) = (self.stage, &self.stage.terrain.floor);
        if !stage.place.is_open_air() {
            return None;
        }
        let is_lane = |at: TilePos| {
            stage
                .gate
                .is_some_and(|gate| at.x == gate.x && at.y >= gate.y - 1)
        };
        if let Some(lane) = stage
            .gate
            .and_then(|_| surfaces::trail(x, y, cover(x, y, is_lane)))
        {
            return Some(lane);
        }
        if cover(x, y, |at| stage.terrain.is_opaque(at)) > 0.55 {
            return Some(
                surfaces::floor(x, y, &stage.biome)
                    .0
                    .mix(stage.biome.face, 0.6),
            );
        }
        let is_paved =
            |at| floor.dressing.contains_key(&at) || at == floor.entry || at == floor.exit;
        match stage.place {
            Place::Base => surfaces::cobbles(x, y, cover(x, y, is_paved)),
            _ => surfaces::trail(x, y, cover(x, y, is_paved)),
        }
    }

    fn chasm(&self, x: i32, y: i32) -> Option<Paint> {
        let is_hole = |tile| matches!(tile, Tile::Chasm | Tile::Plank);
        // Rock counts too, so that a chasm runs right up to the walls.
        let is_sunk = |y| {
            self.outline(x, y, is_hole) > 0.2
                && self.outline(x, y, |t| is_hole(t) || t.is_opaque()) > 0.5
        };
        (self.around.iter().copied().any(is_hole) && is_sunk(y)).then(|| {
            let (biome, drop) = (
                &self.stage.biome,
                (1..FACE).find(|&rise| !is_sunk(y - rise)),
            );
            let side = surfaces::rock_face(x, y, 0.5, biome.face, biome.look_at(x, y));
            let depth = drop.map_or(1.0, |drop| drop as f32 / FACE as f32);
            (side.mix(Colour::NIGHT, depth), false)
        })
    }

    fn magma(&self, x: i32, y: i32) -> Option<Paint> {
        let has_magma = self.around.contains(&Tile::Magma);
        match has_magma.then(|| self.cover(x, y, |tile| tile == Tile::Magma))? {
            ..0.25 => None,
            ..0.45 => Some((Colour::hex(0x30_18_1c), false)),
            heat => {
                let crust = stone(x, y, (21, 14), 10).edge.min(0.34) * 7.5;
                let flow = (heat.min(1.0) * 2.6 + cloud(x, y, (26, 18), 11) * 2.2 - crust) as usize;
                let ramp = [0x80_20_18, 0xc8_38_18, 0xf8_70_20, 0xff_a8_30, 0xff_e0_70];
                Some((Colour::hex(ramp[flow.min(4)]), true))
            }
        }
    }
}
