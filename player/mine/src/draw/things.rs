//! Upright sprites: nodes, props, mushrooms, torches and the ladder.

use sunstone_canvas::noise::{around, speck};
use sunstone_canvas::{Canvas, Colour, Sprite, Style};
use sunstone_mine::Event;
use sunstone_mine::content::floor::Node;
use sunstone_mine::content::prop::{Prop, Purpose};
use sunstone_mine::content::scenery::Beacon;
use sunstone_mine::systems::floor::fixtures;
use sunstone_mine::systems::light::survey;
use sunstone_mine::systems::light::torch::Flame;
use sunstone_mine::systems::miner::pickaxe;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::item::Item;
use sunstone_mine::values::place::Place;

use super::art::sprite;
use super::{Stage, TILE, glowing, town};

pub const WEAR: [&str; 3] = ["wear_1", "wear_2", "wear_3"];
const DEPARTURE_TICKS: u32 = 80;

/// A sprite with a position. These are drawn in order from north to south.
pub struct PlacedSprite {
    pub sprite: &'static Sprite,
    /// The middle of its bottom edge, on the canvas.
    pub foot: (i32, i32),
    /// The row of the canvas at which it meets the ground.
    pub depth: i32,
    pub style: Style,
    /// Half the width of its shadow.
    pub shadow: i32,
}

impl PlacedSprite {
    pub fn new(name: &str, foot: (i32, i32), style: Style) -> Self {
        Self {
            sprite: sprite(name),
            foot,
            depth: foot.1,
            style,
            shadow: 0,
        }
    }

    #[must_use]
    pub fn shadowed(self) -> Self {
        let shadow = self.sprite.width / 2;
        Self { shadow, ..self }
    }
}

pub fn draw_standing(mut all: Vec<PlacedSprite>, canvas: &mut Canvas) {
    all.sort_by_key(|it| it.depth);
    for it in all.iter().filter(|it| it.shadow > 0) {
        canvas.ellipse(
            (it.foot.0, it.depth - 2),
            (it.shadow, 3),
            Colour::NIGHT,
            0.3,
        );
    }
    for it in all {
        it.sprite.stand(canvas, it.foot, it.style);
    }
}

/// Returns every upright sprite on the floor except the miner.
pub fn standing(stage: &Stage<'_>) -> Vec<PlacedSprite> {
    if stage.place == Place::Base {
        return town::standing(stage);
    }
    let (terrain, floor) = (&stage.terrain, &stage.terrain.floor);
    let is_shown = |at: TilePos| stage.camera.sees(at, 3);
    let nodes = terrain.nodes().filter(|&(at, _)| is_shown(at));
    let mut all: Vec<_> = nodes.map(|(at, it)| node(stage, at, it)).collect();
    for (at, it) in terrain.props().filter(|&(at, _)| is_shown(at)) {
        prop(stage, at, it, &mut all);
    }
    for (at, beacon) in survey::beacons(terrain).filter(|&(at, _)| is_shown(at)) {
        growth(stage, at, beacon, &mut all);
    }
    if stage.place.depth().is_some() {
        let (x, y) = stage.foot(floor.entry);
        all.push(PlacedSprite::new("ladder", (x, y - 8), Style::default()).shadowed());
    }
    if stage.hazard.is_some() {
        let (x, y) = stage.foot(floor.exit);
        all.push(PlacedSprite::new("barrier", (x, y + 2), Style::default()));
        all.push(PlacedSprite::new("notice", (x + TILE + 4, y - 2), Style::default()).shadowed());
    }
    for (&wall, &torch) in terrain.mask.into_iter().flat_map(|mask| &mask.torches) {
        let ((x, y), (dx, dy)) = (stage.foot(wall), torch.facing.offset());
        let name = match torch.flame {
            Flame::Out => "torch_out".to_owned(),
            _ => format!("torch_{}", (stage.turns(24) * 3.0) as i32),
        };
        let style = Style::glowing(glowing::flame_colour(torch));
        all.push(PlacedSprite::new(
            &name,
            (x + dx * 8, y - 5 + dy * 3),
            style,
        ));
    }
    all.extend(departure(stage));
    all
}

