//! The four contexts that a dungeon can grow from, and what names one dungeon.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

named_enum! {
    /// Each has its own site, rooms, creatures, monster and weather.
    Context {
        Nest = "nest",
        Meteor = "meteor",
        Growth = "growth",
        Camp = "camp",
    }
}

named_enum! {
    /// What a context's resource room holds, and nowhere else does.
    Spoil {
        Chitin = "chitin",
        Starshard = "starshard",
        Heartwood = "heartwood",
        Ember = "ember",
    }
}

impl Context {
    pub fn spoil(self) -> Spoil {
        Spoil::ALL[self as usize]
    }
}

/// With the seed, it is a dungeon's whole identity. It is written as `nest-3`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Lair {
    pub context: Context,
    /// Dungeons are numbered as they are summoned, from 1.
    pub number: u32,
}
named_when_readable!(Lair);

impl fmt::Display for Lair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}-{}", self.context, self.number))
    }
}

impl FromStr for Lair {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (name, number) = text.split_once('-')?;
            Some(Self {
                context: *Context::ALL.iter().find(|it| it.name() == name)?,
                number: number.parse().ok().filter(|&it| it > 0)?,
            })
        };
        read().ok_or_else(|| {
            format!("{text:?} is not a dungeon, such as nest-1, meteor-2, growth-3 or camp-4")
        })
    }
}
