//! Every tenth floor is a drawn map. Only its ores, and what is in its walls, are rolled.

use sunstone_engine::Dice;

use super::drawing::Drawing;
use super::{Draft, MARGIN, nodes};
use crate::content::floor::{Floor, Role, Room, Tile};
use crate::content::prop::Prop;
use crate::values::geometry::TilePos;
use crate::values::grid::Grid;

/// The deepest floor of each biome, with its layouts.
const LAYOUTS: [(u32, [(&str, Drawing); 2]); 5] = [
    (10, drawings!["milestones": "depot", "switchback"]),
    (30, drawings!["milestones": "cathedral", "twin_halls"]),
    (60, drawings!["milestones": "ford", "lake"]),
    (100, drawings!["milestones": "caldera", "forge_road"]),
    (u32::MAX, drawings!["milestones": "ribcage", "eye"]),
];

pub fn lay_out(draft: &mut Draft<'_>, dice: &mut Dice) {
    let depth = draft.depth.get();
    let (_, layouts) = LAYOUTS[LAYOUTS.partition_point(|&(deepest, _)| deepest < depth)];
    // The seed picks where to start, and then they take turns, so that no two in a row are alike.
    let turn = draft.seed.dice("milestone layouts", &[]).below(2) + depth / 10;
    let (name, drawing) = layouts[turn as usize % layouts.len()];

    let (width, height) = drawing.size();
    let (width, height) = (width + 2 * MARGIN, height + 2 * MARGIN);
    let Floor {
        wall_hp,
        wall_hardness,
        ..
    } = draft.floor;
    draft.floor = Floor {
        wall_hp,
        wall_hardness,
        ..Floor::filled(width, height, Tile::Wall)
    };
    draft.kept = Grid::filled(width, height, false);
    for (at, symbol) in drawing.stamp(&mut draft.floor, TilePos::new(MARGIN, MARGIN)) {
        if symbol == 'o' {
            nodes::plant(draft, at, dice);
        }
    }

    let floor = &mut draft.floor;
    let hub = floor.find(Prop::Elevator).unwrap_or(floor.exit);
    hub.square(2).for_each(|at| draft.kept.set(at, true));
    for (role, centre) in [(Role::Entry, floor.entry), (Role::Exit, hub)] {
        floor.rooms.push(Room {
            role,
            centre,
            radius: 4,
            template: Some(name),
        });
    }
}
