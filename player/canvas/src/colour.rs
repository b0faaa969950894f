//! Colours, and mixing them.

use crate::noise::whole_part;

/// Red, green and blue.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// The darkest colour that is drawn.
    pub const NIGHT: Self = Self::hex(0x07_05_0b);
    /// For text.
    pub const CREAM: Self = Self::hex(0xf6_ec_d6);
    /// For secondary text.
    pub const MUTED: Self = Self::hex(0xa8_9c_a4);
    /// Headings, keys and highlights.
    pub const GOLD: Self = Self::hex(0xff_d0_5a);
    /// For success.
    pub const GREEN: Self = Self::hex(0x74_d0_8c);
    /// For warnings.
    pub const AMBER: Self = Self::hex(0xf0_98_38);
    /// For errors.
    pub const RED: Self = Self::hex(0xf0_58_50);

    /// From `0xrrggbb`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    #[doc(hidden)]
    pub fn parse(rrggbb: &str) -> Option<Self> {
        u32::from_str_radix(rrggbb, 16).ok().map(Self::hex)
    }

    /// Interpolates toward `other`, with `share` from 0 to 1.
    #[must_use]
    #[inline]
    pub fn mix(self, other: Self, share: f32) -> Self {
        let channel =
            |i: usize| f32::from(self.0[i]) * (1.0 - share) + f32::from(other.0[i]) * share;
        let rounded = |i| whole_part(channel(i) + 0.5, 255.0) as u8;
        Self([rounded(0), rounded(1), rounded(2)])
    }

    /// Brightens for a factor above 1, and darkens below 1. Shadows shift toward blue, and highlights toward yellow.
    #[must_use]
    #[inline]
    pub fn shade(self, factor: f32) -> Self {
        let lean = [1.08, 1.0, 0.82];
        Self([0, 1, 2].map(|i| (f32::from(self.0[i]) * (1.0 + (factor - 1.0) * lean[i])) as u8))
    }

    /// Its dark, middle and light tints, for a sprite.
    #[doc(hidden)]
    pub fn tints(self) -> [Self; 3] {
        [
            self.shade(0.62),
            self,
            self.mix(Self::hex(0xff_ff_ff), 0.45),
        ]
    }
}
