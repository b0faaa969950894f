//! The base: a small town with a shop, a workshop, the guild and the way into the mine.

pub mod guild;
pub mod shop;
pub mod workshop;

pub use crate::frozen::generator_1::town as map;
use crate::values::geometry::TilePos;

/// The way out to the Wilds, at the forest's edge, and the well at which characters are made.
pub const GATE: TilePos = TilePos::new(15, 18);
pub const WELL: TilePos = TilePos::new(19, 2);
