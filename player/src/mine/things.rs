//! What is on the ground: the ladder and the shaft, nodes, props, mushrooms and loot.

use std::ops::RangeBounds;

use sunstone_core::mine::floor::{Beacon, Node, Tile};
use sunstone_core::mine::geometry::TilePos;
use sunstone_core::mine::light::survey;
use sunstone_core::mine::pickaxe;
use sunstone_core::mine::place::Place;

use super::art::{self, sprite};
use super::grain::speck;
use super::{Stage, TILE};
use crate::sprite::Style;
use crate::{Canvas, Colour};

const CRACKS: [&str; 3] = ["cracks_1", "cracks_2", "cracks_3"];

/// The middle of the bottom edge of a tile, on the canvas.
fn foot(stage: &Stage<'_>, at: TilePos) -> (i32, i32) {
    let (x, y) = stage.camera.corner(at);
    (x + TILE / 2, y + TILE)
}

/// All that the miner walks over or in front of.
pub fn draw_flat(stage: &Stage<'_>, canvas: &mut Canvas) {
    let (terrain, floor) = (&stage.terrain, &stage.terrain.floor);
    ripple(stage, canvas);
    for at in terrain.pockets() {
        let (x, y) = stage.camera.corner(at);
        sprite("pocket").draw(canvas, x, y, Style::tinted(stage.biome.face));
    }
    sprite("shaft").stand(canvas, foot(stage, floor.exit), Style::default());
    if stage.place != Place::Base {
        let (x, y) = foot(stage, floor.entry);
        canvas.ellipse((x, y - 4), (8, 3), Colour::NIGHT, 0.3);
        sprite("ladder").stand(canvas, (x, y - 3), Style::default());
    }
    draw_beacons(stage, canvas);

    let Some(mask) = terrain.mask else { return };
    for (&at, &hp_left) in mask
        .hp_left
        .iter()
        .filter(|(at, _)| terrain.tile(**at) == Tile::Wall)
    {
        crack(
            stage,
            at,
            pickaxe::stage(hp_left, floor.wall_hp).max(1),
            canvas,
        );
    }
    for (&at, pile) in &mask.loot {
        let (x, y) = foot(stage, at);
        for ((item, _), (dx, dy)) in pile.iter().zip([(0, -6), (-4, -3), (4, -3)]) {
            art::draw_item(canvas, (x + dx, y + dy), item);
        }
    }
}

/// Beacons glow, so they are drawn again after the light has dimmed all else.
pub fn draw_beacons(stage: &Stage<'_>, canvas: &mut Canvas) {
    for (at, beacon) in survey::beacons(&stage.terrain).filter(|&(at, _)| stage.camera.sees(at, 1))
    {
        let (x, y) = foot(stage, at);
        let style = Style {
            mirrored: speck(at.x, at.y, 20) > 0.5,
            ..Style::tinted(stage.biome.glow)
        };
        let caps: &[(i32, i32)] = match beacon {
            Beacon::FloorMushrooms => {
                sprite("mushrooms").stand(canvas, (x, y - 3), style);
                &[]
            }
            Beacon::WallMushrooms => &[(-5, -4), (0, -7), (4, -2)],
            Beacon::MushroomCircle => &[
                (0, -19),
                (11, -16),
                (16, -7),
                (11, 3),
                (0, 6),
                (-11, 3),
                (-16, -7),
                (-11, -16),
            ],
        };
        for (dx, dy) in caps {
            sprite("mushroom").stand(canvas, (x + dx, y + dy), style);
        }
    }
}

/// What stands up from the ground in some rows, so that the miner can be drawn among them.
pub fn draw_upright(stage: &Stage<'_>, rows: impl RangeBounds<i32>, canvas: &mut Canvas) {
    let floor = &stage.terrain.floor;
    let is_shown = |at: TilePos| rows.contains(&at.y) && stage.camera.sees(at, 2);
    for (at, node) in stage.terrain.nodes().filter(|&(at, _)| is_shown(at)) {
        draw_node(stage, at, node, canvas);
    }
    for (&at, prop) in floor.props.iter().filter(|(at, _)| is_shown(**at)) {
        let (x, y) = foot(stage, at);
        canvas.ellipse((x, y - 3), (9, 3), Colour::NIGHT, 0.3);
        sprite(prop.name()).stand(canvas, (x, y - 2), Style::default());
    }
    if stage.place == Place::Base && is_shown(floor.exit) {
        sprite("headframe").stand(canvas, foot(stage, floor.exit), Style::default());
    }
}

fn draw_node(stage: &Stage<'_>, at: TilePos, node: Node, canvas: &mut Canvas) {
    let (x, y) = stage.camera.corner(at);
    let look = art::ore_look(node.ore);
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
            ..Style::tinted(look.colour)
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

/// Glints that come and go on the water.
fn ripple(stage: &Stage<'_>, canvas: &mut Canvas) {
    for at in stage
        .camera
        .tiles()
        .filter(|&at| stage.terrain.tile(at) == Tile::Water)
    {
        let clock = (stage.now.0 % 9_000_000) as i32 + (speck(at.x, at.y, 22) * 90.0) as i32;
        let (round, age) = ((clock / 90).cast_unsigned(), clock % 90);
        let (x, y) = stage.camera.corner(at);
        let across = x + 4 + (speck(at.x, at.y, round) * 6.0) as i32;
        let down = y + 5 + (speck(at.y, at.x, round) * 7.0) as i32;
        let strength = (age as f32 / 90.0 * std::f32::consts::PI).sin() * 0.6;
        (0..3).for_each(|dx| canvas.blend(across + dx, down, Colour::CREAM, strength));
    }
}
