//! Where a canvas lies in a window, and enlarging it without a graphics adapter.

use crate::{Canvas, Rect};

/// How a picture is enlarged. Either way it keeps its shape, and is centred.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scaling {
    /// As large as fits.
    Fill,
    /// By the largest whole number that fits, so that all its pixels are the same size.
    Whole,
}

/// A picture's place in a window.
#[derive(Debug, Clone, Copy)]
pub struct Placement {
    /// How many of the window's pixels one of the picture's takes, each way.
    pub scale: f64,
    /// In the window's pixels.
    pub area: Rect,
}

impl Placement {
    /// A picture is never made smaller by [`Scaling::Whole`], but cropped.
    pub fn of(picture: (i32, i32), window: (u32, u32), scaling: Scaling) -> Self {
        let fits = (f64::from(window.0) / f64::from(picture.0))
            .min(f64::from(window.1) / f64::from(picture.1));
        let scale = match scaling {
            Scaling::Fill => fits,
            Scaling::Whole => fits.floor().max(1.0),
        };
        let along = |picture: i32, window: u32| {
            let length = ((f64::from(picture) * scale).round() as i32).min(window as i32);
            ((window as i32 - length) / 2, length)
        };
        let ((x, width), (y, height)) = (along(picture.0, window.0), along(picture.1, window.1));
        Self {
            scale,
            area: Rect::new(x, y, width, height),
        }
    }

    /// Converts a position in the window to a pixel of the picture.
    pub fn pixel_at(self, (x, y): (f64, f64)) -> (i32, i32) {
        let along =
            |place: f64, margin: i32| ((place - f64::from(margin)) / self.scale).floor() as i32;
        (along(x, self.area.x), along(y, self.area.y))
    }

    /// Converts a pixel of the picture to a position in the window.
    pub fn position_of(self, (x, y): (i32, i32)) -> (f64, f64) {
        let along = |pixel: i32, margin: i32| f64::from(margin) + f64::from(pixel) * self.scale;
        (along(x, self.area.x), along(y, self.area.y))
    }

    /// For each of the window's pixels along one side: the two of the picture's that it covers, and the second one's share
    /// out of 256. Only a pixel that lies across a border is mixed, so the picture stays sharp and does not shimmer.
    fn sources(self, length: i32, picture: i32) -> Vec<(usize, usize, u32)> {
        let last = picture as usize - 1;
        let source = |index: i32| {
            let first = ((f64::from(index) / self.scale) as usize).min(last);
            let beyond = f64::from(index + 1) - (first + 1) as f64 * self.scale;
            (
                first,
                (first + 1).min(last),
                (beyond.clamp(0.0, 1.0) * 256.0) as u32,
            )
        };
        (0..length).map(source).collect()
    }

    /// Draws the canvas into a window's buffer of `0x00rrggbb` pixels, with black around it.
    pub fn enlarge(self, canvas: &Canvas, buffer: &mut [u32], buffer_width: usize) {
        let (width, height) = canvas.size();
        let columns = self.sources(self.area.width, width);
        let widen = |y: usize| {
            let row = &canvas.rgba()[y * width as usize * 4..];
            let pixel =
                |x: usize| u32::from_be_bytes([0, row[4 * x], row[4 * x + 1], row[4 * x + 2]]);
            let mixed = |&(first, second, share): &(_, _, _)| match share {
                0 => pixel(first),
                _ => mix(pixel(first), pixel(second), share),
            };
            columns.iter().map(mixed).collect::<Vec<_>>()
        };
        let rows: Vec<_> = (0..height as usize).map(widen).collect();
        buffer.fill(0);
        let lines = buffer
            .chunks_exact_mut(buffer_width)
            .skip(self.area.y as usize);
        for (line, (first, second, share)) in lines.zip(self.sources(self.area.height, height)) {
            let line = &mut line[self.area.x as usize..self.area.right() as usize];
            line.copy_from_slice(&rows[first]);
            if share > 0 {
                line.iter_mut()
                    .zip(&rows[second])
                    .for_each(|(pixel, &other)| *pixel = mix(*pixel, other, share));
            }
        }
    }
}

fn mix(first: u32, second: u32, share: u32) -> u32 {
    let channels =
        |mask: u32| (((first & mask) * (256 - share) + (second & mask) * share) >> 8) & mask;
    channels(0xff_00_ff) | channels(0x00_ff_00)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Colour;

    /// The window's pixels that have any red, when the picture is black but for a red corner.
    fn red_pixels(width: u32, height: u32, scaling: Scaling) -> Vec<(u32, u32, u32)> {
        let mut canvas = Canvas::default();
        canvas.dim(Colour::hex(0), 1.0);
        canvas.put(0, 0, Colour::hex(0xff_00_00));
        let mut buffer = vec![0xff_ff_ff; (width * height) as usize];
        Placement::of(canvas.size(), (width, height), scaling).enlarge(
            &canvas,
            &mut buffer,
            width as usize,
        );
        let red = buffer.iter().zip(0..).filter(|it| it.0 >> 16 > 0);
        red.map(|(pixel, at)| (at % width, at / width, pixel >> 16))
            .collect()
    }

    #[test]
    fn the_picture_is_centred_at_a_whole_scale_and_cropped_in_a_tiny_window() {
        assert_eq!(
            red_pixels(1580, 550, Scaling::Whole),
            [(310, 5, 255), (311, 5, 255), (310, 6, 255), (311, 6, 255)]
        );
        assert_eq!(red_pixels(100, 50, Scaling::Whole), [(0, 0, 255)]);
        let placement = Placement::of((480, 270), (1580, 550), Scaling::Whole);
        assert_eq!(placement.pixel_at((313.0, 5.0)), (1, 0));
    }

    #[test]
    fn it_fills_any_window_and_mixes_only_the_pixels_that_lie_across_a_border() {
        let area = |window| Placement::of((480, 270), window, Scaling::Fill).area;
        assert_eq!(area((1280, 800)), Rect::new(0, 40, 1280, 720));
        assert_eq!(area((3440, 1440)), Rect::new(440, 0, 2560, 1440));
        assert_eq!(
            red_pixels(720, 405, Scaling::Fill),
            [(0, 0, 255), (1, 0, 127), (0, 1, 127), (1, 1, 63)]
        );
        assert_eq!(red_pixels(1, 900, Scaling::Fill).len(), 0);
    }
}
