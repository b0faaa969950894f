//! A glade: one of the places in the Wilds where a site, a dungeon or a claim can be.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, Misfit, Tick, View};

use super::Wilds;
use super::claim::Claim;
use super::site::Site;
use crate::systems::input::Refusal;
use crate::systems::live::Live;
use crate::systems::miner::reach;
use crate::systems::{Mine, Timer};
use crate::values::context::Lair;
use crate::values::geometry::{Point, TilePos};
use crate::values::place::Place;

/// The summoning circle's radius. It contains the whole building, with a margin for the miner's footprint.
pub const CIRCLE_RADIUS: Hundredths = Hundredths(425);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Glade {
    /// The stone in its middle, which is where a site takes root and a dungeon has its door.
    pub cairn: TilePos,
    pub occupant: Occupant,
    pub claim: Option<Claim>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Occupant {
    Nothing,
    Ruin,
    Site(Site),
    Dungeon(Dungeon),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dungeon {
    pub lair: Lair,
    pub culture: u32,
    pub fate: Fate,
    pub delve: Delve,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Thriving { next_culture: Tick },
    Fallen(Rot),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rot {
    /// When the dungeon crumbles, unless a paid claim prevents it.
    pub crumbles: Tick,
    pub is_maintained: bool,
    /// When the monster comes back, if the dungeon is being kept.
    pub returns: Tick,
}

/// The miner's progress in a dungeon, which survives a fall or a retreat. Items that are found for use in the dungeon
/// are counted here too, so that they can be neither lost nor taken out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delve {
    pub planks: u8,
    pub offerings: u8,
    pub appeasements: u8,
    pub monster_wounds: Hundredths,
}

impl Dungeon {
    pub fn is_thriving(&self) -> bool {
        self.rot().is_none()
    }

    pub fn rot(&self) -> Option<Rot> {
        match self.fate {
            Fate::Thriving { .. } => None,
            Fate::Fallen(rot) => Some(rot),
        }
    }
}

impl Glade {
    pub fn site(&self) -> Option<Site> {
        match self.occupant {
            Occupant::Site(site) => Some(site),
            _ => None,
        }
    }

    pub fn dungeon(&self) -> Option<Dungeon> {
        match self.occupant {
            Occupant::Dungeon(dungeon) => Some(dungeon),
            _ => None,
        }
    }

    pub fn thriving(&self) -> Option<Dungeon> {
        self.dungeon().filter(Dungeon::is_thriving)
    }

    pub fn rot(&self) -> Option<Rot> {
        self.dungeon()?.rot()
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.occupant, Occupant::Nothing | Occupant::Ruin)
    }

    /// Whether it has a claim whose upkeep is paid.
    pub fn is_claimed(&self) -> bool {
        self.claim.is_some_and(|claim| claim.lapses.is_some())
    }

    /// Whether it has a fallen dungeon that is being kept standing.
    pub fn is_kept(&self) -> bool {
        self.rot()
            .is_some_and(|rot| rot.is_maintained || self.is_claimed())
    }

    /// Where a claim's stake stands.
    pub fn stake(&self) -> TilePos {
        self.cairn.offset(4, 2)
    }

    pub fn encircles(&self, point: Point) -> bool {
        point.is_within(CIRCLE_RADIUS, self.cairn.centre())
    }

    pub(super) fn deadlines(&self, number: u8) -> [Option<(Tick, Timer)>; 3] {
        let own = match self.occupant {
            Occupant::Nothing | Occupant::Ruin => None,
            Occupant::Site(site) => Some(site.deadline(number)),
            Occupant::Dungeon(dungeon) => match dungeon.fate {
                Fate::Thriving { next_culture } => {
                    Some((next_culture, Timer::CultureGrows(number)))
                }
                Fate::Fallen(rot) => {
                    (!self.is_claimed()).then_some((rot.crumbles, Timer::DungeonCrumbles(number)))
                }
            },
        };
        let returns = self.rot().filter(|_| self.is_kept());
        let lapses = self.claim.and_then(|claim| claim.lapses);
        [
            own,
            returns.map(|rot| (rot.returns, Timer::MonsterReturns(number))),
            lapses.map(|due| (due, Timer::ClaimLapses(number))),
        ]
    }
}

impl Wilds {
    /// Returns each glade with its index, by which events refer to it.
    pub fn numbered(&self) -> impl Iterator<Item = (u8, Glade)> + '_ {
        (0..=u8::MAX).zip(self.glades.iter().copied())
    }

    /// Returns a glade by its index, which must be valid.
    pub fn glade(&self, number: u8) -> Glade {
        self.glades[usize::from(number)]
    }

    /// The glade of a dungeon that still stands, with the dungeon.
    pub fn find(&self, lair: Lair) -> Option<(u8, Dungeon)> {
        self.numbered().find_map(|(number, glade)| {
            Some((number, glade.dungeon().filter(|it| it.lair == lair)?))
        })
    }

    pub(super) fn glade_mut(&mut self, number: u8) -> Result<&mut Glade, Misfit> {
        let glade = self.glades.get_mut(usize::from(number));
        glade.ok_or_else(|| Misfit::new("there is no such glade"))
    }

    pub(super) fn dungeon_mut(&mut self, lair: Lair) -> Result<&mut Dungeon, Misfit> {
        let found = self
            .glades
            .iter_mut()
            .find_map(|glade| match &mut glade.occupant {
                Occupant::Dungeon(dungeon) if dungeon.lair == lair => Some(dungeon),
                _ => None,
            });
        found.ok_or_else(|| Misfit::new("there is no such dungeon"))
    }
}

impl Live {
    /// The dungeon that the miner is in.
    pub fn dungeon(&self) -> Option<Dungeon> {
        Some(self.wilds.find(self.place.lair()?)?.1)
    }

    pub(super) fn delve_mut(&mut self) -> Result<&mut Delve, Misfit> {
        let lair = self
            .place
            .lair()
            .ok_or_else(|| Misfit::new("the miner is in no dungeon"))?;
        Ok(&mut self.wilds.dungeon_mut(lair)?.delve)
    }
}

/// The glade whose cairn or stake is in reach.
pub fn in_reach(view: View<'_, Mine>) -> Result<(u8, Glade), Refusal> {
    let live = view.state.live();
    let is_near = |(_, glade): &(u8, Glade)| {
        let marks = [glade.cairn]
            .into_iter()
            .chain(glade.claim.map(|_| glade.stake()));
        live.place == Place::Wilds && reach::nearest(view, marks).is_ok()
    };
    live.wilds
        .numbered()
        .find(is_near)
        .ok_or(Refusal::OutOfReach)
}
