//! Texture that depends only on where a pixel is, so that a tile always looks the same.

/// A value from 0 to 1 that is unrelated to its neighbours'.
pub fn speck(x: i32, y: i32, salt: u32) -> f32 {
    let mut bits =
        x.cast_unsigned().wrapping_mul(0x9e37_79b1) ^ y.cast_unsigned().wrapping_mul(0x85eb_ca77);
    bits = (bits ^ salt.wrapping_mul(0xc2b2_ae3d) ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// From 0 to 1, easing at both ends.
pub fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Blends the values that `corner` gives at the corners of cells of `size` pixels.
pub fn blend(x: i32, y: i32, size: (i32, i32), corner: impl Fn(i32, i32) -> f32) -> f32 {
    let (column, row) = (x.div_euclid(size.0), y.div_euclid(size.1));
    let across = ease((x.rem_euclid(size.0) as f32 + 0.5) / size.0 as f32);
    let down = ease((y.rem_euclid(size.1) as f32 + 0.5) / size.1 as f32);
    let line = |row| corner(column, row) * (1.0 - across) + corner(column + 1, row) * across;
    line(row) * (1.0 - down) + line(row + 1) * down
}

/// A value from 0 to 1 that drifts over about `size` pixels.
pub fn cloud(x: i32, y: i32, size: (i32, i32), salt: u32) -> f32 {
    blend(x, y, size, |column, row| speck(column, row, salt))
}
