//! Text, in the public-domain bitmap fonts of embedded-graphics.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, iso_8859_1};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Point, Size};
use embedded_graphics::text::{Baseline, Text};

use crate::{Canvas, Colour};

/// A size of lettering.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Font {
    /// For counts in slots.
    Tiny,
    /// For nearly everything.
    Body,
    /// For titles.
    Heading,
}

impl Font {
    fn face(self) -> &'static MonoFont<'static> {
        match self {
            Self::Tiny => &iso_8859_1::FONT_4X6,
            Self::Body => &iso_8859_1::FONT_6X10,
            Self::Heading => &iso_8859_1::FONT_9X18_BOLD,
        }
    }

    /// How many pixels wide a line is.
    pub fn width(self, text: &str) -> i32 {
        text.chars().count() as i32 * self.face().character_size.width.cast_signed()
    }
}

#[doc(hidden)]
impl Canvas {
    /// Writes a line with its top left at `x`, `y`, over a shadow that keeps it legible anywhere.
    pub fn text(&mut self, x: i32, y: i32, text: &str, font: Font, colour: Colour) {
        let style = MonoTextStyle::new(font.face(), BinaryColor::On);
        for (offset, colour) in [(1, Colour::NIGHT), (0, colour)] {
            let line = Text::with_baseline(
                text,
                Point::new(x + offset, y + offset),
                style,
                Baseline::Top,
            );
            let Ok(_) = line.draw(&mut Pen {
                canvas: self,
                colour,
            });
        }
    }

    pub fn text_centred(&mut self, middle: i32, y: i32, text: &str, font: Font, colour: Colour) {
        self.text(middle - font.width(text) / 2, y, text, font, colour);
    }

    pub fn text_right(&mut self, right: i32, y: i32, text: &str, font: Font, colour: Colour) {
        self.text(right - font.width(text), y, text, font, colour);
    }
}

struct Pen<'a> {
    canvas: &'a mut Canvas,
    colour: Colour,
}

impl OriginDimensions for Pen<'_> {
    fn size(&self) -> Size {
        let (width, height) = self.canvas.size();
        Size::new(width.unsigned_abs(), height.unsigned_abs())
    }
}

impl DrawTarget for Pen<'_> {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        dots: I,
    ) -> Result<(), Infallible> {
        for Pixel(at, _) in dots {
            self.canvas.put(at.x, at.y, self.colour);
        }
        Ok(())
    }
}
