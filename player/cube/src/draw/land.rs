//! The fixed world and the sea. Each square is painted and lit once, when it first comes into view.

use sunstone_canvas::Colour;
use sunstone_canvas::noise::{speck, wave};
use sunstone_cube::faces::Side;
use sunstone_cube::geometry::{self, Square, WORLD_SQUARES, Way, Zone};
use sunstone_cube::notches::seems_to_go_on;
use sunstone_cube::world::{Material, Span, World};
use sunstone_engine::Tick;

use super::band::Band;
use super::camera::Camera;
use super::cores::on_two_cores;
use super::daylight::{Daylight, Lighting, sample_face, tone};
use super::paint::{self, FOAM, SHALLOWS, TEXELS, WATER, WHITE, lit};
use super::panel::Panel;
use super::space::{Brick, EAST, Point, Quad, SEA, SOUTH, UP, height, lid};
use super::surface::{Buffers, Surface};

/// Shadows fall on the sea this many squares beyond the world.
const MARGIN: i16 = 6;
const ALL: Zone = Zone(
    Square {
        x: -MARGIN,
        y: -MARGIN,
    },
    Square {
        x: WORLD_SQUARES + MARGIN,
        y: WORLD_SQUARES + MARGIN,
    },
);

/// How many off-screen squares are painted ahead each frame, so that no frame has to paint a whole row.
const SQUARES_AHEAD: u32 = 5;
/// Fewer squares than this are not worth starting a thread for.
const MANY_SQUARES: usize = 32;

struct Painted {
    faces: Vec<Panel>,
    /// Whether those include the north and west sides, which show only while the camera turns. A first frame leaves them for later.
    has_backs: bool,
    /// The sea's panel, or `None` if there is no sea here or it is plain and unshadowed.
    sea: Option<Panel>,
}

pub struct Land {
    pub world: &'static World,
    is_revealed: bool,
    daylight: Daylight,
    /// Each square, with the height of its top.
    heights: Vec<(Square, f32)>,
    squares: Vec<Option<Painted>>,
}

impl Land {
    /// If `is_revealed` has changed, clears the cached squares near the illusion, whose shadows change.
    pub fn reveal(&mut self, is_revealed: bool) {
        if std::mem::replace(&mut self.is_revealed, is_revealed) != is_revealed {
            self.daylight = Daylight::new(self.world, is_revealed);
            let is_illusion = |it: &Square| {
                self.world
                    .column(*it)
                    .iter()
                    .any(|span| span.material == Material::Illusion)
            };
            let pieces: Vec<_> = ALL.squares().filter(is_illusion).collect();
            for (square, slot) in ALL.squares().zip(&mut self.squares) {
                // The sides of any walkway may change too.
                let is_near =
                    |it: &Square| it.x.abs_diff(square.x).max(it.y.abs_diff(square.y)) <= 7;
                let is_thin = self
                    .world
                    .column(square)
                    .iter()
                    .any(|it| it.material == Material::Walkway);
                slot.take_if(|_| is_thin || pieces.iter().any(is_near));
            }
        }
    }

    pub fn new(world: &'static World, is_revealed: bool) -> Self {
        let top = |square| {
            world
                .column(square)
                .last()
                .map_or(0, |it| it.top)
                .max(geometry::SEA)
        };
        Self {
            world,
            heights: ALL.squares().map(|it| (it, height(top(it)))).collect(),
            is_revealed,
            daylight: Daylight::new(world, is_revealed),
            squares: ALL.squares().map(|_| None).collect(),
        }
    }

