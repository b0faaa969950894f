//! Reads the maps that are drawn as text: the base, and the room templates.

use crate::content::floor::{Floor, Tile};
use crate::content::prop::Prop;
use crate::content::scenery::{Beacon, Dressing};
use crate::values::geometry::TilePos;

const TILES: [(char, Tile); 6] = [
    ('X', Tile::Bedrock),
    ('#', Tile::Wall),
    ('~', Tile::Water),
    (':', Tile::Chasm),
    ('=', Tile::Plank),
    ('^', Tile::Magma),
];
const PROPS: [(char, Prop); 11] = [
    ('W', Prop::Workbench),
    ('L', Prop::Lamppost),
    ('E', Prop::Elevator),
    ('c', Prop::Cart),
    ('R', Prop::RelicChest),
    ('S', Prop::Shop),
    ('K', Prop::Workshop),
    ('A', Prop::Alchemist),
    ('Q', Prop::Aarinaq),
    ('G', Prop::Adventurer),
    ('H', Prop::House),
];
const BEACONS: [(char, Beacon); 2] = [('m', Beacon::FloorMushrooms), ('s', Beacon::Sunbeam)];
const DRESSING: [(char, Dressing); 6] = [
    ('-', Dressing::Rails),
    ('t', Dressing::Tent),
    (',', Dressing::Cobbles),
    ('v', Dressing::Vent),
    ('b', Dressing::Bones),
    ('g', Dressing::Glyph),
];

fn look_up<T: Copy>(legend: &[(char, T)], symbol: char) -> Option<T> {
    legend
        .iter()
        .find(|(known, _)| *known == symbol)
        .map(|&(_, meaning)| meaning)
}

/// Any symbol that is no other tile's stands on a floor tile.
pub fn tile(symbol: char) -> Tile {
    look_up(&TILES, symbol).unwrap_or(Tile::Floor)
}

/// A map in text. Lines that start with `;` are comments, and `maps/README.md` has the legend.
#[derive(Clone, Copy)]
pub struct Drawing(pub &'static str);

impl Drawing {
    fn rows(self) -> impl Iterator<Item = &'static str> {
        self.0.lines().filter(|line| !line.starts_with(';'))
    }

    pub fn size(self) -> (i32, i32) {
        self.cells().fold((0, 0), |(width, height), (at, _)| {
            (width.max(at.x + 1), height.max(at.y + 1))
        })
    }

    /// Every character but the spaces, which leave a tile as it was.
    pub fn cells(self) -> impl Iterator<Item = (TilePos, char)> {
        self.rows()
            .zip(0..)
            .flat_map(|(row, y)| {
                row.chars()
                    .zip(0..)
                    .map(move |(c, x)| (TilePos::new(x, y), c))
            })
            .filter(|&(_, symbol)| symbol != ' ')
    }

    /// Draws onto `floor` with the top left at `corner`, and returns each tile that was drawn with
    /// its symbol. A node's spot, `o`, is left as ground for the caller to fill.
    pub fn stamp(self, floor: &mut Floor, corner: TilePos) -> Vec<(TilePos, char)> {
        let cells: Vec<_> = self
            .cells()
            .map(|(at, c)| (corner.offset(at.x, at.y), c))
            .collect();
        for &(at, symbol) in &cells {
            floor.tiles.set(at, tile(symbol));
            floor
                .props
                .extend(look_up(&PROPS, symbol).map(|prop| (at, prop)));
            floor
                .beacons
                .extend(look_up(&BEACONS, symbol).map(|beacon| (at, beacon)));
            floor
                .dressing
                .extend(look_up(&DRESSING, symbol).map(|dressing| (at, dressing)));
            match symbol {
                '<' => floor.entry = at,
                '>' => floor.exit = at,
                _ => {}
            }
        }
        cells
    }

    /// A floor that is this drawing and nothing else.
    pub fn to_floor(self) -> Floor {
        let (width, height) = self.size();
        let mut floor = Floor::filled(width, height, Tile::Void);
        self.stamp(&mut floor, TilePos::default());
        floor
    }
}
