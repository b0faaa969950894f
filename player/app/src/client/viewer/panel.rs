//! The viewer's side panel: the latest records, or the history of one tile.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::Value;
use sunstone_canvas::{Canvas, Colour, Font, Rect, Tile};
use sunstone_engine::Tick;
use sunstone_plugin::blame::Change;
use sunstone_plugin::describe::kind_and_details;
use sunstone_plugin::erased::{AnyGame, AnyValue, Sort};
use sunstone_store::Cursor;

use super::playback::{self, Playback};
use super::{Control, Filter};
use crate::client::job::Job;
use crate::ui::{Gesture, Ui};

pub const PANEL: Rect = Rect::new(328, 40, 148, 180);
pub const ROOM: Rect = PANEL.inset(5);
pub const ROW: i32 = 10;
/// Where the list ends and the details of one record begin.
const DETAILS_Y: i32 = PANEL.bottom() - 50;
const BLUE: Colour = Colour::hex(0x70_d8_ff);

struct Line {
    at: Cursor,
    kind: String,
    details: String,
    colour: Colour,
}

impl Line {
    fn of(at: Cursor, sort: Sort, record: &Value, is_progression: bool) -> Self {
        let (kind, details) = kind_and_details(record);
        let (kind, colour) = match sort {
            Sort::Input => (format!("> {kind}"), BLUE),
            Sort::Refusal => (format!("refused: {kind}"), Colour::AMBER),
            _ if is_progression => (kind, Colour::GREEN),
            _ => (kind, Colour::CREAM),
        };
        Self {
            at,
            kind,
            details,
            colour,
        }
    }
}

fn heading(title: &str, aside: &str, canvas: &mut Canvas) {
    canvas.panel(PANEL);
    canvas.text(
        ROOM.x,
        ROOM.y - 2,
        &Font::Body.fit(title, ROOM.width),
        Font::Body,
        Colour::GOLD,
    );
    canvas.text_right(ROOM.right(), ROOM.y + 2, aside, Font::Tiny, Colour::MUTED);
}

/// Draws the lines from `top` down, with the details of the hovered one, or else of the last at or before `now`.
/// Clicking a line seeks to it.
fn list(lines: &[Line], top: i32, now: Cursor, ui: &mut Ui<'_>) -> Option<Control> {
    let (mut detailed, mut clicked) = (lines.iter().rfind(|it| it.at <= now), None);
    let last = detailed.map(|it| it.at);
    for (line, row) in lines.iter().zip(0..) {
        let area = Rect::new(PANEL.x + 2, top + row * ROW, PANEL.width - 4, ROW);
        if ui.points_at(area) {
            detailed = Some(line);
            clicked = ui.takes(Gesture::Click).then_some(Control::GoTo(line.at));
        }
        if ui.points_at(area) || Some(line.at) == last {
            ui.canvas.wash(area, Colour::GOLD, 0.16);
        }
        let is_fresh = line.at <= now
            && (Some(line.at) == last || now.tick.since(line.at.tick) < Tick::PER_SECOND);
        let (colour, y) = (
            line.colour.shade(if is_fresh { 1.0 } else { 0.7 }),
            area.y - 1,
        );
        let kind = Font::Body.fit(&line.kind, ROOM.width);
        ui.canvas.text(ROOM.x, y, &kind, Font::Body, colour);
        let x = ROOM.x + Font::Body.width(&kind) + 5;
        if ROOM.right() - x > 20 && !line.details.is_empty() {
            ui.canvas.text(
                x,
                y,
                &Font::Body.fit(&line.details, ROOM.right() - x),
                Font::Body,
                Colour::MUTED.shade(0.88),
            );
        }
    }
    ui.canvas.wash(
        Rect::new(ROOM.x, DETAILS_Y, ROOM.width, 1),
        Colour::MUTED,
        0.4,
    );
    if let Some(Line { at, details, .. }) = detailed {
        let when = format!("RECORD {}   TICK {}", at.records - 1, at.tick.0);
        ui.canvas
            .text(ROOM.x, DETAILS_Y + 3, &when, Font::Tiny, Colour::MUTED);
        let details: String = details.chars().take(200).collect();
        for (words, row) in Font::Body.wrap(&details, ROOM.width).iter().zip(0..4) {
            ui.canvas.text(
                ROOM.x,
                DETAILS_Y + 8 + row * ROW,
                words,
                Font::Body,
                Colour::CREAM,
            );
        }
    }
    ui.swallow_click(PANEL);
    clicked
}

fn rows_below(top: i32) -> usize {
    ((DETAILS_Y - top) / ROW) as usize
}

