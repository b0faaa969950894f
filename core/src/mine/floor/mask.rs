//! The delta mask: all that play has changed on one floor.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::tile_set::TileSet;
use crate::mine::geometry::TilePos;
use crate::mine::item::{Item, Pile};
use crate::{Digest, Hundredths, Misfit};

/// With the seed and the depth, all that is needed to generate a floor again as it first was.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub generator: u32,
    /// Which of the state's editions has the tuning.
    pub edition: u32,
    /// What the generator gave then. If it gives something else now, it has drifted.
    pub pristine_hash: Digest,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mask {
    pub origin: Origin,
    pub mined: BTreeSet<TilePos>,
    pub dug: BTreeSet<TilePos>,
    /// Nodes and walls that have been struck and still stand.
    #[serde(with = "pairs")]
    pub hp_left: BTreeMap<TilePos, Hundredths>,
    #[serde(with = "pairs")]
    pub loot: BTreeMap<TilePos, Pile>,
    pub explored: TileSet,
}

/// One change to a floor, for people and scripts to read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Delta {
    NodeMined { at: TilePos },
    WallDug { at: TilePos },
    Damaged { at: TilePos, hp_left: Hundredths },
    ItemsDropped { at: TilePos, item: Item, count: u32 },
    Explored { tiles: u32 },
}

impl Mask {
    pub fn untouched(origin: Origin, width: u8, height: u8) -> Self {
        Self {
            origin,
            mined: BTreeSet::new(),
            dug: BTreeSet::new(),
            hp_left: BTreeMap::new(),
            loot: BTreeMap::new(),
            explored: TileSet::empty(width, height),
        }
    }

    pub fn deltas(&self) -> Vec<Delta> {
        let mut deltas = Vec::new();
        deltas.extend(self.mined.iter().map(|&at| Delta::NodeMined { at }));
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

    pub fn check_covers(&self, at: TilePos) -> Result<(), Misfit> {
        Misfit::unless(self.explored.covers(at), "the tile is off the floor")
    }

    pub fn put_down(&mut self, at: TilePos, item: Item, count: u32) -> Result<(), Misfit> {
        self.check_covers(at)?;
        Misfit::unless(count > 0, "nothing was put down")?;
        self.loot.entry(at).or_default().add(item, count)
    }

    pub fn pick_up(&mut self, at: TilePos, item: Item, count: u32) -> Result<(), Misfit> {
        let pile = self
            .loot
            .get_mut(&at)
            .ok_or_else(|| Misfit::new("nothing lies there"))?;
        pile.take(item, count)?;
        if pile.is_empty() {
            self.loot.remove(&at);
        }
        Ok(())
    }
}

/// Writes a map by tile as a list of pairs, because a key in JSON can only be text.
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
