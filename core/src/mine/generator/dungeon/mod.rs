//! Dungeons. A generated one is a plan of rooms, laid out and written down as a map in text. A
//! handcrafted one is such a map already, so both are furnished in the same way.

mod furnishing;
mod layout;
mod plan;
mod rooms;

use crate::Seed;
use crate::mine::floor::drawing::Drawing;
use crate::mine::floor::{Floor, Role, Room};
use crate::mine::geometry::TilePos;
use crate::mine::tuning::Tuning;
use crate::mine::wilds::lair::{Context, Lair};

pub const VERSION: u32 = 1;

/// How often a context that has a handcrafted dungeon gets it.
const HANDCRAFTED_PERCENT: u32 = 30;

/// A map in text, and the rooms that are known to be on it.
struct Map {
    symbols: Vec<(TilePos, char)>,
    rooms: Vec<Room>,
}

pub fn generate(seed: Seed, lair: Lair, tuning: &Tuning) -> Floor {
    let dice = |pass: &str| {
        seed.dice(
            &format!("dungeon/{pass}"),
            &[VERSION.into(), lair.context as u64, lair.number.into()],
        )
    };
    let map = match handcrafted(lair.context).filter(|_| dice("sort").chance(HANDCRAFTED_PERCENT)) {
        Some(map) => map,
        None => layout::write(
            &plan::draw_up(lair.context, &mut dice("plan")),
            &mut dice("layout"),
        ),
    };
    furnishing::furnish(
        map,
        lair.context,
        &tuning.wilds.dungeons,
        &mut dice("furnishing"),
    )
}

fn handcrafted(context: Context) -> Option<Map> {
    let [gallery, chapel]: [(&str, Drawing); 2] =
        drawings!("dungeons": "brood_gallery", "ashen_chapel");
    let (name, drawing) = match context {
        Context::Nest => gallery,
        Context::Camp => chapel,
        Context::Meteor | Context::Growth => return None,
    };
    let (width, height) = drawing.size();
    let whole = Room {
        role: Role::Handcrafted,
        centre: TilePos::new(width / 2, height / 2),
        radius: width.max(height) / 2,
        template: Some(name),
    };
    Some(Map {
        symbols: drawing.cells().collect(),
        rooms: vec![whole],
    })
}
