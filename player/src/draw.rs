//! The `Draw` trait, and the adapter that makes a `Renderer` from it.

use sunstone_canvas::{Canvas, Display, Frame, Renderer};
use sunstone_cube::Cube;
use sunstone_cube_client::CubeRenderer;
use sunstone_engine::{Game, Tick, View};
use sunstone_mine::Mine;
use sunstone_mine_client::MineRenderer;

/// How a game looks.
pub trait Draw: Game {
    /// Data kept from frame to frame for speed. It must never change a pixel.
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

/// A [`Renderer`] for any game that implements [`Draw`].
pub struct DrawRenderer<G: Draw>(<G as Draw>::Cache);

impl<G: Draw> Default for DrawRenderer<G> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<G: Draw> Renderer for DrawRenderer<G> {
    type Game = G;

    fn draw(&mut self, frame: &Frame<'_, G>, canvas: &mut Canvas) {
        G::draw(frame.view, frame.recent, frame.display, &mut self.0, canvas);
    }
}

impl Draw for Mine {
    type Cache = MineRenderer;

    fn draw(
        view: View<'_, Self>,
        recent: &[(Tick, Self::Event)],
        display: &Display,
        cache: &mut MineRenderer,
        canvas: &mut Canvas,
    ) {
        cache.draw(&Frame::new(view, recent, display), canvas);
    }
}

impl Draw for Cube {
    type Cache = CubeRenderer;

    fn draw(
        view: View<'_, Self>,
        recent: &[(Tick, Self::Event)],
        display: &Display,
        cache: &mut CubeRenderer,
        canvas: &mut Canvas,
    ) {
        cache.draw(&Frame::new(view, recent, display), canvas);
    }
}
