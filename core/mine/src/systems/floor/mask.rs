//! The delta mask: all that play has changed on one floor.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sunstone_engine::{Digest, Hundredths, Misfit, Tick};

use crate::systems::light::torch::{Flame, Torch};
use crate::values::geometry::{Direction, TilePos};
use crate::values::item::{Item, Pile};
use crate::values::tile_set::TileSet;

/// With the seed and the depth, all that is needed to generate a floor again as it first was.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub generator: u32,
    /// The index of the edition whose tuning was used.
    pub edition: u32,
    /// The hash of the floor as first generated. A different hash now means that the generator's output has changed.
    pub pristine_hash: Digest,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mask {
    pub origin: Origin,
    /// Tiles that were struck shortly before the floor was last purged. They yield less.
    pub picked_over: BTreeSet<TilePos>,
    pub last_struck: Option<Tick>,
    /// The floor's own clock: the total ticks spent here, as of when the miner last left.
    pub ticks_here: u64,
    /// When each node was mined, which on a milestone floor decides when it grows back.
    #[serde(with = "pairs")]
    pub mined: BTreeMap<TilePos, Tick>,
    pub dug: BTreeSet<TilePos>,
    /// The hit points left in damaged nodes and walls.
    #[serde(with = "pairs")]
    pub hp_left: BTreeMap<TilePos, Hundredths>,
    #[serde(with = "pairs")]
    pub loot: BTreeMap<TilePos, Pile>,
    pub planks: BTreeSet<TilePos>,
    /// Torches, keyed by the wall that each is on.
    #[serde(with = "pairs")]
    pub torches: BTreeMap<TilePos, Torch>,
    #[serde(with = "pairs")]
    pub markers: BTreeMap<TilePos, Direction>,
    /// Carts and chests that have been searched, and lampposts that have been lit.
    pub used: BTreeSet<TilePos>,
    /// Walls in which the crystal has found something.
    pub scanned: BTreeSet<TilePos>,
    /// The items in the dumbwaiter.
    pub dumbwaiter: Pile,
    pub dumbwaiter_gone: bool,
    pub explored: TileSet,
}

/// One change to a floor, for people and scripts to read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Delta {
    NodeMined {
        at: TilePos,
    },
    WallDug {
        at: TilePos,
    },
    Damaged {
        at: TilePos,
        hp_left: Hundredths,
    },
    ItemsDropped {
        at: TilePos,
        item: Item,
        count: u32,
    },
    Plank {
        at: TilePos,
    },
    Torch {
        at: TilePos,
        facing: Direction,
        flame: Flame,
    },
    Marker {
        at: TilePos,
        pointing: Direction,
    },
    PropUsed {
        at: TilePos,
    },
    ScanMark {
        at: TilePos,
    },
    InDumbwaiter {
        item: Item,
        count: u32,
    },
    DumbwaiterGone,
    Explored {
        tiles: u32,
    },
}

impl Mask {
    pub fn untouched(origin: Origin, width: u8, height: u8) -> Self {
        Self {
            origin,
            picked_over: BTreeSet::new(),
            last_struck: None,
            ticks_here: 0,
            mined: BTreeMap::new(),
            dug: BTreeSet::new(),
            hp_left: BTreeMap::new(),
            loot: BTreeMap::new(),
            planks: BTreeSet::new(),
            torches: BTreeMap::new(),
            markers: BTreeMap::new(),
            used: BTreeSet::new(),
            scanned: BTreeSet::new(),
            dumbwaiter: Pile::default(),
            dumbwaiter_gone: false,
            explored: TileSet::empty(width, height),
        }
    }

    pub fn deltas(&self) -> Vec<Delta> {
        let mut deltas = Vec::new();
        deltas.extend(self.mined.keys().map(|&at| Delta::NodeMined { at }));
        deltas.extend(self.dug.iter().map(|&at| Delta::WallDug { at }));
        deltas.extend(
            self.hp_left
                .iter()
                .map(|(&at, &hp_left)| Delta::Damaged { at, hp_left }),
        );
        for (&at, pile) in &self.loot {
            deltas.extend(
                pile.iter()
                    .map(|(item, count)| Delta::ItemsDropped { at, item, count }),
            );
        }
        deltas.extend(self.planks.iter().map(|&at| Delta::Plank { at }));
        for (&at, &Torch { facing, flame, .. }) in &self.torches {
            deltas.push(Delta::Torch { at, facing, flame });
        }
        deltas.extend(
            self.markers
                .iter()
                .map(|(&at, &pointing)| Delta::Marker { at, pointing }),
        );
        deltas.extend(self.used.iter().map(|&at| Delta::PropUsed { at }));
        deltas.extend(self.scanned.iter().map(|&at| Delta::ScanMark { at }));
        deltas.extend(
            self.dumbwaiter
                .iter()
                .map(|(item, count)| Delta::InDumbwaiter { item, count }),
        );
        deltas.extend(self.dumbwaiter_gone.then_some(Delta::DumbwaiterGone));
        let tiles = self.explored.count();
        deltas.extend((tiles > 0).then_some(Delta::Explored { tiles }));
        deltas
    }

    /// The hash of the floor as it stands, which is the pristine hash until something changes.
    pub fn floor_hash(&self) -> Digest {
        let deltas = self.deltas();
        if deltas.is_empty() {
            return self.origin.pristine_hash;
        }
        Digest::of_value(&(self.origin.pristine_hash, deltas, &self.explored))
    }

    /// Every tile that has been struck, on this visit or shortly before it.
    pub fn worked(&self) -> BTreeSet<TilePos> {
        let struck = self
            .mined
            .keys()
            .chain(&self.dug)
            .chain(self.hp_left.keys());
        struck.chain(&self.picked_over).copied().collect()
    }

    pub fn check_covers(&self, at: TilePos) -> Result<(), Misfit> {
        Misfit::unless(self.explored.covers(at), "the tile is off the floor")
    }
}

/// Serialises a map keyed by tile as a list of pairs, because JSON keys must be strings.
mod pairs {
    use super::{BTreeMap, Deserialize, Deserializer, Serialize, Serializer, TilePos};

    pub fn serialize<T: Serialize, S: Serializer>(
        map: &BTreeMap<TilePos, T>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(map)
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<BTreeMap<TilePos, T>, D::Error> {
        Vec::deserialize(from).map(BTreeMap::from_iter)
    }
}
