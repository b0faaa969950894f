//! Pixels in memory, with colours, text and sprites, and the [`Renderer`] trait that draws a game
//! with them. It needs no window, so the tools draw with the very code that the player saw.

mod canvas;
mod colour;
mod display;
#[doc(hidden)]
pub mod noise;
#[doc(hidden)]
pub mod panels;
mod renderer;
#[doc(hidden)]
pub mod scaling;
mod sprite;
mod text;

pub use self::canvas::{Canvas, Rect};
#[doc(hidden)]
pub use self::canvas::{GLOWING, blend, opaque};
pub use self::colour::Colour;
pub use self::display::Display;
pub use self::renderer::{Frame, Overlays, Renderer, Tile};
pub use self::sprite::{Sheet, Sprite, Style};
pub use self::text::Font;
#[doc(hidden)]
pub use self::text::glyphs;
