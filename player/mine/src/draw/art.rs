//! The embedded sprites and colours, and look-ups for them.

use std::sync::LazyLock;

use sunstone_canvas::noise::{cloud, speck};
use sunstone_canvas::{Canvas, Colour, Sheet, Sprite, Style};
use sunstone_mine::values::item::Item;
use sunstone_mine::values::ore::Ore;
use sunstone_mine::values::place::{Depth, Place};
use sunstone_mine::values::region::Region;

pub fn sprite(name: &str) -> &'static Sprite {
    static SHEET: LazyLock<Sheet> = LazyLock::new(|| {
        Sheet::parse(&[
            include_str!("../../assets/sprites/decals.txt"),
            include_str!("../../assets/sprites/deep.txt"),
            include_str!("../../assets/sprites/dungeons.txt"),
            include_str!("../../assets/sprites/kit.txt"),
            include_str!("../../assets/sprites/landmarks_lower.txt"),
            include_str!("../../assets/sprites/landmarks_upper.txt"),
            include_str!("../../assets/sprites/relics.txt"),
            include_str!("../../assets/sprites/set_pieces.txt"),
            include_str!("../../assets/sprites/town_east.txt"),
            include_str!("../../assets/sprites/wildlife.txt"),
            include_str!("../../assets/sprites/items.txt"),
            include_str!("../../assets/sprites/miner.txt"),
            include_str!("../../assets/sprites/monsters.txt"),
            include_str!("../../assets/sprites/mechanisms.txt"),
            include_str!("../../assets/sprites/sites.txt"),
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

/// A biome's style: its textures, ground litter and particles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Town,
    Shafts,
    Caverns,
    Rivers,
    Magma,
    Nether,
    Crystal,
    Roots,
    City,
    Dawn,
    Wilds,
    Nest,
    Meteor,
    Growth,
    Camp,
}

impl Look {
    const ALL: [Self; 15] = [
        Self::Town,
        Self::Shafts,
        Self::Caverns,
        Self::Rivers,
        Self::Magma,
        Self::Nether,
        Self::Crystal,
        Self::Roots,
        Self::City,
        Self::Dawn,
        Self::Wilds,
        Self::Nest,
        Self::Meteor,
        Self::Growth,
        Self::Camp,
    ];

    pub fn name(self) -> &'static str {
        [
            "town", "shafts", "caverns", "rivers", "magma", "nether", "crystal", "roots", "city",
            "dawn", "wilds", "nest", "meteor", "growth", "camp",
        ][self as usize]
    }

    /// Returns the look whose litter and sounds this one reuses. The mine's looks return themselves.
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
    /// The blend from the first look to the second, from 0 to 1.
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

/// Returns the two bands that a place lies between, and the blend from the first to the second.
fn bands_around(place: Place) -> (&'static Band, &'static Band, f32) {
    static BANDS: LazyLock<Vec<Band>> = LazyLock::new(|| {
        let depth = |word: &str| word.parse().expect("the embedded depths are valid");
        let deep = rows("biome").map(|row| Band::read(depth(row[0]), depth(row[1]), &row[2..]));
        deep.collect()
    });
    static OUTSIDE: LazyLock<Vec<(&str, Band)>> = LazyLock::new(|| {
        rows("outside")
            .map(|row| (row[0], Band::read(0, 0, &row[1..])))
            .collect()
    });
    if place.is_outside() {
        let name = place.lair().map_or("wilds", |lair| lair.context.name());
        let (_, band) = OUTSIDE
            .iter()
            .find(|it| it.0 == name)
            .expect("every context has colours");
        return (band, band, 0.0);
    }
    // Past the finale the Nethermost comes round again, with no blend from the magma above or into the Dawn.
    let depth = match place.depth() {
        Some(depth) if depth.get() > Region::FINALE => {
            Region::designed_floor(depth).clamp(106, 178)
        }
        depth => depth.map_or(0, Depth::get),
    };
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

    /// Returns the look at a pixel. The next biome appears in patches, which grow with depth.
    pub(super) fn look_at(&self, x: i32, y: i32) -> Look {
        let is_next = self.share > 0.0
            && cloud(x, y, (70, 50), 70) * 0.9 + speck(x, y, 71) * 0.04 < 0.12 + self.share * 0.7;
        self.looks[usize::from(is_next)]
    }

    /// Returns its ambient sounds, with their weights. A look also mixes in a little of its `kin`'s ambience.
    pub fn ambiences(&self) -> [(&'static str, f32); 4] {
        let split = |look: Look, share: f32| {
            let look = match look {
                Look::Crystal | Look::City => Look::Nether,
                Look::Roots => Look::Caverns,
                Look::Dawn => Look::Wilds,
                own => own,
            };
            let own = if look.kin() == look { 1.0 } else { 0.65 };
            let is_dungeon = look.kin() != look && look != Look::Wilds;
            [
                (
                    if is_dungeon { "dungeon" } else { look.name() },
                    share * own,
                ),
                (look.kin().name(), share * (1.0 - own)),
            ]
        };
        let ([first, second], [third, fourth]) = (
            split(self.looks[0], 1.0 - self.share),
            split(self.looks[1], self.share),
        );
        [first, second, third, fourth]
    }
}

/// Returns a one-word title for a place.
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

/// Returns the sprite of a cart, rails or a timber, as old as they are at a place.
pub fn aged(name: &str, place: Place) -> String {
    match place.depth().map_or(Region::Shafts, Region::of) {
        Region::Shafts => name.to_owned(),
        Region::Caverns => format!("{name}_rusty"),
        Region::Rivers => format!("{name}_mossy"),
        Region::Magma => format!("{name}_scorched"),
        _ => format!("{name}_fossil"),
    }
}

pub fn ore_colour(ore: Ore) -> Colour {
    Colour::hex(ore.row().colour)
}

/// Draws a sprite by its name, centred on a point.
pub fn draw_icon(canvas: &mut Canvas, at: (i32, i32), name: &str) {
    sprite(name).centre(canvas, at, Style::tinted(Colour::MUTED));
}

pub fn draw_logo(canvas: &mut Canvas, at: (i32, i32)) {
    draw_icon(canvas, at, "logo");
}

/// Draws the program's icon, which is 16 pixels square.
pub fn draw_program_icon(canvas: &mut Canvas) {
    draw_icon(canvas, (8, 8), "sunstone");
}

/// Draws an item's icon, centred on a point.
pub fn draw_item(canvas: &mut Canvas, at: (i32, i32), item: Item) {
    let (name, tint) = match item {
        Item::Ore(ore) => (ore.name(), ore_colour(ore)),
        Item::Ingot(ore) => ("ingot", ore_colour(ore)),
        Item::Gear(gear, ore) => (gear.name(), ore_colour(ore)),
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
    use sunstone_mine::content::landmark::Landmark;
    use sunstone_mine::content::prop::{Prop, Purpose};
    use sunstone_mine::values::context::{Context, Lair};

    use super::*;

    #[test]
    fn every_item_has_an_icon() {
        for item in Item::all() {
            let mut canvas = Canvas::sized(16, 16);
            draw_item(&mut canvas, (8, 8), item);
            assert!(canvas != Canvas::sized(16, 16), "{item}");
        }
    }

    /// `sprite` panics on a name that no file has.
    #[test]
    fn every_prop_and_context_has_its_sprites_and_colours() {
        let mut names = Vec::new();
        for (person, frame) in Prop::ALL
            .iter()
            .filter_map(|&it| crate::draw::keeper(it))
            .flat_map(|it| [(it, 0), (it, 1)])
        {
            names.push(format!("{person}_{frame}"));
        }
        names.extend(Landmark::ALL.iter().map(|it| format!("landmark_{it}")));
        for place in Region::ALL
            .iter()
            .filter_map(|it| Depth::new(*it.floors().end()))
            .map(Place::Floor)
        {
            names.extend(["cart", "cart_used", "rails", "timber"].map(|it| aged(it, place)));
        }
        let is_drawn_by_name = |it: &&Prop| {
            crate::draw::keeper(**it).is_none() && ![Prop::House, Prop::Plinth].contains(it)
        };
        for prop in Prop::ALL.iter().filter(is_drawn_by_name) {
            names.extend((*prop != Prop::LitLamppost).then(|| prop.to_string()));
            names.extend((prop.purpose() == Purpose::Search).then(|| format!("{prop}_used")));
        }
        for &context in Context::ALL {
            assert!(!place_name(Place::Dungeon(Lair { context, number: 1 })).is_empty());
            let patterns = "dungeon_* site_*_0 site_*_1 blight_*_0 blight_*_1 blight_*_2 ornament_*_0 ornament_*_1
                minion_*_0 minion_*_1 minion_*_windup minion_*_strike
                monster_*_0 monster_*_1 monster_*_windup monster_*_strike monster_*_dazed";
            names.extend(
                patterns
                    .split_whitespace()
                    .map(|it| it.replace('*', context.name())),
            );
            names.push(format!("seam_{}", context.row().spoil));
        }
        for name in names {
            assert!(sprite(&name).width > 0, "{name}");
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
