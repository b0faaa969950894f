//! Dungeons. A generated one is a plan of rooms, laid out and written down as a map in text. A
//! handcrafted one is such a map already, so both are furnished in the same way.

pub mod furnishing;
pub mod layout;
mod plan;
mod rooms;

use sunstone_engine::Seed;

use super::VERSION;
use super::drawing::Drawing;
use crate::content::floor::{Floor, Role, Room};
use crate::content::tuning::Tuning;
use crate::values::context::{Context, Lair, Spoil};
use crate::values::geometry::TilePos;
use crate::values::ore::Ore;

/// How often a context that has a handcrafted dungeon gets it.
const HANDCRAFTED_PERCENT: u32 = 30;

/// A map in text, and the rooms that are known to be on it.
pub struct Map {
    pub symbols: Vec<(TilePos, char)>,
    pub rooms: Vec<Room>,
}

/// A context as this generator knows it.
pub struct Theme {
    pub context: Context,
    /// The tag of its own rooms in `maps/dungeons/rooms.txt`.
    tag: &'static str,
    vein: Ore,
    spoil: Spoil,
    handcrafted: Option<(&'static str, Drawing)>,
}

const HANDCRAFTED: [(&str, Drawing); 2] = drawings!("dungeons": "brood_gallery", "ashen_chapel");

pub const THEMES: [Theme; 4] = [
    Theme {
        context: Context::Nest,
        tag: "nest",
        vein: Ore::Amethyst,
        spoil: Spoil::Chitin,
        handcrafted: Some(HANDCRAFTED[0]),
    },
    Theme {
        context: Context::Meteor,
        tag: "meteor",
        vein: Ore::Silver,
        spoil: Spoil::Starshard,
        handcrafted: None,
    },
    Theme {
        context: Context::Growth,
        tag: "growth",
        vein: Ore::Jade,
        spoil: Spoil::Heartwood,
        handcrafted: None,
    },
    Theme {
        context: Context::Camp,
        tag: "camp",
        vein: Ore::Gold,
        spoil: Spoil::Ember,
        handcrafted: Some(HANDCRAFTED[1]),
    },
];

pub fn generate(seed: Seed, lair: Lair, tuning: &Tuning) -> Option<Floor> {
    let theme = THEMES.iter().find(|it| it.context == lair.context)?;
    let key = [VERSION.into(), lair.context as u64, lair.number.into()];
    let dice = |pass: &str| seed.dice(&format!("dungeon/{pass}"), &key);
    let map = match theme
        .handcrafted
        .filter(|_| dice("sort").chance(HANDCRAFTED_PERCENT))
    {
        Some(drawn) => handcrafted(drawn),
        None => layout::write(
            &plan::draw_up(theme.tag, &mut dice("plan")),
            &mut dice("layout"),
        ),
    };
    Some(furnishing::furnish(
        map,
        theme,
        &tuning.wilds.dungeons,
        &mut dice("furnishing"),
    ))
}

pub fn handcrafted((name, drawing): (&'static str, Drawing)) -> Map {
    let (width, height) = drawing.size();
    let whole = Room {
        role: Role::Handcrafted,
        centre: TilePos::new(width / 2, height / 2),
        radius: width.max(height) / 2,
        template: Some(name),
    };
    Map {
        symbols: drawing.cells().collect(),
        rooms: vec![whole],
    }
}
