//! Draws a game's folded state into an RGBA buffer. It needs no window, so the replay tool draws
//! with the very code that the player saw.

mod canvas;
mod colour;
#[doc(hidden)]
pub mod cube;
mod grain;
#[doc(hidden)]
pub mod mine;
mod panels;
#[doc(hidden)]
pub mod qa;
mod sprite;
mod text;

pub use canvas::Canvas;
#[doc(hidden)]
pub use {canvas::Rect, colour::Colour, text::Font};

use std::collections::BTreeMap;

use sunstone_core::{Game, Tick, View};

/// The settings that change what a frame looks like.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Display {
    /// Lights burn evenly, and nothing flashes.
    pub reduced_flicker: bool,
    /// The camera keeps still under a blow.
    pub reduced_shake: bool,
    /// What the player presses for each action that the game names, where that is not the usual key.
    pub keys: BTreeMap<String, String>,
}

impl Display {
    /// The label of the key for an action.
    pub fn key<'a>(&'a self, action: &str, usual: &'a str) -> &'a str {
        self.keys.get(action).map_or(usual, String::as_str)
    }
}

/// How a game looks.
pub trait Draw: Game {
    /// What drawing keeps from frame to frame. It may only save time, and never change a pixel.
    type Cache: Default;

    /// Draws the world and the HUD over the whole canvas, from nothing but the state, the tick, the
    /// display settings and the `recent` events, which are those of the last 180 ticks, oldest first.
    fn draw(
        view: View<'_, Self>,
        recent: &[(Tick, Self::Event)],
        display: &Display,
        cache: &mut <Self as Draw>::Cache,
        canvas: &mut Canvas,
    );
}
