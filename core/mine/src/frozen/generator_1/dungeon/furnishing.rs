//! Turns a dungeon's map into a floor: its tiles, its features, and the walls round them.
//! `maps/README.md` has the legend.

use sunstone_engine::{Dice, Hundredths};

use super::layout::BELTS;
use super::{Map, Theme};
use crate::content::feature::Feature;
use crate::content::floor::{Floor, Node, Tile};
use crate::content::scenery::{Beacon, Dressing};
use crate::content::tuning::DungeonTuning;
use crate::frozen::generator_1::drawing;
use crate::values::geometry::{Direction, TilePos};
use crate::values::ore::Ore;

/// Round the map: two tiles of wall, and one of bedrock.
pub const MARGIN: i32 = 3;
const VEIN_PERCENT: u32 = 7;

pub fn furnish(mut map: Map, theme: &Theme, tuning: &DungeonTuning, dice: &mut Dice) -> Floor {
    let places = map.symbols.iter_mut().map(|it| &mut it.0);
    for at in places.chain(map.rooms.iter_mut().map(|it| &mut it.centre)) {
        *at = at.offset(MARGIN, MARGIN);
    }
    let extent = |axis: fn(&TilePos) -> i32| {
        map.symbols.iter().map(|it| axis(&it.0)).max().unwrap_or(0) + MARGIN + 1
    };
    let mut floor = Floor::filled(extent(|at| at.x), extent(|at| at.y), Tile::Void);
    (floor.wall_hp, floor.wall_hardness) = (tuning.wall_hp.get(), Hundredths::ONE);
    for (reach, tile) in [(MARGIN, Tile::Bedrock), (MARGIN - 1, Tile::Wall)] {
        let around = map.symbols.iter().flat_map(|it| it.0.square(reach));
        around.for_each(|at| floor.tiles.set(at, tile));
    }

    let mut sigils = [0, 1, 2];
    let orders = [(); 2].map(|()| {
        dice.shuffle(&mut sigils);
        sigils
    });
    for &(at, symbol) in &map.symbols {
        floor.tiles.set(at, drawing::tile(symbol));
        floor
            .features
            .extend(feature(&map, at, symbol, theme, orders).map(|it| (at, it)));
        match symbol {
            '<' => floor.entry = at,
            'T' => floor.exit = at,
            'o' => {
                let (hp, abundance) = (tuning.seam_hp.get(), tuning.seam_spoils.get());
                floor.nodes.insert(
                    at,
                    Node {
                        ore: Ore::Stone,
                        hp,
                        hardness: Hundredths::ONE,
                        abundance,
                    },
                );
            }
            'm' => _ = floor.beacons.insert(at, Beacon::FloorMushrooms),
            '*' => _ = floor.beacons.insert(at, Beacon::GlowingMineral),
            'b' => _ = floor.dressing.insert(at, Dressing::Bones),
            'g' => _ = floor.dressing.insert(at, Dressing::Glyph),
            _ => {}
        }
    }
    for at in floor.tiles.positions() {
        if floor.tile(at) == Tile::Wall && dice.chance(VEIN_PERCENT) {
            floor.veins.insert(at, (theme.vein, 1 + dice.below(2)));
        }
    }
    floor.rooms = map.rooms;
    floor
}

/// A small letter works the door or the gate that has its capital. `orders` has the order of the
/// sigils for each gate that has levers.
fn feature(
    map: &Map,
    at: TilePos,
    symbol: char,
    theme: &Theme,
    orders: [[u8; 3]; 2],
) -> Option<Feature> {
    let all = |wanted: char| {
        map.symbols
            .iter()
            .filter(move |it| it.1 == wanted)
            .map(|it| it.0)
    };
    let barrier = || all(symbol.to_ascii_uppercase()).next();
    Some(match symbol {
        'D' | 'F' => Feature::Door,
        'd' | 'f' => Feature::Key { door: barrier()? },
        'P' | 'V' | 'Y' => Feature::Gate,
        'p' => Feature::Plate { gate: barrier()? },
        'v' | 'y' => {
            let sigil = all(symbol).position(|it| it == at)? as u8;
            let turn = orders[usize::from(symbol == 'y')]
                .iter()
                .position(|&it| it == sigil)?;
            Feature::Lever {
                gate: barrier()?,
                sigil,
                turn: turn as u8,
            }
        }
        '?' => Feature::Tablet {
            gate: all('V').next()?,
            sigils: orders[0],
        },
        '!' => Feature::Tablet {
            gate: all('Y').next()?,
            sigils: orders[1],
        },
        '1'..='3' => Feature::Spikes {
            phase: symbol as u8 - b'1',
        },
        'x' => Feature::Snare,
        'l' => Feature::Lumber,
        'u' => Feature::Urn,
        'A' => Feature::Altar,
        'H' => Feature::Hearth,
        'I' => Feature::Pillar,
        'B' => Feature::Brazier,
        'O' => Feature::Ornament(0),
        'Q' => Feature::Ornament(1),
        'o' => Feature::Seam(theme.spoil),
        'e' => Feature::Post,
        'T' => Feature::Throne,
        _ => Feature::Belt(Direction::CARDINAL[BELTS.iter().position(|&it| it == symbol)?]),
    })
}