    pub fn draw<'a>(&mut self, camera: Camera, now: Tick, buffers: &'a mut Buffers) -> Surface<'a> {
        let (mut seen, mut wanted, mut ahead) = (Vec::new(), Vec::new(), SQUARES_AHEAD);
        let shows_backs = camera.reach(EAST).1 <= 0.0 || camera.reach(SOUTH).1 <= 0.0;
        for (number, (&(square, tall), slot)) in
            self.heights.iter().zip(&mut self.squares).enumerate()
        {
            let sees = |margin| camera.sees(Point::on(square.at(0)), tall, margin);
            let (is_seen, is_whole) = (sees(1.0), slot.as_ref().is_some_and(|it| it.has_backs));
            if !is_whole && ahead > 0 && (slot.is_some() || !is_seen) && sees(4.0) {
                wanted.push((square, true, slot));
                ahead -= 1;
            } else if is_seen && !is_whole && (shows_backs || slot.is_none()) {
                wanted.push((square, shows_backs, slot));
            }
            if is_seen {
                seen.push(number);
            }
        }
        let paint = |(square, has_backs, slot): &mut (Square, bool, &mut Option<Painted>)| {
            let painter = Painter {
                world: self.world,
                daylight: self.daylight.over(*square),
                is_revealed: self.is_revealed,
                has_backs: *has_backs,
                square: *square,
            };
            **slot = Some(painter.all());
        };
        match wanted.len() {
            MANY_SQUARES.. => on_two_cores(&mut wanted, paint),
            _ => wanted.iter_mut().for_each(paint),
        }
        Surface::new(camera, buffers, |band| {
            let in_band = |&number: &usize| {
                let (square, tall) = self.heights[number];
                let painted = self.squares[number].as_ref()?;
                (band.camera.sees(Point::on(square.at(0)), tall, 1.0)).then_some((square, painted))
            };
            let seen: Vec<_> = seen.iter().filter_map(in_band).collect();
            band.flood(WATER, |band| {
                for (square, painted) in &seen {
                    painted.sea.iter().for_each(|sea| band.float(sea));
                    ripple(*square, now, band);
                }
            });
            // Draw the nearest first, to reduce overdraw.
            for face in seen.iter().rev().flat_map(|it| &it.1.faces) {
                band.panel(face);
            }
        })
    }
}

/// A glint that swells and fades, on one square in three.
fn ripple(square: Square, now: Tick, band: &mut Band<'_>) {
    let roll = |salt| speck(square.x.into(), square.y.into(), salt);
    if roll(2) < 0.33
        && let swell @ 0.01.. = wave((now.0 % 300) as f32 / 300.0 + roll(1))
    {
        let middle = lid(square.at(geometry::SEA)).at(roll(3), roll(4));
        let ((x, y), reach) = (
            band.camera.pixel(middle),
            (swell * 0.3 * -band.camera.reach(UP).1) as i32,
        );
        for pixel in band.sea_at(x - reach..x + reach, y) {
            *pixel = pixel.mix(FOAM, 0.35 * swell);
        }
    }
}

struct Painter<'a> {
    world: &'a World,
    daylight: Lighting<'a>,
    is_revealed: bool,
    has_backs: bool,
    square: Square,
}

fn is_ground(span: &Span) -> bool {
    !matches!(
        span.material,
        Material::SeaBed | Material::Tree | Material::Pillar
    )
}

