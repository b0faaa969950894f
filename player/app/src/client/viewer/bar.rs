//! The bottom of the viewer: the timeline, and the buttons under it.

use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_engine::Tick;
use sunstone_plugin::landmarks::{Landmark, Sort, stays};
use sunstone_store::Cursor;

use super::playback::Playback;
use super::{Control, SPEEDS, Viewer};
use crate::ui::{Gesture, Ui};

pub const BAR: Rect = Rect::new(0, 225, Canvas::WIDTH, 45);
const TRACK: Rect = Rect::new(6, 238, Canvas::WIDTH - 12, 11);
const BUTTONS_Y: i32 = 252;
const TIP_Y: i32 = BAR.y - 18;
const BLUE: Colour = Colour::hex(0x70_d8_ff);
const VIOLET: Colour = Colour::hex(0xe0_b0_ff);
/// A mark's label is shown over the picture within this many ticks of the mark.
const NEAR_TICKS: u64 = 90;

/// Each button's icon, as the heights of its pixel columns, with 0 for a gap.
const PLAY: &[i32] = &[9, 7, 5, 3, 1];
const PAUSE: &[i32] = &[7, 7, 0, 7, 7];
const BY_TICK: &[i32] = &[7, 0, 5, 3, 1];
const BY_EVENT: &[i32] = &[7, 5, 3, 1, 0, 3, 3, 3];
const BY_MARK: &[i32] = &[7, 5, 3, 1, 7, 5, 3, 1, 7];

fn colour(sort: Sort) -> Colour {
    match sort {
        Sort::Place => Colour::CREAM,
        Sort::Progress => Colour::GREEN,
        Sort::Bookmark => BLUE,
        Sort::Crash => Colour::RED,
    }
}

/// Lays buttons out from left to right.
struct Row<'a, 'b> {
    ui: &'a mut Ui<'b>,
    x: i32,
    pressed: Option<Control>,
}

impl Row<'_, '_> {
    fn button(&mut self, label: &str, width: i32, is_lit: bool, control: Control) -> Rect {
        let area = Rect::new(self.x, BUTTONS_Y, width, 15);
        self.x += width + 1;
        self.ui.canvas.plate(area, is_lit);
        if self.ui.points_at(area) {
            self.ui.canvas.wash(area.inset(1), Colour::GOLD, 0.2);
            let key = self.ui.key(control.action());
            self.ui
                .canvas
                .tag(area.middle().0, TIP_Y, Some(&key), label, Colour::CREAM);
        }
        if self.ui.is_clicked(label, area) {
            self.pressed = Some(control);
        }
        area
    }

    /// Adds an icon button. The icon is mirrored when `way` is -1.
    fn icon(&mut self, tip: &str, (columns, way): (&[i32], i64), is_lit: bool, control: Control) {
        let ((x, y), way) = (self.button(tip, 15, is_lit, control).middle(), way as i32);
        for (&height, along) in columns.iter().zip(-(columns.len() as i32) / 2..) {
            self.ui.canvas.fill(
                Rect::new(x + along * way, y - height / 2, 1, height),
                Colour::CREAM,
            );
        }
    }

    fn words(&mut self, words: &str, tip: &str, is_lit: bool, control: Control) {
        let area = self.button(tip, Font::Body.width(words) + 8, is_lit, control);
        self.ui
            .canvas
            .text(area.x + 4, area.y + 1, words, Font::Body, Colour::CREAM);
    }
}

