//! Sprites, which are kept as text. `assets/README.md` explains the format.

use std::collections::HashMap;

use crate::canvas::blend;
use crate::{Canvas, Colour};

#[derive(Clone, Copy, PartialEq)]
enum Dot {
    Clear,
    /// A fixed colour, and its opacity out of 255.
    Fixed(Colour, u8),
    Glowing(Colour),
    Tint(u8),
}

/// A small picture from a [`Sheet`].
#[derive(Default)]
pub struct Sprite {
    /// In pixels.
    pub width: i32,
    /// In pixels.
    pub height: i32,
    /// The palette of dots. `rows` holds indices into it.
    dots: Vec<Dot>,
    rows: Vec<Vec<u8>>,
}

/// How to draw a sprite. Write one with `..Style::default()`, since it may gain fields.
#[derive(Clone, Copy, Default)]
pub struct Style {
    /// The colours of its dots `1`, `2` and `3`.
    pub tints: [Colour; 3],
    /// Whether it is flipped from left to right.
    pub mirrored: bool,
    /// Whether the tints glow, and so are not darkened by lighting.
    pub glows: bool,
    /// A colour to mix into all of it, and how much.
    pub wash: (Colour, f32),
    /// A damage overlay: its dots `1`, `2` and `3` darken, erase and lighten the pixels under them.
    pub wear: Option<&'static Sprite>,
    /// How many of its bottom rows are below the ground, and are not drawn.
    pub sunk: i32,
    /// Its transparency, from 0 to 1.
    pub sheer: f32,
}

impl Style {
    /// With the dark, middle and light tints of one colour.
    pub fn tinted(colour: Colour) -> Self {
        Self {
            tints: colour.tints(),
            ..Self::default()
        }
    }

    #[doc(hidden)]
    pub fn glowing(colour: Colour) -> Self {
        Self {
            glows: true,
            ..Self::tinted(colour)
        }
    }

    /// Sets [`mirrored`](Self::mirrored).
    #[must_use]
    pub fn mirrored_if(self, mirrored: bool) -> Self {
        Self { mirrored, ..self }
    }
}

impl Sprite {
    fn dot(&self, x: usize, y: usize) -> Dot {
        let dot = self.rows.get(y).and_then(|row| row.get(x));
        dot.map_or(Dot::Clear, |&it| self.dots[usize::from(it)])
    }

    /// Draws it with its top left at `x`, `y`.
    pub fn draw(&self, canvas: &mut Canvas, x: i32, y: i32, style: Style) {
        let (width, height) = canvas.size();
        if x >= width || y >= height || x + self.width <= 0 || y + self.height <= 0 {
            return;
        }
        let shining = canvas.glowing_alpha();
        // Returns the colour, the alpha to store and the opacity of a dot, given the wear overlay's dot over it.
        let look = |dot: Dot, wear: Dot| {
            let (colour, opacity, glows) = match dot {
                Dot::Clear => return None,
                Dot::Fixed(colour, opacity) => (colour, opacity, false),
                Dot::Glowing(colour) => (colour, 255, true),
                Dot::Tint(index) => (style.tints[usize::from(index)], 255, style.glows),
            };
            let worn = match wear {
                Dot::Tint(0) => colour.shade(0.3),
                Dot::Tint(1) => return None,
                Dot::Tint(_) => colour.mix(Colour::CREAM, 0.4),
                _ => colour,
            };
            Some((
                worn.mix(style.wash.0, style.wash.1.max(0.0)),
                if glows { shining } else { 255 },
                (f32::from(opacity) * (1.0 - style.sheer)) as u8,
            ))
        };
        let unworn: Vec<_> = self.dots.iter().map(|&dot| look(dot, Dot::Clear)).collect();
        let rows = self
            .rows
            .iter()
            .enumerate()
            .take((self.height - style.sunk).max(0) as usize)
            .skip(y.min(0).unsigned_abs() as usize);
        for ((down, row), pixels) in rows.zip(canvas.rows_mut().skip(y.max(0) as usize)) {
            let (first, step) = if style.mirrored {
                (x + self.width - 1, -1)
            } else {
                (x, 1)
            };
            for (across, &index) in row.iter().enumerate() {
                let found = match style.wear {
                    Some(wear) => look(self.dots[usize::from(index)], wear.dot(across, down)),
                    None => unworn[usize::from(index)],
                };
                if let Some((colour @ Colour([red, green, blue]), alpha, opacity)) = found
                    && let Some(pixel) = pixels.get_mut((first + step * across as i32) as usize)
                {
                    match opacity {
                        255 => *pixel = [red, green, blue, alpha],
                        _ => blend(pixel, colour, f32::from(opacity) / 255.0),
                    }
                }
            }
        }
    }

