//! What is on the ground and stands up from it: scenery, the ladder and the shaft, nodes and props.

use sunstone_core::mine::floor::{Beacon, Dressing, Node, Prop, Tile};
use sunstone_core::mine::geometry::TilePos;
use sunstone_core::mine::hazard::Hazard;
use sunstone_core::mine::light::survey;
use sunstone_core::mine::light::torch::Flame;
use sunstone_core::mine::place::Place;
use sunstone_core::mine::{Event, fixtures, pickaxe};

use super::art::{self, sprite};
use super::grain::{around, speck, wave};
use super::{Stage, TILE, glowing, town};
use crate::sprite::{Sprite, Style};
use crate::{Canvas, Colour, Rect};

const WEAR: [&str; 3] = ["wear_1", "wear_2", "wear_3"];
const DEPARTURE_TICKS: u32 = 80;

/// A sprite that is drawn in its turn, from north to south.
pub struct Standing {
    pub sprite: &'static Sprite,
    /// The middle of its bottom edge, on the canvas.
    pub foot: (i32, i32),
    /// The row of the canvas at which it meets the ground.
    pub depth: i32,
    pub style: Style,
    /// Half the width of its shadow.
    pub shadow: i32,
}

impl Standing {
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

pub fn draw_standing(mut all: Vec<Standing>, canvas: &mut Canvas) {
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

/// All that the miner walks over or in front of.
pub fn draw_flat(stage: &Stage<'_>, canvas: &mut Canvas) {
    let (terrain, floor) = (&stage.terrain, &stage.terrain.floor);
    ripple(stage, canvas);
    stage
        .camera
        .tiles(1)
        .for_each(|at| scatter(stage, at, canvas));
    let Some(depth) = stage.place.depth() else {
        return town::draw_flat(stage, canvas);
    };
    draw_dressing(stage, canvas);
    draw_walls(stage, canvas);
    let (x, y) = stage.foot(floor.exit);
    if stage.hazard == Some(Hazard::Flood) && depth.below().is_some() {
        soak((x, y), canvas);
    }
    sprite("shaft").stand(canvas, (x, y + 2), Style::default());

    let Some(mask) = terrain.mask else { return };
    for &at in mask
        .mined
        .keys()
        .chain(&mask.dug)
        .filter(|at| stage.camera.sees(**at, 0))
    {
        let colour = floor
            .nodes
            .get(&at)
            .map_or(stage.biome.face, |it| art::ore_look(it.ore).colour);
        let style = Style::tinted(colour.mix(stage.biome.ground, 0.5));
        let (x, y) = stage.foot(at);
        sprite("rubble").stand(
            canvas,
            (x, y - 3),
            style.mirrored_if(speck(at.x, at.y, 25) > 0.5),
        );
    }
    for &at in &mask.planks {
        sprite("plank").stand(canvas, stage.foot(at), Style::default());
    }
    for (&at, pile) in &mask.loot {
        let (x, y) = stage.foot(at);
        canvas.ellipse((x, y - 3), (6, 2), Colour::NIGHT, 0.3);
        for ((item, _), (dx, dy)) in pile.iter().zip([(0, -9), (-4, -6), (4, -6)]) {
            let bob = wave(stage.turns(90) + dx as f32 / 12.0) * 1.4;
            art::draw_item(canvas, (x + dx, y + dy + bob as i32), item);
        }
    }
}

/// Litter on bare ground, and things that hang on a rock face. They are only for the look.
fn scatter(stage: &Stage<'_>, at: TilePos, canvas: &mut Canvas) {
    let (terrain, biome) = (&stage.terrain, &stage.biome);
    let salt = stage
        .place
        .depth()
        .map_or(0, |depth| depth.get() % 1000 * 8);
    let roll = |which: u32| speck(at.x, at.y, 100 + salt + which);
    let ((x, y), look) = (
        stage.foot(at),
        biome.look_at(at.x * TILE, at.y * TILE).name(),
    );
    let is_bare =
        |at| terrain.floor.tile(at) == Tile::Floor && !terrain.floor.dressing.contains_key(&at);
    let is_wall = |east| terrain.tile(at.offset(east, 0)) == Tile::Wall;
    let (name, foot, tint) = if is_bare(at) && roll(0) < 0.2 {
        let foot = (
            x - 2 + (roll(1) * 5.0) as i32,
            y - 1 - (roll(2) * 4.0) as i32,
        );
        (
            format!("litter_{look}_{}", (roll(3) * roll(5).sqrt() * 6.0) as i32),
            foot,
            biome.ground,
        )
    } else if roll(0) < 0.3 && (-1..=1).all(is_wall) && !terrain.is_opaque(at.offset(0, 1)) {
        (
            format!("hanging_{look}_{}", (roll(3) * 3.0) as i32),
            (x, y),
            biome.face,
        )
    } else {
        return;
    };
    sprite(&name).stand(canvas, foot, Style::tinted(tint).mirrored_if(roll(4) > 0.5));
}

fn draw_dressing(stage: &Stage<'_>, canvas: &mut Canvas) {
    let dressing = stage.terrain.floor.dressing.iter();
    for (&at, &dressing) in dressing.filter(|(at, _)| stage.camera.sees(**at, 2)) {
        let (style, rise) = match dressing {
            // It props up the wall behind it.
            Dressing::Timber if stage.terrain.tile(at.offset(0, -1)) != Tile::Wall => continue,
            Dressing::Timber => (Style::default(), 12),
            Dressing::Stalagmites => (Style::tinted(stage.biome.face), 2),
            Dressing::Glyph => (Style::glowing(stage.biome.glow), 2),
            Dressing::Cobbles => (Style::tinted(Colour::hex(0xa8_9c_88)), 0),
            _ => (Style::tinted(Colour::MUTED), 2),
        };
        let (x, y) = stage.foot(at);
        let is_mirrored = dressing != Dressing::Rails && speck(at.x, at.y, 23) > 0.5;
        sprite(dressing.name()).stand(canvas, (x, y - rise), style.mirrored_if(is_mirrored));
    }
}

/// Pockets, veins that show at the surface, and cracks from the pickaxe.
fn draw_walls(stage: &Stage<'_>, canvas: &mut Canvas) {
    let (terrain, floor) = (&stage.terrain, &stage.terrain.floor);
    let middle = |at: TilePos| stage.camera.show(at.centre());
    for at in terrain.pockets() {
        sprite("pocket").centre(canvas, middle(at), Style::tinted(stage.biome.face));
    }
    for (&at, &(ore, _)) in floor
        .veins
        .iter()
        .filter(|(at, _)| stage.camera.sees(**at, 0))
    {
        if terrain.tile(at) == Tile::Wall && at.sides().iter().any(|&side| !terrain.is_opaque(side))
        {
            let look = art::ore_look(ore);
            let name = if look.is_gem {
                "vein_crystals"
            } else {
                "vein_nuggets"
            };
            sprite(name).centre(canvas, middle(at), Style::tinted(look.colour));
        }
    }
    let damaged = terrain.mask.into_iter().flat_map(|mask| &mask.hp_left);
    for (&at, &hp_left) in damaged.filter(|(at, _)| terrain.tile(**at) == Tile::Wall) {
        let style = Style {
            tints: [
                Colour::NIGHT,
                stage.biome.rock.shade(0.5),
                stage.biome.face.shade(1.3),
            ],
            ..Style::default()
        };
        let crossed = pickaxe::stage(hp_left, floor.wall_hp).clamp(1, 3);
        sprite(WEAR[crossed - 1]).centre(canvas, middle(at), style);
    }
}

/// The wet ground and puddles round a shaft that has a flood below it.
fn soak((x, y): (i32, i32), canvas: &mut Canvas) {
    for size in [30, 24] {
        canvas.ellipse(
            (x, y - 6),
            (size, size * 2 / 3),
            Colour::hex(0x10_28_40),
            0.2,
        );
    }
    for (dx, dy, size) in [
        (-21, -4, 6),
        (-10, 8, 4),
        (13, 9, 7),
        (23, -15, 4),
        (-17, -20, 3),
    ] {
        canvas.ellipse(
            (x + dx, y + dy),
            (size + 1, size / 2 + 1),
            Colour::hex(0x18_28_40),
            0.6,
        );
        canvas.ellipse(
            (x + dx, y + dy),
            (size, size / 2),
            Colour::hex(0x38_68_a0),
            0.9,
        );
        canvas.fill(
            Rect::new(x + dx - 2, y + dy - 1, 3, 1),
            Colour::hex(0xb8_d8_f0),
        );
    }
}

/// All that stands on the floor but the miner.
pub fn standing(stage: &Stage<'_>) -> Vec<Standing> {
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
    let (x, y) = stage.foot(floor.entry);
    all.push(Standing::new("ladder", (x, y - 8), Style::default()).shadowed());
    if stage.hazard.is_some() {
        let (x, y) = stage.foot(floor.exit);
        all.push(Standing::new("barrier", (x, y + 2), Style::default()));
        all.push(Standing::new("notice", (x + TILE + 4, y - 2), Style::default()).shadowed());
    }
    for (&wall, &torch) in terrain.mask.into_iter().flat_map(|mask| &mask.torches) {
        let ((x, y), (dx, dy)) = (stage.foot(wall), torch.facing.offset());
        let name = match torch.flame {
            Flame::Out => "torch_out".to_owned(),
            _ => format!("torch_{}", (stage.turns(24) * 3.0) as i32),
        };
        let style = Style::glowing(glowing::flame_colour(torch));
        all.push(Standing::new(&name, (x + dx * 8, y - 5 + dy * 3), style));
    }
    all.extend(departure(stage));
    all
}

fn node(stage: &Stage<'_>, at: TilePos, node: Node) -> Standing {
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
    Standing::new(&format!("node_{}", node.ore), (x + wobble, y - 1), style).shadowed()
}

fn prop(stage: &Stage<'_>, at: TilePos, prop: Prop, all: &mut Vec<Standing>) {
    let is_used = stage.terrain.is_used(at);
    let (name, style) = match prop {
        Prop::Cart if is_used => ("cart_used", Style::default()),
        Prop::RelicChest if is_used => ("relic_chest_used", Style::default()),
        Prop::Lamppost | Prop::LitLamppost if is_used => ("lamppost", Style::glowing(Colour::GOLD)),
        Prop::Lamppost | Prop::LitLamppost => ("lamppost", Style::tinted(Colour::hex(0x38_40_50))),
        Prop::Elevator if stage.has_working_elevator => ("elevator", Style::glowing(Colour::GREEN)),
        Prop::Elevator => ("elevator_ruined", Style::tinted(Colour::RED.shade(0.6))),
        _ => (prop.name(), Style::tinted(Colour::MUTED)),
    };
    let (x, y) = stage.foot(at);
    let standing = Standing::new(name, (x, y - 1), style);
    if prop != Prop::Dumbwaiter {
        return all.push(standing.shadowed());
    }
    let car = Standing::new("dumbwaiter_car", (x, y - 4), style);
    all.extend([standing, Standing { depth: y, ..car }]);
}

/// A dumbwaiter that has just been sent: its car rattles, and goes up into the dark.
fn departure(stage: &Stage<'_>) -> Vec<Standing> {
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
    let car = Standing::new("dumbwaiter_car", foot, fading);
    vec![
        Standing::new("dumbwaiter", (x, y - 1), Style::default()),
        Standing { depth: y, ..car },
    ]
}

/// Mushrooms and minerals.
fn growth(stage: &Stage<'_>, at: TilePos, beacon: Beacon, all: &mut Vec<Standing>) {
    let ((x, y), roll) = (stage.foot(at), speck(at.x, at.y, 20));
    let style = Style::glowing(glowing::beacon_colour(stage, at, beacon)).mirrored_if(roll > 0.5);
    let mut add = |name, dx, dy| all.push(Standing::new(name, (x + dx, y + dy), style));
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

/// Glints that come and go on water, and bubbles on magma.
fn ripple(stage: &Stage<'_>, canvas: &mut Canvas) {
    for at in stage.camera.tiles(0) {
        let tile = stage.terrain.tile(at);
        for glint in (0..2).filter(|_| matches!(tile, Tile::Water | Tile::Magma)) {
            let (round, time) = stage.cycle(110, speck(at.x, at.y, 22 + glint));
            let (x, y) = stage.camera.corner(at);
            let x = x + 4 + (speck(at.x, at.y, round + glint * 99) * 6.0 + time * 3.0) as i32;
            let y = y + 5 + (speck(at.y, at.x, round + glint * 99) * 7.0) as i32;
            let strength = wave(time / 2.0);
            if tile == Tile::Water {
                let length = 1 + (strength * 3.0) as i32;
                canvas.wash(
                    Rect::new(x - length / 2, y, length, 1),
                    Colour::CREAM,
                    strength * 0.6,
                );
            } else {
                canvas.ring(
                    (x, y),
                    1.0 + time * 3.0,
                    0.6,
                    Colour::hex(0xff_e8_90),
                    strength,
                );
            }
        }
    }
}
