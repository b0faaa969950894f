//! The light that beacons were placed by. It is a copy of the rules' light as it was, which is free
//! to change.

use sunstone_engine::Hundredths;

use crate::content::scenery::Beacon;
use crate::values::geometry::{Direction, TilePos};

/// The tiles lit from `origin`, including the faces of the rock that stops the light. A tile may
/// be listed twice.
pub fn lit_from(
    origin: TilePos,
    radius: Hundredths,
    is_opaque: impl Fn(TilePos) -> bool,
) -> Vec<TilePos> {
    let mut lit = vec![origin];
    for direction in Direction::CARDINAL {
        let mut quadrant = Quadrant {
            origin,
            direction,
            radius,
            is_opaque: &is_opaque,
            lit,
        };
        quadrant.scan(1, Slope(-1, 1), Slope(1, 1));
        lit = quadrant.lit;
    }
    lit
}

/// Where a beacon shines from. One that grows on a wall lights the ground south of it.
pub fn beacon_origin(at: TilePos, beacon: Beacon) -> TilePos {
    if beacon == Beacon::WallMushrooms {
        at.offset(0, 1)
    } else {
        at
    }
}

pub const LAMPPOST_RADIUS: Hundredths = Hundredths(500);

/// A later kind of beacon is taken for one of the smallest.
pub fn beacon_radius(beacon: Beacon) -> Hundredths {
    Hundredths(match beacon {
        Beacon::WallMushrooms | Beacon::Fireflies | Beacon::Sunbeam | Beacon::GlowingMineral => 250,
        Beacon::MushroomCircle => 320,
        Beacon::Magma | Beacon::Landmark => 420,
        _ => 200,
    })
}

/// Sideways over forward, with a positive denominator.
#[derive(Clone, Copy)]
struct Slope(i32, i32);

/// The quarter of the view that is centred on one direction.
struct Quadrant<'a, F> {
    origin: TilePos,
    direction: Direction,
    radius: Hundredths,
    is_opaque: &'a F,
    lit: Vec<TilePos>,
}

impl<F: Fn(TilePos) -> bool> Quadrant<'_, F> {
    /// Lights the row `forward` tiles out between two slopes, then each gap in it further on.
    fn scan(&mut self, forward: i32, mut low: Slope, high: Slope) {
        if Hundredths::whole(forward.unsigned_abs().into()) > self.radius {
            return;
        }
        let first = (2 * forward * low.0 + low.1).div_euclid(2 * low.1);
        let last = -(high.1 - 2 * forward * high.0).div_euclid(2 * high.1);
        let (dx, dy) = self.direction.offset();

        let mut in_gap = false;
        for side in first..=last {
            let at = self
                .origin
                .offset(dx * forward + dy * side, dy * forward + dx * side);
            let is_opaque = (self.is_opaque)(at);
            let centre_is_seen =
                side * low.1 >= forward * low.0 && side * high.1 <= forward * high.0;
            if (is_opaque || centre_is_seen) && self.origin.is_within(self.radius, at) {
                self.lit.push(at);
            }
            let edge = Slope(2 * side - 1, 2 * forward);
            if is_opaque && in_gap {
                self.scan(forward + 1, low, edge);
            } else if !is_opaque && !in_gap && side > first {
                low = edge;
            }
            in_gap = !is_opaque;
        }
        if in_gap {
            self.scan(forward + 1, low, high);
        }
    }
}
