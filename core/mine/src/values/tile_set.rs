//! A set of a floor's tiles, stored as runs.

use serde::{Deserialize, Serialize};
use sunstone_engine::Misfit;

use super::geometry::TilePos;

/// Run-length encoded tiles in reading order, as pairs: how many to skip, then how many to take.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runs(Vec<(u16, u16)>);

impl Runs {
    fn of(ascending: impl IntoIterator<Item = u16>) -> Self {
        let mut runs: Vec<(u16, u16)> = Vec::new();
        let mut end = 0;
        for index in ascending {
            match runs.last_mut() {
                Some((_, length)) if index == end => *length += 1,
                _ => runs.push((index - end, 1)),
            }
            end = index + 1;
        }
        Self(runs)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct TileSet {
    width: u8,
    height: u8,
    bits: Vec<u64>,
}

impl TileSet {
    pub fn empty(width: u8, height: u8) -> Self {
        let tiles = usize::from(width) * usize::from(height);
        Self {
            width,
            height,
            bits: vec![0; tiles.div_ceil(64)],
        }
    }

    fn index(&self, at: TilePos) -> Option<u16> {
        let x = u8::try_from(at.x).ok().filter(|&x| x < self.width)?;
        let y = u8::try_from(at.y).ok().filter(|&y| y < self.height)?;
        Some(u16::from(y) * u16::from(self.width) + u16::from(x))
    }

    fn area(&self) -> u16 {
        u16::from(self.width) * u16::from(self.height)
    }

    fn has(&self, index: u16) -> bool {
        self.bits[usize::from(index / 64)] >> (index % 64) & 1 == 1
    }

    /// Whether a tile is within the floor's bounds.
    pub fn covers(&self, at: TilePos) -> bool {
        self.index(at).is_some()
    }

    pub fn contains(&self, at: TilePos) -> bool {
        self.index(at).is_some_and(|index| self.has(index))
    }

    pub fn count(&self) -> u32 {
        self.bits.iter().map(|word| word.count_ones()).sum()
    }

    /// Those of `tiles` that are not in the set yet.
    pub fn missing(&self, tiles: impl IntoIterator<Item = TilePos>) -> Runs {
        let indices = tiles.into_iter().filter_map(|at| self.index(at));
        let mut new: Vec<u16> = indices.filter(|&index| !self.has(index)).collect();
        new.sort_unstable();
        new.dedup();
        Runs::of(new)
    }

    pub fn add(&mut self, runs: &Runs) -> Result<(), Misfit> {
        let mut end = 0;
        for &(skip, take) in &runs.0 {
            let start = end + usize::from(skip);
            end = start + usize::from(take);
            Misfit::unless(end <= self.area().into(), "a run of tiles leaves the floor")?;
            for index in start..end {
                self.bits[index / 64] |= 1 << (index % 64);
            }
        }
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    width: u8,
    height: u8,
    runs: Runs,
}

impl From<TileSet> for Stored {
    fn from(set: TileSet) -> Self {
        let runs = Runs::of((0..set.area()).filter(|&index| set.has(index)));
        Self {
            width: set.width,
            height: set.height,
            runs,
        }
    }
}

impl TryFrom<Stored> for TileSet {
    type Error = Misfit;

    fn try_from(stored: Stored) -> Result<Self, Misfit> {
        let mut set = Self::empty(stored.width, stored.height);
        set.add(&stored.runs)?;
        Ok(set)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_new_tiles_make_runs_and_they_survive_storing() {
        let tiles = |list: &[(u8, u8)]| list.iter().map(|&at| at.into()).collect::<Vec<_>>();
        let mut set = TileSet::empty(255, 255);
        set.add(&set.missing(tiles(&[(3, 0), (254, 254)]))).unwrap();

        let runs = set.missing(tiles(&[
            (4, 0),
            (2, 0),
            (3, 0),
            (5, 0),
            (4, 0),
            (0, 1),
            (255, 0),
        ]));
        assert_eq!(runs, Runs(vec![(2, 1), (1, 2), (249, 1)]));
        set.add(&runs).unwrap();
        assert_eq!(set.count(), 6);
        assert_eq!(
            postcard::from_bytes(&postcard::to_stdvec(&set).unwrap()),
            Ok(set)
        );
    }

    #[test]
    fn a_run_past_the_last_tile_is_a_misfit() {
        assert!(TileSet::empty(4, 4).add(&Runs(vec![(15, 2)])).is_err());
    }
}
