//! What the Wilds and their dungeons are furnished with. The mine's floors have none of it.

use serde::Serialize;

use crate::mine::geometry::{Direction, TilePos};
use crate::mine::wilds::lair::Spoil;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    /// The middle of a glade.
    Cairn,
    /// Ground that a dungeon's building takes, while its cairn is used.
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
    /// Where a guard stands, and where the monster does.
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
