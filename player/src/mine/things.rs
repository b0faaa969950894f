//! What is on the ground: scenery, the ladder and the shaft, nodes, props and loot.

use std::ops::RangeBounds;

use sunstone_core::mine::floor::{Dressing, Node, Prop, Tile};
use sunstone_core::mine::geometry::TilePos;
use sunstone_core::mine::pickaxe;
use sunstone_core::mine::place::Place;

use super::art::{self, sprite};
use super::grain::speck;
use super::{Stage, TILE, town};
use crate::sprite::Style;
use crate::{Canvas, Colour};

const CRACKS: [&str; 3] = ["cracks_1", "cracks_2", "cracks_3"];

/// All that the miner walks over or in front of.
pub fn draw_flat(stage: &Stage<'_>, canvas: &mut Canvas) {
    let (terrain, floor) = (&stage.terrain, &stage.terrain.floor);
    ripple(stage, canvas);
    draw_dressing(stage, canvas);
    draw_walls(stage, canvas);
    sprite("shaft").stand(canvas, stage.foot(floor.exit), Style::default());
    if stage.place != Place::Base {
        let (x, y) = stage.foot(floor.entry);
        canvas.ellipse((x, y - 4), (8, 3), Colour::NIGHT, 0.3);
        sprite("ladder").stand(canvas, (x, y - 3), Style::default());
    }

    let Some(mask) = terrain.mask else { return };
    for &at in &mask.planks {
        sprite("plank").stand(canvas, stage.foot(at), Style::default());
    }
    for (&at, pile) in &mask.loot {
        let (x, y) = stage.foot(at);
        for ((item, _), (dx, dy)) in pile.iter().zip([(0, -6), (-4, -3), (4, -3)]) {
            art::draw_item(canvas, (x + dx, y + dy), item);
        }
    }
}

fn draw_dressing(stage: &Stage<'_>, canvas: &mut Canvas) {
    for (&at, &dressing) in stage
        .terrain
        .floor
        .dressing
        .iter()
        .filter(|(at, _)| stage.camera.sees(**at, 1))
    {
        let (tint, can_mirror) = match dressing {
            // It props up the wall behind it.
            Dressing::Timber if stage.terrain.tile(at.offset(0, -1)) != Tile::Wall => continue,
            Dressing::Stalagmites => (stage.biome.face, true),
            Dressing::Cinders => (Colour::hex(0xff_70_20), true),
            Dressing::Glyph => (stage.biome.glow, false),
            Dressing::Cobbles => (Colour::hex(0xa8_9c_88), false),
            _ => (Colour::MUTED, dressing != Dressing::Rails),
        };
        let style = Style {
            mirrored: can_mirror && speck(at.x, at.y, 23) > 0.5,
            ..Style::tinted(tint)
        };
        sprite(dressing.name()).stand(canvas, stage.foot(at), style);
    }
}

/// Pockets, veins that show at the surface, and cracks from the pickaxe.
fn draw_walls(stage: &Stage<'_>, canvas: &mut Canvas) {
    let (terrain, floor) = (&stage.terrain, &stage.terrain.floor);
    for at in terrain.pockets() {
        let (x, y) = stage.camera.corner(at);
        sprite("pocket").draw(canvas, x, y, Style::tinted(stage.biome.face));
    }
    for (&at, &(ore, _)) in floor
        .veins
        .iter()
        .filter(|(at, _)| stage.camera.sees(**at, 0))
    {
        if terrain.tile(at) == Tile::Wall && at.sides().iter().any(|&side| !terrain.is_opaque(side))
        {
            let (x, y) = stage.camera.corner(at);
            sprite("ore_nuggets").draw(
                canvas,
                x + 1,
                y + 1,
                Style::tinted(art::ore_look(ore).colour),
            );
        }
    }
    let damaged = terrain.mask.into_iter().flat_map(|mask| &mask.hp_left);
    for (&at, &hp_left) in damaged.filter(|(at, _)| terrain.tile(**at) == Tile::Wall) {
        crack(
            stage,
            at,
            pickaxe::stage(hp_left, floor.wall_hp).max(1),
            canvas,
        );
    }
}

