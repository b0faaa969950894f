//! Where a pixel is in a frame's buffers, and how it blends with what is under it.

use sunstone_canvas::noise::whole_part;
use sunstone_canvas::{Canvas, Colour};

use super::paint::FOAM;
use super::space::SEA;

/// Nothing shows through more water than this.
pub const CLEAR_DEPTH: f32 = 1.7;

pub fn index(x: i32, y: i32) -> usize {
    (y * Canvas::WIDTH + x) as usize
}

/// Interpolates from `under` to `over` by `parts` / 256.
pub fn blend(under: Colour, over: Colour, parts: u32) -> Colour {
    let channel = |it: usize| {
        ((u32::from(under.0[it]) * (256 - parts) + u32::from(over.0[it]) * parts) >> 8) as u8
    };
    Colour([channel(0), channel(1), channel(2)])
}

/// Returns a colour at height `z`, blended with the sea if it is under water.
#[inline]
pub fn afloat(colour: Colour, z: f32, sea: &Colour) -> Colour {
    match SEA - z {
        ..0.0 => colour,
        ..0.07 => blend(colour, FOAM, 200),
        depth => blend(
            *sea,
            colour,
            whole_part((1.0 - depth / CLEAR_DEPTH) * 205.0, 256.0).cast_unsigned(),
        ),
    }
}
