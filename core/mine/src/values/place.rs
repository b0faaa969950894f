//! Where the miner can be: the base, a floor at some depth, the Wilds or a dungeon.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::context::Lair;

/// How far down a floor is. The first floor is 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Depth(NonZeroU32);

impl Depth {
    pub const FIRST: Self = Self(NonZeroU32::MIN);
    const FLOORS_PER_MILESTONE: u32 = 10;

    pub fn new(depth: u32) -> Option<Self> {
        NonZeroU32::new(depth).map(Self)
    }

    pub fn get(self) -> u32 {
        self.0.get()
    }

    pub fn below(self) -> Option<Self> {
        self.0.checked_add(1).map(Self)
    }

    pub fn above(self) -> Option<Self> {
        Self::new(self.get() - 1)
    }

    /// The nearest milestone that is no deeper than this floor.
    pub fn milestone_above(self) -> Option<Self> {
        Self::new(self.get() - self.get() % Self::FLOORS_PER_MILESTONE)
    }

    /// Whether this is a milestone floor, whose mask is never purged.
    pub fn is_milestone(self) -> bool {
        self.get().is_multiple_of(Self::FLOORS_PER_MILESTONE)
    }
}

impl fmt::Display for Depth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("L{}", self.0))
    }
}

impl FromStr for Depth {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.strip_prefix(['L', 'l']).unwrap_or(text);
        number.parse().map(Self).map_err(|_| {
            format!(
                "{text:?} is not a depth: give a whole number from 1 to {}",
                u32::MAX
            )
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub enum Place {
    Base,
    Floor(Depth),
    Wilds,
    Dungeon(Lair),
}

named_when_readable!(Place);

impl Place {
    pub fn depth(self) -> Option<Depth> {
        match self {
            Self::Floor(depth) => Some(depth),
            _ => None,
        }
    }

    pub fn lair(self) -> Option<Lair> {
        match self {
            Self::Dungeon(lair) => Some(lair),
            _ => None,
        }
    }

    /// Whether it is past the town gate, where the miner can be hurt.
    pub fn is_outside(self) -> bool {
        matches!(self, Self::Wilds | Self::Dungeon(_))
    }

    /// Whether it is under the sky, and so needs no exploring.
    pub fn is_open_air(self) -> bool {
        matches!(self, Self::Base | Self::Wilds)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Base => f.pad("base"),
            Self::Floor(depth) => depth.fmt(f),
            Self::Wilds => f.pad("wilds"),
            Self::Dungeon(lair) => lair.fmt(f),
        }
    }
}

impl FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unknown = |_| {
            format!(
                "{text:?} is not a place: give base, wilds, a floor such as L12, or a dungeon such as nest-1"
            )
        };
        match text {
            "base" => Ok(Self::Base),
            "wilds" => Ok(Self::Wilds),
            _ => (text.parse().map(Self::Floor))
                .or_else(|_| text.parse().map(Self::Dungeon))
                .map_err(unknown),
        }
    }
}
