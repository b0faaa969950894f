//! How the Wilds and their dungeons look, and what is said of them.

pub(super) mod creatures;
pub(super) mod dungeon;
pub(super) mod gauges;
pub(super) mod land;
pub(super) mod marks;
pub(super) mod weather;
pub mod words;

use sunstone_core::mine::place::Place;
use sunstone_core::mine::wilds::lair::{Context, Lair};

pub use self::gauges::summoning;
use super::Biome;
use crate::Colour;

/// For what all of a context's dungeons have in common.
fn any_dungeon(context: Context) -> Place {
    Place::Dungeon(Lair { context, number: 1 })
}

/// The colour that a context's magic has.
fn accent(context: Context) -> Colour {
    Biome::of(any_dungeon(context)).glow
}
