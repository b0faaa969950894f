//! The things that can be carried, and piles of them.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Misfit;

named_enum! {
    /// What nodes and walls yield, from the shallowest to the deepest.
    Ore {
        Stone = "stone",
        Iron = "iron",
        Bronze = "bronze",
        Silver = "silver",
        Copper = "copper",
        Quartz = "quartz",
        Gold = "gold",
        Amethyst = "amethyst",
        Cobalt = "cobalt",
        Jade = "jade",
        Sapphire = "sapphire",
        Obsidian = "obsidian",
        Titanium = "titanium",
        Ruby = "ruby",
        Emerald = "emerald",
        Diamond = "diamond",
        Moonstone = "moonstone",
        Adamant = "adamant",
        Mithril = "mithril",
        Starmetal = "starmetal",
    }
}

named_enum! {
    /// Each class has its own share of the backpack, past which the miner slows down.
    Weight {
        Light = "light",
        Medium = "medium",
        Heavy = "heavy",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub enum Item {
    Ore(Ore),
}

named_when_readable!(Item);

impl Item {
    pub fn all() -> impl Iterator<Item = Self> {
        Ore::ALL.iter().copied().map(Self::Ore)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Ore(ore) => ore.name(),
        }
    }
}

impl From<Ore> for Item {
    fn from(ore: Ore) -> Self {
        Self::Ore(ore)
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Item {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::all().find(|item| item.name() == text).ok_or_else(|| {
            let names: Vec<_> = Self::all().map(Self::name).collect();
            format!(
                "{text:?} is not an item: the items are {}",
                names.join(", ")
            )
        })
    }
}

/// How many of each item something holds. It never lists an item that it has none of.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pile(BTreeMap<Item, u32>);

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
