//! The widgets that screens are made of.

use std::sync::LazyLock;

use sunstone_canvas::{Canvas, Colour, Font, Rect, Sheet, Style};

use super::{Gesture, Ui};
use crate::controls::Action;

impl Ui<'_> {
    /// Draws a framed board with a title over the dimmed game. Returns its content area.
    pub fn board(&mut self, area: Rect, title: &str) -> Rect {
        self.canvas.dim(Colour::NIGHT, 0.62);
        self.canvas.frame(area);
        let title = Font::Heading.fit(title, area.width - 24);
        self.canvas.text(
            area.x + 12,
            area.y + 10,
            &title,
            Font::Heading,
            Colour::GOLD,
        );
        Rect::new(area.x + 12, area.y + 28, area.width - 24, area.height - 52)
    }

    pub fn button(&mut self, label: &str, area: Rect, line: i32) -> bool {
        let response = self.spot(label, area, line);
        self.canvas.plate(area, response.has_focus);
        let ((x, y), words) = (area.middle(), Font::Body.fit(label, area.width - 8));
        self.canvas
            .text_centred(x, y - 6, &words, Font::Body, Colour::CREAM);
        if response.has_focus && Font::Body.width(&words) + 30 < area.width {
            self.canvas.pointer(area.x + 5, y);
        }
        response.is_chosen
    }

    /// Draws a column of buttons, each the size of the first. Returns the value of the one that was chosen.
    pub fn column<'l, T>(
        &mut self,
        choices: impl IntoIterator<Item = (&'l str, T)>,
        first: Rect,
    ) -> Option<T> {
        let mut chosen = None;
        for ((label, choice), line) in choices.into_iter().zip(0..) {
            let y = first.y + line * (first.height + 4);
            if self.button(
                label,
                Rect::new(first.x, y, first.width, first.height),
                line,
            ) {
                chosen = Some(choice);
            }
        }
        chosen
    }

    /// Draws a row of buttons that share an area. Returns the label of the one that was chosen.
    pub fn buttons<'l>(&mut self, labels: &[&'l str], area: Rect, line: i32) -> Option<&'l str> {
        let width = (area.width + 4) / labels.len() as i32;
        let place = |index| Rect::new(area.x + index * width, area.y, width - 4, area.height);
        let chosen = labels
            .iter()
            .zip(0..)
            .filter(|(label, index)| self.button(label, place(*index), line));
        chosen.last().map(|(label, _)| *label)
    }

    /// Draws key hints and a close button below a board's content area. Returns whether the screen was closed.
    pub fn footer(&mut self, room: Rect, keys: &[(Action, &str)]) -> bool {
        let (mut x, y) = (room.x, room.bottom() + 5);
        for (action, words) in keys {
            x += self.canvas.key_cap(x, y, &self.key(*action)) + 3;
            self.canvas.text(x, y, words, Font::Body, Colour::MUTED);
            x += Font::Body.width(words) + 9;
        }
        let close = Rect::new(room.right() - 56, y - 1, 58, 14);
        let colour = if self.points_at(close) {
            Colour::GOLD
        } else {
            Colour::MUTED
        };
        let width = self
            .canvas
            .key_cap(close.x + 2, y, &self.key(Action::PAUSE));
        self.canvas
            .text(close.x + width + 5, y, "Close", Font::Body, colour);
        let is_closed = self.is_clicked("Close", close) || self.takes(Gesture::Back);
        if is_closed {
            self.sound = Some("ui_back");
        }
        is_closed
    }

    /// The footer of a screen with a text field, which tells a player with a gamepad how to type.
    pub fn form_footer(&mut self, room: Rect) -> bool {
        self.footer(
            room,
            if self.is_on_pad {
                &[(Action::USE, "Type or choose")]
            } else {
                &[]
            },
        )
    }

    /// Draws tabs, right-aligned at `right`. If `turns_sideways`, left and right switch tabs too.
    pub fn tabs(&mut self, names: &[&str], (right, y): (i32, i32), turns_sideways: bool) {
        let before = self.focus.tab;
        let turned = self.gesture.take_if(|it| match *it {
            Gesture::Move(east, _) => east != 0 && turns_sideways,
            other => matches!(other, Gesture::Turn(_)),
        });
        if let Some(Gesture::Move(by, _) | Gesture::Turn(by)) = turned {
            self.focus.tab = (before as i32 + by).rem_euclid(names.len().max(1) as i32) as usize;
        }
        let width = |name: &str| Font::Body.width(name) + 12;
        let mut x = right - names.iter().map(|name| width(name) + 1).sum::<i32>();
        for (index, name) in names.iter().enumerate() {
            let area = Rect::new(x, y, width(name), 16);
            if self.is_clicked(name, area) {
                self.focus.tab = index;
            }
            let is_open = index == self.focus.tab;
            if is_open {
                self.canvas.plate(area, true);
            }
            let colour = if is_open || self.points_at(area) {
                Colour::CREAM
            } else {
                Colour::MUTED
            };
            self.canvas.text(x + 6, y + 2, name, Font::Body, colour);
            x += area.width + 1;
        }
        if self.focus.tab != before {
            (self.focus.index, self.sound) = (0, Some("ui_page"));
        }
    }

    /// Draws a setting that left and right, or a click on either arrow, changes. Returns the change in steps.
    pub fn stepper(&mut self, label: &str, value: &str, area: Rect, line: i32) -> i32 {
        let less = Rect::new(area.right() - 96, area.y, 18, area.height);
        let is_less = self.is_clicked(&format!("{label} less"), less);
        let response = self.spot(label, area, line);
        self.canvas.row(area, response.has_focus);
        let y = area.middle().1 - 6;
        self.canvas
            .text(area.x + 12, y, label, Font::Body, Colour::CREAM);
        self.canvas
            .text(less.x + 6, y, "←", Font::Body, Colour::MUTED);
        self.canvas
            .text_centred(area.right() - 49, y, value, Font::Body, Colour::GOLD);
        self.canvas
            .text_right(area.right() - 8, y, "→", Font::Body, Colour::MUTED);
        let steps = match self.gesture {
            Some(Gesture::Move(east, 0) | Gesture::Scroll(east)) if response.has_focus => east,
            _ => i32::from(response.is_chosen) - i32::from(is_less),
        };
        if steps != 0 {
            self.sound = Some("ui_move");
        }
        steps
    }
}

/// Draws one of the window's own icons, centred on a point.
pub fn draw_icon(canvas: &mut Canvas, at: (i32, i32), name: &str) {
    static ICONS: LazyLock<Sheet> =
        LazyLock::new(|| Sheet::parse(&[include_str!("../../assets/icons.txt")]));
    ICONS
        .get(name)
        .centre(canvas, at, Style::tinted(Colour::MUTED));
}
