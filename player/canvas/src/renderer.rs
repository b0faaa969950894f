//! The trait that draws a game for the window and the tools.

use serde_json::Value;
use sunstone_engine::{Game, State, Tick, View};

use crate::{Canvas, Display};

/// A tile's coordinates in a place: east, then south.
pub type Tile = (i32, i32);

/// Debug overlays for QA. A renderer may ignore any of them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlays {
    /// Nothing is hidden by fog or darkness.
    pub is_fog_off: bool,
    /// Marks the tiles that play has changed.
    pub shows_deltas: bool,
    /// A tile to highlight.
    pub chosen: Option<Tile>,
}

/// All that a frame is drawn from.
#[non_exhaustive]
pub struct Frame<'a, G: Game> {
    /// The state and the tick.
    pub view: View<'a, G>,
    /// The events of the last 180 ticks, oldest first.
    pub recent: &'a [(Tick, G::Event)],
    /// The player's settings.
    pub display: &'a Display,
    /// The debug overlays, which are all off during play.
    pub overlays: Overlays,
}

impl<'a, G: Game> Frame<'a, G> {
    /// A frame with no overlays.
    pub fn new(view: View<'a, G>, recent: &'a [(Tick, G::Event)], display: &'a Display) -> Self {
        Self {
            view,
            recent,
            display,
            overlays: Overlays::default(),
        }
    }
}

/// Draws a game. Only [`draw`](Self::draw) is required.
///
/// Anything kept in `self` must be a cache that never changes a pixel: a replay must
/// draw what the player saw, from any tick and in any order.
pub trait Renderer: Default + 'static {
    /// The game that it draws.
    type Game: Game;

    /// Whether [`draw`](Self::draw) heeds [`Frame::overlays`]. Only then are they offered.
    const HAS_OVERLAYS: bool = false;

    /// The kinds of input and event that only move the player about. The viewer and the console hide them at first.
    const MOVEMENT_KINDS: &'static [&'static str] = &[];

    /// The parts of the state that the viewer and the console show first, by their paths in `state --json`.
    const SHOWN_STATE: &'static [&'static str] = &["live", "flags"];

    /// Draws the world and the HUD over the whole canvas, which still holds an earlier frame.
    fn draw(&mut self, frame: &Frame<'_, Self::Game>, canvas: &mut Canvas);

    /// Draws the world with no HUD, with the player `right` pixels right of the middle, and returns
    /// true. It goes behind the title screen, and its middle is a save's picture. Without it those
    /// are the whole frame, dimmed or made small.
    fn draw_scene(
        &mut self,
        _frame: &Frame<'_, Self::Game>,
        _right: i32,
        _canvas: &mut Canvas,
    ) -> bool {
        false
    }

    /// Draws a whole place from above for a report, marking what differs from `earlier`.
    fn draw_place(
        _view: View<'_, Self::Game>,
        _place: &<Self::Game as Game>::Place,
        _earlier: &State<Self::Game>,
    ) -> Option<Canvas> {
        None
    }

    /// The tile that a pixel of a frame shows, for a click in the viewer.
    fn tile_at(_frame: &Frame<'_, Self::Game>, _pixel: (i32, i32)) -> Option<Tile> {
        None
    }

    /// Describes a tile as it was generated. Returns `None` if the place has no such tile.
    fn describe_tile(
        _view: View<'_, Self::Game>,
        _place: &<Self::Game as Game>::Place,
        _tile: Tile,
    ) -> Option<String> {
        None
    }

    /// Returns what play has changed on a tile, as an object with a field for each change. `blame` calls it after every
    /// event of a log, so it should only read the state, and generate nothing.
    fn tile_changes(
        _state: &State<Self::Game>,
        _place: &<Self::Game as Game>::Place,
        _tile: Tile,
    ) -> Value {
        Value::Null
    }

    /// Returns the inputs that are being held, each as the label of its default key or as a word.
    fn held_inputs(_state: &State<Self::Game>) -> Vec<&'static str> {
        Vec::new()
    }

    /// Whether an input is of the sort that sets this timer, so that `blame` can name it.
    fn sets_timer(
        _input: &<Self::Game as Game>::Input,
        _timer: &<Self::Game as Game>::Timer,
    ) -> bool {
        false
    }

    /// Whether an event gets a mark on the timeline.
    fn is_landmark(event: &<Self::Game as Game>::Event) -> bool {
        Self::Game::is_progression(event)
    }
}
