//! Grows glowing things until they light their share of the floor.

use std::collections::BTreeSet;

use super::Draft;
use crate::Dice;
use crate::mine::floor::{Beacon, Tile};
use crate::mine::geometry::TilePos;
use crate::mine::light::sight;

/// Beacons keep this far apart, so that no room hoards the light.
const SPACING: i32 = 6;

pub fn grow(draft: &mut Draft<'_>, dice: &mut Dice) {
    let mut spots: Vec<TilePos> = draft.walkable().collect();
    let percent = draft.tuning.floors.beacon_percent.at(draft.depth);
    let wanted = percent.scaled(spots.len() as u64, 100).round() as usize;
    dice.shuffle(&mut spots);

    let mut lit = BTreeSet::new();
    for (&at, &beacon) in &draft.floor.beacons {
        lit.extend(halo(draft, at, beacon));
    }
    for spot in spots {
        if lit.len() >= wanted {
            break;
        }
        let crowded = |other: &TilePos| spot.distance_squared(*other) < SPACING.pow(2);
        if !draft.is_bare(spot) || draft.floor.beacons.keys().any(crowded) {
            continue;
        }
        let (at, beacon) = choose(draft, spot, dice);
        draft.floor.beacons.insert(at, beacon);
        lit.extend(halo(draft, at, beacon));
    }
}

fn choose(draft: &Draft<'_>, spot: TilePos, dice: &mut Dice) -> (TilePos, Beacon) {
    let north = spot.offset(0, -1);
    if draft.floor.tile(north) == Tile::Wall && !draft.floor.pockets.contains(&north) {
        (north, Beacon::WallMushrooms)
    } else if spot.square(1).all(|at| draft.is_bare(at)) && dice.chance(25) {
        (spot, Beacon::MushroomCircle)
    } else {
        (spot, Beacon::FloorMushrooms)
    }
}

fn halo(draft: &Draft<'_>, at: TilePos, beacon: Beacon) -> Vec<TilePos> {
    let floor = &draft.floor;
    let mut tiles = sight::beacon_halo(at, beacon, |at| floor.tile(at).is_opaque());
    tiles.retain(|&at| floor.tile(at).is_walkable());
    tiles
}
