//! A floor as it is generated. Its hash is in every log, so a new field must stay out of the hash of
//! a floor that does not use it, and a new variant goes last.

use std::collections::BTreeMap;

use serde::Serialize;
use sunstone_engine::{Digest, Hundredths};

use super::feature::Feature;
use super::landmark::{Landmark, Special};
use super::prop::Prop;
use super::scenery::{Beacon, Dressing};
use crate::values::geometry::TilePos;
use crate::values::grid::Grid;
use crate::values::item::Item;
use crate::values::ore::Ore;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Tile {
    Void,
    Bedrock,
    Wall,
    Floor,
    Water,
    Chasm,
    /// A chasm that has been bridged.
    Plank,
    Magma,
}

impl Tile {
    pub fn is_walkable(self) -> bool {
        matches!(self, Self::Floor | Self::Water | Self::Plank)
    }

    pub fn is_opaque(self) -> bool {
        matches!(self, Self::Void | Self::Bedrock | Self::Wall)
    }

    /// The character for this tile in maps and in JSON.
    pub fn symbol(self) -> char {
        match self {
            Self::Void => ' ',
            Self::Bedrock => 'X',
            Self::Wall => '#',
            Self::Floor => '.',
            Self::Water => '~',
            Self::Chasm => ':',
            Self::Plank => '=',
            Self::Magma => '^',
        }
    }
}

/// A lump of ore on the ground. It blocks the way until it is mined.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Node {
    pub ore: Ore,
    pub hp: Hundredths,
    pub hardness: Hundredths,
    pub abundance: u32,
}

named_enum! {
    /// What a room is for. `Lock` and the roles after it are for dungeons, where a den's look depends on the context.
    Role {
        Entry = "entry",
        Exit = "exit",
        Hall = "hall",
        Pocket = "pocket",
        Lock = "lock",
        Vault = "vault",
        Platforming = "platforming",
        Puzzle = "puzzle",
        Sacrificial = "sacrificial",
        Empty = "empty",
        Resource = "resource",
        Den = "den",
        Lair = "lair",
        Handcrafted = "handcrafted",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Room {
    pub role: Role,
    pub centre: TilePos,
    pub radius: i32,
    /// The name of the drawn layout, for a room that has one.
    pub template: Option<&'static str>,
}

/// A floor as generated, before any play. It is never stored, only its hash is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Floor {
    pub tiles: Grid<Tile>,
    /// The ladder up.
    pub entry: TilePos,
    /// The shaft down.
    pub exit: TilePos,
    pub wall_hp: Hundredths,
    pub wall_hardness: Hundredths,
    pub rooms: Vec<Room>,
    pub nodes: BTreeMap<TilePos, Node>,
    pub props: BTreeMap<TilePos, Prop>,
    pub beacons: BTreeMap<TilePos, Beacon>,
    /// Walls that hide something, in reading order.
    pub pockets: Vec<TilePos>,
    /// Walls with ore embedded in them, and how much.
    pub veins: BTreeMap<TilePos, (Ore, u32)>,
    pub dressing: BTreeMap<TilePos, Dressing>,
    /// Left out of the hash of a floor that has none, which is every floor of the mine.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub features: BTreeMap<TilePos, Feature>,
    /// The middle of its foot. Generator 1 leaves out this and the fields after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landmark: Option<(TilePos, Landmark)>,
    /// Where a milestone's page of the story stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<TilePos>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub special: Option<Special>,
}

impl Floor {
    /// A floor that is one kind of tile throughout.
    pub fn filled(width: i32, height: i32, tile: Tile) -> Self {
        Self {
            tiles: Grid::filled(width, height, tile),
            entry: TilePos::default(),
            exit: TilePos::default(),
            wall_hp: Hundredths::ZERO,
            wall_hardness: Hundredths::ZERO,
            rooms: Vec::new(),
            nodes: BTreeMap::new(),
            props: BTreeMap::new(),
            beacons: BTreeMap::new(),
            pockets: Vec::new(),
            veins: BTreeMap::new(),
            dressing: BTreeMap::new(),
            features: BTreeMap::new(),
            landmark: None,
            note: None,
            special: None,
        }
    }

    pub fn tile(&self, at: TilePos) -> Tile {
        self.tiles.get(at).unwrap_or(Tile::Void)
    }

    /// Whether the miner could stand here on the untouched floor, features apart.
    pub fn is_open(&self, at: TilePos) -> bool {
        self.tile(at).is_walkable()
            && !self.nodes.contains_key(&at)
            && !self.props.contains_key(&at)
    }

    /// Returns a precomputed `is_open`, which is faster for a flood fill.
    pub fn openness(&self) -> impl Fn(TilePos) -> bool + use<> {
        let mut tiles = self.tiles.clone();
        (self.nodes.keys().chain(self.props.keys())).for_each(|&at| tiles.set(at, Tile::Wall));
        move |at| tiles.get(at).is_some_and(Tile::is_walkable)
    }

    /// Where the first prop of a kind is.
    pub fn find(&self, wanted: Prop) -> Option<TilePos> {
        self.props
            .iter()
            .find(|(_, prop)| **prop == wanted)
            .map(|(&at, _)| at)
    }

    /// Returns the item that the node on a tile yields.
    pub fn yield_of(&self, at: TilePos, node: Node) -> Item {
        match self.features.get(&at) {
            Some(&Feature::Seam(spoil)) => Item::Spoil(spoil),
            _ => node.ore.into(),
        }
    }

    pub fn hash(&self) -> Digest {
        Digest::of_value(self)
    }
}
