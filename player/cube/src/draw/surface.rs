//! A canvas with a depth buffer. Of two things at one pixel the higher is the nearer, so height serves as depth.

use sunstone_canvas::noise::whole_part;
use sunstone_canvas::opaque;
use sunstone_canvas::{Canvas, Colour};
use sunstone_cube::faces::Side;

use super::band::Band;
use super::camera::Camera;
use super::cores::on_two_cores;
use super::daylight::{self, SUN};
use super::paint::{TEXELS, lit};
use super::panel::texel_counts;
use super::pixels::{afloat, blend, index};
use super::space::{Brick, Point, Quad, SEA};

/// How far below a box its shadow has faded away.
const LONGEST_SHADOW: f32 = 4.0;

const BAND_ROWS: i32 = Canvas::HEIGHT / 4;

/// A frame's working buffers, kept only to avoid reallocating them.
#[derive(Default)]
pub struct Buffers {
    colours: Vec<Colour>,
    heights: Vec<f32>,
    sea: Vec<Colour>,
}

pub struct Surface<'a> {
    pub camera: Camera,
    /// What is hidden is drawn faintly over what hides it.
    pub sees_through: bool,
    buffers: &'a mut Buffers,
}

/// Returns the index of the texel at `share` of the way along `count` texels.
#[inline]
pub fn texel(share: f32, count: i32) -> i32 {
    whole_part(share * count as f32, (count - 1) as f32)
}

/// As `f32::max`, which is slower for its care over NaN.
fn greater(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}

fn lesser(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}

