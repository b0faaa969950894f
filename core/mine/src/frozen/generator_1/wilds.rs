//! The Wilds: eight glades in a forest, joined to each other and to the town gate by trails.

use sunstone_engine::{Dice, Seed};

use super::VERSION;
use super::noise::Noise;
use crate::content::feature::Feature;
use crate::content::floor::{Floor, Tile};
use crate::content::scenery::Dressing;
use crate::values::geometry::TilePos;

const SIZE: (i32, i32) = (86, 54);
const GATE: TilePos = TilePos::new(43, 4);
/// Tiles of forest on every side.
const MARGIN: i32 = 3;
/// Every tile this near a cairn is dry, open ground, whatever the dice say.
const CLEARING: i32 = 7;

pub fn generate(seed: Seed) -> Floor {
    let mut dice = seed.dice("wilds", &[VERSION.into()]);
    let mut floor = Floor::filled(SIZE.0, SIZE.1, Tile::Bedrock);
    (floor.entry, floor.exit) = (GATE, GATE);
    let spot = |index: i32| {
        TilePos::new(
            14 + index % 4 * 19 + dice.within(-1..=1),
            18 + index / 4 * 21 + dice.within(-2..=2),
        )
    };
    let cairns: Vec<_> = (0..8).map(spot).collect();

    let (meadows, ponds) = (
        Noise::over(SIZE, 7, &mut dice),
        Noise::over(SIZE, 6, &mut dice),
    );
    let is_inside = |at: &TilePos| {
        (MARGIN..SIZE.0 - MARGIN).contains(&at.x) && (GATE.y..SIZE.1 - MARGIN).contains(&at.y)
    };
    for at in floor.tiles.positions().filter(is_inside) {
        let nearest = cairns
            .iter()
            .map(|it| it.distance_squared(at))
            .min()
            .unwrap_or(0);
        if nearest <= CLEARING.pow(2) || GATE.distance_squared(at) <= 20 {
            floor.tiles.set(at, Tile::Floor);
        } else if meadows.at(at) + 95 > nearest {
            floor.tiles.set(
                at,
                if ponds.at(at) > 42 {
                    Tile::Water
                } else {
                    Tile::Floor
                },
            );
        }
    }

    let doorstep = |index: usize| cairns[index].offset(0, 3);
    let fork = GATE.offset(0, 17);
    let mut trails = vec![
        (GATE, fork),
        (fork, doorstep(1)),
        (fork, doorstep(2)),
        (fork, fork.offset(0, 21)),
    ];
    trails.extend([0, 2, 4, 5, 6].map(|west| (doorstep(west), doorstep(west + 1))));
    trails.extend([0, 3].map(|north| (doorstep(north), cairns[north + 4].offset(0, -6))));
    for (from, to) in trails {
        // Two bends, so that no trail is a ruled line.
        let bends = [1, 2].map(|thirds| {
            let along = |from: i32, to: i32| from + (to - from) * thirds / 3;
            TilePos::new(along(from.x, to.x), along(from.y, to.y))
                .offset(dice.within(-2..=2), dice.within(0..=2))
        });
        for leg in [from, bends[0], bends[1], to].windows(2) {
            lay_trail(&mut floor, leg[0], leg[1], &mut dice);
        }
    }

    let from_gate = floor.tiles.reach(GATE, floor.openness());
    for at in floor.tiles.positions().filter(|&at| !from_gate.reaches(at)) {
        floor.tiles.set(at, Tile::Bedrock);
    }
    for cairn in cairns {
        let footprint = cairn.square(2).filter(|at| at.y <= cairn.y);
        floor
            .features
            .extend(footprint.map(|at| (at, Feature::Foundation { cairn })));
        floor.features.insert(cairn, Feature::Cairn);
    }
    floor
}

/// It keeps near the straight line, and clears the forest on both sides.
fn lay_trail(floor: &mut Floor, from: TilePos, to: TilePos, dice: &mut Dice) {
    let mut at = from;
    loop {
        floor.dressing.insert(at, Dressing::Cobbles);
        for near in at
            .square(2)
            .filter(|it| it.y >= GATE.y && it.distance_squared(at) <= 5)
        {
            floor.tiles.set(near, Tile::Floor);
        }
        let (east, south) = (to.x - at.x, to.y - at.y);
        at = match east.unsigned_abs() + south.unsigned_abs() {
            0 => return,
            left if dice.below(left) < east.unsigned_abs() => at.offset(east.signum(), 0),
            _ => at.offset(0, south.signum()),
        };
    }
}
