//! Decides where the rooms are and what each is for.

use sunstone_engine::Dice;

use super::{Draft, MARGIN};
use crate::content::floor::{Role, Room};
use crate::values::geometry::TilePos;

const END_RADIUS: i32 = 4;
/// The least rock between two rooms, which is what makes a nest of them and not one cavern.
const GAP: i32 = 9;
const TRIES_PER_ROOM: u32 = 60;

/// The entry in the far north and the exit in the far south.
pub fn place_ends(draft: &mut Draft<'_>, dice: &mut Dice) {
    let (width, height) = (draft.floor.tiles.width(), draft.floor.tiles.height());
    let radius = END_RADIUS;
    for (role, y) in [
        (Role::Entry, MARGIN + radius),
        (Role::Exit, height - 1 - MARGIN - radius),
    ] {
        let x = dice.within(MARGIN + radius..=width - 1 - MARGIN - radius);
        draft.floor.rooms.push(Room {
            role,
            centre: TilePos::new(x, y),
            radius,
            template: None,
        });
    }
    draft.floor.entry = draft.floor.rooms[0].centre;
    draft.floor.exit = draft.floor.rooms[1].centre;
}

/// The two ends, then pocket rooms wherever they fit between them.
pub fn scatter(draft: &mut Draft<'_>, dice: &mut Dice) {
    place_ends(draft, dice);
    let shape = &draft.tuning.floors;
    let wanted = shape.rooms.whole(draft.depth);
    let usual = shape.room_radius.at(draft.depth);
    let variety = shape.room_variety.whole(draft.depth);
    let floor = &mut draft.floor;

    for _ in 0..wanted * TRIES_PER_ROOM {
        if floor.rooms.len() >= wanted as usize {
            break;
        }
        let percent = 100 - variety + dice.below(2 * variety + 1);
        let radius = usual.scaled(percent.into(), 100).round().clamp(3, 12) as i32;
        let inset = MARGIN + radius;
        let north = inset.max(floor.entry.y + 2);
        let south = (floor.tiles.height() - 1 - inset).min(floor.exit.y - 2);
        let x = dice.within(inset..=floor.tiles.width() - 1 - inset);
        let centre = TilePos::new(x, dice.within(north..=south));
        let apart = |other: &Room| {
            centre.distance_squared(other.centre) >= (radius + other.radius + GAP).pow(2)
        };
        if floor.rooms.iter().all(apart) {
            floor.rooms.push(Room {
                role: Role::Pocket,
                centre,
                radius,
                template: None,
            });
        }
    }
}

/// Widens some pocket rooms into open halls. A floor with rooms to spare has at least one.
pub fn promote_halls(draft: &mut Draft<'_>, dice: &mut Dice) {
    let percent = draft.tuning.floors.hall_percent.whole(draft.depth) as usize;
    let mut pockets: Vec<_> = draft
        .floor
        .rooms
        .iter_mut()
        .filter(|room| room.role == Role::Pocket)
        .collect();
    dice.shuffle(&mut pockets);
    let halls = (pockets.len() * percent)
        .div_ceil(100)
        .min(pockets.len().saturating_sub(1));
    for room in pockets.into_iter().take(halls) {
        room.role = Role::Hall;
        room.radius += 2;
    }
}
