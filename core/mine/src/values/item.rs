//! The things that can be carried, and piles of them.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sunstone_engine::Misfit;

use super::context::Spoil;
use super::ore::Ore;

named_enum! {
    /// A weight class. Each has a share of the backpack's slots, past which the miner slows down.
    Weight {
        Light = "light",
        Medium = "medium",
        Heavy = "heavy",
    }
}

/// An item's sprite is `item_NAME`.
pub struct ItemRow {
    /// The first schema that can store it.
    pub schema: u32,
    /// The description that the player sees.
    pub purpose: &'static str,
}

const ELEVATOR_PART: &str = "A part for repairing an elevator.";

table! {
    /// What the shop sells, if the tuning gives it a price.
    Supply: ItemRow {
        Torch = "torch" { schema: 1, purpose: "Lights the ground before a wall, for some minutes." },
        Plank = "plank" { schema: 1, purpose: "Bridges one tile of a chasm." },
        Fuel = "fuel" { schema: 1, purpose: "Lights an old lamppost." },
        Cog = "cog" { schema: 1, purpose: ELEVATOR_PART },
        Lens = "lens" { schema: 1, purpose: ELEVATOR_PART },
        Runestone = "runestone" { schema: 1, purpose: ELEVATOR_PART },
    }
}

named_enum! {
    /// What the workshop makes from ingots: for the guild's parties, and the last two for elevators.
    Gear {
        Respirator = "respirator",
        Pump = "pump",
        Sword = "sword",
        Armour = "armour",
        Trinket = "trinket",
        Beam = "beam",
        Chain = "chain",
    }
}

table! {
    /// What the workshop makes for the Wilds.
    Token: ItemRow {
        Stake = "stake" { schema: 2, purpose: "Claims a glade in the Wilds, at its standing stone." },
        Votive = "votive" { schema: 2, purpose: "An offering, for a dungeon's altar or a fallen monster." },
    }
}

/// A grade of pickaxe, from 1 to 5.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Tier(u8);

impl Tier {
    pub const ALL: [Self; 5] = [Self(1), Self(2), Self(3), Self(4), Self(5)];
    pub const FIRST: Self = Self(1);

    pub fn get(self) -> u32 {
        self.0.into()
    }

    /// Returns its index in the tuning's lists.
    pub fn index(self) -> usize {
        usize::from(self.0 - 1)
    }
}

impl TryFrom<u8> for Tier {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        (1..=5)
            .contains(&number)
            .then_some(Self(number))
            .ok_or("a tier is from 1 to 5")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub enum Item {
    Ore(Ore),
    Ingot(Ore),
    Supply(Supply),
    Gear(Gear, Ore),
    /// A spare copy of a blueprint that is already known.
    Blueprint(Tier),
    Spoil(Spoil),
    Token(Token),
}

named_when_readable!(Item);

impl Item {
    pub const TORCH: Self = Self::Supply(Supply::Torch);
    pub const STAKE: Self = Self::Token(Token::Stake);
    pub const VOTIVE: Self = Self::Token(Token::Votive);

    pub fn all() -> impl Iterator<Item = Self> {
        let ores = || Ore::ALL.iter().copied();
        let metals = move || ores().filter(|ore| ore.is_metal());
        let gear =
            metals().flat_map(|ore| Gear::ALL.iter().map(move |&gear| Self::Gear(gear, ore)));
        (ores().map(Self::Ore).chain(metals().map(Self::Ingot)))
            .chain(Supply::ALL.iter().copied().map(Self::Supply))
            .chain(gear)
            .chain(Tier::ALL.map(Self::Blueprint))
            .chain(Spoil::ALL.iter().copied().map(Self::Spoil))
            .chain(Token::ALL.iter().copied().map(Self::Token))
    }
}

impl From<Ore> for Item {
    fn from(ore: Ore) -> Self {
        Self::Ore(ore)
    }
}

impl From<Supply> for Item {
    fn from(supply: Supply) -> Self {
        Self::Supply(supply)
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ore(ore) => ore.fmt(f),
            Self::Ingot(ore) => write!(f, "{ore}_ingot"),
            Self::Supply(supply) => supply.fmt(f),
            Self::Spoil(spoil) => spoil.fmt(f),
            Self::Token(token) => token.fmt(f),
            Self::Gear(gear, ore) => write!(f, "{ore}_{gear}"),
            Self::Blueprint(tier) => write!(f, "tier_{}_blueprint", tier.0),
        }
    }
}

impl FromStr for Item {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::all()
            .find(|item| item.to_string() == text)
            .ok_or_else(|| {
                format!("{text:?} is not an item, such as iron, iron_ingot, torch or copper_pump")
            })
    }
}

/// How many of each item something holds. It never lists an item that it has none of.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pile(BTreeMap<Item, u32>);

impl FromIterator<(Item, u32)> for Pile {
    fn from_iter<I: IntoIterator<Item = (Item, u32)>>(items: I) -> Self {
        let mut pile = Self::default();
        for (item, count) in items {
            pile.set(item, pile.count(item).saturating_add(count));
        }
        pile
    }
}

impl Pile {
    pub fn count(&self, item: impl Into<Item>) -> u32 {
        self.0.get(&item.into()).copied().unwrap_or(0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Item, u32)> + '_ {
        self.0.iter().map(|(&item, &count)| (item, count))
    }

    pub fn add(&mut self, item: Item, count: u32) -> Result<(), Misfit> {
        let total = self.count(item).checked_add(count);
        self.set(
            item,
            total.ok_or_else(|| Misfit::new(format!("there is too much {item}")))?,
        );
        Ok(())
    }

    pub fn take(&mut self, item: Item, count: u32) -> Result<(), Misfit> {
        let held = self.count(item);
        let short = || Misfit::new(format!("{count} {item} was taken from a pile of {held}"));
        self.set(item, held.checked_sub(count).ok_or_else(short)?);
        Ok(())
    }

    fn set(&mut self, item: Item, count: u32) {
        if count == 0 {
            self.0.remove(&item);
        } else {
            self.0.insert(item, count);
        }
    }
}
