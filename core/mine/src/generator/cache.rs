//! A cache of pristine floors, generated on demand and kept outside the state.

use std::cell::RefCell;
use std::sync::Arc;

use sunstone_engine::Seed;

use super::Generator;
use crate::content::floor::Floor;
use crate::content::tuning::Tuning;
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

/// The most recently used floors, newest last.
#[derive(Default)]
pub struct FloorCache(RefCell<Vec<(Identity, Arc<Floor>)>>);

impl FloorCache {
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
        if let Some((_, floor)) = self.0.borrow().iter().rfind(|it| it.0 == identity) {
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
        let mut entries = self.0.borrow_mut();
        if entries.len() == CAPACITY {
            entries.remove(0);
        }
        entries.push((identity, Arc::clone(&floor)));
        floor
    }
}
