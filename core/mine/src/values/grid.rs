//! A rectangle with one value for each tile, and flood fills over it.

use std::collections::VecDeque;

use serde::Serialize;

use super::geometry::TilePos;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Grid<T> {
    width: i32,
    height: i32,
    cells: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub fn filled(width: i32, height: i32, value: T) -> Self {
        Self {
            width,
            height,
            cells: vec![value; (width * height).unsigned_abs() as usize],
        }
    }

    pub fn width(&self) -> i32 {
        self.width
    }

    pub fn height(&self) -> i32 {
        self.height
    }

    fn index(&self, at: TilePos) -> Option<usize> {
        let inside = (0..self.width).contains(&at.x) && (0..self.height).contains(&at.y);
        inside.then(|| (at.y * self.width + at.x).unsigned_abs() as usize)
    }

    /// The value at a tile, or nothing outside the grid.
    pub fn get(&self, at: TilePos) -> Option<T> {
        self.index(at).map(|index| self.cells[index])
    }

    /// Sets a tile. Outside the grid it does nothing, so brushes need no clipping.
    pub fn set(&mut self, at: TilePos, value: T) {
        if let Some(index) = self.index(at) {
            self.cells[index] = value;
        }
    }

    /// Every tile, in reading order.
    pub fn positions(&self) -> impl Iterator<Item = TilePos> + use<T> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| TilePos::new(x, y)))
    }

    /// Returns how many steps each tile is from the nearest of `starts`, moving to the tiles that `onward` returns.
    /// Unreachable tiles have no distance.
    pub fn flood<I: IntoIterator<Item = TilePos>>(
        &self,
        starts: impl IntoIterator<Item = TilePos>,
        mut onward: impl FnMut(TilePos) -> I,
    ) -> Distances {
        let mut distances = Grid::filled(self.width, self.height, None);
        let mut frontier: VecDeque<_> = starts.into_iter().map(|start| (start, 0)).collect();
        for &(start, _) in &frontier {
            distances.set(start, Some(0));
        }
        while let Some((at, steps)) = frontier.pop_front() {
            for next in onward(at) {
                if distances.get(next) == Some(None) {
                    distances.set(next, Some(steps + 1));
                    frontier.push_back((next, steps + 1));
                }
            }
        }
        Distances(distances)
    }

    /// Flood-fills in four directions over the tiles that are `open`, for at most `most_steps`.
    pub fn spread(
        &self,
        starts: impl IntoIterator<Item = TilePos>,
        most_steps: u16,
        open: impl Fn(TilePos) -> bool,
    ) -> Distances {
        let mut distances = Grid::filled(self.width, self.height, None);
        let mut frontier: Vec<_> = starts.into_iter().collect();
        frontier
            .iter()
            .for_each(|&start| distances.set(start, Some(0)));
        let mut beyond = Vec::new();
        for steps in 1..=most_steps {
            for at in frontier.drain(..) {
                for next in at.sides() {
                    // `open` can be slow, so it is called last.
                    if distances.get(next) == Some(None) && open(next) {
                        distances.set(next, Some(steps));
                        beyond.push(next);
                    }
                }
            }
            if beyond.is_empty() {
                break;
            }
            std::mem::swap(&mut frontier, &mut beyond);
        }
        Distances(distances)
    }

    /// Flood-fills from one tile, with no limit on steps.
    pub fn reach(&self, start: TilePos, open: impl Fn(TilePos) -> bool) -> Distances {
        self.spread([start], u16::MAX, open)
    }
}

/// The result of a flood fill: each tile's distance, if it was reached.
pub struct Distances(Grid<Option<u16>>);

impl Distances {
    pub fn to(&self, at: TilePos) -> Option<u16> {
        self.0.get(at).flatten()
    }

    pub fn reaches(&self, at: TilePos) -> bool {
        self.to(at).is_some()
    }
}
