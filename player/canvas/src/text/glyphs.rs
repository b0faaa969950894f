//! The picture of each letter. It comes from `assets/fonts/`, or else from the public-domain fonts of embedded-graphics, or
//! else from a system font if the window has added it. Any other letter is shown as its number.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::{
    MonoFont, iso_8859_2, iso_8859_5, iso_8859_7, iso_8859_9, mapping,
};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{OriginDimensions, Point};

use super::Font;

/// The picture of a letter.
#[derive(Clone, Default)]
pub struct Glyph {
    /// The next letter starts one pixel after this. It is -1 for a mark that goes on the letter before.
    pub width: i32,
    /// In rows of its font's file.
    pub height: i32,
    /// Each pixel's x, its y from the top of the line, and its opacity.
    pub dots: Vec<(i32, i32, u8)>,
}

/// The letters that have been drawn and are not built in.
#[derive(Default)]
struct Added {
    glyphs: HashMap<char, Glyph>,
    missing: Vec<char>,
}

fn all_added() -> MutexGuard<'static, Added> {
    static ADDED: LazyLock<Mutex<Added>> = LazyLock::new(Mutex::default);
    ADDED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns each letter that has had no glyph, once.
pub fn take_missing() -> Vec<char> {
    std::mem::take(&mut all_added().missing)
}

/// Gives a glyph to a letter that has none built in.
pub fn add(letter: char, glyph: Glyph) {
    all_added().glyphs.insert(letter, glyph);
}

fn added(letter: char) -> Glyph {
    // Joiners, direction marks and variation selectors.
    if matches!(letter, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
    {
        return Glyph {
            width: -1,
            ..Glyph::default()
        };
    }
    if letter.is_whitespace() {
        return Font::Body.glyph(' ').into_owned();
    }
    let Added { glyphs, missing } = &mut *all_added();
    let glyph = glyphs.entry(letter).or_insert_with(|| {
        missing.push(letter);
        numbered(letter)
    });
    glyph.clone()
}

/// Draws a letter's code point in two rows of hex digits, on a faint tile.
fn numbered(letter: char) -> Glyph {
    let columns = if letter > '\u{ffff}' { 3 } else { 2 };
    let digits = format!("{:01$X}", u32::from(letter), 2 * columns as usize);
    let width = 4 * columns + 1;
    let mut dots: Vec<_> = (0..width * 11)
        .map(|at| (at % width, at / width, 48))
        .collect();
    for (digit, at) in digits.chars().filter_map(|it| Font::Tiny.own(it)).zip(0..) {
        let (left, top) = (1 + at % columns * 4, at / columns * 6);
        dots.extend(digit.dots.iter().map(|&(x, y, _)| (left + x, top + y, 255)));
    }
    Glyph {
        width,
        height: 11,
        dots,
    }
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
            glyph
                .dots
                .extend(inked.map(|(_, x)| (x, glyph.height, 255)));
            (glyph.width, glyph.height) = (line.len() as i32, glyph.height + 1);
        }
    }
    glyphs.into_iter().collect()
}

fn borrowed(letter: char) -> Option<&'static Glyph> {
    static BORROWED: LazyLock<HashMap<char, Glyph>> = LazyLock::new(|| {
        let pages = [
            (mapping::ISO_8859_2, iso_8859_2::FONT_6X10),
            (mapping::ISO_8859_5, iso_8859_5::FONT_6X10),
            (mapping::ISO_8859_7, iso_8859_7::FONT_6X10),
            (mapping::ISO_8859_9, iso_8859_9::FONT_6X10),
        ];
        let mut glyphs = HashMap::new();
        for (letters, font) in pages {
            for (letter, index) in letters.chars().zip(0..) {
                glyphs
                    .entry(letter)
                    .or_insert_with(|| cut_out(&font, index));
            }
        }
        glyphs
    });
    BORROWED.get(&letter)
}

fn cut_out(font: &MonoFont<'_>, index: i32) -> Glyph {
    let across = font.image.size().width as i32 / 6;
    let corner = Point::new(index % across * 6, index / across * 10);
    let is_inked = |&(x, y): &(i32, i32)| {
        font.image.pixel(corner + Point::new(x, y - 1)) == Some(BinaryColor::On)
    };
    Glyph {
        width: 5,
        height: 11,
        dots: (0..60)
            .map(|at| (at % 6, 1 + at / 6))
            .filter(is_inked)
            .map(|(x, y)| (x, y, 255))
            .collect(),
    }
}

impl Font {
    fn own(self, letter: char) -> Option<&'static Glyph> {
        static FACES: LazyLock<[HashMap<char, Glyph>; 3]> = LazyLock::new(|| {
            let tiny = include_str!("../../assets/fonts/tiny.txt");
            let body = include_str!("../../assets/fonts/body.txt");
            [tiny, body, include_str!("../../assets/fonts/heading.txt")].map(parse)
        });
        FACES[self as usize].get(&letter)
    }

    pub(super) fn glyph(self, letter: char) -> Cow<'static, Glyph> {
        let own = self.own(letter).or_else(|| Self::Body.own(letter));
        (own.or_else(|| borrowed(letter))).map_or_else(|| Cow::Owned(added(letter)), Cow::Borrowed)
    }

    /// Whether every character has a glyph that is built in, and so looks the same everywhere.
    pub fn can_show(self, text: &str) -> bool {
        text.chars()
            .all(|it| self.own(it).is_some() || borrowed(it).is_some())
    }
}