pub fn run(viewer: &Viewer, playback: &Playback, ui: &mut Ui<'_>) -> Option<Control> {
    ui.canvas.fill(BAR, Colour::hex(0x1c_14_20));
    ui.canvas
        .fill(Rect { height: 1, ..BAR }, Colour::hex(0x8a_5a_38));
    draw_held(playback, ui.canvas);
    draw_nearby(playback, ui.canvas);
    let mut row = Row {
        ui,
        x: TRACK.x,
        pressed: None,
    };
    row.icon(
        "Previous mark",
        (BY_MARK, -1),
        false,
        Control::Landmark(false),
    );
    row.icon(
        "Previous event",
        (BY_EVENT, -1),
        false,
        Control::Event(false),
    );
    row.icon("Previous tick", (BY_TICK, -1), false, Control::Tick(-1));
    for (way, tip) in [(-1, "Play backwards"), (1, "Play")] {
        let is_on = viewer.direction == way;
        let (tip, picture) = if is_on { ("Pause", PAUSE) } else { (tip, PLAY) };
        row.icon(tip, (picture, way), is_on, Control::Play(way));
    }
    row.icon("Next tick", (BY_TICK, 1), false, Control::Tick(1));
    row.icon("Next event", (BY_EVENT, 1), false, Control::Event(true));
    row.icon("Next mark", (BY_MARK, 1), false, Control::Landmark(true));

    row.x += 3;
    row.words("-", "Slower", false, Control::Speed(-1));
    (row.ui.canvas).text_centred(
        row.x + 12,
        BUTTONS_Y + 1,
        SPEEDS[viewer.speed].1,
        Font::Body,
        Colour::GOLD,
    );
    row.x += 26;
    row.words("+", "Faster", false, Control::Speed(1));
    let now = playback.cursor.tick;
    (row.ui.canvas).text(
        row.x + 5,
        BUTTONS_Y + 1,
        &now.to_string(),
        Font::Body,
        Colour::GOLD,
    );
    let x = row.x + 9 + Font::Body.width(&now.to_string().replace('1', "0"));
    (row.ui.canvas).text(
        x,
        BUTTONS_Y + 1,
        "TICK",
        Font::Tiny,
        Colour::MUTED.shade(0.7),
    );
    (row.ui.canvas).text(
        x,
        BUTTONS_Y + 8,
        &now.0.to_string(),
        Font::Tiny,
        Colour::CREAM,
    );

    let clock = Rect::new(row.x + 2, BUTTONS_Y, 279 - row.x, 15);
    if row.ui.points_at(clock) {
        row.ui.canvas.wash(clock, Colour::GOLD, 0.2);
        let key = row.ui.key(Control::AskForTime.action());
        row.ui.canvas.tag(
            clock.middle().0,
            TIP_Y,
            Some(&key),
            "Go to a time",
            Colour::CREAM,
        );
    }
    if row.ui.is_clicked("Go to a time", clock) {
        row.pressed = Some(Control::AskForTime);
    }

    row.x = 283;
    if playback.game.has_overlays() {
        row.words(
            "Fog",
            "Fog and darkness",
            !viewer.overlays.is_fog_off,
            Control::Fog,
        );
        row.words(
            "Mask",
            "Delta mask",
            viewer.overlays.shows_deltas,
            Control::Deltas,
        );
    }
    row.words(
        "Log",
        "Inputs and events",
        viewer.shows_panel,
        Control::Panel,
    );
    row.words("Hide", "Only the picture", false, Control::Hide);
    row.x += 3;
    row.words("Take control", "Take control", false, Control::TakeOver);
    row.words("×", "Close", false, Control::Close);
    if row.ui.is_on_pad {
        draw_pad_buttons(row.ui);
    }
    row.pressed
}

/// A gamepad has no pointer to bring up the buttons' tips.
fn draw_pad_buttons(ui: &mut Ui<'_>) {
    let listed = [
        (Control::Play(1), "Play"),
        (Control::Play(-1), "Backwards"),
        (Control::Landmark(true), "Next mark"),
        (Control::Event(true), "Next event"),
        (Control::AskForTime, "Go to, search"),
        (Control::Panel, "Log"),
        (Control::TakeOver, "Take control"),
    ];
    ui.canvas
        .panel(Rect::new(4, 102, 108, 6 + 14 * listed.len() as i32));
    for ((control, words), row) in listed.into_iter().zip(0..) {
        let (key, y) = (ui.key(control.action()), 106 + 14 * row);
        ui.canvas.key_cap(8, y, &key);
        ui.canvas.text(38, y, words, Font::Body, Colour::CREAM);
    }
}

