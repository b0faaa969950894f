//! Joins a plan's rooms by passages, so that none touches another, and writes them down as a map.

use sunstone_engine::Dice;

use super::Part;
use super::passages::Passage;
use super::plan::Planned;
use super::rooms::turned;
use crate::content::floor::Room;
use crate::frozen::generator_1::dungeon::Map;
use crate::values::geometry::{Direction, TilePos};

/// The largest map that the game's own map shows at two pixels a tile.
const LARGEST: (i32, i32) = (150, 104);
/// The rock between two rooms.
const GAP: i32 = 2;
const TRIES: u32 = 10;

/// The north-west and south-east corners of some cells.
#[derive(Clone, Copy)]
struct Bounds(TilePos, TilePos);

impl Bounds {
    fn of<'a>(cells: impl IntoIterator<Item = &'a (TilePos, char)>) -> Self {
        let none = Self(
            TilePos::new(i32::MAX, i32::MAX),
            TilePos::new(i32::MIN, i32::MIN),
        );
        cells
            .into_iter()
            .fold(none, |all, it| all.with(Self(it.0, it.0)))
    }

    fn with(self, other: Self) -> Self {
        Self(
            TilePos::new(self.0.x.min(other.0.x), self.0.y.min(other.0.y)),
            TilePos::new(self.1.x.max(other.1.x), self.1.y.max(other.1.y)),
        )
    }

    fn size(self) -> (i32, i32) {
        (self.1.x - self.0.x + 1, self.1.y - self.0.y + 1)
    }

    fn is_clear_of(self, other: Self) -> bool {
        let gaps = [
            self.0.x - other.1.x,
            other.0.x - self.1.x,
            self.0.y - other.1.y,
            other.0.y - self.1.y,
        ];
        gaps.into_iter().any(|it| it > GAP)
    }

    /// How many quarter turns from north the side is that a tile is on.
    fn side(self, at: TilePos) -> Option<usize> {
        [
            at.y == self.0.y,
            at.x == self.1.x,
            at.y == self.1.y,
            at.x == self.0.x,
        ]
        .iter()
        .position(|&it| it)
    }
}

#[derive(Default)]
struct Layout {
    parts: Vec<Part>,
    /// Of each room, and of the passage to it. The entrance has no passage, and has its own twice.
    bounds: Vec<[Bounds; 2]>,
    passages: Vec<(TilePos, char)>,
}

impl Layout {
    fn add(&mut self, room: &Planned, passage: Passage, dice: &mut Dice) -> Option<()> {
        let (parent, wanted) = (
            &self.parts[room.parent],
            if room.is_onward { ']' } else { '}' },
        );
        let ways: Vec<_> = (0..)
            .zip(&parent.cells)
            .filter(|it| it.1.1 == wanted)
            .map(|it| (it.0, it.1.0))
            .collect();
        let &(index, way_out): &(usize, _) = dice.pick(&ways)?;
        let quarters = self.bounds[room.parent][0].side(way_out)?;
        let onward = |offset| {
            let (east, south) = turned(offset, quarters);
            way_out.offset(east, south)
        };
        let (dug, door) = passage(dice);
        let dug: Vec<_> = dug
            .into_iter()
            .map(|(offset, symbol)| (onward(offset), symbol))
            .collect();
        let cells = room
            .template
            .placed(onward(door), quarters, dice.chance(50));
        let bounds = [Bounds::of(&cells), Bounds::of(&dug)];

        let is_clear = self
            .bounds
            .iter()
            .enumerate()
            .all(|(number, &[other, to_it])| {
                let is_parent = number == room.parent;
                let leaves_the_entrance = is_parent && number == 0;
                [other, to_it].iter().all(|&it| bounds[0].is_clear_of(it))
                    && (is_parent || bounds[1].is_clear_of(other))
                    && (leaves_the_entrance || bounds[1].is_clear_of(to_it))
            });
        let (width, height) = self
            .bounds
            .iter()
            .fold(bounds[0], |all, it| all.with(it[0]))
            .size();
        (is_clear && width <= LARGEST.0 && height <= LARGEST.1).then_some(())?;
        let behind = parent
            .behind
            .iter()
            .copied()
            .chain(room.is_onward.then_some(room.parent))
            .collect();
        self.parts[room.parent].cells[index].1 = '.';
        self.parts.push(Part {
            cells,
            north: Direction::CARDINAL[quarters],
            behind,
        });
        self.bounds.push(bounds);
        self.passages.extend(dug);
        Some(())
    }
}

/// Returns `None` if a room finds no place.
pub fn lay_out(plan: &[Planned], passage: Passage, dice: &mut Dice) -> Option<(Map, Vec<Part>)> {
    let (mut layout, quarters) = (Layout::default(), dice.below(4) as usize);
    let cells = plan
        .first()?
        .template
        .placed(TilePos::default(), quarters, dice.chance(50));
    layout.bounds.push([Bounds::of(&cells); 2]);
    layout.parts.push(Part {
        cells,
        north: Direction::CARDINAL[quarters],
        behind: Vec::new(),
    });
    for room in &plan[1..] {
        (0..TRIES).find_map(|_| layout.add(room, passage, dice))?;
    }

    let Layout {
        mut parts,
        mut passages,
        ..
    } = layout;
    for part in &mut parts {
        part.cells.retain(|it| !"]}".contains(it.1));
    }
    let corner = Bounds::of(parts.iter().flat_map(|it| &it.cells).chain(&passages)).0;
    for (at, _) in parts
        .iter_mut()
        .flat_map(|it| &mut it.cells)
        .chain(&mut passages)
    {
        *at = at.offset(-corner.x, -corner.y);
    }
    let room = |(part, planned): (&Part, &Planned)| {
        let bounds = Bounds::of(&part.cells);
        let (width, height) = bounds.size();
        Room {
            role: planned.template.role,
            centre: bounds.0.offset(width / 2, height / 2),
            radius: width.max(height) / 2,
            template: Some(planned.template.name),
        }
    };
    let rooms = parts.iter().zip(plan).map(room).collect();
    let symbols = parts
        .iter()
        .flat_map(|it| &it.cells)
        .copied()
        .chain(passages)
        .collect();
    Some((Map { symbols, rooms }, parts))
}
