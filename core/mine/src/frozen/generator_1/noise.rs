//! Smooth noise in whole numbers, for the shapes of rooms, pools and the rock shell.

use sunstone_engine::Dice;

use super::Draft;
use crate::values::geometry::TilePos;
use crate::values::grid::Grid;

/// Random heights on a coarse lattice, blended in between.
pub struct Noise {
    lattice: Grid<i32>,
    spacing: i32,
}

impl Noise {
    /// Noise that covers the floor, with bumps about `spacing` tiles apart.
    pub fn new(draft: &Draft<'_>, spacing: i32, dice: &mut Dice) -> Self {
        let tiles = &draft.floor.tiles;
        Self::over((tiles.width(), tiles.height()), spacing, dice)
    }

    pub fn over((width, height): (i32, i32), spacing: i32, dice: &mut Dice) -> Self {
        let mut lattice = Grid::filled(width / spacing + 2, height / spacing + 2, 0);
        for at in lattice.positions() {
            lattice.set(at, dice.within(-100..=100));
        }
        Self { lattice, spacing }
    }

    /// From -100 to 100.
    pub fn at(&self, at: TilePos) -> i32 {
        let span = self.spacing;
        let cell = TilePos::new(at.x.div_euclid(span), at.y.div_euclid(span));
        let (across, down) = (at.x.rem_euclid(span), at.y.rem_euclid(span));
        let corner = |dx, dy| self.lattice.get(cell.offset(dx, dy)).unwrap_or(0);
        let row = |dy| corner(0, dy) * (span - across) + corner(1, dy) * across;
        (row(0) * (span - down) + row(1) * down) / (span * span)
    }
}
