//! Draws a game's folded state into an RGBA buffer. It needs no window, so the replay tool draws
//! with the very code that the player saw.

mod canvas;
mod colour;
#[doc(hidden)]
pub mod mine;
mod sprite;
mod text;

pub use canvas::Canvas;
#[doc(hidden)]
pub use {canvas::Rect, colour::Colour, text::Font};

use sunstone_core::{Game, Tick, View};

/// How a game looks.
pub trait Draw: Game {
    /// What drawing keeps from frame to frame. It may only save time, and never change a pixel.
    type Cache: Default;

    /// Draws the world and the HUD over the whole canvas, from nothing but the state, the tick and
    /// the `recent` events, which are those of the last 180 ticks, oldest first.
    fn draw(
        view: View<'_, Self>,
        recent: &[(Tick, Self::Event)],
        cache: &mut <Self as Draw>::Cache,
        canvas: &mut Canvas,
    );
}
