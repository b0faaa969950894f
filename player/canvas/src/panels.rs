//! Panels, buttons and gauges for the HUD and the menus.

use crate::{Canvas, Colour, Font, Rect};

const BOARD: Colour = Colour::hex(0x24_1a_28);
const WOOD: Colour = Colour::hex(0x8a_5a_38);

#[doc(hidden)]
impl Canvas {
    /// Draws the background of a part of the HUD.
    pub fn panel(&mut self, area: Rect) {
        self.wash(area.inset(1), BOARD, 0.88);
        self.outline(area, WOOD.shade(0.8));
        self.fill(
            Rect::new(area.x + 1, area.y, area.width - 2, 1),
            WOOD.shade(1.15),
        );
        self.wash(
            Rect::new(area.x + 1, area.bottom(), area.width - 2, 1),
            Colour::NIGHT,
            0.6,
        );
    }

    /// Draws the background of a menu: a board in a timber frame with brass corners.
    pub fn frame(&mut self, area: Rect) {
        self.wash(area.moved(0, 3).inset(-1), Colour::NIGHT, 0.45);
        for row in 1..area.height - 1 {
            let tone = 1.12 - 0.3 * row as f32 / area.height as f32;
            self.fill(
                Rect::new(area.x + 1, area.y + row, area.width - 2, 1),
                BOARD.shade(tone),
            );
        }
        for (inset, tone) in [(3, 0.3), (2, 0.8), (1, 1.15), (0, 0.3)] {
            self.outline(area.inset(inset), WOOD.shade(tone));
        }
        for x in [area.x, area.right() - 6] {
            for y in [area.y, area.bottom() - 6] {
                self.fill(Rect::new(x + 1, y + 1, 4, 4), Colour::GOLD.shade(0.8));
                self.outline(Rect::new(x, y, 6, 6), WOOD.shade(0.3));
                self.fill(Rect::new(x + 2, y + 2, 1, 1), Colour::CREAM);
            }
        }
    }

    /// Draws a recessed box, for a slot or a list.
    pub fn well(&mut self, area: Rect) {
        self.fill(area.inset(1), BOARD.shade(0.6));
        self.outline(area, BOARD.shade(1.7));
        self.fill(
            Rect::new(area.x + 1, area.y, area.width - 2, 1),
            Colour::NIGHT,
        );
    }

    /// A raised button, which is lit when it has the focus.
    pub fn plate(&mut self, area: Rect, is_lit: bool) {
        let face = if is_lit {
            Colour::hex(0x94_58_2c)
        } else {
            Colour::hex(0x46_32_40)
        };
        self.fill(area.inset(1), face);
        self.fill(
            Rect::new(area.x + 1, area.y + 1, area.width - 2, 1),
            face.shade(1.35),
        );
        self.fill(
            Rect::new(area.x + 1, area.bottom() - 2, area.width - 2, 1),
            face.shade(0.65),
        );
        self.outline(area, if is_lit { Colour::GOLD } else { Colour::NIGHT });
    }

    /// Highlights a list row if it has the focus. It adds a pointer, so that colour is not the only cue.
    pub fn row(&mut self, area: Rect, has_focus: bool) {
        if has_focus {
            self.fill(area.inset(1), Colour::hex(0x4c_34_38));
            self.outline(area, Colour::GOLD.shade(0.85));
            self.pointer(area.x + 3, area.middle().1);
        }
    }

    /// A small arrowhead that points right.
    pub fn pointer(&mut self, x: i32, y: i32) {
        for step in 0..3 {
            self.fill(
                Rect::new(x + step, y - 3 + step, 1, 5 - 2 * step),
                Colour::GOLD,
            );
        }
    }

    /// A gauge that is `share` full.
    pub fn bar(&mut self, area: Rect, share: f32, colour: Colour) {
        self.fill(area.inset(1), Colour::hex(0x3a_2e_42));
        self.outline(area, Colour::NIGHT);
        let inner = area.inset(1);
        let width = (inner.width as f32 * share.clamp(0.0, 1.0)).ceil() as i32;
        let [dark, middle, light] = colour.tints();
        self.fill(Rect { width, ..inner }, middle);
        self.fill(Rect::new(inner.x, inner.y, width, 1), light);
        if inner.height > 3 {
            self.fill(Rect::new(inner.x, inner.bottom() - 1, width, 1), dark);
        }
    }

    /// Draws a key cap, aligned with a line of body text at `y`. Returns its width.
    pub fn key_cap(&mut self, x: i32, y: i32, key: &str) -> i32 {
        let cap = Rect::new(x, y, Canvas::key_width(key), 12);
        self.fill(cap.inset(1), Colour::CREAM);
        self.outline(cap, Colour::CREAM.shade(0.8));
        self.fill(
            Rect::new(x + 1, y + 10, cap.width - 2, 2),
            Colour::CREAM.shade(0.55),
        );
        self.ink(
            x + (cap.width - Font::Body.width(key)) / 2,
            y,
            key,
            Font::Body,
            BOARD,
        );
        cap.width
    }

    /// Draws a line of text on a small panel, after a key cap if there is a `key`.
    pub fn tag(&mut self, middle: i32, y: i32, key: Option<&str>, words: &str, colour: Colour) {
        let area = tag_area(middle, y, key, words);
        self.panel(area);
        let x = key.map_or(area.x + 5, |key| {
            area.x + 6 + self.key_cap(area.x + 2, y + 2, key)
        });
        self.text(x, y + 2, words, Font::Body, colour);
    }

    /// How wide [`Canvas::key_cap`] draws a key.
    pub fn key_width(key: &str) -> i32 {
        (Font::Body.width(key) + 6).max(11)
    }
}

/// Where [`Canvas::tag`] draws, which is never off the side of the screen.
pub fn tag_area(middle: i32, y: i32, key: Option<&str>, words: &str) -> Rect {
    let width = key.map_or(0, |key| Canvas::key_width(key) + 1) + Font::Body.width(words) + 10;
    Rect::new(
        (middle - width / 2).min(Canvas::WIDTH - width).max(0),
        y,
        width,
        16,
    )
}
