//! The isometric camera. Its position is computed from the state and the recent events alone.

use std::f32::consts::TAU;
use std::ops::Range;

use sunstone_canvas::Canvas;
use sunstone_canvas::noise::{ease, wave, whole_part};
use sunstone_cube::body::{self, PAN_TICKS, Pose};
use sunstone_cube::geometry::WORLD_SQUARES;
use sunstone_cube::people;
use sunstone_cube::rolling::Cutscene;
use sunstone_cube::works::Stop;
use sunstone_cube::world::World;
use sunstone_cube::{Cube, Event, checkpoint};
use sunstone_engine::{Tick, View};

use super::motion::share;
use super::space::{EAST, Point, Quad, SOUTH, UP};

/// How long the camera takes to follow a move. It is three rolls, so that steady rolling gives a smooth glide.
const FOLLOWING_TICKS: u32 = 42;
/// A square's edge in pixels across the screen, and a cube's edge in pixels up it.
const EDGE_PIXELS: f32 = 16.0;

#[derive(Debug, Clone, Copy)]
pub struct Camera {
    /// The screen offsets of one square east, and of one square south.
    east: (f32, f32),
    south: (f32, f32),
    /// The screen offset of one square of height.
    rise: f32,
    /// The screen position of the world's origin, rounded to a pixel so that nothing shimmers.
    origin: (f32, f32),
    /// The first row of the screen that it shows, and the one after its last.
    rows: (f32, f32),
}

impl Camera {
    /// Makes a camera that shows `focus` at the pixel `x`, `y`.
    pub fn new(focus: Point, (x, y): (i32, i32), zoom: f32, turns: f32) -> Self {
        let rise = EDGE_PIXELS * zoom;
        let axis = |axis: Point| {
            let it = axis.turned((EAST, SOUTH), turns);
            ((it.x - it.y) * rise, (it.x + it.y) * rise / 2.0)
        };
        let camera = Self {
            east: axis(EAST),
            south: axis(SOUTH),
            rise,
            origin: (0.0, 0.0),
            rows: (0.0, Canvas::HEIGHT as f32),
        };
        let (across, down) = camera.show(focus);
        Self {
            origin: (x as f32 - across.round(), y as f32 - down.round()),
            ..camera
        }
    }

    /// Makes a camera that follows the player, drawn `right` pixels right of the middle.
    pub fn following(view: View<'_, Cube>, recent: &[(Tick, Event)], right: i32) -> Self {
        let world = World::of(view.state);
        let (live, now, world) = (view.state.live(), view.now, world);
        let (mut focus, mut zoom, mut turns) = (trailing(view, recent), 1.0, 0.0);
        // Eases from 0 to 1 over the first `ticks`, and back to 0 over the last.
        let visit = |began: Tick, ends: Tick, ticks: u32| {
            ease(now.since(began).min(ends.since(now)) as f32 / ticks as f32)
        };
        match live.pose {
            Pose::Respawning { from, began, ends } => {
                focus = Point::on(from).mix(focus, ease(now.since(began) as f32 / 36.0));
                zoom += 0.5 * visit(began.after(22u32), ends, 20);
            }
            Pose::Watching {
                sight: Cutscene::Lift(lift),
                began,
                ends,
            } => {
                if let Some(lift) = world.lifts.get(usize::from(lift)) {
                    focus = focus.mix(
                        Point::on(lift.at.at(lift.height(Stop::Near))),
                        visit(began, ends, PAN_TICKS),
                    );
                }
            }
            Pose::Watching {
                sight: Cutscene::Reveal,
                began,
                ends,
            } => {
                let (zone, away) = (world.illusion, visit(began, ends, 70));
                focus = focus.mix(
                    Point::on(zone.0.at(35)).mix(Point::on(zone.1.at(35)), 0.5),
                    away,
                );
                zoom -= 0.3 * away;
                turns = ease(share(
                    now,
                    began.after(30u32),
                    Tick(ends.0.saturating_sub(30)),
                ))
                .fract();
            }
            Pose::Watching {
                sight: Cutscene::Ending,
                began,
                ends,
            } => {
                let (middle, away) = (
                    f32::from(WORLD_SQUARES) / 2.0,
                    visit(began.after(90u32), ends, 170),
                );
                focus = focus.mix(Point::new(middle, middle, 2.0), away);
                zoom /= 1.0 + 3.7 * away;
            }
            _ => {}
        }
        focus = focus + toward_speaker(view, recent);
        Self::new(
            focus + UP * 0.5,
            (Canvas::WIDTH / 2 + right, Canvas::HEIGHT / 2),
            zoom,
            turns,
        )
    }

    /// The same view, of which only these rows are drawn.
    pub fn cropped(self, rows: &Range<i32>) -> Self {
        Self {
            rows: (rows.start as f32, rows.end as f32),
            ..self
        }
    }

    /// Projects a world vector to a screen offset.
    pub fn reach(&self, step: Point) -> (f32, f32) {
        (
            step.x * self.east.0 + step.y * self.south.0,
            step.x * self.east.1 + step.y * self.south.1 - step.z * self.rise,
        )
    }

    pub fn show(&self, point: Point) -> (f32, f32) {
        let (across, down) = self.reach(point);
        (self.origin.0 + across, self.origin.1 + down)
    }

    pub fn pixel(&self, point: Point) -> (i32, i32) {
        let (x, y) = self.show(point);
        (x.clamp(-1e6, 1e6) as i32, y.clamp(-1e6, 1e6) as i32)
    }

