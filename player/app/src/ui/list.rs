//! A list that scrolls.

use sunstone_canvas::{Canvas, Colour, Rect};

use super::{Gesture, Response, Spot, Ui};

impl Ui<'_> {
    /// A list that scrolls to keep the focus in view. It must come before any other spot, and its
    /// rows are lines 0 and up.
    pub fn list(
        &mut self,
        area: Rect,
        labels: &[String],
        row_height: i32,
        mut row: impl FnMut(&mut Canvas, usize, Rect, Response),
    ) {
        let (count, shown) = (labels.len(), (area.height / row_height) as usize);
        let track = Rect::new(area.right() - 4, area.y, 4, area.height);
        if count > 0 {
            self.scroll(track, shown, count);
        }
        let focus = &mut *self.focus;
        if focus.index < count {
            focus.first_row = focus
                .first_row
                .clamp((focus.index + 1).saturating_sub(shown), focus.index);
        }
        let first = focus.first_row.min(count.saturating_sub(shown));
        let width = area.width - if count > shown { 6 } else { 0 };
        for (index, label) in labels.iter().enumerate() {
            let y = area.y + (index as i32 - first as i32) * row_height;
            let (place, line) = (Rect::new(area.x, y, width, row_height), index as i32);
            if (first..first + shown).contains(&index) {
                let response = self.spot(label, place, line);
                row(self.canvas, index, place, response);
            } else {
                self.spots.push(Spot {
                    label: label.clone(),
                    area: place,
                    line,
                    is_shown: false,
                    is_field: false,
                });
            }
        }
        if count > shown {
            self.scroll_bar(track, first, shown, count);
        }
    }

    fn scroll_bar(&mut self, track: Rect, first: usize, shown: usize, count: usize) {
        let share = |rows: usize| (track.height as usize * rows / count) as i32;
        let height = share(shown).max(6);
        let y = (track.y + share(first)).min(track.bottom() - height);
        self.canvas.well(track);
        self.canvas.fill(
            Rect::new(track.x + 1, y, 2, height),
            Colour::GOLD.shade(0.8),
        );
    }

    /// Scrolls for the wheel, the paging keys and the scroll bar, and keeps the focus on a row that is shown.
    fn scroll(&mut self, track: Rect, shown: usize, count: usize) {
        let is_grabbed =
            count > shown && self.points_at(track.inset(-2)) && self.takes(Gesture::Click);
        let focus = &mut *self.focus;
        focus.is_scroll_bar_held =
            is_grabbed || (focus.is_scroll_bar_held && self.gesture != Some(Gesture::Release));
        let first = match (self.gesture, self.pointer) {
            (Some(Gesture::Page(pages)), _) => {
                let rows = (pages as isize).saturating_mul(shown as isize);
                focus.index = focus.index.saturating_add_signed(rows).min(count - 1);
                return;
            }
            (Some(Gesture::Scroll(rows)), _) => {
                focus.first_row.saturating_add_signed(rows as isize)
            }
            (_, Some((_, y))) if focus.is_scroll_bar_held => {
                ((y - track.y).max(0) as usize * count / track.height as usize)
                    .saturating_sub(shown / 2)
            }
            _ => return,
        };
        focus.first_row = first.min(count.saturating_sub(shown));
        focus.index = focus
            .index
            .clamp(focus.first_row, (focus.first_row + shown).min(count) - 1);
    }
}
