//! Changing a curve's points, by the mouse and by keys.

use sunstone_app::ui::{Gesture, Ui};
use sunstone_engine::Hundredths;
use sunstone_mine::content::tuning::bounded::Points;
use sunstone_mine::systems::balance::DESIGNED_DEPTH;
use sunstone_mine::values::place::Depth;

use crate::panels::{self, Plot};
use crate::{BalanceEditor, catalog, points};

/// How near to a point a click must be to take hold of it, in pixels.
const REACH: i32 = 6;

pub struct Drag {
    /// The curve before the button went down, and with the point that this may have added.
    before: Points,
    start: Points,
    point: (Depth, Hundredths),
    pointer: (i32, i32),
    /// The scale stays as it is until the drag ends.
    plot: Plot,
    moves_all: bool,
}

/// Returns the least of 1, 2, 4, 6 and 8 times a power of ten that is no less than `value`.
pub fn round_up(value: u64) -> u64 {
    let tops = (0..19).flat_map(|power| [1, 2, 4, 6, 8].map(|it| it * 10u64.pow(power)));
    tops.into_iter().find(|&it| it >= value).unwrap_or(value)
}

pub fn designed(depth: i64) -> Depth {
    Depth::new(depth.clamp(1, DESIGNED_DEPTH.into()) as u32).unwrap_or(Depth::FIRST)
}

impl BalanceEditor {
    /// A weight is shown from 0 to 100, and any other curve with some room above it.
    pub(crate) fn plot(&self) -> Plot {
        let curves = || {
            [&self.document.tuning, &self.document.was]
                .into_iter()
                .filter_map(|it| it.curve(&self.key))
        };
        let highest = curves()
            .flat_map(|it| it.points())
            .map(|it| it.1.0)
            .max()
            .unwrap_or(0);
        let limit = curves().map(|it| it.limits().end().0).max().unwrap_or(100);
        let top = if catalog::is_a_weight(&self.key) {
            limit
        } else {
            round_up((highest + highest / 4).max(100)).min(limit)
        };
        self.drag.as_ref().map_or(
            Plot {
                area: panels::CURVE,
                top: top as f32,
                span: self.span,
            },
            |it| it.plot,
        )
    }

    /// The least change that the mouse or a key makes, in hundredths.
    fn grain(&self) -> i64 {
        match self.plot().top as u64 {
            ..=400 => 2,
            401..=2_000 => 10,
            _ => 100,
        }
    }

    fn within_limits(&self, value: i64) -> Hundredths {
        let limits = self
            .document
            .tuning
            .curve(&self.key)
            .map_or(Hundredths::ZERO..=Hundredths::ZERO, |it| it.limits());
        Hundredths(value.max(0).unsigned_abs()).clamp(*limits.start(), *limits.end())
    }

    fn value_at(&self, y: i32) -> Hundredths {
        let plot = self.plot();
        self.within_limits(
            (plot.value_at(y).min(plot.top) / self.grain() as f32).round() as i64 * self.grain(),
        )
    }

    pub(crate) fn point_near(&self, (x, y): (i32, i32)) -> Option<(Depth, Hundredths)> {
        let plot = self.plot();
        let distance = |&(depth, value): &(Depth, Hundredths)| {
            (plot.x(depth.get()) - x).pow(2) + (plot.y(value.0 as f32) - y).pow(2)
        };
        let shown = self
            .points()
            .into_iter()
            .filter(|it| self.span.contains(it.0));
        shown
            .min_by_key(distance)
            .filter(|it| distance(it) <= REACH * REACH)
    }

    pub(crate) fn handle_mouse(&mut self, ui: &mut Ui<'_>) {
        let (plot, Some(pointer)) = (self.plot(), ui.pointer) else {
            self.hovered = None;
            // The button can be let go outside the window.
            return self
                .drag
                .take_if(|_| ui.takes(Gesture::Release))
                .into_iter()
                .for_each(|it| self.document.commit(&self.key, it.before));
        };
        let (is_on_curve, near) = (
            plot.area.inset(-REACH).contains(pointer),
            self.point_near(pointer),
        );
        match ui.gesture {
            Some(Gesture::Click) if is_on_curve && self.drag.is_none() => {
                self.take_hold(pointer, near, ui.is_shifted)
            }
            Some(Gesture::Click) if panels::is_on_a_chart(pointer) => {
                (self.depth, self.point) = (plot.depth_at(pointer.0), None)
            }
            Some(Gesture::RightClick { .. }) if self.drag.is_none() => {
                near.into_iter().for_each(|it| self.remove_point(it.0))
            }
            Some(Gesture::Scroll(steps))
                if self.drag.is_none() && panels::is_on_a_chart(pointer) =>
            {
                self.span = self.span.zoomed(steps, plot.depth_at(pointer.0));
                (self.depth, self.hovered) = (plot.depth_at(pointer.0), None);
            }
            Some(Gesture::Point) if self.drag.is_some() => self.drag_to(pointer),
            Some(Gesture::Release) => self
                .drag
                .take()
                .into_iter()
                .for_each(|it| self.document.commit(&self.key, it.before)),
            _ => {}
        }
        if matches!(ui.gesture, Some(Gesture::Point | Gesture::Click)) {
            self.hovered = (panels::is_on_a_chart(pointer) && self.drag.is_none())
                .then(|| plot.depth_at(pointer.0));
        }
    }

