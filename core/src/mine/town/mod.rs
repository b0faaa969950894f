//! The base: a small town with a shop, a workshop, the guild and the way into the mine.

pub mod guild;
pub mod shop;
pub mod workshop;

use std::sync::{Arc, LazyLock};

use super::floor::Floor;
use super::floor::drawing::Drawing;
use super::geometry::TilePos;

/// The way out to the Wilds, at the forest's edge, and the well at which characters are made.
pub const GATE: TilePos = TilePos::new(15, 18);
pub const WELL: TilePos = TilePos::new(19, 2);

pub fn map() -> Arc<Floor> {
    static MAP: LazyLock<Arc<Floor>> =
        LazyLock::new(|| Arc::new(Drawing(include_str!("../../../assets/town.txt")).to_floor()));
    Arc::clone(&MAP)
}
