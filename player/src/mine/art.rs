//! The embedded sprites and colours, and which go with what.

use std::sync::LazyLock;

use sunstone_core::mine::item::{Item, Ore};
use sunstone_core::mine::place::{Depth, Place};

use crate::grain::{cloud, speck};
use crate::sprite::{Sheet, Sprite, Style};
use crate::{Canvas, Colour};

pub fn sprite(name: &str) -> &'static Sprite {
    static SHEET: LazyLock<Sheet> = LazyLock::new(|| {
        Sheet::parse(&[
            include_str!("../../assets/sprites/decals.txt"),
            include_str!("../../assets/sprites/dungeons.txt"),
            include_str!("../../assets/sprites/items.txt"),
            include_str!("../../assets/sprites/miner.txt"),
            include_str!("../../assets/sprites/monsters.txt"),
            include_str!("../../assets/sprites/ores.txt"),
            include_str!("../../assets/sprites/props.txt"),
            include_str!("../../assets/sprites/town.txt"),
            include_str!("../../assets/sprites/wilds.txt"),
        ])
    });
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

/// A biome's textures, litter and air.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Town,
    Shafts,
    Caverns,
    Rivers,
    Magma,
    Nether,
    Wilds,
    Nest,
    Meteor,
    Growth,
    Camp,
}

impl Look {
    const ALL: [Self; 11] = [
        Self::Town,
        Self::Shafts,
        Self::Caverns,
        Self::Rivers,
        Self::Magma,
        Self::Nether,
        Self::Wilds,
        Self::Nest,
        Self::Meteor,
        Self::Growth,
        Self::Camp,
    ];

    pub fn name(self) -> &'static str {
        [
            "town", "shafts", "caverns", "rivers", "magma", "nether", "wilds", "nest", "meteor",
            "growth", "camp",
        ][self as usize]
    }

    /// The look that it is most like, whose litter and sounds it borrows. The mine's are their own.
    pub fn kin(self) -> Self {
        match self {
            Self::Wilds => Self::Town,
            Self::Nest => Self::Nether,
            Self::Meteor => Self::Caverns,
            Self::Growth => Self::Rivers,
            Self::Camp => Self::Magma,
            own => own,
        }
    }
}

/// A place's colours, which between two biomes are a blend of theirs.
#[derive(Clone, Copy)]
pub struct Biome {
    pub ground: Colour,
    pub growth: Colour,
    pub rock: Colour,
    pub face: Colour,
    pub water: Colour,
    pub glow: Colour,
    pub dark: Colour,
    looks: [Look; 2],
    /// How far it is from the first look to the second.
    share: f32,
}

struct Band {
    from: u32,
    to: u32,
    look: Look,
    colours: [Colour; 7],
    name: String,
}

impl Band {
    fn read(from: u32, to: u32, row: &[&str]) -> Self {
        Self {
            from,
            to,
            look: (Look::ALL.into_iter().find(|it| it.name() == row[0])).expect("a known look"),
            colours: std::array::from_fn(|column| colour(row[1 + column])),
            name: row[8..].join(" "),
        }
    }
}