impl<'a> Surface<'a> {
    /// Starts with what `paint` draws on each band, which two cores share.
    pub fn new(
        camera: Camera,
        buffers: &'a mut Buffers,
        paint: impl Fn(&mut Band<'_>) + Sync,
    ) -> Self {
        let (count, each) = (index(0, Canvas::HEIGHT), index(0, BAND_ROWS));
        buffers.sea.resize(count, Colour::default());
        buffers.colours.resize(count, Colour::default());
        buffers.heights.resize(count, 0.0);
        let mut bands: Vec<_> = (buffers.sea.chunks_mut(each))
            .zip(buffers.colours.chunks_mut(each))
            .zip(buffers.heights.chunks_mut(each))
            .zip((0..).step_by(BAND_ROWS as usize))
            .map(|(((sea, colours), heights), top)| {
                let rows = top..Canvas::HEIGHT.min(top + BAND_ROWS);
                Band::new(camera, rows, sea, colours, heights)
            })
            .collect();
        on_two_cores(&mut bands, paint);
        Self {
            camera,
            sees_through: false,
            buffers,
        }
    }

    /// Draws a quad. `paint` gets how far across and down the quad each pixel is, and returns `None` to skip it.
    #[inline]
    pub fn quad(&mut self, quad: &Quad, paint: impl Fn(f32, f32) -> Option<Colour>) {
        let Buffers {
            colours,
            heights,
            sea,
        } = &mut *self.buffers;
        let sees_through = self.sees_through;
        self.camera.scan(quad, |x, y, across, down| {
            let (at, z) = (
                index(x, y),
                quad.corner.z + across * quad.across.z + down * quad.down.z,
            );
            let is_hidden = z < heights[at];
            if (!is_hidden || sees_through)
                && let Some(colour) = paint(across, down)
            {
                colours[at] = if is_hidden {
                    blend(colours[at], colour, 150)
                } else {
                    afloat(colour, z, &sea[at])
                };
                if !is_hidden {
                    heights[at] = z;
                }
            }
        });
    }

    /// Paints texels over a face that has already been drawn.
    pub fn decal(&mut self, face: &Quad, paint: impl Fn(i32, i32) -> Option<Colour>) {
        self.quad(&face.moved(face.normal() * 0.004), |across, down| {
            paint(texel(across, TEXELS), texel(down, TEXELS))
        });
    }

    /// Draws a box. `paint` gets each texel's side, column and row. Each face is shaded by its normal.
    pub fn brick(&mut self, brick: &Brick, paint: impl Fn(Side, i32, i32) -> Colour) {
        for side in Side::ALL {
            let face = brick.face(side);
            let tone = daylight::tone(face.normal());
            let (columns, rows) = texel_counts(&face);
            self.quad(&face, |across, down| {
                Some(lit(
                    paint(side, texel(across, columns), texel(down, rows)),
                    tone,
                ))
            });
        }
    }

    /// Casts the shadow of a box on what has been drawn. It is soft where the sun's ray only clips the box.
    pub fn shadow(&mut self, brick: &Brick) {
        let extent = brick.halves.iter().map(|it| it.z.abs()).sum::<f32>();
        // Limit the shadow's length, since the area to scan grows with its square.
        let fall = -SUN
            * (brick.middle.z + extent - SEA).clamp(0.0, (2.0 * extent + 2.0).min(LONGEST_SHADOW));
        let (mut left, mut top, mut right, mut bottom) = (Canvas::WIDTH, Canvas::HEIGHT, -1, -1);
        for corner in 0..16 {
            let sign = |bit: i32| if corner >> bit & 1 == 0 { 1.0 } else { -1.0 };
            let [east, south, up] = brick.halves;
            let (x, y) = self.camera.pixel(
                brick.middle
                    + east * sign(0)
                    + south * sign(1)
                    + up * sign(2)
                    + fall * (corner >> 3) as f32,
            );
            (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), bottom.max(y));
        }
        let slabs = brick.halves.map(|half| {
            let axis = half * (1.0 / half.dot(half));
            let pace = axis.dot(SUN);
            (axis, 1.0 / if pace == 0.0 { 1e-9 } else { pace })
        });
        let (camera, columns) = (self.camera, left.max(0)..right.min(Canvas::WIDTH - 1) + 1);
        let mut strengths = vec![0.0; columns.len()];
        for y in (top.max(0)..=bottom.min(Canvas::HEIGHT - 1)).filter(|_| !columns.is_empty()) {
            let row = index(columns.start, y)..index(columns.end, y);
            // This loop has no branches, so that it works on several pixels at once.
            for ((strength, &height), x) in strengths
                .iter_mut()
                .zip(&self.buffers.heights[row.clone()])
                .zip(columns.clone())
            {
                let from = camera.point((x, y), greater(height, SEA)) - brick.middle;
                let (enters, leaves) =
                    slabs
                        .iter()
                        .fold((0.0, f32::MAX), |(enters, leaves), (axis, slowness)| {
                            let middle = -axis.dot(from) * slowness;
                            (
                                greater(enters, middle - slowness.abs()),
                                lesser(leaves, middle + slowness.abs()),
                            )
                        });
                let shade = lesser((leaves - enters) * 3.0, 1.0)
                    * lesser(greater((-fall.z - enters) / 1.5, 0.0), 1.0);
                *strength = if height < brick.middle.z + extent {
                    shade
                } else {
                    0.0
                };
            }
            for (pixel, strength) in self.buffers.colours[row]
                .iter_mut()
                .zip(&strengths)
                .filter(|it| *it.1 > 0.0)
            {
                *pixel = lit(*pixel, 1.0 - 0.24 * strength);
            }
        }
    }

    /// Whether a point is visible: nothing that has been drawn is more than slightly in front of it.
    pub fn shows(&self, point: Point) -> bool {
        let (x, y) = self.camera.pixel(point);
        (0..Canvas::WIDTH).contains(&x)
            && (0..Canvas::HEIGHT).contains(&y)
            && self.buffers.heights[index(x, y)] < point.z + 0.35
    }

    /// Returns the height and the colour of what has been drawn at a point's pixel.
    #[cfg(test)]
    pub fn drawn_at(&self, point: Point) -> (f32, Colour) {
        let (x, y) = self.camera.pixel(point);
        (
            self.buffers.heights[index(x, y)],
            self.buffers.colours[index(x, y)],
        )
    }

    pub fn copy_to(&self, canvas: &mut Canvas) {
        for (row, colours) in canvas
            .rows_mut()
            .zip(self.buffers.colours.chunks_exact(Canvas::WIDTH as usize))
        {
            row.iter_mut()
                .zip(colours)
                .for_each(|(pixel, colour)| *pixel = opaque(*colour));
        }
    }
}
