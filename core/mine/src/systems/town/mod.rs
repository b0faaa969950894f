//! The base: a small town with a shop, a workshop, the guild and the way into the mine.

pub mod buildings;
pub mod guild;
pub mod parties;
pub mod requests;
pub mod shop;
pub mod workshop;

use std::sync::Arc;

use sunstone_engine::State;

use super::Mine;
use crate::content::floor::Floor;
pub use crate::frozen::generator_1::town as map;
use crate::frozen::generator_2;
use crate::values::geometry::TilePos;

/// The way out to the Wilds, at the forest's edge, and the well at which characters are made.
pub const GATE: TilePos = TilePos::new(15, 18);
pub const WELL: TilePos = TilePos::new(19, 2);

/// Whether the town has its east end. It never loses that, or the miner could be left in the forest.
pub fn has_grown(state: &State<Mine>) -> bool {
    state.editions().iter().any(|it| !it.tuning.is_classic())
}

/// The town as this game has it. All that [`map`] has is in the same place here.
pub fn map_of(state: &State<Mine>) -> Arc<Floor> {
    if has_grown(state) {
        generator_2::town()
    } else {
        map()
    }
}
