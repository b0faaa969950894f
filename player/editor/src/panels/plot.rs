//! A chart's frame, and the scale between its pixels and depths and values.

use sunstone_canvas::{Canvas, Colour, Font, Rect};
use sunstone_mine::systems::balance::DESIGNED_DEPTH;
use sunstone_mine::values::place::Depth;

use crate::dragging::designed;

pub const PAPER: Colour = Colour::hex(0x12_0d_17);
/// The fewest floors that a chart can be zoomed in to.
const NARROWEST: u32 = 20;

/// The floors that a chart shows.
#[derive(Clone, Copy, PartialEq)]
pub struct Span {
    first: u32,
    last: u32,
}

impl Span {
    pub const ALL: Self = Self {
        first: 1,
        last: DESIGNED_DEPTH,
    };

    pub fn depths(self) -> impl Iterator<Item = Depth> {
        (self.first..=self.last).filter_map(Depth::new)
    }

    pub fn contains(self, depth: Depth) -> bool {
        (self.first..=self.last).contains(&depth.get())
    }

    /// Zooms out by some steps, or in, and keeps `around` where it is on the screen.
    pub fn zoomed(self, steps: i32, around: Depth) -> Self {
        let (before, around) = (
            self.last - self.first,
            around.get().clamp(self.first, self.last),
        );
        let after = ((before as f32 * 1.4f32.powi(steps)).round() as u32)
            .clamp(NARROWEST - 1, DESIGNED_DEPTH - 1);
        let first = around
            .saturating_sub((around - self.first) * after / before)
            .clamp(1, DESIGNED_DEPTH - after);
        Self {
            first,
            last: first + after,
        }
    }

    /// Slides just far enough to show a depth.
    pub fn showing(self, depth: Depth) -> Self {
        let (width, depth) = (self.last - self.first, depth.get().min(DESIGNED_DEPTH));
        let first = self.first.clamp(depth.saturating_sub(width), depth);
        Self {
            first,
            last: first + width,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Plot {
    pub area: Rect,
    /// The value at its top edge. The bottom is 0.
    pub top: f32,
    pub span: Span,
}

impl Plot {
    fn floor_width(self) -> f64 {
        f64::from(self.area.width - 1) / f64::from(self.span.last - self.span.first)
    }

    pub fn x(self, depth: u32) -> i32 {
        let floors = depth.clamp(self.span.first, self.span.last) - self.span.first;
        self.area.x + (f64::from(floors) * self.floor_width()).round() as i32
    }

    pub fn y(self, value: f32) -> i32 {
        self.area.bottom()
            - 1
            - ((value / self.top).clamp(0.0, 1.0) * (self.area.height - 1) as f32).round() as i32
    }

    pub fn depth_at(self, x: i32) -> Depth {
        let floors = (f64::from(x - self.area.x) / self.floor_width()).round() as i64;
        designed(
            (i64::from(self.span.first) + floors)
                .clamp(self.span.first.into(), self.span.last.into()),
        )
    }

    pub fn value_at(self, y: i32) -> f32 {
        (self.area.bottom() - 1 - y) as f32 * self.top / (self.area.height - 1) as f32
    }

    /// The columns that belong to some floors.
    pub fn columns(self, first: u32, last: u32) -> Rect {
        let edge = |depth: u32| {
            let floors = f64::from(depth) - f64::from(self.span.first) - 0.5;
            self.area.x
                + (floors * self.floor_width())
                    .ceil()
                    .clamp(0.0, self.area.width.into()) as i32
        };
        let (left, right) = (edge(first), edge(last.saturating_add(1)));
        Rect {
            x: left,
            width: right - left,
            ..self.area
        }
    }

    /// Draws lines across it, with `label` of each one's value beside it.
    pub fn draw_scale(self, parts: u32, label: impl Fn(f32) -> String, canvas: &mut Canvas) {
        for value in (0..=parts).map(|it| self.top * it as f32 / parts as f32) {
            canvas.wash(
                Rect {
                    y: self.y(value),
                    height: 1,
                    ..self.area
                },
                Colour::CREAM,
                0.09,
            );
            canvas.text_right(
                self.area.x - 5,
                self.y(value) - 6,
                &label(value),
                Font::Body,
                Colour::MUTED,
            );
        }
    }

    pub fn draw_depths(self, canvas: &mut Canvas) {
        let every = [2, 5, 10, 20]
            .into_iter()
            .find(|&it| f64::from(it) * self.floor_width() >= 45.0)
            .unwrap_or(50);
        let is_marked = |it: &u32| it.is_multiple_of(every) || (*it == 1 && every > 2);
        for depth in (self.span.first..=self.span.last).filter(is_marked) {
            canvas.wash(
                Rect {
                    x: self.x(depth),
                    width: 1,
                    ..self.area
                },
                Colour::CREAM,
                0.06,
            );
            let words = format!("L{depth}");
            let x = (self.x(depth) - Font::Body.width(&words) / 2).clamp(
                self.area.x - 2,
                self.area.right() - Font::Body.width(&words),
            );
            canvas.text(x, self.area.bottom() + 2, &words, Font::Body, Colour::MUTED);
        }
    }

    pub fn draw_cursor(self, depth: Depth, canvas: &mut Canvas) {
        canvas.wash(
            Rect {
                x: self.x(depth.get()),
                width: 1,
                ..self.area
            },
            Colour::CREAM,
            0.55,
        );
    }

    /// Returns the y of each column along straight lines between values at rising depths.
    pub fn trace(self, values: impl IntoIterator<Item = (u32, f32)>) -> Vec<(i32, i32)> {
        let corners: Vec<_> = values
            .into_iter()
            .map(|(depth, value)| (self.x(depth), value))
            .collect();
        let between = |pair: &[(i32, f32)]| {
            let ((left, from), (right, to)) = (pair[0], pair[1]);
            (left..right).map(move |x| {
                (
                    x,
                    self.y(from + (to - from) * (x - left) as f32 / (right - left) as f32),
                )
            })
        };
        corners
            .windows(2)
            .flat_map(between)
            .chain(corners.last().map(|it| (it.0, self.y(it.1))))
            .collect()
    }
}

/// A dashed line is thinner too.
pub fn draw_line(trace: &[(i32, i32)], colour: Colour, is_dashed: bool, canvas: &mut Canvas) {
    for (index, &(x, y)) in trace
        .iter()
        .enumerate()
        .filter(|it| !is_dashed || it.0 % 5 < 3)
    {
        let next = trace.get(index + 1).map_or(y, |it| it.1);
        let (top, height) = (y.min(next), (y - next).abs().max(1));
        canvas.fill(
            if is_dashed {
                Rect::new(x, top, 1, height)
            } else {
                Rect::new(x, top - 1, 1, height + 1)
            },
            colour,
        );
    }
}
