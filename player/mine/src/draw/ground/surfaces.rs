//! Per-pixel textures of rock and ground in each biome.

use sunstone_canvas::Colour;
use sunstone_canvas::noise::{cloud, speck, stone};

use crate::draw::art::{Biome, Look};

/// A colour, and whether it glows.
pub type Paint = (Colour, bool);

/// The top of the rock: packed boulders, lit from the north.
pub fn rock_top(x: i32, y: i32, rock: Colour) -> Colour {
    let here = stone(x, y, (11, 9), 4);
    rock.shade(match here {
        _ if here.edge < 0.09 => 0.6,
        _ if here.edge < 0.26 && here.south < 0.0 => 1.22 + here.roll * 0.2,
        _ if here.edge < 0.26 => 0.8,
        _ => 0.92 + here.roll * 0.22,
    })
}

/// A face of rock, `share` of the way up from its foot.
pub fn rock_face(x: i32, y: i32, share: f32, face: Colour, look: Look) -> Colour {
    // Beds of earth, blocks, worn boulders, columns of basalt, and ribs.
    let size = match look {
        Look::Meteor | Look::Growth | Look::Camp | Look::City => {
            let (joint, roll) = course(x, y, (8, 4));
            return face.shade(
                0.6 + share * 0.4
                    + if joint.0 == 0 || joint.1 == 0 {
                        -0.28
                    } else {
                        roll * 0.2
                    },
            );
        }
        Look::Town | Look::Wilds | Look::Shafts => (11, 5),
        Look::Caverns | Look::Dawn => (8, 8),
        Look::Crystal => (6, 22),
        Look::Roots => (14, 4),
        Look::Rivers => (9, 6),
        Look::Magma => (5, 18),
        Look::Nether | Look::Nest => (4, 11),
    };
    let here = stone(x, y, size, 2);
    let relief = match here {
        _ if here.edge < 0.12 => -0.3,
        _ if here.edge < 0.34 && here.south + here.east < 0.0 => 0.16,
        _ if here.edge < 0.3 => -0.1,
        _ => 0.0,
    };
    face.shade(0.55 + (share * 4.0).ceil() * 0.11 + here.roll * 0.14 + relief)
}

pub fn floor(x: i32, y: i32, biome: &Biome) -> Paint {
    // Mix in fine noise for a ragged edge.
    let ragged = |size, salt| cloud(x, y, size, salt) * 0.8 + cloud(x, y, (4, 3), salt + 1) * 0.2;
    let (broad, patch) = (ragged((46, 32), 6), ragged((26, 18), 12));
    let tone = 0.86 + (broad * 4.0).floor() * 0.05;
    let plain = biome.ground.shade(tone);
    let slab = |size, salt, gap: f32| {
        let here = stone(x, y, size, salt);
        let relief = match here {
            _ if here.edge < gap => 0.72,
            _ if here.edge < gap * 2.4 && here.south < 0.0 => 1.12,
            _ => 0.97 + here.roll * 0.09,
        };
        (plain.shade(relief), here.edge < gap)
    };
    let grit = |colour: Colour| match speck(x.div_euclid(2), y, 8) {
        roll if roll > 0.985 => colour.shade(1.14),
        roll if roll < 0.025 => colour.shade(0.86),
        _ => colour,
    };
    let colour = match biome.look_at(x, y) {
        Look::Town | Look::Wilds => grass(
            x,
            y,
            plain.mix(biome.growth, f32::from(u8::from(patch > 0.6)) * 0.45),
        ),
        Look::Shafts if patch > 0.66 => grit(plain.mix(biome.growth, 0.7)),
        Look::Shafts if patch < 0.3 => slab((8, 6), 14, 0.1).0,
        Look::Shafts => grit(plain),
        Look::Caverns if patch > 0.72 => grit(plain.mix(biome.growth, 0.7)),
        Look::Caverns if patch > 0.62 => grit(plain),
        Look::Caverns => grit(slab((22, 15), 15, 0.045).0),
        Look::Rivers if patch > 0.58 => grass(x, y, biome.growth.shade(tone)),
        Look::Rivers if patch > 0.55 => biome.growth.shade(0.66),
        Look::Rivers if patch < 0.4 => slab((7, 5), 16, 0.12).0,
        Look::Rivers => grit(plain),
        Look::Magma => match slab((15, 11), 17, 0.055) {
            (_, true) if patch < 0.22 => return (Colour::hex(0xff_90_30), true),
            (_, true) if patch < 0.32 => return (Colour::hex(0xa8_30_20), true),
            _ if patch > 0.68 => grit(biome.growth.shade(tone)),
            (colour, _) => colour,
        },
        Look::Nest if patch > 0.68 => slab((6, 5), 25, 0.12).0.mix(biome.growth, 0.6),
        Look::Nest => slab((13, 11), 26, 0.06).0,
        Look::Growth if patch > 0.62 => grass(x, y, biome.growth.shade(tone)),
        Look::Meteor if speck(x, y, 19) > 0.9985 => return (biome.glow, true),
        Look::Camp if patch > 0.7 => grit(flagstone(x, y, (16, 8), plain).mix(biome.growth, 0.6)),
        Look::Meteor => flagstone(x, y, (16, 16), plain),
        Look::Growth | Look::Camp => grit(flagstone(x, y, (16, 8), plain)),
        Look::Crystal => match slab((19, 13), 29, 0.05) {
            _ if speck(x, y, 19) > 0.998 => return (biome.glow, true),
            (_, true) => plain.shade(1.3),
            (colour, _) if patch > 0.64 => colour.mix(biome.growth, 0.5),
            (colour, _) => colour,
        },
        Look::Roots => match (cloud(x, y, (30, 40), 35) * 60.0) as i32 % 14 {
            0 => plain.mix(biome.face, 0.45),
            1 => plain.shade(0.78),
            _ if patch > 0.62 => grass(x, y, biome.growth.shade(tone)),
            _ => grit(plain),
        },
        Look::City if patch > 0.6 => grit(plain.mix(biome.growth, 0.7)),
        Look::City => grit(flagstone(x, y, (16, 8), plain)),
        Look::Dawn if patch > 0.52 && speck(x, y, 19) > 0.99 => return (biome.glow, true),
        Look::Dawn if patch > 0.52 => grass(x, y, biome.growth.shade(tone)),
        Look::Dawn if patch < 0.32 => slab((10, 7), 36, 0.08).0,
        Look::Dawn => grit(plain),
        Look::Nether => match (cloud(x, y, (34, 24), 18) * 46.0) as i32 % 6 {
            _ if speck(x, y, 19) > 0.9988 => return (biome.glow, true),
            _ if patch > 0.7 => grit(plain.mix(biome.growth, 0.55)),
            0 => plain.shade(0.8),
            1 => plain.shade(1.14),
            _ => plain,
        },
    };
    (colour, false)
}

