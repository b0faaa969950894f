//! The features of the Wilds and their dungeons. The mine's floors have none.

use serde::Serialize;

use crate::values::context::Spoil;
use crate::values::geometry::{Direction, TilePos};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    /// The middle of a glade.
    Cairn,
    /// Ground that a dungeon's building covers while `cairn` is marked as used.
    Foundation {
        cairn: TilePos,
    },
    Door,
    Key {
        door: TilePos,
    },
    /// It opens when all its plates have been pressed, or its levers pulled in turn.
    Gate,
    Plate {
        gate: TilePos,
    },
    Lever {
        gate: TilePos,
        sigil: u8,
        turn: u8,
    },
    /// It shows the sigils of a gate's levers, in their order.
    Tablet {
        gate: TilePos,
        sigils: [u8; 3],
    },
    Spikes {
        phase: u8,
    },
    /// A hidden trap, which springs once.
    Snare,
    /// A moving floor.
    Belt(Direction),
    Lumber,
    Urn,
    Altar,
    Hearth,
    Pillar,
    Brazier,
    Ornament(u8),
    /// The node on this tile gives a spoil in place of its ore.
    Seam(Spoil),
    /// A guard's starting tile. `Throne` is the monster's.
    Post,
    Throne,
}

impl Feature {
    /// Whether it is in the way on its tile, given which tiles have been used.
    pub fn blocks(self, at: TilePos, is_used: impl Fn(TilePos) -> bool) -> bool {
        match self {
            Self::Foundation { cairn } => is_used(cairn),
            Self::Door | Self::Gate | Self::Pillar => !is_used(at),
            Self::Cairn
            | Self::Key { .. }
            | Self::Lever { .. }
            | Self::Tablet { .. }
            | Self::Lumber
            | Self::Urn
            | Self::Altar
            | Self::Brazier
            | Self::Ornament(_) => true,
            Self::Plate { .. }
            | Self::Spikes { .. }
            | Self::Snare
            | Self::Belt(_)
            | Self::Hearth
            | Self::Seam(_)
            | Self::Post
            | Self::Throne => false,
        }
    }
}
