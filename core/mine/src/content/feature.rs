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
    /// Squeezing it swaps the membranes of its set. They are swapped while `switch` is marked as used.
    Gland {
        gate: TilePos,
        switch: TilePos,
        set: u8,
    },
    Membrane {
        gate: TilePos,
        switch: TilePos,
        set: u8,
        starts_open: bool,
    },
    /// Its gate opens when its beam passes through every crystal.
    Lens {
        gate: TilePos,
        shines: Direction,
    },
    /// A rising one slants as `/` does. It has been turned while it is marked as used.
    Mirror {
        gate: TilePos,
        starts_rising: bool,
    },
    StarCrystal {
        gate: TilePos,
    },
    /// Its gate opens when every bed has bloomed in one walk.
    Seedbed {
        gate: TilePos,
    },
    /// Its gate opens when just the wanted bowls burn, which a tablet shows.
    FireBowl {
        gate: TilePos,
        is_wanted: bool,
    },
    FireTablet {
        gate: TilePos,
    },
    /// One of four, whose order is judged only when all have been pulled.
    RiddleLever {
        gate: TilePos,
        sigil: u8,
        turn: u8,
    },
    RiddleTablet {
        gate: TilePos,
        clue: Clue,
    },
}

/// Something that is true of the order of a riddle's sigils.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Clue {
    Before(u8, u8),
    JustBefore(u8, u8),
    /// Neither comes right after the other.
    Apart(u8, u8),
    NotFirst(u8),
    NotLast(u8),
}

impl Feature {
    /// The door or the gate that it has to do with.
    pub fn lock(self) -> Option<TilePos> {
        match self {
            Self::Key { door: gate }
            | Self::Plate { gate }
            | Self::Lever { gate, .. }
            | Self::Tablet { gate, .. }
            | Self::Gland { gate, .. }
            | Self::Membrane { gate, .. }
            | Self::Lens { gate, .. }
            | Self::Mirror { gate, .. }
            | Self::StarCrystal { gate }
            | Self::Seedbed { gate }
            | Self::FireBowl { gate, .. }
            | Self::FireTablet { gate }
            | Self::RiddleLever { gate, .. }
            | Self::RiddleTablet { gate, .. } => Some(gate),
            _ => None,
        }
    }

    /// Whether it is in the way on its tile, given which tiles have been used.
    pub fn blocks(self, at: TilePos, is_used: impl Fn(TilePos) -> bool) -> bool {
        match self {
            Self::Foundation { cairn } => is_used(cairn),
            Self::Door | Self::Gate | Self::Pillar => !is_used(at),
            Self::Membrane {
                gate,
                switch,
                starts_open,
                ..
            } => !is_used(gate) && is_used(switch) == starts_open,
            Self::Cairn
            | Self::Gland { .. }
            | Self::Lens { .. }
            | Self::Mirror { .. }
            | Self::StarCrystal { .. }
            | Self::FireBowl { .. }
            | Self::FireTablet { .. }
            | Self::RiddleLever { .. }
            | Self::RiddleTablet { .. }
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
            | Self::Seedbed { .. }
            | Self::Belt(_)
            | Self::Hearth
            | Self::Seam(_)
            | Self::Post
            | Self::Throne => false,
        }
    }
}
