//! A buffer of pixels, and plain shapes on it.

use crate::Colour;

/// A rectangle of pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    /// Makes a rectangle from its top left corner and its size.
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    /// Makes a rectangle centred on the screen.
    pub const fn centred(width: i32, height: i32) -> Self {
        Self::new(
            (Canvas::WIDTH - width) / 2,
            (Canvas::HEIGHT - height) / 2,
            width,
            height,
        )
    }

    /// Returns the x just past its last column.
    pub const fn right(self) -> i32 {
        self.x + self.width
    }

    /// Returns the y just past its last row.
    pub const fn bottom(self) -> i32 {
        self.y + self.height
    }

    /// Its centre.
    pub const fn middle(self) -> (i32, i32) {
        (self.x + self.width / 2, self.y + self.height / 2)
    }

    /// Whether a pixel is in it.
    pub fn contains(self, (x, y): (i32, i32)) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    /// Returns it moved by an offset.
    #[must_use]
    pub const fn moved(self, right: i32, down: i32) -> Self {
        Self::new(self.x + right, self.y + down, self.width, self.height)
    }

    /// Smaller by `margin` on every side.
    #[must_use]
    pub const fn inset(self, margin: i32) -> Self {
        Self::new(
            self.x + margin,
            self.y + margin,
            self.width - 2 * margin,
            self.height - 2 * margin,
        )
    }
}

/// An opaque RGBA picture. Drawing outside it does nothing.
#[derive(Clone, PartialEq, Eq)]
pub struct Canvas {
    width: i32,
    height: i32,
    pixels: Vec<[u8; 4]>,
    /// Set while drawing things that lighting will be applied to. Until then, a glowing pixel has
    /// [`GLOWING`] for its alpha.
    #[doc(hidden)]
    pub awaits_light: bool,
}

#[doc(hidden)]
pub const GLOWING: u8 = 254;

impl Default for Canvas {
    /// A dark canvas the size of the screen.
    fn default() -> Self {
        Self::sized(Self::WIDTH, Self::HEIGHT)
    }
}

impl Canvas {
    /// The width of the screen, before it is scaled.
    pub const WIDTH: i32 = 480;
    /// The height of the screen.
    pub const HEIGHT: i32 = 270;

    /// A dark canvas of any size.
    pub fn sized(width: i32, height: i32) -> Self {
        let pixels = vec![opaque(Colour::NIGHT); (width * height).unsigned_abs() as usize];
        Self {
            width,
            height,
            pixels,
            awaits_light: false,
        }
    }

    /// Its width and height.
    pub fn size(&self) -> (i32, i32) {
        (self.width, self.height)
    }

    /// Four bytes a pixel, row by row from the top.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// Returns the same bytes as [`rgba`](Self::rgba), mutably.
    pub fn rgba_mut(&mut self) -> &mut [u8] {
        self.pixels.as_flattened_mut()
    }

    /// The picture as a PNG file.
    ///
    /// # Errors
    /// If the encoder fails.
    pub fn to_png(&self) -> std::io::Result<Vec<u8>> {
        let mut file = Vec::new();
        let (width, height) = (self.width.unsigned_abs(), self.height.unsigned_abs());
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.rgba())?;
        writer.finish()?;
        Ok(file)
    }

    #[doc(hidden)]
    #[inline]
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [[u8; 4]]> {
        self.pixels
            .chunks_exact_mut(self.width.unsigned_abs() as usize)
    }

    #[inline]
    fn pixel(&mut self, x: i32, y: i32) -> Option<&mut [u8; 4]> {
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        inside.then(|| &mut self.pixels[(y * self.width + x) as usize])
    }

    /// Copies a row of pixels, starting at `x`.
    #[doc(hidden)]
    #[inline]
    pub fn copy_row(&mut self, x: i32, y: i32, row: &[[u8; 4]]) {
        let (from, to) = (x.max(0), (x + row.len() as i32).min(self.width));
        if from < to && (0..self.height).contains(&y) {
            let line = &mut self.pixels[(y * self.width) as usize..];
            line[from as usize..to as usize]
                .copy_from_slice(&row[(from - x) as usize..(to - x) as usize]);
        }
    }
}

impl Canvas {
    /// Sets one pixel.
    #[inline]
    pub fn put(&mut self, x: i32, y: i32, colour: Colour) {
        if let Some(pixel) = self.pixel(x, y) {
            *pixel = opaque(colour);
        }
    }

    #[doc(hidden)]
    pub fn glowing_alpha(&self) -> u8 {
        if self.awaits_light { GLOWING } else { 255 }
    }

    /// Adds light to a pixel.
    #[doc(hidden)]
    #[inline]
    pub fn add(&mut self, x: i32, y: i32, colour: Colour, strength: f32) {
        if let Some(pixel) = self.pixel(x, y) {
            for (under, over) in pixel.iter_mut().zip(colour.0) {
                *under = under.saturating_add((f32::from(over) * strength) as u8);
            }
        }
    }

    /// Draws a soft glow around a point.
    #[doc(hidden)]
    pub fn halo(&mut self, (x, y): (i32, i32), radius: i32, colour: Colour, strength: f32) {
        for dy in -radius..=radius {
            for dx in -radius..=radius {
                let near = 1.0 - ((dx * dx + dy * dy) as f32).sqrt() / radius as f32;
                if near > 0.0 {
                    self.add(x + dx, y + dy, colour, strength * near * near);
                }
            }
        }
    }

