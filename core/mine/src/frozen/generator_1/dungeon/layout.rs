//! Puts a plan's rooms on a grid of cells, and writes them and their passages down as a map.

use sunstone_engine::Dice;

use super::Map;
use super::plan::Planned;
use super::rooms::REACH;
use crate::content::floor::{Role, Room};
use crate::values::geometry::{Direction, TilePos};

/// From the middle of one room to the next, with three tiles of wall between.
const PITCH: i32 = 2 * REACH + 4;
/// The symbols of moving floors, in the order of [`Direction::CARDINAL`].
pub const BELTS: [char; 4] = ['N', 'E', 'S', 'W'];

/// A room's cell, and how many quarter turns from north the way into it runs.
type Spot = (TilePos, usize);

/// Tries each way in turn, and goes back on a dead end. One straight line with the side rooms
/// straight out from it always fits, so this always ends with every room placed.
fn place(plan: &[Planned], spots: &mut Vec<Spot>, dice: &mut Dice) -> bool {
    let Some(room) = plan.get(spots.len()) else {
        return true;
    };
    let (from, way_in) = spots[room.parent];
    let mut ways = vec![0, 1, 2, 3];
    dice.shuffle(&mut ways);
    ways.retain(|&way| way == way_in || plan[room.parent].template.role != Role::Platforming);
    for way in ways {
        let cell = from.toward(Direction::CARDINAL[way]);
        if spots.iter().all(|it| it.0 != cell) {
            spots.push((cell, way));
            if place(plan, spots, dice) {
                return true;
            }
            spots.pop();
        }
    }
    false
}

pub fn write(plan: &[Planned], dice: &mut Dice) -> Map {
    let mut spots = vec![(TilePos::default(), 0)];
    assert!(place(plan, &mut spots, dice), "a plan always fits");
    let least = |axis: fn(&Spot) -> i32| spots.iter().map(axis).min().unwrap_or(0);
    let (west, north) = (least(|it| it.0.x), least(|it| it.0.y));
    let mut map = Map {
        symbols: Vec::new(),
        rooms: Vec::new(),
    };
    for (room, &(cell, way)) in plan.iter().zip(&spots) {
        let (template, is_mirrored) = (room.template, dice.chance(50));
        let centre = TilePos::new(
            (cell.x - west) * PITCH + REACH,
            (cell.y - north) * PITCH + REACH,
        );
        // A platforming room is drawn to be crossed northward.
        let turns = if template.role == Role::Platforming {
            way
        } else {
            0
        };
        let turn = |(east, south): (i32, i32)| {
            let east = if is_mirrored { -east } else { east };
            (0..turns).fold((east, south), |(east, south), _| (-south, east))
        };
        for (at, symbol) in template.drawing.cells() {
            let (east, south) = turn((at.x - REACH, at.y - REACH));
            let belt = BELTS.iter().position(|&it| it == symbol).and_then(|index| {
                let turned = turn(Direction::CARDINAL[index].offset());
                Direction::CARDINAL
                    .iter()
                    .position(|it| it.offset() == turned)
            });
            map.symbols.push((
                centre.offset(east, south),
                belt.map_or(symbol, |it| BELTS[it]),
            ));
        }
        if !map.rooms.is_empty() {
            let ((east, south), middle) = (
                Direction::CARDINAL[way].offset(),
                room.barrier.unwrap_or('.'),
            );
            let passage = (REACH + 1..).zip(['.', middle, '.']);
            map.symbols.extend(
                passage.map(|(back, symbol)| (centre.offset(-east * back, -south * back), symbol)),
            );
        }
        map.rooms.push(Room {
            role: template.role,
            centre,
            radius: REACH,
            template: Some(template.name),
        });
    }
    map
}
