//! The states that showed something new, and the choice of which to go back to.

use std::cmp::Reverse;

use sunstone_engine::Dice;

use super::trail::Point;

/// Past this many, the quarter that promise least are dropped.
const MOST_KEPT: usize = 4_000;

struct Entry {
    point: Point,
    worth: u32,
    visits: u32,
}

impl Entry {
    fn promise(&self) -> u32 {
        1 + 16 * self.worth / (1 + self.visits.min(1_000)).pow(2)
    }
}

#[derive(Default)]
pub struct Kept(Vec<Entry>);

impl Kept {
    pub fn add(&mut self, point: Point, worth: u32) {
        if self.0.len() >= MOST_KEPT {
            self.0.sort_by_key(|it| Reverse(it.promise()));
            self.0.truncate(MOST_KEPT / 4 * 3);
        }
        self.0.push(Entry {
            point,
            worth: worth.min(1_000),
            visits: 0,
        });
    }

    /// Returns states for a round, each with whether this is the first visit to it.
    pub fn choose(&mut self, count: usize, dice: &mut Dice) -> Vec<(Point, bool)> {
        let promises = Vec::from_iter(self.0.iter().map(Entry::promise).enumerate());
        let mut visit = |_| {
            let entry = &mut self.0[*dice.weighted(&promises)?];
            entry.visits += 1;
            Some((entry.point.clone(), entry.visits == 1))
        };
        (0..count).filter_map(&mut visit).collect()
    }
}