/// The bands on either side of a place, and how far it is from the one to the other.
fn bands_around(place: Place) -> (&'static Band, &'static Band, f32) {
    static BANDS: LazyLock<Vec<Band>> = LazyLock::new(|| {
        let depth = |word: &str| word.parse().expect("the embedded depths are valid");
        let deep = rows("biome").map(|row| Band::read(depth(row[0]), depth(row[1]), &row[2..]));
        deep.collect()
    });
    static OUTSIDE: LazyLock<Vec<Band>> =
        LazyLock::new(|| rows("outside").map(|row| Band::read(0, 0, &row)).collect());
    if place.is_outside() {
        let band = &OUTSIDE[place.lair().map_or(0, |lair| 1 + lair.context as usize)];
        return (band, band, 0.0);
    }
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
        let [ground, growth, rock, face, water, glow, dark] =
            std::array::from_fn(|index| above.colours[index].mix(below.colours[index], share));
        Self {
            ground,
            growth,
            rock,
            face,
            water,
            glow,
            dark,
            looks: [above.look, below.look],
            share,
        }
    }

    /// The next biome comes in as patches, which grow with depth.
    pub(super) fn look_at(&self, x: i32, y: i32) -> Look {
        let is_next = self.share > 0.0
            && cloud(x, y, (70, 50), 70) * 0.9 + speck(x, y, 71) * 0.04 < 0.12 + self.share * 0.7;
        self.looks[usize::from(is_next)]
    }

    /// How much of it is each of the town, the five biomes, the Wilds and a dungeon.
    pub fn weights(&self) -> [f32; 8] {
        let mut weights = [0.0; 8];
        for (look, share) in self.looks.into_iter().zip([1.0 - self.share, self.share]) {
            let own = if look.kin() == look { 1.0 } else { 0.65 };
            weights[(look as usize).min(7)] += share * own;
            weights[look.kin() as usize] += share * (1.0 - own);
        }
        weights
    }
}

/// A place in a word.
pub fn place_title(place: Place) -> String {
    match place {
        Place::Base => "Town".to_owned(),
        Place::Floor(depth) => depth.to_string(),
        Place::Wilds => "Wilds".to_owned(),
        Place::Dungeon(_) => "Dungeon".to_owned(),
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
    pub is_gem: bool,
}

pub fn ore_look(ore: Ore) -> &'static OreLook {
    static LOOKS: LazyLock<Vec<OreLook>> = LazyLock::new(|| {
        let look = |ore: &Ore| {
            let row = rows("ore").find(|row| row[0] == ore.name());
            let row = row.expect("every ore has a look");
            OreLook {
                colour: colour(row[1]),
                is_gem: row[2] == "gem",
            }
        };
        Ore::ALL.iter().map(look).collect()
    });
    &LOOKS[ore as usize]
}

pub fn is_gem(ore: Ore) -> bool {
    ore_look(ore).is_gem
}

/// Draws a sprite by its name, centred on a point.
pub fn draw_icon(canvas: &mut Canvas, at: (i32, i32), name: &str) {
    sprite(name).centre(canvas, at, Style::tinted(Colour::MUTED));
}

/// Draws an item's icon, centred on a point.
pub fn draw_item(canvas: &mut Canvas, at: (i32, i32), item: Item) {
    let (name, tint) = match item {
        Item::Ore(ore) => (ore.name(), ore_look(ore).colour),
        Item::Ingot(ore) => ("ingot", ore_look(ore).colour),
        Item::Gear(gear, ore) => (gear.name(), ore_look(ore).colour),
        Item::Supply(supply) => (supply.name(), Colour::MUTED),
        Item::Blueprint(_) => ("blueprint", Colour::MUTED),
        Item::Spoil(spoil) => (spoil.name(), Colour::MUTED),
        Item::Token(token) => (token.name(), Colour::MUTED),
    };
    sprite(&format!("item_{name}")).centre(canvas, at, Style::tinted(tint));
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

    #[test]
    fn no_two_ores_have_the_same_shape_and_each_stage_of_cracking_shows() {
        let draw = |ore: &Ore, style| {
            let mut canvas = Canvas::sized(18, 18);
            sprite(&format!("node_{ore}")).draw(&mut canvas, 0, 0, style);
            canvas.rgba().to_vec()
        };
        let white = Style {
            wash: (Colour::CREAM, 1.0),
            ..Style::default()
        };
        let shapes: std::collections::BTreeSet<_> =
            Ore::ALL.iter().map(|it| draw(it, white)).collect();
        assert_eq!(shapes.len(), Ore::ALL.len());
        for ore in Ore::ALL {
            let wear = [None, Some("wear_1"), Some("wear_2"), Some("wear_3")];
            let stages = wear.map(|it| {
                draw(
                    ore,
                    Style {
                        wear: it.map(sprite),
                        ..Style::default()
                    },
                )
            });
            assert!(stages.windows(2).all(|pair| pair[0] != pair[1]), "{ore}");
        }
    }
}
