//! Measures, wraps and draws text.

mod direction;
pub mod glyphs;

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

impl Font {
    /// The line height of body text.
    pub const LINE: i32 = 11;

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
    pub fn ink(&mut self, x: i32, y: i32, text: &str, font: Font, colour: Colour) {
        for placed in font.lay_out(text) {
            let left = x + placed.columns.start;
            for &(dx, dy, opacity) in &font.glyph(placed.letter).dots {
                match opacity {
                    255 => self.put(left + dx, y + dy, colour),
                    _ => self.blend(left + dx, y + dy, colour, f32::from(opacity) / 255.0),
                }
            }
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

    fn picture(text: &str) -> Canvas {
        let mut canvas = Canvas::sized(120, 14);
        canvas.ink(0, 0, text, Font::Body, Colour::CREAM);
        canvas
    }

    #[test]
    fn letters_with_no_font_are_told_apart_and_none_is_a_question_mark() {
        let pictures = ["?", "", "ก", "ข", "א", "ב", "💎"].map(picture);
        for (index, one) in pictures.iter().enumerate() {
            assert!(!pictures[..index].contains(one), "{index}");
        }
    }

    #[test]
    fn hebrew_runs_from_right_to_left_and_so_does_its_caret() {
        let shown: String = Font::Body
            .lay_out("a אב(ג) 12")
            .iter()
            .map(|it| it.letter)
            .collect();
        assert_eq!(shown, "a 12 (ג)בא");
        assert_eq!(Font::Body.caret_stops("אב"), [(0, 20), (2, 10), (4, 0)]);
        assert_eq!(Font::Body.caret_stops(""), [(0, 0)]);
    }
}
