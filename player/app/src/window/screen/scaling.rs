//! Where the canvas lies in the window: in the middle, scaled by a whole number.

use sunstone_canvas::Canvas;
use winit::dpi::{PhysicalPosition, PhysicalSize};

const WIDTH: usize = Canvas::WIDTH as usize;
const HEIGHT: usize = Canvas::HEIGHT as usize;

/// The largest whole scale that fits a window, and the margins that centre the picture in it.
fn fit(width: usize, height: usize) -> (usize, usize, usize) {
    let scale = (width / WIDTH).min(height / HEIGHT).max(1);
    let left = width.saturating_sub(WIDTH * scale) / 2;
    let top = height.saturating_sub(HEIGHT * scale) / 2;
    (scale, left, top)
}

/// Converts a position in the window to a pixel of the canvas.
pub fn pixel_at(place: PhysicalPosition<f64>, size: PhysicalSize<u32>) -> (i32, i32) {
    let (scale, left, top) = fit(size.width as usize, size.height as usize);
    let along = |place: f64, margin: usize| ((place - margin as f64) / scale as f64).floor() as i32;
    (along(place.x, left), along(place.y, top))
}

/// Scales the canvas up into a buffer of `0x00rrggbb` pixels.
pub fn enlarge(canvas: &Canvas, buffer: &mut [u32], width: usize) {
    let (scale, left, top) = fit(width, buffer.len() / width);
    buffer.fill(0);
    let bands = buffer[top * width..].chunks_mut(width * scale);
    for (band, row) in bands.zip(canvas.rgba().chunks_exact(WIDTH * 4)) {
        for (run, pixel) in band[left..width].chunks_mut(scale).zip(row.chunks_exact(4)) {
            run.fill(u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]));
        }
        for copy in (width..band.len()).step_by(width) {
            band.copy_within(..width, copy);
        }
    }
}

#[cfg(test)]
mod tests {
    use sunstone_canvas::Colour;

    use super::*;

    #[test]
    fn the_picture_is_centred_at_a_whole_scale_and_cropped_in_a_tiny_window() {
        let mut canvas = Canvas::default();
        canvas.put(0, 0, Colour::hex(0xff_00_00));
        let red_pixels = |width: usize, height: usize| {
            let mut buffer = vec![1; width * height];
            enlarge(&canvas, &mut buffer, width);
            let red = buffer
                .iter()
                .enumerate()
                .filter(|(_, pixel)| **pixel == 0xff_00_00);
            red.map(|(index, _)| (index % width, index / width))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            red_pixels(1580, 550),
            [(310, 5), (311, 5), (310, 6), (311, 6)]
        );
        assert_eq!(red_pixels(100, 50), [(0, 0)]);
        assert_eq!(pixel_at((313.0, 5.0).into(), (1580, 550).into()), (1, 0));
    }
}