/// Draws the panel, with the buttons along its top.
pub fn tabs(shows_state: bool, ui: &mut Ui<'_>) -> Option<Control> {
    ui.canvas.panel(PANEL);
    let tabs = [
        ("LOG", "The log", Control::Log),
        ("STATE", "The state", Control::State),
        ("FILTER", "Filter the log", Control::Filter),
        ("SEARCH", "Search by a condition", Control::Search),
    ];
    let (mut x, mut pressed) = (ROOM.x - 1, None);
    for (index, (words, label, control)) in tabs.into_iter().enumerate() {
        let area = Rect::new(x, ROOM.y - 1, Font::Tiny.width(words) + 14, 11);
        x = area.right() + 1;
        ui.canvas.plate(area, index == usize::from(shows_state));
        ui.canvas
            .text(area.x + 7, area.y + 3, words, Font::Tiny, Colour::CREAM);
        if ui.points_at(area) {
            ui.canvas.wash(area.inset(1), Colour::GOLD, 0.2);
            let key = (control != Control::Log).then(|| ui.key(control.action()));
            ui.canvas.tag(
                area.middle().0,
                PANEL.y - 17,
                key.as_deref(),
                label,
                Colour::CREAM,
            );
        }
        pressed = pressed.or(ui.is_clicked(label, area).then_some(control));
    }
    pressed
}

pub fn records(playback: &Playback, filter: &Filter, ui: &mut Ui<'_>) -> Option<Control> {
    let (words, colour) = match filter.words.as_str() {
        "" if playback.game.has_overlays() => {
            ("CLICK A TILE FOR ITS PAST".to_owned(), Colour::MUTED)
        }
        "" => (String::new(), Colour::MUTED),
        words => (
            Font::Tiny.fit(&format!("ONLY {}", words.to_uppercase()), ROOM.width),
            Colour::GOLD,
        ),
    };
    ui.canvas
        .text(ROOM.x, ROOM.y + 13, &words, Font::Tiny, colour);
    let top = ROOM.y + 22;
    let latest = playback.records.iter().take(rows_below(top)).rev();
    let lines: Vec<_> = latest
        .map(|it| Line::of(it.at, it.sort, &it.json, it.is_progression))
        .collect();
    list(&lines, top, playback.cursor, ui)
}

/// A tile that has been clicked, whose history is read in the background.
pub struct Chosen {
    pub place: AnyValue,
    pub tile: Tile,
    ground: String,
    reading: Job<Result<Vec<Change>>>,
    history: Option<Result<Vec<Change>>>,
}

impl Chosen {
    pub fn new(
        game: &'static AnyGame,
        log: PathBuf,
        (place, tile): (AnyValue, Tile),
        ground: String,
    ) -> Self {
        let read = place.clone();
        Self {
            place,
            tile,
            ground,
            reading: Job::start(move |to| {
                _ = to.send(playback::tile_history(game, &log, &read, tile))
            }),
            history: None,
        }
    }

    pub fn poll(&mut self) -> bool {
        self.history = self.history.take().or_else(|| self.reading.next_result());
        self.history.is_none() && !self.reading.is_done()
    }

    pub fn run(&self, playback: &Playback, ui: &mut Ui<'_>) -> Option<Control> {
        let title = format!("{},{} on {}", self.tile.0, self.tile.1, self.place.text());
        heading(&title, "ESC: BACK", ui.canvas);
        (ui.canvas).text(
            ROOM.x,
            ROOM.y + 9,
            &Font::Body.fit(&self.ground, ROOM.width),
            Font::Body,
            Colour::CREAM,
        );
        let top = ROOM.y + 23;
        let remark = match &self.history {
            None => "Reading the log…".to_owned(),
            Some(Err(error)) => Font::Body.fit(&format!("{error:#}"), 5 * ROOM.width),
            Some(Ok(changes)) if changes.is_empty() => "Nothing in this log touches it.".to_owned(),
            Some(Ok(changes)) => {
                // Show as many as fit, around the current position.
                let (rows, past) = (
                    rows_below(top),
                    changes.partition_point(|it| it.seq < playback.cursor.records),
                );
                let first = past
                    .saturating_sub(rows - 2)
                    .min(changes.len().saturating_sub(rows));
                let lines: Vec<_> = changes[first..].iter().take(rows).map(line).collect();
                for (line, row) in lines.iter().zip(0..) {
                    let area = Rect::new(ROOM.x, top + row * ROW, ROOM.width, ROW);
                    ui.focus.targets.push((line.kind.clone(), area));
                }
                return list(&lines, top, playback.cursor, ui);
            }
        };
        ui.canvas
            .paragraph(ROOM.x, top, ROOM.width, &remark, Colour::MUTED);
        ui.swallow_click(PANEL);
        None
    }
}

fn line(change: &Change) -> Line {
    let at = Cursor {
        tick: change.tick,
        records: change.seq + 1,
    };
    let line = Line::of(at, Sort::Event, &change.event, change.is_progression);
    let by = change
        .input
        .as_ref()
        .map_or("by time alone.".to_owned(), |(tick, _, input)| {
            let (kind, details) = kind_and_details(input);
            format!(
                "by {} at tick {}.",
                format!("{kind} {details}").trim_end(),
                tick.0
            )
        });
    Line {
        kind: format!("{} {}", change.tick, line.kind),
        details: format!("{by} {}", line.details),
        ..line
    }
}