    /// Draws a circle one pixel thick, with its height scaled by `squash`.
    #[doc(hidden)]
    pub fn ring(
        &mut self,
        (x, y): (i32, i32),
        radius: f32,
        squash: f32,
        colour: Colour,
        opacity: f32,
    ) {
        let reach = |dy: i32| {
            (radius * radius - (dy as f32 / squash).powi(2))
                .max(0.0)
                .sqrt()
                .round() as i32
        };
        let rows = (radius * squash) as i32;
        for dy in -rows..=rows {
            let outer = reach(dy);
            let inner = if dy.abs() == rows {
                0
            } else {
                (reach(dy.abs() + 1) + 1).min(outer)
            };
            for dx in
                (inner..=outer).flat_map(|dx| [dx, -dx].into_iter().take(1 + usize::from(dx > 0)))
            {
                self.blend(x + dx, y + dy, colour, opacity);
            }
        }
    }

    /// Copies the area `from` of another canvas, with its top left corner at `x`, `y`.
    #[doc(hidden)]
    pub fn paste(&mut self, (x, y): (i32, i32), other: &Self, from: Rect) {
        let rows = other
            .pixels
            .chunks_exact(other.width as usize)
            .skip(from.y as usize);
        for (row, down) in rows.zip(0..from.height) {
            self.copy_row(x, y + down, &row[from.x as usize..from.right() as usize]);
        }
    }

    /// Mixes a colour into one pixel, with an opacity from 0 to 1.
    #[inline]
    pub fn blend(&mut self, x: i32, y: i32, colour: Colour, opacity: f32) {
        if let Some(pixel) = self.pixel(x, y) {
            blend(pixel, colour, opacity);
        }
    }

    /// Mixes a colour into an area, with an opacity from 0 to 1.
    pub fn wash(&mut self, area: Rect, colour: Colour, opacity: f32) {
        let (from, to) = (area.x.max(0), area.right().min(self.width));
        for y in (area.y.max(0)..area.bottom().min(self.height)).filter(|_| from < to) {
            let row =
                &mut self.pixels[(y * self.width + from) as usize..(y * self.width + to) as usize];
            row.iter_mut()
                .for_each(|pixel| blend(pixel, colour, opacity));
        }
    }

    /// A filled circle, of any size.
    #[doc(hidden)]
    pub fn disc(&mut self, (x, y): (i32, i32), radius: f32, colour: Colour, opacity: f32) {
        for dy in -(radius as i32)..=radius as i32 {
            let reach = (radius * radius - (dy * dy) as f32).sqrt() as i32;
            self.wash(
                Rect::new(x - reach, y + dy, 2 * reach + 1, 1),
                colour,
                opacity,
            );
        }
    }

    /// Paints an area.
    pub fn fill(&mut self, area: Rect, colour: Colour) {
        self.wash(area, colour, 1.0);
    }

    /// Mixes a colour into the whole canvas.
    pub fn dim(&mut self, colour: Colour, opacity: f32) {
        self.wash(Rect::new(0, 0, self.width, self.height), colour, opacity);
    }

    /// A border one pixel wide, with its corners left off.
    pub fn outline(&mut self, area: Rect, colour: Colour) {
        let Rect {
            x,
            y,
            width,
            height,
        } = area;
        self.fill(Rect::new(x + 1, y, width - 2, 1), colour);
        self.fill(Rect::new(x + 1, y + height - 1, width - 2, 1), colour);
        self.fill(Rect::new(x, y + 1, 1, height - 2), colour);
        self.fill(Rect::new(x + width - 1, y + 1, 1, height - 2), colour);
    }

    /// Draws a bold border just outside an area, visible on any background.
    #[doc(hidden)]
    pub fn encircle(&mut self, area: Rect, colour: Colour) {
        for (inset, colour) in [(-3, Colour::NIGHT), (-2, colour), (-1, colour)] {
            self.outline(area.inset(inset), colour);
        }
    }

    /// A filled ellipse, from its centre and its two radii.
    pub fn ellipse(
        &mut self,
        (x, y): (i32, i32),
        (across, down): (i32, i32),
        colour: Colour,
        opacity: f32,
    ) {
        for dy in -down..=down {
            for dx in -across..=across {
                if (dx * down).pow(2) + (dy * across).pow(2)
                    <= (across * down).pow(2) + across * down
                {
                    self.blend(x + dx, y + dy, colour, opacity);
                }
            }
        }
    }
}

#[doc(hidden)]
#[inline]
pub fn opaque(Colour([red, green, blue]): Colour) -> [u8; 4] {
    [red, green, blue, 255]
}

#[inline]
#[doc(hidden)]
pub fn blend(pixel: &mut [u8; 4], colour: Colour, opacity: f32) {
    let cover = (opacity.clamp(0.0, 1.0) * 256.0) as u32;
    for (under, over) in pixel.iter_mut().zip(colour.0) {
        *under = ((u32::from(*under) * (256 - cover) + u32::from(over) * cover) >> 8) as u8;
    }
}
