//! Some rows of a surface, on which the sea and the land are drawn while another core draws other rows.

use std::ops::Range;

use sunstone_canvas::{Canvas, Colour};

use super::camera::Camera;
use super::panel::Panel;
use super::pixels::{CLEAR_DEPTH, afloat, index};
use super::space::SEA;

pub struct Band<'a> {
    pub camera: Camera,
    rows: Range<i32>,
    sea: &'a mut [Colour],
    colours: &'a mut [Colour],
    heights: &'a mut [f32],
}

impl<'a> Band<'a> {
    pub fn new(
        camera: Camera,
        rows: Range<i32>,
        sea: &'a mut [Colour],
        colours: &'a mut [Colour],
        heights: &'a mut [f32],
    ) -> Self {
        Self {
            camera: camera.cropped(&rows),
            rows,
            sea,
            colours,
            heights,
        }
    }

    /// Fills it with water, which `paint` may add to. This comes first.
    pub fn flood(&mut self, water: Colour, paint: impl FnOnce(&mut Self)) {
        let row = [water; Canvas::WIDTH as usize];
        (self.sea.chunks_exact_mut(row.len())).for_each(|it| it.copy_from_slice(&row));
        paint(self);
        self.colours.copy_from_slice(self.sea);
        self.heights.fill(SEA - CLEAR_DEPTH);
    }

    /// Returns those of a row's pixels of the sea that are in this band.
    pub fn sea_at(&mut self, columns: Range<i32>, y: i32) -> &mut [Colour] {
        let columns = columns.start.max(0)..columns.end.min(Canvas::WIDTH);
        match self.rows.contains(&y) && !columns.is_empty() {
            true => &mut self.sea[span(columns, y - self.rows.start)],
            false => &mut [],
        }
    }

    /// Draws on the sea, with no depth test.
    pub fn float(&mut self, panel: &Panel) {
        panel.scan(&self.camera, |y, columns, _, mut texels| {
            for pixel in &mut self.sea[span(columns, y - self.rows.start)] {
                *pixel = texels.colour();
                texels.step();
            }
        });
    }

    pub fn panel(&mut self, panel: &Panel) {
        panel.scan(&self.camera, |y, columns, (mut z, rise), mut texels| {
            let span = span(columns, y - self.rows.start);
            for ((pixel, height), sea) in self.colours[span.clone()]
                .iter_mut()
                .zip(&mut self.heights[span.clone()])
                .zip(&self.sea[span])
            {
                if z >= *height {
                    (*pixel, *height) = (afloat(texels.colour(), z, sea), z);
                }
                texels.step();
                z += rise;
            }
        });
    }
}

#[inline]
fn span(columns: Range<i32>, row: i32) -> Range<usize> {
    index(columns.start, row)..index(columns.end, row)
}
