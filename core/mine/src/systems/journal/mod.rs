//! The journal: all that the miner has found, in order. A classic game writes nothing in it.

pub mod needs;
pub mod relics;
pub mod story;
pub mod trip;

use serde::{Deserialize, Serialize};
use sunstone_engine::Tick;

use super::town::parties::Party;
use super::{Play, flags};
use crate::content::building::Building;
use crate::content::kit::{Charm, Tool};
use crate::content::landmark::{Landmark, Special};
use crate::content::relic::Relic;
use crate::content::request::Request;
use crate::values::item::Tier;
use crate::values::place::{Depth, Place};
use crate::values::region::Region;

/// Something that happens once in a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Discovery {
    /// Arriving in it, which brings its scene.
    Region(Region),
    /// The first floor past the finale.
    Beyond,
    Landmark(Landmark),
    Special(Special),
    /// The page on this milestone. The last is the finale.
    Note(Depth),
    Relic(Relic),
    /// The museum has paid for this region's relics.
    Set(Region),
    Tool(Tool),
    Charm(Charm),
    Building(Building),
    Request(Request),
    /// The party that cleared this floor, and then the box that it left there.
    Party(Depth, Party),
    Strongbox(Depth),
    Elevator(Depth),
    Pickaxe(Tier),
}

impl Discovery {
    /// Reading the last page.
    pub fn finale() -> Self {
        Self::Note(Depth::new(Region::FINALE).unwrap_or(Depth::FIRST))
    }

    /// Whether it is a relic, a landmark, a tool, a building or a scene.
    pub fn is_a_new_thing(self) -> bool {
        match self {
            Self::Note(_) => self == Self::finale(),
            _ => matches!(
                self,
                Self::Relic(_)
                    | Self::Landmark(_)
                    | Self::Tool(_)
                    | Self::Building(_)
                    | Self::Region(_)
            ),
        }
    }
}

/// A discovery, with the moment to play back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub what: Discovery,
    pub tick: Tick,
    pub place: Place,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Journal(pub Vec<Entry>);

impl Journal {
    pub fn has(&self, what: Discovery) -> bool {
        self.0.iter().any(|it| it.what == what)
    }

    pub fn is_built(&self, building: Building) -> bool {
        self.has(Discovery::Building(building))
    }

    pub fn party_on(&self, depth: Depth) -> Option<Party> {
        self.0.iter().find_map(|it| match it.what {
            Discovery::Party(cleared, party) if cleared == depth => Some(party),
            _ => None,
        })
    }
}

/// Writes an entry, unless the journal has it already.
pub(crate) fn record(game: &mut Play<'_>, what: Discovery) {
    let state = game.state();
    if !state.tuning().is_classic() && !state.flags().journal.has(what) {
        let (tick, place) = (game.now(), state.live().place);
        game.emit(flags::Event::Discovered(Entry { what, tick, place }));
    }
}
