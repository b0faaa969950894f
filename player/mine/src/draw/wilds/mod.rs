//! Drawing and text for the Wilds and their dungeons.

mod contexts;
pub(super) mod creatures;
pub(super) mod dungeon;
pub(super) mod gauges;
pub(super) mod land;
pub(super) mod marks;
pub(super) mod mechanisms;
pub(super) mod sites;
pub(super) mod weather;
pub mod words;

use sunstone_mine::values::context::{Context, Lair};
use sunstone_mine::values::place::Place;

pub use self::contexts::look_of;
pub use self::gauges::summoning;
use sunstone_canvas::Colour;

use super::Biome;

/// Returns an arbitrary dungeon of a context, for looking up what they all share.
fn any_dungeon(context: Context) -> Place {
    Place::Dungeon(Lair { context, number: 1 })
}

/// The colour that a context's magic has.
fn accent(context: Context) -> Colour {
    Biome::of(any_dungeon(context)).glow
}