fn draw_held(playback: &Playback, canvas: &mut Canvas) {
    let held = playback
        .game
        .renderer
        .map(|it| it.held_inputs(playback.moment.state()));
    let (held, y) = (held.unwrap_or_default(), BAR.y - 15);
    if !held.is_empty() {
        canvas.text_outlined(6, y + 4, "HELD", Font::Tiny, Colour::MUTED);
    }
    held.iter()
        .fold(26, |x, key| x + canvas.key_cap(x, y, key) + 2);
}

/// Draws the label of the most important mark near the cursor, such as the player's note at the end of a report.
fn draw_nearby(playback: &Playback, canvas: &mut Canvas) {
    let is_near = |it: &&Landmark| {
        it.sort > Sort::Progress && it.tick.0.abs_diff(playback.cursor.tick.0) <= NEAR_TICKS
    };
    let Some(mark) = playback
        .landmarks
        .iter()
        .filter(is_near)
        .max_by_key(|it| it.sort)
    else {
        return;
    };
    // A long note is set wide, so that it does not hide the middle of the picture.
    let narrow = Some(Font::Body.wrap(&mark.label, 182)).filter(|it| it.len() <= 5);
    let lines = narrow.unwrap_or_else(|| Font::Body.wrap(&mark.label, 440));
    let lines = &lines[..lines.len().min(14)];
    let width = lines
        .iter()
        .map(|it| Font::Body.width(it))
        .max()
        .unwrap_or(0)
        + 12;
    let area = Rect::new(
        229 - width / 2,
        2,
        width,
        7 + Font::LINE * lines.len() as i32,
    );
    canvas.panel(area);
    canvas.outline(area, colour(mark.sort));
    canvas.paragraph(
        area.x + 6,
        area.y + 3,
        width,
        &lines.join("\n"),
        Colour::CREAM,
    );
}

#[derive(Default)]
pub struct Timeline {
    /// The zoom level, as how many times the span has been halved, and the first visible tick.
    halvings: u32,
    first: u64,
    pub is_dragged: bool,
}

impl Timeline {
    fn span(&self, playback: &Playback) -> u64 {
        ((playback.end().0 - playback.start.0) >> self.halvings).max(1)
    }

    /// Zooms in or out around the cursor, to at most about one tick per pixel.
    pub fn zoom(&mut self, by: i32, playback: &Playback) {
        let most = ((playback.end().0 - playback.start.0) * 2 / TRACK.width as u64).checked_ilog2();
        self.halvings = self
            .halvings
            .saturating_add_signed(by)
            .min(most.unwrap_or(0));
        self.first = playback
            .cursor
            .tick
            .0
            .saturating_sub(self.span(playback) / 2);
    }

