//! What sets the Nethermost's regions apart: vast rooms, and a shape and scenery for each.

use sunstone_engine::Dice;

use super::roll;
use crate::content::floor::{Role, Room, Tile};
use crate::content::landmark::Special;
use crate::content::scenery::Dressing;
use crate::frozen::generator_1::noise::Noise;
use crate::frozen::generator_1::{Draft, corridors};
use crate::values::geometry::TilePos;
use crate::values::region::Region;

/// Swells the room nearest the middle, until it has swallowed its neighbours.
pub fn open_vast_room(draft: &mut Draft<'_>, dice: &mut Dice) {
    let is_vast = match draft.floor.special {
        Some(Special::Hollow) => true,
        Some(Special::Warren) => false,
        _ => {
            Region::of(draft.depth) >= Region::Bones
                && roll(draft, "floor/has vast room", |it| {
                    it.vast_room_percent.get()
                })
                .is_some()
        }
    };
    let floor = &mut draft.floor;
    let middle = TilePos::new(floor.tiles.width() / 2, floor.tiles.height() / 2);
    let is_an_end = |room: &Room| matches!(room.role, Role::Entry | Role::Exit);
    let centres = floor
        .rooms
        .iter()
        .filter(|it| is_vast && !is_an_end(it))
        .map(|it| it.centre);
    let Some(centre) = centres.min_by_key(|it| it.distance_squared(middle)) else {
        return;
    };
    let radius = dice.within(14..=17);
    floor.rooms.retain(|it| {
        is_an_end(it) || it.centre.distance_squared(centre) > (radius + it.radius + 4).pow(2)
    });
    floor.rooms.push(Room {
        role: Role::Hall,
        centre,
        radius,
        template: None,
    });
}

pub fn shape(draft: &mut Draft<'_>, dice: &mut Dice) {
    let rooms = Vec::from_iter(
        draft
            .floor
            .rooms
            .iter()
            .filter(|it| it.template.is_none())
            .cloned(),
    );
    match Region::of(draft.depth) {
        Region::Crystal => rooms.iter().for_each(|it| cleave(draft, it)),
        // A second set of tunnels winds about the first, as roots do.
        Region::Roots => corridors::dig(draft, dice),
        Region::City => rooms.iter().for_each(|it| square_off(draft, it)),
        _ => {}
    }
}

/// Gives a room four points, as a crystal has.
fn cleave(draft: &mut Draft<'_>, room: &Room) {
    let reach = room.radius * 3 / 2;
    for at in room.centre.square(reach) {
        if (at.x - room.centre.x).abs() + (at.y - room.centre.y).abs() <= reach {
            draft.carve(at);
        }
    }
}

/// Makes a room a square hall, with rows of columns.
fn square_off(draft: &mut Draft<'_>, room: &Room) {
    for at in room.centre.square(room.radius) {
        draft.carve(at);
        let (east, south) = (at.x - room.centre.x, at.y - room.centre.y);
        let is_column = east.abs() % 6 == 3
            && south.abs() % 6 == 3
            && east.abs().max(south.abs()) < room.radius - 1;
        if is_column && draft.is_workable(at) {
            draft.floor.tiles.set(at, Tile::Wall);
        }
    }
}

/// Scatters the region's own scenery in thickets. Outside the Bone Fields it takes the place of bones too.
pub fn dress(draft: &mut Draft<'_>, dice: &mut Dice) {
    let region = Region::of(draft.depth);
    let own = match region {
        Region::Bones => Dressing::Ribs,
        Region::Crystal => Dressing::Shards,
        Region::Roots => Dressing::Roots,
        Region::City => Dressing::Masonry,
        Region::Dawn => Dressing::Flowers,
        _ => return,
    };
    if region != Region::Bones {
        let bones = draft
            .floor
            .dressing
            .values_mut()
            .filter(|it| **it == Dressing::Bones);
        bones.for_each(|it| *it = own);
    }
    let thickets = Noise::new(draft, 4, dice);
    for at in Vec::from_iter(draft.walkable()) {
        let thickness = thickets.at(at);
        let dressing = match region {
            Region::City if thickness < -10 => Dressing::Paving,
            Region::City if !dice.chance(30) => continue,
            _ if thickness > 25 && dice.chance(22) => own,
            _ => continue,
        };
        if draft.is_bare(at) {
            draft.floor.dressing.insert(at, dressing);
        }
    }
}
