//! Text, in the fonts of `assets/fonts/`. Letters that they lack, as in a save's name, come from the
//! public-domain fonts of embedded-graphics.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::{iso_8859_2, iso_8859_5, iso_8859_7, iso_8859_9};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{OriginDimensions, Point};

use crate::{Canvas, Colour};

/// A size of lettering.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Font {
    /// For item counts in slots.
    Tiny,
    /// For nearly everything.
    Body,
    /// For titles.
    Heading,
}

#[derive(Clone, Default)]
struct Glyph {
    width: i32,
    height: i32,
    dots: Vec<(i32, i32)>,
}

fn parse(text: &str) -> HashMap<char, Glyph> {
    let mut glyphs: Vec<(char, Glyph)> = Vec::new();
    for line in text
        .lines()
        .filter(|it| !it.is_empty() && !it.starts_with(';'))
    {
        if let Some(name) = line.strip_prefix("= ") {
            let letter = name.chars().next().filter(|_| name != "space");
            glyphs.push((letter.unwrap_or(' '), Glyph::default()));
        } else if let Some((_, glyph)) = glyphs.last_mut() {
            let inked = line.chars().zip(0..).filter(|&(dot, _)| dot == '#');
            glyph.dots.extend(inked.map(|(_, x)| (x, glyph.height)));
            (glyph.width, glyph.height) = (line.len() as i32, glyph.height + 1);
        }
    }
    glyphs.into_iter().collect()
}

fn borrowed(letter: char) -> Option<Glyph> {
    let pages = [
        iso_8859_2::FONT_6X10,
        iso_8859_5::FONT_6X10,
        iso_8859_7::FONT_6X10,
        iso_8859_9::FONT_6X10,
    ];
    let font =
        (pages.iter()).find(|it| it.glyph_mapping.index(letter) != it.glyph_mapping.index('?'))?;
    let (index, across) = (
        font.glyph_mapping.index(letter) as i32,
        font.image.size().width as i32 / 6,
    );
    let corner = Point::new(index % across * 6, index / across * 10);
    let is_inked = |&(x, y): &(i32, i32)| {
        font.image.pixel(corner + Point::new(x, y - 1)) == Some(BinaryColor::On)
    };
    Some(Glyph {
        width: 5,
        height: 11,
        dots: (0..60)
            .map(|at| (at % 6, 1 + at / 6))
            .filter(is_inked)
            .collect(),
    })
}

impl Font {
    /// The line height of body text.
    pub const LINE: i32 = 11;

    fn own(self, letter: char) -> Option<&'static Glyph> {
        static FACES: LazyLock<[HashMap<char, Glyph>; 3]> = LazyLock::new(|| {
            let tiny = include_str!("../assets/fonts/tiny.txt");
            let body = include_str!("../assets/fonts/body.txt");
            [tiny, body, include_str!("../assets/fonts/heading.txt")].map(parse)
        });
        FACES[self as usize].get(&letter)
    }

    fn glyph(self, letter: char) -> Cow<'static, Glyph> {
        let own = self.own(letter).or_else(|| Self::Body.own(letter));
        (own.map(Cow::Borrowed))
            .or_else(|| borrowed(letter).map(Cow::Owned))
            .unwrap_or_else(|| self.glyph('?'))
    }

    /// Whether the font has a glyph for every character.
    pub fn can_show(self, text: &str) -> bool {
        text.chars()
            .all(|it| self.own(it).is_some() || borrowed(it).is_some())
    }

    /// How many pixels wide a line is.
    pub fn width(self, text: &str) -> i32 {
        (text.chars().map(|it| self.glyph(it).width + 1).sum::<i32>() - 1).max(0)
    }

    /// Truncates a line to fit a width, with an ellipsis if it was cut.
    pub fn fit(self, text: &str, width: i32) -> String {
        let mut kept: String = text.chars().take(width.max(0) as usize).collect();
        if kept == text && self.width(text) <= width {
            return kept;
        }
        while self.width(&format!("{kept}…")) > width && kept.pop().is_some() {}
        kept + "…"
    }

    /// Breaks text into lines that fit a width, between words where it can.
    pub fn wrap(self, text: &str, width: i32) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let mut line = String::new();
            for word in paragraph.split_whitespace() {
                if !line.is_empty() && self.width(&format!("{line} {word}")) > width {
                    lines.push(std::mem::take(&mut line));
                }
                line.extend((!line.is_empty()).then_some(' '));
                for letter in word.chars() {
                    if self.width(&line) + 1 + self.glyph(letter).width > width {
                        lines.push(std::mem::take(&mut line));
                    }
                    line.push(letter);
                }
            }
            lines.push(line);
        }
        lines
    }
}

impl Canvas {
    /// Draws a line of text with its top left at `x`, `y`, with no shadow or outline.
    pub fn ink(&mut self, mut x: i32, y: i32, text: &str, font: Font, colour: Colour) {
        for glyph in text.chars().map(|letter| font.glyph(letter)) {
            (glyph.dots.iter()).for_each(|(dx, dy)| self.put(x + dx, y + dy, colour));
            x += glyph.width + 1;
        }
    }

    /// Draws a line of text with a drop shadow.
    pub fn text(&mut self, x: i32, y: i32, text: &str, font: Font, colour: Colour) {
        self.ink(x, y + 1, text, font, Colour::NIGHT);
        self.ink(x, y, text, font, colour);
    }

    /// Draws a line of text with an outline, which keeps it legible over anything.
    pub fn text_outlined(&mut self, x: i32, y: i32, text: &str, font: Font, colour: Colour) {
        for around in 0..9 {
            self.ink(
                x + around % 3 - 1,
                y + around / 3 - 1,
                text,
                font,
                Colour::NIGHT,
            );
        }
        self.ink(x, y, text, font, colour);
    }

    /// As [`text`](Self::text), centred on a column.
    pub fn text_centred(&mut self, middle: i32, y: i32, text: &str, font: Font, colour: Colour) {
        self.text(middle - font.width(text) / 2, y, text, font, colour);
    }

    /// Centred and outlined, for words that float over the world.
    pub fn caption(&mut self, middle: i32, y: i32, text: &str, font: Font, colour: Colour) {
        self.text_outlined(middle - font.width(text) / 2, y, text, font, colour);
    }

    /// As [`text`](Self::text), right-aligned at a column.
    pub fn text_right(&mut self, right: i32, y: i32, text: &str, font: Font, colour: Colour) {
        self.text(right - font.width(text), y, text, font, colour);
    }

    /// Draws body text wrapped to a width, and returns the `y` below it.
    pub fn paragraph(&mut self, x: i32, mut y: i32, width: i32, text: &str, colour: Colour) -> i32 {
        for line in Font::Body.wrap(text, width) {
            self.text(x, y, &line, Font::Body, colour);
            y += Font::LINE;
        }
        y
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_wraps_and_fits_within_its_width() {
        let text = format!(
            "Zoë и Ω 鉱山 \u{1b}[31m {}\nand a second paragraph",
            "w".repeat(90)
        );
        let lines = Font::Body.wrap(&text, 60);
        assert!(lines.iter().all(|line| Font::Body.width(line) <= 60));
        assert_eq!(
            lines.concat().replace(' ', ""),
            text.replace([' ', '\n'], "")
        );
        assert!((50..=60).contains(&Font::Body.width(&Font::Body.fit(&text, 60))));
        assert!(Font::Body.can_show("Zoë и Ω ł") && !Font::Body.can_show("鉱"));
    }
}