    pub fn run(
        &mut self,
        playback: &Playback,
        matches: &[Cursor],
        ui: &mut Ui<'_>,
    ) -> Option<Control> {
        let (span, now) = (self.span(playback), playback.cursor.tick.0);
        if !(self.first..=self.first.saturating_add(span)).contains(&now) {
            self.first = now.saturating_sub(span / 2);
        }
        self.first = self
            .first
            .min(playback.end().0.saturating_sub(span))
            .max(playback.start.0);
        let (first, pixels) = (self.first, f64::from(TRACK.width - 1));
        let x_of = |tick: Tick| {
            let along = (tick.0 as f64 - first as f64) * pixels / span as f64;
            TRACK.x + along.round().clamp(-9.0, pixels + 9.0) as i32
        };
        self.draw(playback, x_of, ui.canvas);
        for x in matches
            .iter()
            .map(|it| x_of(it.tick))
            .filter(|x| (TRACK.x..TRACK.right()).contains(x))
        {
            ui.canvas
                .fill(Rect::new(x, TRACK.bottom() - 3, 1, 4), VIOLET);
        }

        let area = Rect::new(0, BAR.y, BAR.width, BUTTONS_Y - 1 - BAR.y);
        self.is_dragged &= !ui.takes(Gesture::Release);
        let is_clicked = ui.is_clicked("Timeline", area);
        self.is_dragged |= is_clicked;
        ui.swallow_click(BAR);
        let (x, y) = ui
            .pointer
            .filter(|&it| self.is_dragged || area.contains(it))?;
        // Over the track's top edge, the pointer snaps to the nearest mark.
        let marks = playback
            .landmarks
            .iter()
            .filter(|it| it.sort != Sort::Place && y < TRACK.y + 2);
        let mark = marks.min_by_key(|it| ((x_of(it.tick) - x).abs(), std::cmp::Reverse(it.sort)));
        let mark = mark.filter(|it| (x_of(it.tick) - x).abs() <= 3);
        let along = f64::from(x - TRACK.x).clamp(0.0, pixels) * span as f64 / pixels;
        let tick = mark.map_or(Tick(first).after(along.round() as u64), |it| it.tick);
        let place = stays(&playback.landmarks, playback.end())
            .take_while(|it| it.1 <= tick)
            .last();
        let label = mark.map(|it| it.label.as_str()).or(place.map(|it| it.0));
        let words = Font::Body.fit(&format!("{tick}  {}", label.unwrap_or_default()), 300);
        ui.canvas.tag(
            x,
            TIP_Y,
            None,
            &words,
            mark.map_or(Colour::CREAM, |it| colour(it.sort)),
        );
        (is_clicked || (self.is_dragged && ui.takes(Gesture::Point))).then_some(Control::Seek(tick))
    }

    fn draw(&self, playback: &Playback, x_of: impl Fn(Tick) -> i32, canvas: &mut Canvas) {
        canvas.well(TRACK.inset(-1));
        let now = x_of(playback.cursor.tick);
        for ((place, came, left), index) in stays(&playback.landmarks, playback.end()).zip(0..) {
            let (from, to) = (x_of(came).max(TRACK.x), (x_of(left) + 1).min(TRACK.right()));
            let shade = [Colour::hex(0x7a_50_34), Colour::hex(0x50_3a_58)][index % 2];
            canvas.fill(Rect::new(from, TRACK.y, to - from, TRACK.height), shade);
            let name = place.to_uppercase();
            if Font::Tiny.width(&name) + 4 <= to - from {
                canvas.text_centred(
                    (from + to) / 2,
                    TRACK.y + 3,
                    &name,
                    Font::Tiny,
                    Colour::CREAM,
                );
            }
        }
        canvas.wash(
            Rect::new(now, TRACK.y, TRACK.right() - now, TRACK.height),
            Colour::NIGHT,
            0.35,
        );
        for sort in [Sort::Progress, Sort::Bookmark, Sort::Crash] {
            let places = playback
                .landmarks
                .iter()
                .filter(|it| it.sort == sort)
                .map(|it| x_of(it.tick));
            for x in places.filter(|x| (TRACK.x..TRACK.right()).contains(x)) {
                (0..3).for_each(|row| {
                    canvas.fill(
                        Rect::new(x - 2 + row, TRACK.y - 6 + row, 5 - 2 * row, 2),
                        colour(sort),
                    )
                });
            }
        }
        canvas.fill(
            Rect::new(now - 1, TRACK.y - 1, 3, TRACK.height + 2),
            Colour::NIGHT,
        );
        canvas.fill(
            Rect::new(now, TRACK.y - 2, 1, TRACK.height + 4),
            Colour::GOLD,
        );
        if self.halvings > 0 {
            let words = format!("ZOOM {}X", 1u64 << self.halvings);
            canvas.text_outlined(
                TRACK.right() - Font::Tiny.width(&words),
                BAR.y - 7,
                &words,
                Font::Tiny,
                Colour::MUTED,
            );
        }
    }
}
