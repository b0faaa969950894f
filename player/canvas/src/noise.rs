//! Noise that depends only on a pixel's position, so that a tile always looks the same.

/// Returns white noise: a value from 0 to 1 that is unrelated to its neighbours'.
#[inline]
pub fn speck(x: i32, y: i32, salt: u32) -> f32 {
    let mut bits =
        x.cast_unsigned().wrapping_mul(0x9e37_79b1) ^ y.cast_unsigned().wrapping_mul(0x85eb_ca77);
    bits = (bits ^ salt.wrapping_mul(0xc2b2_ae3d) ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    (bits >> 8).cast_signed() as f32 / (1 << 24) as f32
}

/// Eases a value from 0 to 1 in and out.
#[inline]
pub fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Blends the values that `corner` gives at the corners of cells of `size` pixels.
#[inline(always)]
pub fn blend(x: i32, y: i32, size: (i32, i32), corner: impl Fn(i32, i32) -> f32) -> f32 {
    let (column, row) = (x.div_euclid(size.0), y.div_euclid(size.1));
    let across = ease((x.rem_euclid(size.0) as f32 + 0.5) / size.0 as f32);
    let down = ease((y.rem_euclid(size.1) as f32 + 0.5) / size.1 as f32);
    let line = |row| corner(column, row) * (1.0 - across) + corner(column + 1, row) * across;
    line(row) * (1.0 - down) + line(row + 1) * down
}

/// Returns smooth noise from 0 to 1, which varies over about `size` pixels.
#[inline(always)]
pub fn cloud(x: i32, y: i32, size: (i32, i32), salt: u32) -> f32 {
    blend(x, y, size, |column, row| speck(column, row, salt))
}

/// Clamps to 0 to `most` and truncates, several times faster than a cast in a loop over pixels. Adding 2^23 leaves the
/// nearest integer in a float's low bits.
#[inline(always)]
pub fn whole_part(number: f32, most: f32) -> i32 {
    const SHIFT: f32 = (1 << 23) as f32;
    let number = if number > 0.0 { number } else { 0.0 };
    let number = if number < most { number } else { most };
    let nearest = number + SHIFT;
    // An overflow check would prevent vectorisation.
    (nearest.to_bits() & 0x7f_ffff)
        .cast_signed()
        .wrapping_sub((nearest - SHIFT > number).into())
}

/// As `f32::fract` for a small number, without its call into the system's library.
#[inline]
fn fraction(number: f32) -> f32 {
    number - number as i32 as f32
}

/// A pixel's place in a paving of irregular stones.
#[derive(Clone, Copy)]
pub struct Stone {
    /// How far it is from the nearest joint, as a share of a stone.
    pub edge: f32,
    /// Its offset from the stone's centre.
    pub east: f32,
    pub south: f32,
    /// A random value from 0 to 1, the same all over one stone.
    pub roll: f32,
}

#[inline(always)]
pub fn stone(x: i32, y: i32, size: (i32, i32), salt: u32) -> Stone {
    let (column, row) = (x.div_euclid(size.0), y.div_euclid(size.1));
    let across = x.rem_euclid(size.0) as f32 / size.0 as f32;
    let down = y.rem_euclid(size.1) as f32 / size.1 as f32;
    let (mut nearest, mut second) = ((f32::MAX, 0.0, 0.0, 0.0), f32::MAX);
    for (dx, dy) in (0..9).map(|index| (index % 3 - 1, index / 3 - 1)) {
        let roll = speck(column + dx, row + dy, salt);
        let east = across - (dx as f32 + 0.15 + 0.7 * fraction(roll * 64.0));
        let south = down - (dy as f32 + 0.15 + 0.7 * fraction(roll * 4096.0));
        let squared = east * east + south * south;
        second = second.min(squared.max(nearest.0));
        if squared < nearest.0 {
            nearest = (squared, east, south, roll);
        }
    }
    let (squared, east, south, roll) = nearest;
    Stone {
        edge: second.sqrt() - squared.sqrt(),
        east,
        south,
        roll,
    }
}

/// Returns a sine-like wave from -1 to 1, with a period of 1. It is plain arithmetic, so it gives the same pixels on
/// every platform, which a library's sine may not.
#[inline]
pub fn wave(turns: f32) -> f32 {
    let half = (turns - turns.floor()) * 2.0 - 1.0;
    let rough = -4.0 * half * (1.0 - half.abs());
    rough * (0.775 + 0.225 * rough.abs())
}

/// Returns the (east, south) point on the unit circle at an angle in turns.
#[inline]
pub fn around(turns: f32) -> (f32, f32) {
    (wave(turns + 0.25), wave(turns))
}
