//! A log's places and marks along a line, as SVG.

use maud::{Markup, html};
use sunstone_engine::Tick;
use sunstone_plugin::describe::escape_controls;
use sunstone_plugin::landmarks::{Landmark, Sort, stays};

/// The width in its own units.
const WIDTH: f64 = 1000.0;

pub fn sort_name(sort: Sort) -> &'static str {
    match sort {
        Sort::Place => "place",
        Sort::Progress => "progress",
        Sort::Bookmark => "bookmark",
        Sort::Crash => "crash",
    }
}

pub fn draw(landmarks: &[Landmark], [start, end]: [Tick; 2], shown: Option<Tick>) -> Markup {
    let x = |tick: Tick| {
        (tick.0.saturating_sub(start.0) as f64 * WIDTH / (end.0 - start.0).max(1) as f64).round()
    };
    html! {
        svg #timeline viewBox="-6 0 1012 74" role="img" aria-label="Where the player was, and what they achieved" {
            @for (index, (place, came, left)) in stays(landmarks, end).enumerate() {
                @let width = x(left) - x(came);
                rect .stay .other[index % 2 == 1] data-tick=(came.0) x=(x(came)) y="22" width=(width) height="28" {
                    title { (place) ", " (came) " to " (left) }
                }
                @if width > 9.0 * place.len() as f64 {
                    text x=(x(came) + width / 2.0) y="41" text-anchor="middle" { (place) }
                }
            }
            @for mark in landmarks.iter().filter(|it| it.sort != Sort::Place) {
                path class=(sort_name(mark.sort)) data-tick=(mark.tick.0) d=(format!("M{} 20l-5 -12h10z", x(mark.tick))) {
                    title { (mark.tick) " " (escape_controls(&mark.label)) }
                }
            }
            @if let Some(shown) = shown { rect .moment x=(x(shown) - 1.0) y="20" width="2" height="36" {} }
            text x="0" y="68" { (start) }
            text x=(WIDTH) y="68" text-anchor="end" { (end) }
        }
    }
}
