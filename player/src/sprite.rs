//! Sprites, which are kept as text. The top of `assets/sprites.txt` explains the format.

use std::collections::HashMap;

use crate::{Canvas, Colour};

#[derive(Clone, Copy)]
enum Dot {
    Fixed(Colour),
    Tint(usize),
}

#[derive(Default)]
pub struct Sprite {
    pub width: i32,
    pub height: i32,
    dots: Vec<(i32, i32, Dot)>,
}

/// How to draw a sprite.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub tints: [Colour; 3],
    pub mirrored: bool,
}

impl Style {
    pub fn tinted(colour: Colour) -> Self {
        Self {
            tints: colour.tints(),
            mirrored: false,
        }
    }
}

impl Sprite {
    /// Draws it with its top left at `x`, `y`.
    pub fn draw(&self, canvas: &mut Canvas, x: i32, y: i32, style: Style) {
        for &(across, down, dot) in &self.dots {
            let across = if style.mirrored {
                self.width - 1 - across
            } else {
                across
            };
            let colour = match dot {
                Dot::Fixed(colour) => colour,
                Dot::Tint(index) => style.tints[index],
            };
            canvas.put(x + across, y + down, colour);
        }
    }

    /// Draws it standing on a point.
    pub fn stand(&self, canvas: &mut Canvas, (x, y): (i32, i32), style: Style) {
        self.draw(canvas, x - self.width / 2, y - self.height, style);
    }
}

pub struct Sheet(HashMap<&'static str, Sprite>);

impl Sheet {
    /// # Panics
    /// On a mistake in the sheet, which is embedded and so is met by the first test that draws.
    pub fn parse(text: &'static str) -> Self {
        let mut palette: HashMap<char, Dot> = ('1'..='3').zip((0..).map(Dot::Tint)).collect();
        let mut sprites: Vec<(&str, Sprite)> = Vec::new();
        for (line, number) in text.lines().zip(1..) {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [] | [";", ..] => {}
                [":", symbol, rrggbb] => {
                    let colour =
                        Colour::parse(rrggbb).unwrap_or_else(|| panic!("line {number}: no colour"));
                    palette.extend(symbol.chars().map(|symbol| (symbol, Dot::Fixed(colour))));
                }
                ["=", name] => sprites.push((name, Sprite::default())),
                _ => {
                    let (_, sprite) = sprites.last_mut().expect("a name before the first row");
                    for (symbol, x) in line.chars().zip(0..).filter(|&(symbol, _)| symbol != '.') {
                        let dot = palette
                            .get(&symbol)
                            .unwrap_or_else(|| panic!("line {number}: {symbol}?"));
                        sprite.dots.push((x, sprite.height, *dot));
                    }
                    sprite.width = sprite.width.max(line.len() as i32);
                    sprite.height += 1;
                }
            }
        }
        Self(sprites.into_iter().collect())
    }

    pub fn get(&self, name: &str) -> &Sprite {
        self.0
            .get(name)
            .unwrap_or_else(|| panic!("there is no sprite called {name}"))
    }
}
