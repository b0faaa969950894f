//! What lies on the ground or clings to the rock: litter, scenery, the shaft, veins and loot.

use sunstone_canvas::noise::{speck, wave};
use sunstone_canvas::{Canvas, Colour, Rect, Style};
use sunstone_mine::content::floor::Tile;
use sunstone_mine::content::scenery::Dressing;
use sunstone_mine::systems::miner::pickaxe;
use sunstone_mine::systems::travel::hazard::Hazard;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::Place;
use sunstone_mine::values::region::Region;

use super::art::{self, sprite};
use super::things::WEAR;
use super::{Stage, TILE, town};

/// Draws everything that is under or behind the miner.
pub fn draw(stage: &Stage<'_>, canvas: &mut Canvas) {
    let (terrain, floor) = (&stage.terrain, &stage.terrain.floor);
    ripple(stage, canvas);
    stage
        .camera
        .tiles(1)
        .for_each(|at| scatter(stage, at, canvas));
    match stage.place {
        Place::Base => return town::draw_flat(stage, canvas),
        Place::Wilds => {}
        Place::Floor(_) | Place::Dungeon(_) => {
            draw_dressing(stage, canvas);
            draw_walls(stage, canvas);
        }
    }
    if stage.place.depth().is_some() {
        let (x, y) = stage.foot(floor.exit);
        if stage.hazard == Some(Hazard::Flood) {
            soak((x, y), canvas);
        }
        sprite("shaft").stand(canvas, (x, y + 2), Style::default());
    }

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
            .map_or(stage.biome.face, |it| art::ore_colour(it.ore));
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

/// Draws decoration: litter on bare ground, and things that hang on a rock face.
fn scatter(stage: &Stage<'_>, at: TilePos, canvas: &mut Canvas) {
    let (terrain, biome) = (&stage.terrain, &stage.biome);
    let salt = stage
        .place
        .depth()
        .map_or(0, |depth| depth.get() % 1000 * 8);
    let roll = |which: u32| speck(at.x, at.y, 100 + salt + which);
    let ((x, y), look) = (
        stage.foot(at),
        biome.look_at(at.x * TILE, at.y * TILE).kin().name(),
    );
    let is_bare =
        |at| terrain.floor.tile(at) == Tile::Floor && !terrain.floor.dressing.contains_key(&at);
    let is_wall = |east| terrain.tile(at.offset(east, 0)) == Tile::Wall;
    let (name, foot, tint) = if is_bare(at)
        && terrain.feature(at).is_none()
        && roll(0)
            < if stage.place.lair().is_some() {
                0.05
            } else {
                0.2
            } {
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
            // These are drawn only while the wall behind them stands.
            Dressing::Timber | Dressing::Waterfall
                if stage.terrain.tile(at.offset(0, -1)) != Tile::Wall =>
            {
                continue;
            }
            Dressing::Timber => (Style::default(), 12),
            Dressing::Waterfall => (Style::default(), 5),
            Dressing::Paving => (Style::default(), 0),
            Dressing::Stalagmites => (Style::tinted(stage.biome.face), 2),
            Dressing::Glyph => (Style::glowing(stage.biome.glow), 2),
            Dressing::Cobbles => (Style::tinted(Colour::hex(0xa8_9c_88)), 0),
            _ => (Style::tinted(Colour::MUTED), 2),
        };
        let (x, y) = stage.foot(at);
        let is_mirrored =
            ![Dressing::Rails, Dressing::Paving].contains(&dressing) && speck(at.x, at.y, 23) > 0.5;
        let name = match dressing {
            Dressing::Timber | Dressing::Rails => stage.aged(dressing.name()),
            Dressing::Waterfall => format!("waterfall_{}", (stage.turns(21) * 3.0) as i32),
            Dressing::Ribs
            | Dressing::Shards
            | Dressing::Roots
            | Dressing::Masonry
            | Dressing::Flowers
            | Dressing::Paving => {
                format!("{dressing}_{}", (speck(at.x, at.y, 37) * 3.0) as i32)
            }
            _ => dressing.to_string(),
        };
        sprite(&name).stand(canvas, (x, y - rise), style.mirrored_if(is_mirrored));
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
            let name = if ore.is_gem() {
                "vein_crystals"
            } else {
                "vein_nuggets"
            };
            sprite(name).centre(canvas, middle(at), Style::tinted(art::ore_colour(ore)));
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
                // In the Rivers the water runs east.
                let is_running = stage.journal.is_some()
                    && stage.place.depth().map(Region::of) == Some(Region::Rivers)
                    && stage.terrain.tile(at.offset(1, 0)) == Tile::Water;
                let x = x + if is_running {
                    (time * 16.0) as i32 - 4
                } else {
                    0
                };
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
