//! The embedded sprites and colours, and which go with what.

use std::sync::LazyLock;

use sunstone_core::mine::item::{Item, Ore};
use sunstone_core::mine::place::{Depth, Place};

use crate::sprite::{Sheet, Sprite, Style};
use crate::{Canvas, Colour};

pub fn sprite(name: &str) -> &'static Sprite {
    static SHEET: LazyLock<Sheet> =
        LazyLock::new(|| Sheet::parse(include_str!("../../assets/sprites.txt")));
    SHEET.get(name)
}

/// The words after `kind` on each line of the colours file that starts with it.
fn rows(kind: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    let lines = include_str!("../../assets/colours.txt").lines();
    lines.filter_map(move |line| Some(line.strip_prefix(kind)?.split_whitespace().collect()))
}

fn colour(rrggbb: &str) -> Colour {
    Colour::parse(rrggbb).expect("the embedded colours are valid")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Biome {
    pub ground: Colour,
    pub rock: Colour,
    pub face: Colour,
    pub water: Colour,
    pub glow: Colour,
}

struct Band {
    from: u32,
    to: u32,
    colours: [Colour; 5],
    name: String,
}

/// The bands on either side of a place, and how far it is from the one to the other.
fn bands_around(place: Place) -> (&'static Band, &'static Band, f32) {
    static BANDS: LazyLock<Vec<Band>> = LazyLock::new(|| {
        let depth = |word: &str| word.parse().expect("the embedded depths are valid");
        let band = |row: Vec<&str>| Band {
            from: depth(row[0]),
            to: depth(row[1]),
            colours: [2, 3, 4, 5, 6].map(|column| colour(row[column])),
            name: row[7..].join(" "),
        };
        rows("biome").map(band).collect()
    });
    let depth = place.depth().map_or(0, Depth::get);
    let index = BANDS.partition_point(|band| band.from <= depth) - 1;
    let (above, below) = (&BANDS[index], BANDS.get(index + 1));
    match below.filter(|_| depth > above.to) {
        Some(below) => (
            above,
            below,
            (depth - above.to) as f32 / (below.from - above.to) as f32,
        ),
        None => (above, above, 0.0),
    }
}

impl Biome {
    pub fn of(place: Place) -> Self {
        let (above, below, share) = bands_around(place);
        let [ground, rock, face, water, glow] =
            std::array::from_fn(|index| above.colours[index].mix(below.colours[index], share));
        Self {
            ground,
            rock,
            face,
            water,
            glow,
        }
    }
}

/// The name of a place's biome.
pub fn place_name(place: Place) -> &'static str {
    let (above, below, share) = bands_around(place);
    if share < 0.5 {
        &above.name
    } else {
        &below.name
    }
}

pub struct OreLook {
    pub colour: Colour,
    pub on_node: &'static Sprite,
    icon: &'static Sprite,
}

pub fn ore_look(ore: Ore) -> &'static OreLook {
    static LOOKS: LazyLock<Vec<OreLook>> = LazyLock::new(|| {
        let look = |ore: &Ore| {
            let row = rows("ore")
                .find(|row| row[0] == ore.name())
                .expect("every ore has a look");
            let shaped = |prefix| sprite(&format!("{prefix}_{}", row[2]));
            OreLook {
                colour: colour(row[1]),
                on_node: shaped("ore"),
                icon: shaped("item"),
            }
        };
        Ore::ALL.iter().map(look).collect()
    });
    &LOOKS[ore as usize]
}

/// Draws an item's icon, centred on a point.
pub fn draw_item(canvas: &mut Canvas, (x, y): (i32, i32), item: Item) {
    let (icon, tint) = match item {
        Item::Ore(ore) => (ore_look(ore).icon, ore_look(ore).colour),
        Item::Ingot(ore) => (sprite("item_ingot"), ore_look(ore).colour),
        Item::Gear(gear, ore) => (sprite(&format!("item_{gear}")), ore_look(ore).colour),
        Item::Supply(supply) => (sprite(&format!("item_{supply}")), Colour::MUTED),
        Item::Blueprint(_) => (sprite("item_blueprint"), Colour::MUTED),
    };
    icon.stand(canvas, (x, y + icon.height / 2), Style::tinted(tint));
}

pub fn item_name(item: Item) -> String {
    label(&item.to_string())
}

/// A name as it is shown: `"iron"` becomes `"Iron"`.
pub fn label(name: &str) -> String {
    let mut words = name.replace('_', " ");
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_has_an_icon() {
        for item in Item::all() {
            let mut canvas = Canvas::sized(16, 16);
            draw_item(&mut canvas, (8, 8), item);
            assert!(canvas != Canvas::sized(16, 16), "{item}");
        }
    }
}
