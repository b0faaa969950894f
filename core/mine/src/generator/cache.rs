//! A cache of pristine floors, generated on demand and kept outside the state.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use sunstone_engine::{Digest, Seed};

use super::Generator;
use crate::content::floor::Floor;
use crate::content::tuning::Tuning;
use crate::values::geometry::TilePos;
use crate::values::ore::Ore;
use crate::values::place::Place;

/// Enough for the five-floor buffer and the milestones beside it.
const CAPACITY: usize = 8;

/// The cache key: all that determines a pristine floor. Comparing two `Arc`s of an `Eq` type checks their addresses
/// first, so tunings are rarely compared in full.
#[derive(PartialEq)]
pub(crate) struct Identity {
    pub seed: Seed,
    pub place: Place,
    pub generator: u32,
    pub tuning: Arc<Tuning>,
}

/// A floor's nodes, with the ore of each.
pub(crate) type Nodes = Arc<[(TilePos, Ore)]>;

#[derive(Default)]
pub struct FloorCache {
    /// The most recently used, newest last.
    floors: RefCell<Vec<(Identity, Arc<Floor>)>>,
    /// By the floor's hash. `stats` meets each floor many times, and needs no more of it than this.
    nodes: RefCell<BTreeMap<Digest, Nodes>>,
}

impl FloorCache {
    pub(crate) fn nodes(&self, hash: Digest, floor: impl FnOnce() -> Arc<Floor>) -> Nodes {
        let of_floor = || {
            floor()
                .nodes
                .iter()
                .map(|(&at, node)| (at, node.ore))
                .collect()
        };
        Arc::clone(self.nodes.borrow_mut().entry(hash).or_insert_with(of_floor))
    }

    pub fn floor(
        &self,
        seed: Seed,
        place: Place,
        generator: &Generator,
        tuning: &Arc<Tuning>,
    ) -> Arc<Floor> {
        let identity = Identity {
            seed,
            place,
            generator: generator.version,
            tuning: Arc::clone(tuning),
        };
        if let Some((_, floor)) = self.floors.borrow().iter().rfind(|it| it.0 == identity) {
            return Arc::clone(floor);
        }
        // A tool can ask for a dungeon that an old save's generator cannot make, so fall back to a new game's.
        let floor = (generator.generate)(seed, place, tuning);
        self.keep(
            identity,
            floor.unwrap_or_else(|| super::generate(seed, place, tuning)),
        )
    }

    pub(crate) fn keep(&self, identity: Identity, floor: Floor) -> Arc<Floor> {
        let floor = Arc::new(floor);
        let mut entries = self.floors.borrow_mut();
        if entries.len() == CAPACITY {
            entries.remove(0);
        }
        entries.push((identity, Arc::clone(&floor)));
        floor
    }
}