    /// A click away from any point adds one, unless the whole curve is to move.
    fn take_hold(
        &mut self,
        pointer: (i32, i32),
        near: Option<(Depth, Hundredths)>,
        moves_all: bool,
    ) {
        let (before, plot) = (self.points(), self.plot());
        let point = near.unwrap_or((plot.depth_at(pointer.0), self.value_at(pointer.1)));
        let start = if moves_all {
            before.clone()
        } else {
            points::with(&before, point)
        };
        (self.depth, self.point) = (point.0, (!moves_all).then_some(point.0));
        self.try_out(start.clone());
        self.drag = Some(Drag {
            before,
            start,
            point,
            pointer,
            plot,
            moves_all,
        });
    }

    fn drag_to(&mut self, (x, y): (i32, i32)) {
        let Some(drag) = &self.drag else { return };
        let ((from, value), plot) = (drag.point, drag.plot);
        let depth = plot.depth_at(plot.x(from.get()) + x - drag.pointer.0);
        let points = if drag.moves_all {
            shifted(&drag.start, i64::from(depth.get()) - i64::from(from.get()))
        } else {
            // A hand that moves sideways wavers a little, and the value is then kept exactly.
            let rise = y - drag.pointer.1;
            let value = if rise.abs() <= 1 {
                value
            } else {
                self.value_at(plot.y(value.0 as f32) + rise)
            };
            points::with(&points::without(&drag.start, from), (depth, value))
        };
        (self.depth, self.point) = (depth, self.point.map(|_| depth));
        self.try_out(points);
    }

    /// Gives up a drag, and returns whether there was one.
    pub(crate) fn cancel_drag(&mut self) -> bool {
        let Some(drag) = self.drag.take() else {
            return false;
        };
        self.try_out(drag.before.clone());
        self.document.commit(&self.key, drag.before);
        true
    }

    /// Moves the chosen point, or without one the depth that is looked at. A point stops short of its neighbours.
    pub(crate) fn nudge(&mut self, floors: i64, grains: i64) {
        let (points, from) = (self.points(), self.depth());
        let Some(&(depth, value)) = points.iter().find(|it| Some(it.0) == self.point) else {
            (self.depth, self.hovered) = (designed(i64::from(from.get()) + floors), None);
            return;
        };
        let others = points::without(&points, depth);
        let neighbours = || others.iter().map(|it| i64::from(it.0.get()));
        let from = i64::from(depth.get());
        let above = neighbours().filter(|&it| it < from).max().unwrap_or(0);
        let below = neighbours().find(|&it| it > from).unwrap_or(i64::MAX);
        let to = designed((from + floors).clamp(above + 1, below - 1));
        let value = self.within_limits(value.0 as i64 + grains * self.grain());
        self.change(points::with(&others, (to, value)));
        self.choose_point(to);
    }

    fn choose_point(&mut self, depth: Depth) {
        (self.point, self.depth, self.hovered) = (Some(depth), depth, None);
    }

    /// Chooses the next point, or with -1 the one before.
    pub(crate) fn turn_point(&mut self, way: i32) {
        let mut depths: Vec<_> = self
            .points()
            .iter()
            .map(|it| it.0)
            .filter(|it| it.get() <= DESIGNED_DEPTH)
            .collect();
        if way < 0 {
            depths.reverse();
        }
        let next = depths
            .iter()
            .skip_while(|it| Some(**it) != self.point)
            .nth(1);
        next.or(depths.first())
            .into_iter()
            .for_each(|&it| self.choose_point(it));
    }

    /// Adds a point on the curve, at the depth that is looked at.
    pub(crate) fn add_point(&mut self) {
        let depth = self.depth();
        if let Some(value) = self.document.tuning.curve(&self.key).map(|it| it.at(depth)) {
            self.change(points::with(&self.points(), (depth, value)));
            self.choose_point(depth);
        }
    }

    pub(crate) fn remove_point(&mut self, depth: Depth) {
        self.change(points::without(&self.points(), depth));
        self.point = None;
    }
}

/// Moves every point down by some floors, or up. The curve is cut off at the first floor.
fn shifted(points: &Points, floors: i64) -> Points {
    let moved = |&(depth, value): &(Depth, Hundredths)| (i64::from(depth.get()) + floors, value);
    let (above, below): (Vec<_>, Vec<_>) = points.iter().map(moved).partition(|it| it.0 < 1);
    let at_the_top = above.last().map(|&(from, start)| match below.first() {
        Some(&(to, end)) => (
            1,
            Hundredths(
                (start.0 * (to - 1).unsigned_abs() + end.0 * (1 - from).unsigned_abs())
                    / (to - from).unsigned_abs(),
            ),
        ),
        None => (1, start),
    });
    let mut points: Points = at_the_top
        .into_iter()
        .chain(below)
        .filter_map(|(depth, value)| Some((Depth::new(depth.try_into().ok()?)?, value)))
        .collect();
    points.dedup_by_key(|it| it.0);
    points
}
