//! What the symbols mean that generator 1's maps do not have. `maps/README.md` lists them.

use sunstone_engine::Dice;

use crate::content::landmark::Landmark;
use crate::content::prop::Prop;
use crate::content::scenery::{Beacon, Dressing};
use crate::frozen::generator_1::drawing::Drawing;
use crate::frozen::generator_1::{Draft, nodes};
use crate::values::geometry::TilePos;
use crate::values::region::Region;

pub fn townsperson(symbol: char) -> Option<Prop> {
    Some(match symbol {
        'T' => Prop::Tinker,
        '1' => Prop::Curator,
        '2' => Prop::Innkeeper,
        '3' => Prop::Jeweller,
        '4' => Prop::Smelter,
        '5' => Prop::LensKeeper,
        '7' => Prop::Hauler,
        '6' => Prop::Astronomer,
        '8' => Prop::BellRinger,
        _ => return None,
    })
}

fn beacon(symbol: char) -> Option<Beacon> {
    Some(match symbol {
        'M' => Beacon::Landmark,
        'O' => Beacon::MushroomCircle,
        '*' => Beacon::GlowingMineral,
        'f' => Beacon::Fireflies,
        'p' => Beacon::GlowingPuddle,
        _ => return None,
    })
}

fn dressing(symbol: char, at: TilePos, region: Region) -> Option<Dressing> {
    Some(match symbol {
        ',' if region >= Region::City => Dressing::Paving,
        'b' if (at.x + at.y) % 3 != 0 => Dressing::Ribs,
        'i' => Dressing::Stalagmites,
        'r' => Dressing::Reeds,
        'k' => Dressing::Shards,
        'y' => Dressing::Roots,
        'u' => Dressing::Masonry,
        'e' => Dressing::Flowers,
        _ => return None,
    })
}

/// Draws a landmark's map with its top left at `corner`, and rolls its nodes.
pub fn stamp(
    draft: &mut Draft<'_>,
    (landmark, drawing): (Landmark, Drawing),
    corner: TilePos,
    dice: &mut Dice,
) {
    let region = Region::of(draft.depth);
    for (at, symbol) in drawing.stamp(&mut draft.floor, corner) {
        let floor = &mut draft.floor;
        floor.beacons.extend(beacon(symbol).map(|it| (at, it)));
        floor
            .dressing
            .extend(dressing(symbol, at, region).map(|it| (at, it)));
        floor
            .props
            .extend("M_".contains(symbol).then_some((at, Prop::Plinth)));
        match symbol {
            'M' => floor.landmark = Some((at, landmark)),
            'n' => floor.note = Some(at),
            'o' => _ = nodes::plant(draft, at, dice),
            _ => {}
        }
    }
}