impl Painter<'_> {
    fn all(&self) -> Painted {
        let (column, mut faces) = (self.world.column(self.square), Vec::new());
        for span in column {
            match span.material {
                Material::Tree => self.tree(span, &mut faces),
                _ if is_ground(span) => self.ground(span, &mut faces),
                _ => {}
            }
        }
        let is_dry = column
            .iter()
            .any(|it| it.bottom < geometry::SEA && it.top > geometry::SEA);
        Painted {
            faces,
            has_backs: self.has_backs,
            sea: (!is_dry).then(|| self.sea()).flatten(),
        }
    }

    fn paints(&self, side: Side) -> bool {
        side != Side::Down && (self.has_backs || !matches!(side, Side::North | Side::West))
    }

    fn sea(&self) -> Option<Panel> {
        let quad = lid(self.square.at(geometry::SEA));
        // Shadows come from the south-west.
        let mut near = Zone(self.square.offset(-6, -1), self.square.offset(1, 4)).squares();
        near.find(|&it| self.world.column(it).iter().any(|span| span.top > 0))?;
        let light = sample_face(&quad, self.daylight.light(&quad));
        let [wide, narrow] = [0.8, 0.5].map(|reach| self.daylight.occlusion(&quad, reach));
        let shore = sample_face(&quad, |point| {
            wide(point - UP * 0.9) + narrow(point - UP * 0.9)
        });
        let panel = Panel::new(quad, |_, (across, down)| {
            lit(
                WATER.mix(SHALLOWS, shore(across, down).min(0.8)),
                1.0 - (1.0 - light(across, down)) * 0.7,
            )
        });
        (!panel.is_all(WATER)).then_some(panel)
    }

    fn panel(&self, quad: Quad, takes_shadow: bool, paint: impl Fn(i32, i32) -> Colour) -> Panel {
        let shadows = takes_shadow.then(|| self.daylight.light(&quad));
        let light = sample_face(&quad, |point| shadows.as_ref().map_or(1.0, |it| it(point)));
        let tone = tone(quad.normal());
        Panel::new(quad, |(column, row), (across, down)| {
            lit(paint(column, row), tone * light(across, down))
        })
    }

    fn ground(&self, span: &Span, faces: &mut Vec<Panel>) {
        let (square, material, spot) = (self.square, span.material, self.square.at(span.top));
        let is_thin = matches!(material, Material::Walkway | Material::Illusion);
        let takes_shadow = self.is_revealed || material != Material::Illusion;
        let beside = |way| {
            self.world
                .column(square.step(way))
                .iter()
                .filter(|it| is_ground(it))
        };
        // A bright rim separates a ledge from the ground that is drawn right behind it.
        let has_rim = Way::ALL.map(|way| {
            !is_thin && !beside(way).any(|it| it.bottom < span.top && it.top >= span.top)
        });
        faces.push(self.panel(lid(spot), takes_shadow, |column, row| {
            let (colour, last) = (paint::top(material, square, column, row), TEXELS - 1);
            let is_rim = [row == 0, column == last, row == last, column == 0]
                .iter()
                .zip(has_rim)
                .any(|it| *it.0 && it.1);
            if is_rim {
                paint::plain(material, square).0.mix(WHITE, 0.6)
            } else {
                colour
            }
        }));
        for way in Way::ALL {
            let covered = beside(way)
                .filter(|it| it.bottom <= span.bottom.max(0))
                .map(|it| it.top)
                .max();
            let bottom = covered.unwrap_or(0).max(span.bottom).max(0);
            if bottom < span.top
                && self.paints(Side::of(way))
                && (self.is_revealed || !is_thin || !seems_to_go_on(self.world, spot, way))
            {
                let face =
                    Brick::standing(Point::on(square.at(bottom)), 1.0, height(span.top - bottom))
                        .face(Side::of(way));
                faces.push(self.panel(face, takes_shadow, |column, row| {
                    paint::side(material, square, column, row)
                }));
            }
        }
        let is_over_sea = !self
            .world
            .column(square)
            .iter()
            .any(|it| is_ground(it) && it.top < span.top);
        if material == Material::Walkway
            && is_over_sea
            && (square.x + square.y) % 3 == 0
            && height(span.bottom) > SEA
            && !self.stands_before_something(span.bottom)
        {
            let post = Brick::standing(Point::on(square.at(0)), 0.25, height(span.bottom));
            self.brick(post, paint::plain(Material::Stone, square).1, faces);
        }
    }

    /// Whether a stilt of this height would hide a cube's home, a key, a switch or a spawn point.
    fn stands_before_something(&self, top: i16) -> bool {
        self.world.features.keys().any(|it| {
            let steps = self.square.x - it.x;
            steps > 0 && self.square.y - it.y == steps && it.z + (steps - 1) * geometry::EDGE < top
        })
    }

    fn tree(&self, span: &Span, faces: &mut Vec<Panel>) {
        let (foot, roll) = (
            Point::on(self.square.at(span.bottom)),
            speck(self.square.x.into(), self.square.y.into(), 9),
        );
        let leaves = paint::plain(Material::Tree, self.square)
            .0
            .mix(Colour::hex(0xc0_d8_60), roll * 0.7);
        self.brick(
            Brick::standing(foot, 0.375, 1.0),
            Colour::hex(0xb8_80_68),
            faces,
        );
        for (rise, width, tall) in [
            (1.0, 1.0, 1.125),
            (2.125, 0.75, 0.625),
            (2.75, 0.375, 0.4375),
        ] {
            self.brick(
                Brick::standing(foot + UP * rise, width, tall),
                leaves.mix(WHITE, (rise - 1.0) * 0.12),
                faces,
            );
        }
    }

    fn brick(&self, brick: Brick, colour: Colour, faces: &mut Vec<Panel>) {
        let paint = |side: Side| {
            self.panel(brick.face(side), false, |_, row| {
                if row == 0 {
                    colour.mix(WHITE, 0.25)
                } else {
                    colour
                }
            })
        };
        faces.extend(
            Side::ALL
                .into_iter()
                .filter(|&it| self.paints(it))
                .map(paint),
        );
    }
}