/// Returns a pixel's position within its block of masonry, and a random value for that block.
/// Oblong blocks are laid in a running bond.
fn course(x: i32, y: i32, (width, height): (i32, i32)) -> ((i32, i32), f32) {
    let row = y.div_euclid(height);
    let x = if width == height {
        x
    } else {
        x + row % 2 * width / 2
    };
    (
        (x.rem_euclid(width), y.rem_euclid(height)),
        speck(x.div_euclid(width), row, 27),
    )
}

fn flagstone(x: i32, y: i32, size: (i32, i32), colour: Colour) -> Colour {
    let (within, roll) = course(x, y, size);
    colour.shade(match within {
        (0, _) | (_, 0) => 0.74,
        (1, _) | (_, 1) => 1.1,
        _ => 0.93 + roll * 0.13,
    })
}

/// Bare earth through the Wilds.
pub fn trail(x: i32, y: i32, cover: f32) -> Option<Colour> {
    let tone = match speck(x.div_euclid(2), y, 28) {
        _ if cover < 0.42 => 0.84,
        roll if roll > 0.96 => 1.18,
        roll if roll < 0.05 => 0.86,
        _ => 1.0,
    };
    (cover > 0.32).then(|| Colour::hex(0xb0_90_60).shade(tone))
}

/// Short blades, each with a light tip.
fn grass(x: i32, y: i32, colour: Colour) -> Colour {
    let is_tip = |y| speck(x, y, 9) > 0.955;
    colour.shade(match () {
        () if is_tip(y) => 1.15,
        () if is_tip(y - 1) => 0.86,
        () => 1.0,
    })
}

/// The town's paths, which fray into the grass as `cover` falls.
pub fn cobbles(x: i32, y: i32, cover: f32) -> Option<Colour> {
    let (here, earth) = (stone(x, y, (7, 5), 24), Colour::hex(0xa0_80_58));
    let stone = Colour::hex(0xc4_b4_9c);
    (cover > 0.36).then(|| match here {
        _ if cover < 0.44 => earth.shade(0.86),
        _ if here.edge < 0.14 || cover < 0.5 + here.roll * 0.2 => earth,
        _ if here.edge < 0.34 && here.south > 0.0 => stone.shade(0.8),
        _ => stone.shade(0.92 + here.roll * 0.16),
    })
}
