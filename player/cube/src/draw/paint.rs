//! The Mini-World's colours, and the pattern of each material.

use sunstone_canvas::Colour;
use sunstone_canvas::noise::speck;
use sunstone_cube::geometry::{Section, Square};
use sunstone_cube::world::{Colour as Hue, Material};

/// Texels along the edge of a square. At the usual zoom, a texel is a pixel.
pub const TEXELS: i32 = 16;

pub const WATER: Colour = Colour::hex(0x4c_b4_cc);
pub const SHALLOWS: Colour = Colour::hex(0x92_e4_dc);
pub const FOAM: Colour = Colour::hex(0xec_fc_f8);
pub const WHITE: Colour = Colour::hex(0xff_ff_ff);
pub const INK: Colour = Colour::hex(0x2c_28_48);
pub const SLATE: Colour = Colour::hex(0x58_5c_88);
pub const STEEL: Colour = Colour::hex(0xa8_b0_d0);
/// Used only for Item Cubes.
pub const PINK: Colour = Colour::hex(0xff_58_b8);

pub fn of_key(hue: Hue) -> Colour {
    Colour::hex(match hue {
        Hue::Orange => 0xff_88_18,
        Hue::Peach => 0xff_a8_88,
        Hue::Blue => 0x30_70_ff,
        Hue::Green => 0x10_c0_50,
        Hue::Purple => 0xa0_48_f0,
        Hue::Red => 0xf8_38_30,
        Hue::Yellow => 0xff_d8_10,
        Hue::Teal => 0x08_b8_b0,
        Hue::Lime => 0x90_e0_10,
        Hue::Crimson => 0xc8_10_40,
        Hue::Indigo => 0x58_38_d8,
        Hue::Brown => 0xa8_60_28,
        // It is far from the sea's colour, or its square would look like a hole.
        Hue::Sky => 0x18_38_a8,
    })
}

/// Darkens a colour to a fraction of full light. Shade is violet, not grey.
pub fn lit(Colour([red, green, blue]): Colour, light: f32) -> Colour {
    let dark = ((1.0 - light) * 256.0) as u32;
    let dim = |channel: u8, part: u32| {
        ((u32::from(channel) * 65536_u32.saturating_sub(dark * part)) >> 16) as u8
    };
    Colour([dim(red, 240), dim(green, 256), dim(blue, 150)])
}

/// Returns a texel's distance from the nearest edge of its square.
pub fn inset(column: i32, row: i32) -> i32 {
    column
        .min(row)
        .min(TEXELS - 1 - column)
        .min(TEXELS - 1 - row)
}

/// Returns the base colours of a material's top and sides.
pub fn plain(material: Material, square: Square) -> (Colour, Colour) {
    let (top, side) = match material {
        Material::SeaBed => (0x4c_b4_cc, 0x4c_b4_cc),
        Material::Grass => (0xa4_d8_8c, 0xe0_b4_94),
        Material::Stone => (0xec_e0_d0, 0xe4_d0_c0),
        Material::Sand => (0xf4_dc_a4, 0xec_c8_94),
        Material::Snow => (0xf4_f6_fc, 0xb8_bc_e0),
        Material::Ice => (0xb8_e8_fc, 0xa0_d8_f8),
        Material::Carved => (0xcc_bc_dc, 0xc0_ac_d4),
        Material::Yard => (0xc4_c8_d8, 0xb8_b8_cc),
        Material::Plinth => (0xf8_ec_c0, 0xe8_cc_8c),
        Material::Walkway | Material::Illusion => (0xf8_c8_98, 0xe8_98_7c),
        Material::Tree => (0x68_bc_84, 0x60_b8_80),
        Material::Pillar => (0xff_ff_ff, 0xff_ff_ff),
        Material::Building => match Section::of(square) {
            Section::S1 => (0xf0_b0_98, 0xe8_98_84),
            Section::S2 | Section::S3 => (0xf8_c0_b0, 0xf8_d8_c0),
            Section::S6 | Section::S9 => (0xb8_c4_f0, 0xc0_c4_f0),
            Section::S7 => (0xf8_d0_84, 0xf4_c0_7c),
            _ => (0xf4_bc_a0, 0xf8_d4_b8),
        },
    };
    (Colour::hex(top), Colour::hex(side))
}

/// Returns a texel of a top. Squares are chequered and seamed, so that a player whose cube is hidden can count them.
pub fn top(material: Material, square: Square, column: i32, row: i32) -> Colour {
    let base = plain(material, square).0;
    let (x, y) = (i32::from(square.x), i32::from(square.y));
    let (grain, is_seam) = (
        speck(x * TEXELS + column, y * TEXELS + row, 7),
        column == 0 || row == 0,
    );
    let base = lit(base, if (x + y) % 2 == 0 { 1.0 } else { 0.965 });
    match material {
        Material::Walkway | Material::Illusion => {
            let base = plain(material, square).0;
            match inset(column, row) {
                _ if is_seam => lit(base, 0.86),
                3 => lit(base, 0.93),
                4.. => base.mix(WHITE, 0.22),
                _ => base,
            }
        }
        Material::Grass if grain > 0.9985 => WHITE,
        Material::Grass if grain > 0.975 => lit(base, 0.92),
        Material::Grass => base,
        Material::Ice if is_seam => base.mix(WHITE, 0.7),
        Material::Ice if matches!(column + row, 9 | 10 | 13) && inset(column, row) > 1 => {
            base.mix(WHITE, 0.55)
        }
        Material::Yard if inset(column, row) == 2 && (column + row) % 4 < 2 => Colour::GOLD,
        Material::Carved | Material::Plinth if inset(column, row) == 1 => base.mix(WHITE, 0.3),
        _ if is_seam => lit(base, 0.93),
        Material::Sand if grain > 0.96 => lit(base, 0.95),
        _ => base,
    }
}

/// `row` counts down from the top of the side. A line for each cube of height shows what can be climbed.
pub fn side(material: Material, square: Square, column: i32, row: i32) -> Colour {
    let (top, base) = plain(material, square);
    let fringe = 3 + (speck(i32::from(square.x + square.y) * 8 + column / 3, 0, 3) * 2.5) as i32;
    match material {
        Material::Grass | Material::Snow if row < fringe => top,
        Material::Grass | Material::Snow if row == fringe => lit(base, 0.88),
        Material::Walkway | Material::Illusion if row == 0 => top,
        Material::Building if row < 2 => top.mix(WHITE, 0.35),
        Material::Building if row == 2 => lit(base, 0.9),
        Material::Ice if column == 0 || (column + row) % 19 < 2 => base.mix(WHITE, 0.45),
        _ if row > 0 && row % TEXELS == 0 => lit(base, 0.92),
        Material::Building | Material::Stone | Material::Carved if column == 0 => lit(base, 0.96),
        _ => base,
    }
}
