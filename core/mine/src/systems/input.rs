//! The mine's inputs and refusals.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::journal::needs::Need;
use super::miner::tools::Upgrade;
use super::wilds::WildsInput;
use crate::content::building::Building;
use crate::content::kit::{Charm, Tool};
use crate::content::request::Request;
use crate::values::geometry::Direction;
use crate::values::item::{Item, Supply, Tier};
use crate::values::place::{Depth, Place};
use crate::values::region::Region;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Input {
    /// Walk this way until the next `Walk` or `Stop`.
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
    /// Start the return channel: stand still for a few seconds to go back to the base.
    Return,
    /// Travel to a place from the mine entrance or a working elevator.
    Travel(Place),
    /// Leave, though items in a dumbwaiter will be lost.
    Anyway(Departure),
    CancelReturn,

    PlaceTorch,
    PlaceMarker(Direction),
    LayPlank,
    PlaceCrystal,
    TakeCrystal,
    /// Switch to the fullest reserve sunstone.
    SwapSunstone,
    /// Put the emptiest stone in the sunbeam.
    PlaceInBeam,
    TakeFromBeam,
    /// Look in a cart or a relic chest.
    Search,
    LightLamppost,
    /// Repair the pickaxe, at the workshop or at a workbench.
    Repair,
    RepairElevator,
    /// Move items from the backpack into the dumbwaiter, or into the workshop's storage.
    Deposit {
        item: Item,
        count: u32,
    },
    Withdraw {
        item: Item,
        count: u32,
    },
    SendDumbwaiter,

    Sell {
        item: Item,
        count: u32,
    },
    Buy {
        supply: Supply,
        count: u32,
    },
    BuySunstone,
    FillOrder(u8),
    /// Smelt ingots, or make gear.
    Craft {
        item: Item,
        count: u32,
    },
    Forge(Tier),
    Upgrade(Upgrade),
    /// Put everything but the supplies into storage.
    StoreAll,
    ChargeSunstone(u8),
    CollectSunstone(u8),
    /// Charge every sunstone, and wait until they are full.
    Rest,
    /// Hire one of the parties that the guild contact in reach offers.
    Hire(u8),
    Wilds(WildsInput),

    UseTool(Tool),
    BuyTool(Tool),
    BuyCharm(Charm),
    /// Charms are put on and taken off in town.
    Wear(Charm),
    TakeOff(Charm),
    Build(Building),
    /// Take the museum's reward for a region's relics.
    ClaimSet(Region),
    FillRequest(Request),
    /// Read a milestone's page of the story.
    Read,
    OpenStrongbox,
    /// Send the backpack's ore home by a working elevator.
    SendFreight,
    /// Show on the screen what this needs.
    Pin(Need),
    Unpin,
    ShowEchoes(bool),
}

/// A move that can purge a floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Departure {
    Descend,
    Ascend,
    Return,
    Travel(Place),
}

impl Input {
    pub fn departure(self) -> Option<Departure> {
        match self {
            Self::Descend => Some(Departure::Descend),
            Self::Ascend => Some(Departure::Ascend),
            Self::Return => Some(Departure::Return),
            Self::Travel(place) => Some(Departure::Travel(place)),
            Self::Anyway(departure) => Some(departure),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    Busy,
    NoChange,
    OutOfReach,
    NotUnderground,
    NoRoom,
    NotCarried,
    CoolingDown,
    CannotAfford,
    Undamaged,
    Bottom,
    NoWall,
    Occupied,
    NoSuchOffer,
    NoBlueprint,
    NoElevator,
    /// The guild has closed this floor.
    Hazard(Depth),
    /// The dumbwaiter on this floor holds items, and the floor would be purged.
    WouldLoseItems(Depth),
    /// The miner is on a moving floor.
    Unsteady,
    Locked,
    ArmsFull,
    NoCampSite,
    NoCamp,
    Hunted,
    /// A site or a living dungeon occupies that land.
    Contested,
    NotKept,
    /// The tool would do nothing here.
    NothingToWorkOn,
    NotInTown,
    NoFreeSlot,
    NotBuilt,
    IncompleteSet,
    NotOutside,
    /// This monster does not accept that kind of offering.
    Spurned,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Busy => "Your hands are busy",
            Self::NoChange => "That changes nothing",
            Self::OutOfReach => "Nothing like that is in reach",
            Self::NotUnderground => "Save that for the mine",
            Self::NoRoom => "There is no room for that",
            Self::NotCarried => "You have none to use",
            Self::CoolingDown => "Not just yet",
            Self::CannotAfford => "You do not have enough for that",
            Self::Undamaged => "Your pickaxe needs no repair",
            Self::Bottom => "This is the very bottom",
            Self::NoWall => "A torch needs a free wall beside you",
            Self::Occupied => "That needs bare, dry ground",
            Self::NoSuchOffer => "That is not on offer",
            Self::NoBlueprint => "You have not found that blueprint",
            Self::NoElevator => "No working elevator goes there",
            Self::Unsteady => "Not on a moving floor",
            Self::Locked => "Its key is in another room",
            Self::ArmsFull => "You can carry no more planks",
            Self::NoCampSite => "A camp needs a hearth, or dry ground away from dungeons",
            Self::NoCamp => "You have no camp to wake at",
            Self::Hunted => "Not while something is after you",
            Self::Contested => "Something else holds this land",
            Self::NotKept => "Maintain it or claim it first",
            Self::NothingToWorkOn => "There is nothing here for it to work on",
            Self::NotInTown => "Charms are changed in town",
            Self::NoFreeSlot => "Take off another charm first",
            Self::NotBuilt => "That has not been built yet",
            Self::IncompleteSet => "The set still has gaps",
            Self::NotOutside => "That is for beyond the town gate",
            Self::Spurned => "This monster will not hear of it",
            Self::Hazard(depth) => return write!(f, "The guild has closed {depth}"),
            Self::WouldLoseItems(depth) => {
                return write!(f, "The items in the dumbwaiter on {depth} would be lost");
            }
        })
    }
}

/// Passes when `condition` holds, and otherwise refuses.
pub(crate) fn require(condition: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(otherwise) }
}