    /// Returns the world point at height `z` that a pixel shows.
    pub fn point(&self, (x, y): (i32, i32), z: f32) -> Point {
        let (across, down) = (
            x as f32 + 0.5 - self.origin.0,
            y as f32 + 0.5 - self.origin.1 + z * self.rise,
        );
        let scale = 1.0 / (self.east.0 * self.south.1 - self.east.1 * self.south.0);
        Point::new(
            (across * self.south.1 - down * self.south.0) * scale,
            (down * self.east.0 - across * self.east.1) * scale,
            z,
        )
    }

    /// Whether anything within `margin` squares of an upright line could be on the screen.
    pub fn sees(&self, foot: Point, tall: f32, margin: f32) -> bool {
        let ((x, y), margin) = (self.show(foot), margin * 1.5 * self.rise);
        x > -margin
            && x < Canvas::WIDTH as f32 + margin
            && y > self.rows.0 - margin
            && y - tall * self.rise < self.rows.1 + margin
    }

    /// Visits each pixel of a quad that faces the camera, with how far across and down the quad it is.
    #[inline]
    pub fn scan(&self, quad: &Quad, mut visit: impl FnMut(i32, i32, f32, f32)) {
        self.scan_rows(quad, |y, columns, (across, down), pace| {
            for (x, count) in columns.zip(0_u16..) {
                visit(
                    x,
                    y,
                    across + pace.0 * f32::from(count),
                    down + pace.1 * f32::from(count),
                );
            }
        });
    }

    /// As `scan`, a row at a time. `visit` gets the row, its columns, the first pixel's position on
    /// the quad, and the step per pixel.
    #[inline]
    pub fn scan_rows(
        &self,
        quad: &Quad,
        mut visit: impl FnMut(i32, Range<i32>, (f32, f32), (f32, f32)),
    ) {
        let (across, down) = (self.reach(quad.across), self.reach(quad.down));
        let area = across.0 * down.1 - across.1 * down.0;
        if area < 0.01 {
            return;
        }
        let (left, top) = self.show(quad.corner);
        let (per_x, per_y) = (
            (down.1 / area, -across.1 / area),
            (-down.0 / area, across.0 / area),
        );
        let first = (top + across.1.min(0.0) + down.1.min(0.0)).max(self.rows.0) as i32;
        let last = (top + across.1.max(0.0) + down.1.max(0.0)).min(self.rows.1 - 1.0) as i32;
        let slowness = |pace: f32| 1.0 / if pace == 0.0 { 1e-9 } else { pace };
        let slowness = (slowness(per_x.0), slowness(per_x.1));
        for y in first..last + 1 {
            let below = y as f32 + 0.5 - top;
            let (mut from, mut to) = (-left, Canvas::WIDTH as f32 - left);
            // Adjacent quads overlap slightly, so that rounding leaves no crack between them.
            for (start, slowness) in [(below * per_y.0, slowness.0), (below * per_y.1, slowness.1)]
            {
                let (one, other) = ((-0.002 - start) * slowness, (1.002 - start) * slowness);
                let (low, high) = if one < other {
                    (one, other)
                } else {
                    (other, one)
                };
                (from, to) = (
                    if low > from { low } else { from },
                    if high < to { high } else { to },
                );
            }
            let column = |right: f32| whole_part(right + left + 0.5, Canvas::WIDTH as f32);
            let columns = column(from)..column(to);
            let right = columns.start as f32 + 0.5 - left;
            if !columns.is_empty() {
                visit(
                    y,
                    columns,
                    (
                        right * per_x.0 + below * per_y.0,
                        right * per_x.1 + below * per_y.1,
                    ),
                    per_x,
                );
            }
        }
    }
}

/// Where the player is, less the part of each recent move that the camera has yet to follow.
fn trailing(view: View<'_, Cube>, recent: &[(Tick, Event)]) -> Point {
    let is_this_life = |it: &&(Tick, Event)| {
        !matches!(it.1, Event::Checkpoint(checkpoint::Event::Respawned { .. }))
    };
    let events = recent.iter().rev().take_while(is_this_life);
    events.fold(
        Point::on(view.state.live().standing.at),
        |focus, (tick, event)| match *event {
            Event::Body(body::Event::Moved { taken, lands }) => {
                let part = share(view.now, *tick, lands.max(tick.after(FOLLOWING_TICKS)));
                focus
                    - (Point::on(taken.to) - Point::on(taken.from))
                        * (1.0 - part + wave(part) / TAU)
            }
            _ => focus,
        },
    )
}

/// Returns the camera's shift during a conversation, which keeps both speakers in view below the slate.
fn toward_speaker(view: View<'_, Cube>, recent: &[(Tick, Event)]) -> Point {
    let live = view.state.live();
    let eased = |since: Tick| ease(view.now.since(since) as f32 / 24.0);
    let ended = |(tick, event): &(Tick, Event)| match *event {
        Event::People(people::Event::TalkEnded { person, .. }) => {
            Some((person, 1.0 - eased(*tick)))
        }
        _ => None,
    };
    let talk = match live.pose {
        Pose::Talking(talk) => Some((talk.person, eased(talk.began))),
        _ => recent.iter().rev().find_map(ended),
    };
    talk.and_then(|(person, part)| {
        let speaker = World::of(view.state).people.get(usize::from(person))?;
        let (at, way, rolled) = speaker.patrol(people::patrol_clock(live, person, view.now));
        let speaker = Point::on(at) + Point::toward(way) * (rolled as f32 / 100.0);
        Some(((speaker - Point::on(live.standing.at)) * 0.5 + UP * 2.6) * part)
    })
    .unwrap_or_default()
}