fn node(stage: &Stage<'_>, at: TilePos, node: Node) -> PlacedSprite {
    let crossed = pickaxe::stage(stage.terrain.hp_left(at, node.hp), node.hp);
    let is_picked_over = (stage.terrain.mask).is_some_and(|mask| mask.picked_over.contains(&at));
    let is_blow = |event: &Event| matches!(event, Event::Pickaxe(pickaxe::Event::NodeStruck { at: struck, .. }) if *struck == at);
    let age = stage.age_of(is_blow).unwrap_or(u32::MAX);
    let style = Style {
        mirrored: speck(at.x, at.y, 21) > 0.5,
        glows: false,
        wash: match () {
            () if age < 3 && !stage.display.reduced_flicker => (Colour::CREAM, 0.4),
            () if is_picked_over => (Colour::hex(0x58_54_60), 0.6),
            () => Default::default(),
        },
        wear: (crossed.checked_sub(1)).map(|index| sprite(WEAR[index.min(2)])),
        ..Style::default()
    };
    let (x, y) = stage.foot(at);
    let wobble = [1, -1, 1, -1].get(age as usize / 2).unwrap_or(&0);
    let name = match stage.terrain.floor.yield_of(at, node) {
        Item::Spoil(spoil) => format!("seam_{spoil}"),
        _ => format!("node_{}", node.ore),
    };
    PlacedSprite::new(&name, (x + wobble, y - 1), style).shadowed()
}

fn prop(stage: &Stage<'_>, at: TilePos, prop: Prop, all: &mut Vec<PlacedSprite>) {
    let is_used = stage.terrain.is_used(at);
    let searched = format!("{prop}_used");
    let cart = stage.aged(if is_used { "cart_used" } else { "cart" });
    let (name, style) = match prop {
        Prop::Plinth => return,
        Prop::Cart => (cart.as_str(), Style::tinted(Colour::MUTED)),
        _ if is_used && prop.purpose() == Purpose::Search => (searched.as_str(), Style::default()),
        Prop::Lamppost | Prop::LitLamppost if is_used => ("lamppost", Style::glowing(Colour::GOLD)),
        Prop::Lamppost | Prop::LitLamppost => ("lamppost", Style::tinted(Colour::hex(0x38_40_50))),
        Prop::Elevator if stage.has_working_elevator => ("elevator", Style::glowing(Colour::GREEN)),
        Prop::Elevator => ("elevator_ruined", Style::tinted(Colour::RED.shade(0.6))),
        _ => (prop.name(), Style::tinted(Colour::MUTED)),
    };
    let (x, y) = stage.foot(at);
    let standing = PlacedSprite::new(name, (x, y - 1), style);
    if prop != Prop::Dumbwaiter {
        return all.push(standing.shadowed());
    }
    let car = PlacedSprite::new("dumbwaiter_car", (x, y - 4), style);
    all.extend([standing, PlacedSprite { depth: y, ..car }]);
}

/// A dumbwaiter that has just been sent: its car rattles, and goes up into the dark.
fn departure(stage: &Stage<'_>) -> Vec<PlacedSprite> {
    let sent = stage.recent.iter().find_map(|(tick, event)| match *event {
        Event::Fixtures(fixtures::Event::DumbwaiterSent { at }) => {
            Some((at, stage.now.since(*tick)))
        }
        _ => None,
    });
    let Some((at, age)) = sent.filter(|&(_, age)| age < DEPARTURE_TICKS) else {
        return Vec::new();
    };
    let ((x, y), time) = (stage.foot(at), age as f32 / DEPARTURE_TICKS as f32);
    let fading = Style {
        wash: (Colour::NIGHT, time * time),
        ..Style::default()
    };
    let foot = (
        x + (age / 3 % 2) as i32,
        y - 4 - (time * time * 12.0) as i32,
    );
    let car = PlacedSprite::new("dumbwaiter_car", foot, fading);
    vec![
        PlacedSprite::new("dumbwaiter", (x, y - 1), Style::default()),
        PlacedSprite { depth: y, ..car },
    ]
}

/// Mushrooms and minerals.
fn growth(stage: &Stage<'_>, at: TilePos, beacon: Beacon, all: &mut Vec<PlacedSprite>) {
    let ((x, y), roll) = (stage.foot(at), speck(at.x, at.y, 20));
    let style = Style::glowing(glowing::beacon_colour(stage, at, beacon)).mirrored_if(roll > 0.5);
    let mut add = |name, dx, dy| all.push(PlacedSprite::new(name, (x + dx, y + dy), style));
    match beacon {
        Beacon::WallMushrooms => add("mushroom_shelf", 0, -2),
        Beacon::FloorMushrooms if (0.3..0.6).contains(&roll) => {
            add("mushroom_tall", -2, -4);
            add("mushroom", 6, -1);
        }
        Beacon::FloorMushrooms => add("mushrooms", 0, -2),
        Beacon::MushroomCircle => (0..10).for_each(|index| {
            let (east, south) = around(index as f32 / 10.0 + roll);
            let name = if index % 5 == 0 {
                "mushroom_tall"
            } else {
                "mushroom"
            };
            add(name, (east * 21.0) as i32, (south * 15.0) as i32 - 5);
        }),
        Beacon::GlowingMineral => add("glow_crystals", 0, -2),
        _ => {}
    }
}
