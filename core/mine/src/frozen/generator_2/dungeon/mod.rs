//! Dungeons. Each context has rooms, passages, a mechanism and a handcrafted dungeon of its own. Generator 1 furnishes
//! what they share with its dungeons.

mod layout;
mod mechanisms;
mod passages;
mod plan;
mod riddle;
mod rooms;

use sunstone_engine::Seed;

use super::VERSION;
use crate::content::floor::Floor;
use crate::content::tuning::Tuning;
use crate::frozen::generator_1::drawing::Drawing;
use crate::frozen::generator_1::dungeon::{Map, THEMES, furnishing, handcrafted};
use crate::values::context::{Context, Lair};
use crate::values::geometry::{Direction, TilePos};

const HANDCRAFTED_PERCENT: u32 = 20;
/// If none of this many plans fits on a floor, the handcrafted dungeon is used.
const ATTEMPTS: u32 = 200;

/// A context as this generator knows it.
struct Style {
    context: Context,
    rooms: &'static str,
    passage: passages::Passage,
    handcrafted: (&'static str, Drawing),
}

macro_rules! style {
    ($context:ident, $rooms:literal, $passage:ident, $handcrafted:literal) => {
        Style {
            context: Context::$context,
            rooms: include_str!(concat!("../maps/dungeons/", $rooms, ".txt")),
            passage: passages::$passage,
            handcrafted: (
                $handcrafted,
                Drawing(include_str!(concat!(
                    "../maps/dungeons/",
                    $handcrafted,
                    ".txt"
                ))),
            ),
        }
    };
}

const STYLES: [Style; 4] = [
    style!(Nest, "nest", tunnel, "honeycomb"),
    style!(Meteor, "meteor", bridge, "great_astrolabe"),
    style!(Growth, "growth", stream, "fallen_oak"),
    style!(Camp, "camp", corridor, "cinder_citadel"),
];

/// A room as it lies on the floor, or a whole handcrafted map. A mechanism works the gate of its own part.
struct Part {
    cells: Vec<(TilePos, char)>,
    /// Where the top of its drawing points.
    north: Direction,
    /// The parts whose way on is taken to get here.
    behind: Vec<usize>,
}

pub fn generate(seed: Seed, lair: Lair, tuning: &Tuning) -> Option<Floor> {
    let theme = THEMES.iter().find(|it| it.context == lair.context)?;
    let style = STYLES.iter().find(|it| it.context == lair.context)?;
    let key = [VERSION.into(), lair.context as u64, lair.number.into()];
    let dice = |pass: &str| seed.dice(&format!("dungeon/{pass}"), &key);
    let mut rolls = dice("layout");
    let attempts = if dice("sort").chance(HANDCRAFTED_PERCENT) {
        0
    } else {
        ATTEMPTS
    };
    let laid_out = (0..attempts).find_map(|_| {
        layout::lay_out(
            &plan::draw_up(style.rooms, &mut rolls)?,
            style.passage,
            &mut rolls,
        )
    });
    let (map, parts) = laid_out.unwrap_or_else(|| {
        let map = handcrafted(style.handcrafted);
        let cells = map.symbols.clone();
        (
            map,
            vec![Part {
                cells,
                north: Direction::North,
                behind: Vec::new(),
            }],
        )
    });

    let is_new = |symbol| mechanisms::SYMBOLS.contains(symbol);
    let symbols = map
        .symbols
        .iter()
        .map(|&(at, symbol)| (at, if is_new(symbol) { '.' } else { symbol }))
        .collect();
    let mut floor = furnishing::furnish(
        Map { symbols, ..map },
        theme,
        &tuning.wilds.dungeons,
        &mut dice("furnishing"),
    );
    let mut parts = parts;
    for (at, _) in parts.iter_mut().flat_map(|it| &mut it.cells) {
        *at = at.offset(furnishing::MARGIN, furnishing::MARGIN);
    }
    floor
        .features
        .extend(mechanisms::install(&parts, &mut dice("mechanisms")));
    Some(floor)
}
