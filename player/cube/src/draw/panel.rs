//! A face whose texture is painted once, and drawn in every frame.

use std::ops::Range;

use sunstone_canvas::Colour;

use super::camera::Camera;
use super::paint::TEXELS;
use super::space::{Point, Quad};

pub struct Panel {
    quad: Quad,
    size: (i32, i32),
    texels: Vec<Colour>,
}

impl Panel {
    /// `paint` is called with each texel's column and row, and how far across and down the face it is.
    pub fn new(quad: Quad, paint: impl Fn((i32, i32), (f32, f32)) -> Colour) -> Self {
        let (columns, rows) = texel_counts(&quad);
        let mut texels = Vec::with_capacity((columns * rows) as usize);
        for row in 0..rows {
            let down = (row as f32 + 0.5) / rows as f32;
            texels.extend((0..columns).map(|column| {
                paint(
                    (column, row),
                    ((column as f32 + 0.5) / columns as f32, down),
                )
            }));
        }
        Self {
            quad,
            size: (columns, rows),
            texels,
        }
    }

    pub fn is_all(&self, colour: Colour) -> bool {
        self.texels.iter().all(|&it| it == colour)
    }

    /// Visits each row that it covers, with the columns, the first pixel's height, the height step per pixel, and the
    /// texels. This is the hot loop of a frame, so it steps through the texels in 16.16 fixed point.
    #[inline]
    pub fn scan(
        &self,
        camera: &Camera,
        mut visit: impl FnMut(i32, Range<i32>, (f32, f32), Texels<'_>),
    ) {
        let (quad, (columns, rows)) = (&self.quad, self.size);
        let scale = ((columns << 16) as f32, (rows << 16) as f32);
        let fixed =
            |(across, down): (f32, f32)| ((across * scale.0) as i32, (down * scale.1) as i32);
        let rise = |(across, down): (f32, f32)| across * quad.across.z + down * quad.down.z;
        camera.scan_rows(quad, |y, span, start, pace| {
            let texels = Texels {
                texels: &self.texels,
                size: self.size,
                at: fixed(start),
                pace: fixed(pace),
            };
            visit(y, span, (quad.corner.z + rise(start), rise(pace)), texels);
        });
    }
}

pub struct Texels<'a> {
    texels: &'a [Colour],
    size: (i32, i32),
    at: (i32, i32),
    pace: (i32, i32),
}

impl Texels<'_> {
    #[inline(always)]
    pub fn step(&mut self) {
        self.at = (
            self.at.0.wrapping_add(self.pace.0),
            self.at.1.wrapping_add(self.pace.1),
        );
    }

    #[inline(always)]
    pub fn colour(&self) -> Colour {
        let ((across, down), (columns, rows)) = (self.at, self.size);
        let within = |it: i32, count: i32| (it >> 16).min(count.wrapping_sub(1)).max(0) as usize;
        self.texels[within(down, rows)
            .wrapping_mul(columns as usize)
            .wrapping_add(within(across, columns))]
    }
}

pub fn texel_counts(face: &Quad) -> (i32, i32) {
    let count = |edge: Point| ((edge.dot(edge).sqrt() * TEXELS as f32 + 0.5) as i32).max(1);
    (count(face.across), count(face.down))
}