/// What stands up from the ground in some rows, so that the miner can be drawn among them.
pub fn draw_upright(stage: &Stage<'_>, rows: impl RangeBounds<i32>, canvas: &mut Canvas) {
    let floor = &stage.terrain.floor;
    let is_shown = |at: TilePos| rows.contains(&at.y) && stage.camera.sees(at, 4);
    for (at, node) in stage.terrain.nodes().filter(|&(at, _)| is_shown(at)) {
        draw_node(stage, at, node, canvas);
    }
    for (at, prop) in stage.terrain.props().filter(|&(at, _)| is_shown(at)) {
        draw_prop(stage, at, prop, canvas);
    }
    if stage.place == Place::Base && is_shown(floor.exit) {
        sprite("headframe").stand(canvas, stage.foot(floor.exit), Style::default());
    }
}

fn draw_prop(stage: &Stage<'_>, at: TilePos, prop: Prop, canvas: &mut Canvas) {
    let is_used = stage.terrain.is_used(at);
    let (name, tint) = match prop {
        Prop::House => return town::draw_house(stage, at, canvas),
        Prop::Cart if is_used => ("cart_used", Colour::MUTED),
        Prop::RelicChest if is_used => ("relic_chest_used", Colour::MUTED),
        Prop::Lamppost | Prop::LitLamppost if is_used => ("lamppost", Colour::GOLD),
        Prop::Lamppost | Prop::LitLamppost => ("lamppost", Colour::hex(0x38_40_50)),
        Prop::Elevator if stage.has_working_elevator => ("elevator", Colour::GREEN),
        Prop::Elevator => ("elevator", Colour::RED.shade(0.6)),
        _ => town::keeper_colour(prop)
            .map_or((prop.name(), Colour::MUTED), |colour| ("person", colour)),
    };
    let (x, y) = stage.foot(at);
    if prop != Prop::Dumbwaiter {
        canvas.ellipse((x, y - 3), (sprite(name).width / 2, 2), Colour::NIGHT, 0.3);
    }
    sprite(name).stand(canvas, (x, y - 2), Style::tinted(tint));
    if prop == Prop::Elevator && !stage.has_working_elevator {
        sprite("barrier").stand(canvas, (x, y - 4), Style::default());
    }
}

fn draw_node(stage: &Stage<'_>, at: TilePos, node: Node, canvas: &mut Canvas) {
    let (x, y) = stage.camera.corner(at);
    let look = art::ore_look(node.ore);
    let is_picked_over = stage
        .terrain
        .mask
        .is_some_and(|mask| mask.picked_over.contains(&at));
    let colour = look.colour.mix(
        Colour::hex(0x58_54_60),
        if is_picked_over { 0.6 } else { 0.0 },
    );
    let mirrored = speck(at.x, at.y, 21) > 0.5;
    let stone = Colour::hex(0x6e_69_78).mix(stage.biome.face, 0.2);
    let rock = Style {
        tints: [0.7, 1.0, 1.3].map(|factor| stone.shade(factor)),
        mirrored,
    };
    canvas.ellipse((x + TILE / 2, y + 13), (8, 3), Colour::NIGHT, 0.3);
    sprite("boulder").draw(canvas, x, y, rock);
    look.on_node.draw(
        canvas,
        x,
        y,
        Style {
            mirrored,
            ..Style::tinted(colour)
        },
    );
    crack(
        stage,
        at,
        pickaxe::stage(stage.terrain.hp_left(at, node.hp), node.hp),
        canvas,
    );
}

fn crack(stage: &Stage<'_>, at: TilePos, thresholds_crossed: usize, canvas: &mut Canvas) {
    if let Some(name) = thresholds_crossed
        .checked_sub(1)
        .and_then(|index| CRACKS.get(index))
    {
        let (x, y) = stage.camera.corner(at);
        sprite(name).draw(canvas, x, y, Style::default());
    }
}

/// Glints that come and go on water and magma.
fn ripple(stage: &Stage<'_>, canvas: &mut Canvas) {
    for at in stage
        .camera
        .tiles()
        .filter(|&at| matches!(stage.terrain.tile(at), Tile::Water | Tile::Magma))
    {
        let clock = stage.clock() + (speck(at.x, at.y, 22) * 90.0) as i32;
        let (round, age) = ((clock / 90).cast_unsigned(), clock % 90);
        let (x, y) = stage.camera.corner(at);
        let across = x + 4 + (speck(at.x, at.y, round) * 6.0) as i32;
        let down = y + 5 + (speck(at.y, at.x, round) * 7.0) as i32;
        let strength = (age as f32 / 90.0 * std::f32::consts::PI).sin() * 0.6;
        (0..3).for_each(|dx| canvas.blend(across + dx, down, Colour::CREAM, strength));
    }
}
