//! The side panel's other page: the parts of the state that the game puts first, such as a backpack and the flags.

use serde_json::Value;
use sunstone_canvas::{Colour, Font, Rect};
use sunstone_plugin::describe::inline;
use sunstone_qa::watch::Watch;

use super::panel::{PANEL, ROOM, ROW};
use super::playback::Playback;
use crate::ui::{Gesture, Ui};

const TOP: i32 = ROOM.y + 13;
const ROWS: usize = ((ROOM.bottom() + 2 - TOP) / ROW) as usize;
/// A long value goes on to the lines under its name, up to so many.
const MOST_LINES: usize = 4;

pub struct Row {
    pub name: String,
    pub value: String,
    is_heading: bool,
}

pub struct StatePanel {
    parts: Vec<(&'static str, Watch, Vec<Row>)>,
    first_row: usize,
}

fn rows_of(name: &str, value: &Value, is_heading: bool) -> Vec<Row> {
    let row = |name: &str, value: &str, is_heading| Row {
        name: name.replace('_', " "),
        value: value.to_owned(),
        is_heading,
    };
    let text = match value {
        Value::Object(fields) if is_heading && !fields.is_empty() => {
            return [row(name, "", true)]
                .into_iter()
                .chain(
                    fields
                        .iter()
                        .flat_map(|(name, value)| rows_of(name, value, false)),
                )
                .collect();
        }
        Value::Array(items) if !items.is_empty() => {
            Vec::from_iter(items.iter().map(inline)).join(", ")
        }
        other if ["{}", "[]"].contains(&inline(other).as_str()) => "none".to_owned(),
        other => inline(other),
    };
    if Font::Body.width(name) + Font::Body.width(&text) + 14 <= ROOM.width {
        return vec![row(name, &text, is_heading)];
    }
    let mut lines = Font::Body.wrap(&text.chars().take(200).collect::<String>(), ROOM.width - 12);
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES - 1.., ["…".to_owned()]);
    }
    [row(name, "", is_heading)]
        .into_iter()
        .chain(lines.iter().map(|it| row("", it, false)))
        .collect()
}

impl StatePanel {
    pub fn new(paths: &[&'static str]) -> Self {
        Self {
            parts: paths
                .iter()
                .map(|path| (*path, Watch::new(path), Vec::new()))
                .collect(),
            first_row: 0,
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.parts.iter().flat_map(|it| &it.2)
    }

    /// Goes on a page, and returns false if that was the last.
    pub fn turn_page(&mut self) -> bool {
        let has_more = self.first_row + ROWS < self.rows().count();
        self.first_row = if has_more {
            self.first_row + ROWS - 1
        } else {
            0
        };
        has_more
    }

    pub fn run(&mut self, playback: &Playback, ui: &mut Ui<'_>) {
        for (path, watch, rows) in &mut self.parts {
            if let Some(value) = watch.look(playback.moment.state()) {
                *rows = rows_of(path.rsplit('.').next().unwrap_or(path), &value, true);
            }
        }
        if let Some(Gesture::Scroll(rows)) = ui.gesture.filter(|_| ui.points_at(PANEL)) {
            ui.takes(Gesture::Scroll(rows));
            self.first_row = self.first_row.saturating_add_signed(2 * rows as isize);
        }
        let count = self.rows().count();
        self.first_row = self.first_row.min(count.saturating_sub(ROWS));
        for (row, line) in self.rows().skip(self.first_row).take(ROWS).zip(0..) {
            let (y, indent) = (TOP + line * ROW - 1, if row.is_heading { 0 } else { 5 });
            let name = Font::Body.fit(&row.name, ROOM.width - 8);
            ui.canvas.text(
                ROOM.x + indent,
                y,
                &name,
                Font::Body,
                if row.is_heading {
                    Colour::GOLD
                } else {
                    Colour::MUTED
                },
            );
            ui.canvas
                .text_right(ROOM.right() - 3, y, &row.value, Font::Body, Colour::CREAM);
        }
        if count > ROWS {
            let along = |rows: usize| (rows * ROWS / count.max(1)) as i32 * ROW;
            ui.canvas.fill(
                Rect::new(
                    ROOM.right(),
                    TOP + along(self.first_row),
                    2,
                    along(ROWS).max(4),
                ),
                Colour::MUTED,
            );
        }
        ui.swallow_click(PANEL);
    }
}
