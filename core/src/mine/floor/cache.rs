//! Pristine floors, generated when first asked for and kept outside the state.

use std::cell::RefCell;
use std::sync::Arc;

use super::Floor;
use crate::Seed;
use crate::mine::generator;
use crate::mine::place::Place;
use crate::mine::tuning::Tuning;

/// Enough for the five-floor buffer and the milestones beside it.
const CAPACITY: usize = 8;

struct Entry {
    seed: Seed,
    place: Place,
    tuning: Arc<Tuning>,
    floor: Arc<Floor>,
}

/// The floors last asked for, newest last.
#[derive(Default)]
pub struct FloorCache(RefCell<Vec<Entry>>);

impl FloorCache {
    pub fn floor(&self, seed: Seed, place: Place, tuning: &Arc<Tuning>) -> Arc<Floor> {
        let found = self.0.borrow().iter().rev().find_map(|entry| {
            // Comparing two `Arc`s of an `Eq` type looks at their addresses first.
            let same = (entry.seed, entry.place) == (seed, place) && entry.tuning == *tuning;
            same.then(|| Arc::clone(&entry.floor))
        });
        found.unwrap_or_else(|| {
            self.keep(
                seed,
                place,
                tuning,
                generator::generate_place(seed, place, tuning),
            )
        })
    }

    pub(in crate::mine) fn keep(
        &self,
        seed: Seed,
        place: Place,
        tuning: &Arc<Tuning>,
        floor: Floor,
    ) -> Arc<Floor> {
        let floor = Arc::new(floor);
        let mut entries = self.0.borrow_mut();
        if entries.len() == CAPACITY {
            entries.remove(0);
        }
        entries.push(Entry {
            seed,
            place,
            tuning: Arc::clone(tuning),
            floor: Arc::clone(&floor),
        });
        floor
    }
}
