//! The fixed world, read from a map in `frozen/`. Nothing here changes in play.

mod reading;

use crate::Cube;
use crate::people::{self, Person};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use sunstone_engine::State;

use serde::{Deserialize, Serialize};
use sunstone_engine::Digest;

use crate::faces::Side;
use crate::geometry::{Section, Spot, Square, Way, Zone};

pub const CUBES: usize = 24;
pub const LIFTS: usize = 19;
pub const PILLAR_HEIGHT: i16 = 8;
pub const TREE_HEIGHT: i16 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Material {
    SeaBed,
    Grass,
    Stone,
    Sand,
    Snow,
    Building,
    Ice,
    Carved,
    Yard,
    Plinth,
    Walkway,
    Illusion,
    Tree,
    Pillar,
}

/// A stretch of a square's column that is solid.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Span {
    pub bottom: i16,
    pub top: i16,
    pub material: Material,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Colour {
    Orange,
    Peach,
    Blue,
    Green,
    Purple,
    Red,
    Yellow,
    Teal,
    Lime,
    Crimson,
    Indigo,
    Brown,
    Sky,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LiftKind {
    Lock,
    OneWay,
    TwoWay,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lift {
    pub name: String,
    pub at: Square,
    pub kind: LiftKind,
    pub parked: Option<i16>,
    pub near: i16,
    pub far: Option<i16>,
}

/// A key square with its switch. `L` identifies the lift that it opens: a name in the file, and an index once parsed.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Key<L = u8> {
    pub colour: Colour,
    pub at: Spot,
    pub switch: Spot,
    pub zone: Zone,
    pub opens: L,
}

/// Where a roll starts, and which way it goes.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Approach {
    pub from: Spot,
    pub way: Way,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Block {
    pub at: Spot,
    pub deck: Side,
    pub slot: Square,
    pub controls: Spot,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Platform {
    pub at: Spot,
    pub squares: u8,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bridge {
    pub pivot: Spot,
    pub arm: u16,
    pub panels: [Approach; 2],
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arena {
    pub zone: Zone,
    pub homes: [Spot; 3],
    pub steps: Vec<Spot>,
}

/// What makes a square other than plain.
#[derive(Debug, Clone, Copy, Serialize)]
pub enum Feature {
    Spawn,
    Home(u8),
    Key(Key),
    KeySwitch(Key),
    /// A switch, with the index of the lift that it opens.
    Switch(u8),
    Controller(Way),
    Step,
}

pub struct World {
    pub version: u32,
    columns: Vec<Vec<Span>>,
    lift_numbers: Vec<Option<u8>>,
    pub features: BTreeMap<Spot, Feature>,
    pub start: Spot,
    pub homes: [Spot; CUBES],
    pub pillars: [Spot; 6],
    pub lifts: [Lift; LIFTS],
    pub keys: Vec<Key>,
    pub doorways: Vec<Approach>,
    pub illusion: Zone,
    /// The lift that reveals the illusion.
    pub reveal: u8,
    pub block: Block,
    pub platform: Platform,
    pub bridge: Bridge,
    pub arena: Arena,
    pub people: Vec<Person>,
    /// How many rolls it is between any two squares of one level of the arena.
    pub(crate) arena_distances: OnceLock<BTreeMap<Spot, BTreeMap<Spot, u32>>>,
    reachable: OnceLock<BTreeSet<Spot>>,
}

/// Every version of the map, oldest first: its land and its people.
const MAPS: [(&str, &str); 2] = [
    (
        include_str!("../frozen/map_1.toml"),
        include_str!("../frozen/people_1.toml"),
    ),
    (
        include_str!("../frozen/map_2.toml"),
        include_str!("../frozen/people_2.toml"),
    ),
];

impl World {
    /// The map that a game is played on now.
    pub fn of(state: &State<Cube>) -> &'static Self {
        Self::numbered(state.tuning().map.get())
    }

    pub fn newest() -> &'static Self {
        Self::numbered(MAPS.len() as u32)
    }

    /// One version of the map, counted from 1 as in the tuning.
    pub(crate) fn numbered(version: u32) -> &'static Self {
        static READ: [OnceLock<World>; MAPS.len()] = [const { OnceLock::new() }; MAPS.len()];
        let index = version as usize - 1;
        let (land, people) = MAPS[index];
        READ[index].get_or_init(|| Self {
            version,
            people: people::read(people).expect("the embedded people are valid"),
            ..reading::read(land).expect("the embedded map is valid")
        })
    }

    /// Every spot above the sea bed where the cube can come to rest, once all is solved.
    pub fn reachable(&self) -> &BTreeSet<Spot> {
        self.reachable
            .get_or_init(|| crate::bot::search::reachable(self))
    }

    /// Returns a square's solid spans, from the bottom up. It is empty outside the world.
    pub fn column(&self, square: Square) -> &[Span] {
        square.index().map_or(&[], |index| &self.columns[index])
    }

    /// What the fixed ground at a spot is, if there is any.
    pub fn material(&self, spot: Spot) -> Option<Material> {
        let span = self
            .column(spot.square())
            .iter()
            .find(|it| it.top == spot.z);
        span.map(|it| it.material)
    }

    pub fn lift_at(&self, square: Square) -> Option<u8> {
        self.lift_numbers[square.index()?]
    }

    pub fn lift_named(&self, name: &str) -> Option<u8> {
        (0..)
            .zip(&self.lifts)
            .find(|it| it.1.name == name)
            .map(|it| it.0)
    }

    pub fn key(&self, colour: Colour) -> Option<&Key> {
        self.keys.iter().find(|it| it.colour == colour)
    }

    /// Hashes all of a section's map data that the rules read.
    pub fn hash(&self, section: Section) -> Digest {
        let has = |square| section.zone().contains(square);
        let columns: Vec<_> = section.zone().squares().map(|it| self.column(it)).collect();
        let features: Vec<_> = self
            .features
            .iter()
            .filter(|it| has(it.0.square()))
            .collect();
        let lifts: Vec<_> = self.lifts.iter().filter(|it| has(it.at)).collect();
        let parts = (
            has(self.block.slot).then_some(&self.block),
            has(self.platform.at.square()).then_some(&self.platform),
            has(self.bridge.pivot.square()).then_some(&self.bridge),
            has(self.arena.zone.0).then_some(&self.arena),
        );
        Digest::of_value(&(columns, features, lifts, parts))
    }
}
