//! What the viewer and the replay tool both need, to look into any game's log.

#![allow(
    missing_docs,
    reason = "this module is for the sibling crates, not a public API"
)]

pub mod blame;
pub mod landmarks;
pub mod readable;
pub mod report;

use serde_json::Value;
use sunstone_core::{State, Tick, View};

use crate::{Canvas, Display, Draw};

/// A square of a place, eastward and southward.
pub type Tile = (i32, i32);

/// What is shown that the player was not shown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Lens {
    pub is_fog_off: bool,
    pub shows_deltas: bool,
    pub chosen: Option<Tile>,
}

/// All that a frame is drawn from.
pub struct Shot<'a, G: Draw> {
    pub view: View<'a, G>,
    pub recent: &'a [(Tick, G::Event)],
    pub display: &'a Display,
}

/// What the QA tools need to know of a game, besides its rules and its look.
pub trait Inspect: Draw {
    /// As [`Draw::draw`], through a lens.
    fn draw_through(
        shot: &Shot<'_, Self>,
        lens: Lens,
        cache: &mut <Self as Draw>::Cache,
        canvas: &mut Canvas,
    );

    /// The tile that a pixel of a frame shows.
    fn tile_at(shot: &Shot<'_, Self>, pixel: (i32, i32)) -> Option<Tile>;

    /// What play has changed on a tile, as an object with a field for each change. It is asked after
    /// every event of a log, so it reads the state and generates nothing.
    fn tile_changes(state: &State<Self>, place: &Self::Place, tile: Tile) -> Value;

    /// What a tile was before any play, or nothing if the place has no such tile.
    fn tile_words(view: View<'_, Self>, place: &Self::Place, tile: Tile) -> Option<String>;

    /// A whole place from above, with a ring round each tile that is not as it is in `earlier`.
    fn picture(view: View<'_, Self>, place: &Self::Place, earlier: &State<Self>) -> Canvas;

    /// The inputs that are still in force, each as the label of its usual key or as a word.
    fn held(state: &State<Self>) -> Vec<&'static str>;

    /// Whether an input is of the sort that sets this timer.
    fn sets(input: &Self::Input, timer: &Self::Timer) -> bool;

    /// Whether a progression event is worth a mark of its own on a timeline.
    fn is_landmark(event: &Self::Event) -> bool {
        Self::is_progression(event)
    }
}
