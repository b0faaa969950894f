//! The contexts that a dungeon can grow from, what goes with each, and the name of one dungeon.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub struct ContextRow {
    /// The first schema that can store it, and the first rules in which it occurs.
    pub schema: u32,
    pub rules: u32,
    pub spoil: Spoil,
    /// The meteor that new characters can choose while one of its dungeons holds sway.
    pub meteor: Option<Meteor>,
}

table! {
    /// Each has its own site, rooms, creatures, monster and weather.
    Context: ContextRow {
        Nest = "nest" { schema: 2, rules: 3, spoil: Spoil::Chitin, meteor: Some(Meteor::Burrowing) },
        Meteor = "meteor" { schema: 2, rules: 3, spoil: Spoil::Starshard, meteor: Some(Meteor::Throned) },
        Growth = "growth" { schema: 2, rules: 3, spoil: Spoil::Heartwood, meteor: Some(Meteor::Verdant) },
        Camp = "camp" { schema: 2, rules: 3, spoil: Spoil::Ember, meteor: Some(Meteor::Burning) },
    }
}

impl Context {
    /// Returns the contexts that exist in a version of the rules.
    pub fn under(rules: u32) -> impl Iterator<Item = Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(move |it| it.row().rules <= rules)
    }
}

pub struct SpoilRow {
    /// The first schema that can store it.
    pub schema: u32,
    /// The label of its tempering's effect, ending with the sign that comes before the percentage.
    pub effect: &'static str,
}

table! {
    /// A material that is found only in one context's resource room.
    Spoil: SpoilRow {
        Chitin = "chitin" { schema: 2, effect: "Harm taken -" },
        Starshard = "starshard" { schema: 2, effect: "Harm dealt +" },
        Heartwood = "heartwood" { schema: 2, effect: "Health +" },
        Ember = "ember" { schema: 2, effect: "Range of notice -" },
    }
}

named_enum! {
    /// What a new character comes down on. One that belongs to no context is always on offer.
    Meteor {
        Wandering = "wandering",
        Burrowing = "burrowing",
        Throned = "throned",
        Verdant = "verdant",
        Burning = "burning",
    }
}

impl Meteor {
    pub fn context(self) -> Option<Context> {
        Context::ALL
            .iter()
            .copied()
            .find(|it| it.row().meteor == Some(self))
    }
}

/// A dungeon's identity, which with the seed determines its layout. It is written as `nest-3`.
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
