//! What a player can ask of the mine, and why it may say no.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::geometry::Direction;
use super::item::Item;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Input {
    /// Head this way until told otherwise.
    Walk(Direction),
    Stop,
    Swing,
    /// Take all that fits from the nearest pile on the ground.
    PickUp,
    Drop {
        item: Item,
        count: u32,
    },
    /// Go down the shaft, or into the mine from the base.
    Descend,
    /// Go up the ladder.
    Ascend,
    /// Begin the return channel.
    Return,
    CancelReturn,
    /// Empty the backpack into the chest.
    StoreAll,
    Repair,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    Busy,
    NoChange,
    OutOfReach,
    NotUnderground,
    BackpackFull,
    NotCarried,
    CoolingDown,
    CannotAfford,
    Undamaged,
    Bottom,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Busy => "Your hands are busy",
            Self::NoChange => "That changes nothing",
            Self::OutOfReach => "Nothing like that is in reach",
            Self::NotUnderground => "Save that for the mine",
            Self::BackpackFull => "Your backpack is full",
            Self::NotCarried => "You are not carrying that",
            Self::CoolingDown => "Not just yet",
            Self::CannotAfford => "You do not have enough for that",
            Self::Undamaged => "Your pickaxe needs no repair",
            Self::Bottom => "This is the very bottom",
        })
    }
}

/// Passes when `condition` holds, and otherwise refuses.
pub(super) fn require(condition: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(otherwise) }
}
