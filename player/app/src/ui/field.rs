//! Draws a text field, and lets the mouse place its caret and select.

use std::ops::Range;
use std::time::{Duration, Instant};

use sunstone_canvas::{Canvas, Colour, Font, Rect};
use unicode_segmentation::UnicodeSegmentation;

use super::text_field::TextField;
use super::{Gesture, Ui};

const DOUBLE_CLICK: Duration = Duration::from_millis(400);
const SELECTED: Colour = Colour::hex(0x7a_4c_2c);

fn text_area(field: Rect) -> Rect {
    Rect::new(field.x + 4, field.y + 2, field.width - 8, field.height - 4)
}

/// Breaks text into lines that fit a width, after a space where it can. Every byte is in a line.
fn wrap(text: &str, width: i32) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for (at, letter) in text.grapheme_indices(true) {
        if letter == "\n" {
            lines.push(start..at + 1);
            start = at + 1;
        } else if letter != " "
            && at > start
            && Font::Body.width(&text[start..at + letter.len()]) > width
        {
            let end = text[start..at].rfind(' ').map_or(at, |it| start + it + 1);
            lines.push(start..end);
            start = end;
        }
    }
    lines.push(start..text.len());
    lines
}

impl Ui<'_> {
    /// Draws a text field, with its label above it. Returns whether a key submitted it.
    pub fn field(
        &mut self,
        (label, hint): (&str, &str),
        field: &mut TextField,
        area: Rect,
        line: i32,
    ) -> bool {
        let gesture = self.gesture;
        let response = self.spot(label, area, line);
        self.spots
            .last_mut()
            .into_iter()
            .for_each(|it| it.is_field = true);
        let is_clicked = response.is_chosen && gesture == Some(Gesture::Click);
        self.follow_mouse(field, text_area(area), is_clicked);
        self.canvas
            .text(area.x, area.y - 13, label, Font::Body, Colour::MUTED);
        self.show_field(hint, field, area, response.has_focus);
        response.is_chosen && !is_clicked
    }

    /// Lets the mouse work a field that is not among the spots, and returns whether it was clicked.
    pub fn click_field(&mut self, label: &str, field: &mut TextField, area: Rect) -> bool {
        let is_clicked = self.is_clicked(label, area);
        self.follow_mouse(field, text_area(area), is_clicked);
        is_clicked
    }

    /// Draws a text field that takes no gestures.
    pub fn show_field(&mut self, hint: &str, field: &mut TextField, area: Rect, has_focus: bool) {
        let inner = text_area(area);
        self.canvas.well(area);
        if has_focus {
            self.canvas.outline(area, Colour::GOLD);
        }
        // The text is drawn on a copy of its place, which clips it.
        let mut clipped = Canvas::sized(inner.width, inner.height);
        clipped.paste((0, 0), self.canvas, inner);
        if field.text().is_empty() && field.preedit.is_empty() {
            clipped.text(4, 1, hint, Font::Body, Colour::MUTED.shade(0.6));
        }
        field.shown.caret = Some(draw_text(field, has_focus, &mut clipped).moved(inner.x, inner.y));
        self.canvas.paste(
            (inner.x, inner.y),
            &clipped,
            Rect {
                x: 0,
                y: 0,
                ..inner
            },
        );
    }

    fn follow_mouse(&mut self, field: &mut TextField, inner: Rect, is_clicked: bool) {
        field.shown.is_dragged =
            is_clicked || (field.shown.is_dragged && self.gesture != Some(Gesture::Release));
        let is_moved =
            is_clicked || (field.shown.is_dragged && self.gesture == Some(Gesture::Point));
        let Some((x, y)) = self.pointer.filter(|_| is_moved) else {
            return;
        };
        let (x, row, scroll) = (
            x - inner.x - 1,
            (y - inner.y - 1).div_euclid(Font::LINE),
            field.shown.scroll,
        );
        let (x, line) = if inner.height < 2 * Font::LINE {
            (x + scroll, 0)
        } else {
            (x, row + scroll)
        };
        let line = (line.max(0) as usize).min(field.shown.lines.len().saturating_sub(1));
        field.place_caret(field.offset_at(line, x).unwrap_or(0), !is_clicked);
        if is_clicked {
            let last = field
                .shown
                .last_click
                .replace((Instant::now(), field.caret));
            if last.is_some_and(|(time, at)| time.elapsed() < DOUBLE_CLICK && at == field.caret) {
                field.select_word();
                field.shown.is_dragged = false;
            }
        }
    }
}

/// Scrolls to the caret, draws the text, and returns where the caret is.
fn draw_text(field: &mut TextField, has_focus: bool, canvas: &mut Canvas) -> Rect {
    let ((width, height), mut text) = (canvas.size(), field.text().to_owned());
    text.insert_str(field.caret, &field.preedit);
    let (composed, rows) = (
        field.caret..field.caret + field.preedit.len(),
        height / Font::LINE,
    );
    let lines = if rows == 1 {
        std::iter::once(0..text.len()).collect()
    } else {
        wrap(&text, width - 6)
    };
    let caret_line = lines
        .iter()
        .rposition(|it| it.start <= composed.end)
        .unwrap_or(0);
    let stops = Font::Body.caret_stops(&text[lines[caret_line].clone()]);
    let caret_x = stops
        .iter()
        .find(|it| lines[caret_line].start + it.0 >= composed.end)
        .map_or(0, |it| it.1);

    let scroll = &mut field.shown.scroll;
    let (left, top) = if rows == 1 {
        *scroll = (*scroll)
            .min(Font::Body.width(&text) + 3 - width)
            .max(0)
            .clamp(caret_x + 2 - width, caret_x);
        (1 - *scroll, 1)
    } else {
        *scroll = (*scroll)
            .min(lines.len() as i32 - rows)
            .max(0)
            .clamp(caret_line as i32 + 1 - rows, caret_line as i32);
        (1, 1 - *scroll * Font::LINE)
    };
    for (line, row) in lines.iter().zip(0..) {
        let (words, y) = (
            text[line.clone()].trim_end_matches('\n'),
            top + row * Font::LINE,
        );
        if !(1..1 + rows * Font::LINE).contains(&y) {
            continue;
        }
        let mut mark = |bytes: &Range<usize>, (down, height), colour| {
            let bytes =
                bytes.start.saturating_sub(line.start)..bytes.end.saturating_sub(line.start);
            for columns in Font::Body.columns_of(words, &bytes) {
                canvas.fill(
                    Rect::new(
                        left + columns.start,
                        y + down,
                        columns.end - columns.start,
                        height,
                    ),
                    colour,
                );
            }
        };
        if has_focus && composed.is_empty() {
            mark(&field.selection(), (0, Font::LINE + 1), SELECTED);
        }
        mark(&composed, (Font::LINE, 1), Colour::GOLD);
        canvas.text(left, y, words, Font::Body, Colour::CREAM);
    }
    let caret = Rect::new(
        (left + caret_x - 1).min(width - 1),
        top + caret_line as i32 * Font::LINE + 1,
        1,
        10,
    );
    if has_focus {
        canvas.fill(caret, Colour::GOLD);
    }
    field.shown.lines = lines;
    caret
}