    /// Draws it with the middle of its bottom edge at a point.
    pub fn stand(&self, canvas: &mut Canvas, (x, y): (i32, i32), style: Style) {
        self.draw(canvas, x - self.width / 2, y - self.height, style);
    }

    /// Draws it centred on a point.
    pub fn centre(&self, canvas: &mut Canvas, (x, y): (i32, i32), style: Style) {
        self.draw(canvas, x - self.width / 2, y - self.height / 2, style);
    }
}

/// Sprites by name, read from text:
///
/// ```
/// use sunstone_canvas::{Canvas, Sheet, Style};
///
/// // `:` gives a character a colour, `=` starts a sprite, and `.` is clear.
/// let sheet = Sheet::parse(&[": r f05850\n= dot\n.r.\nrrr\n.r."]);
/// let mut canvas = Canvas::default();
/// sheet.get("dot").draw(&mut canvas, 0, 0, Style::default());
/// assert_eq!(canvas.rgba()[4..8], [0xf0, 0x58, 0x50, 255]);
/// ```
pub struct Sheet(HashMap<&'static str, Sprite>);

impl Sheet {
    /// Reads every sprite of some files.
    ///
    /// # Panics
    /// If a file is malformed. The files are embedded, so the first test that draws will catch it.
    pub fn parse(files: &[&'static str]) -> Self {
        let mut sheet = HashMap::new();
        for (name, sprite) in files.iter().flat_map(|text| parse_file(text)) {
            assert!(
                sheet.insert(name, sprite).is_none(),
                "there are two of {name}"
            );
        }
        Self(sheet)
    }

    /// The sprite of this name.
    ///
    /// # Panics
    /// If there is none.
    pub fn get(&self, name: &str) -> &Sprite {
        self.0
            .get(name)
            .unwrap_or_else(|| panic!("there is no sprite called {name}"))
    }
}

fn parse_file(text: &'static str) -> Vec<(&'static str, Sprite)> {
    let mut palette: HashMap<char, Dot> = ('1'..='3').zip((0..).map(Dot::Tint)).collect();
    palette.insert('.', Dot::Clear);
    let mut sprites: Vec<(&str, Sprite)> = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with(';')) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            [sign @ (":" | "*"), symbol, digits] => {
                let (rrggbb, opacity) = digits.split_at(digits.len().min(6));
                let colour =
                    Colour::parse(rrggbb).unwrap_or_else(|| panic!("{line:?} is no colour"));
                let dot = match sign {
                    "*" => Dot::Glowing(colour),
                    _ => Dot::Fixed(colour, u8::from_str_radix(opacity, 16).unwrap_or(255)),
                };
                palette.extend(symbol.chars().map(|symbol| (symbol, dot)));
            }
            ["=", name] => sprites.push((name, Sprite::default())),
            _ => {
                let (name, sprite) = sprites.last_mut().expect("a name before the first row");
                let dot = |symbol| match palette.get(&symbol) {
                    Some(&dot) => dot,
                    None => panic!("{symbol:?} in {name} has no colour"),
                };
                let index = |dot: Dot| {
                    let known = sprite.dots.iter().position(|&it| it == dot);
                    sprite.dots.extend(known.is_none().then_some(dot));
                    u8::try_from(known.unwrap_or(sprite.dots.len() - 1))
                        .expect("at most 256 colours in a sprite")
                };
                sprite.rows.push(line.chars().map(dot).map(index).collect());
                sprite.width = sprite.width.max(line.len() as i32);
                sprite.height += 1;
            }
        }
    }
    sprites
}
