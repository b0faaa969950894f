//! Adds glowing things until they light their share of the floor.

use std::collections::BTreeSet;

use sunstone_engine::Dice;

use super::{Draft, light};
use crate::content::floor::Tile;
use crate::content::prop::Prop;
use crate::content::scenery::Beacon;
use crate::values::geometry::TilePos;

/// Beacons keep this far apart, so that no room hoards the light.
const SPACING: i32 = 6;
/// But near water, mushrooms crowd together.
const DAMP_SPACING: i32 = 3;
/// How far over its share one beacon may take a small floor, in percentage points.
const LEEWAY: usize = 3;

pub fn grow(draft: &mut Draft<'_>, dice: &mut Dice) {
    let spots = draft.shuffled_ground(dice);
    let shape = &draft.tuning.floors;
    let wanted = shape
        .beacon_percent
        .at(draft.depth)
        .scaled(spots.len() as u64, 100)
        .round() as usize;
    let most = wanted + spots.len() * LEEWAY / 100;
    let weights: Vec<_> = shape
        .beacons
        .iter()
        .map(|(&kind, curve)| (kind, curve.whole(draft.depth)))
        .collect();

    let mut lit = BTreeSet::new();
    for (&at, &beacon) in &draft.floor.beacons {
        lit.extend(halo(
            draft,
            light::beacon_origin(at, beacon),
            light::beacon_radius(beacon),
        ));
    }
    lit.extend(
        draft
            .floor
            .find(Prop::LitLamppost)
            .into_iter()
            .flat_map(|at| halo(draft, at, light::LAMPPOST_RADIUS)),
    );

    // A kind is chosen first and then waits for a spot, or the fussy kinds would be rare.
    for spots in spots.chunks(24) {
        let Some(&beacon) = dice.weighted(&weights).filter(|_| lit.len() < wanted) else {
            return;
        };
        let damp = spots.iter().filter(|&&spot| thrives(draft, beacon, spot));
        let Some(at) = damp
            .chain(spots)
            .find_map(|&spot| anchor(draft, beacon, spot))
        else {
            continue;
        };
        let reached = halo(
            draft,
            light::beacon_origin(at, beacon),
            light::beacon_radius(beacon),
        );
        if lit.len() + reached.iter().filter(|at| !lit.contains(*at)).count() <= most {
            lit.extend(reached);
            draft.floor.beacons.insert(at, beacon);
            if beacon == Beacon::GlowingPuddle {
                draft.floor.tiles.set(at, Tile::Water);
            }
        }
    }
}

fn thrives(draft: &Draft<'_>, beacon: Beacon, spot: TilePos) -> bool {
    let mushrooms = [
        Beacon::WallMushrooms,
        Beacon::FloorMushrooms,
        Beacon::MushroomCircle,
    ];
    mushrooms.contains(&beacon) && spot.square(2).any(|at| draft.floor.tile(at) == Tile::Water)
}

/// The tile for a beacon of this kind at or beside `spot`, if it can go there.
fn anchor(draft: &Draft<'_>, beacon: Beacon, spot: TilePos) -> Option<TilePos> {
    let floor = &draft.floor;
    let spacing = if thrives(draft, beacon, spot) {
        DAMP_SPACING
    } else {
        SPACING
    };
    if !draft.is_bare(spot)
        || floor
            .beacons
            .keys()
            .any(|other| spot.distance_squared(*other) < spacing.pow(2))
    {
        return None;
    }
    match beacon {
        Beacon::WallMushrooms => Some(spot.offset(0, -1)).filter(|wall| {
            floor.tile(*wall) == Tile::Wall
                && !floor.pockets.contains(wall)
                && !floor.props.contains_key(wall)
        }),
        Beacon::GlowingOre => spot
            .ring()
            .into_iter()
            .find(|at| floor.nodes.contains_key(at)),
        Beacon::MushroomCircle => spot.square(1).all(|at| draft.is_bare(at)).then_some(spot),
        _ => Some(spot),
    }
}

fn halo(
    draft: &Draft<'_>,
    origin: TilePos,
    radius: sunstone_engine::Hundredths,
) -> BTreeSet<TilePos> {
    let floor = &draft.floor;
    let tiles = light::lit_from(origin, radius, |at| floor.tile(at).is_opaque());
    tiles
        .into_iter()
        .filter(|&at| floor.tile(at).is_walkable())
        .collect()
}
