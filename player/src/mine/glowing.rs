//! What shines by itself, and so is drawn after the light has dimmed all else: beacons, flames,
//! markers, the crystal, and the cues of a hazard.

use std::f32::consts::TAU;

use sunstone_core::View;
use sunstone_core::mine::floor::{Beacon, Dressing};
use sunstone_core::mine::geometry::{Direction, TilePos};
use sunstone_core::mine::hazard::{self, Hazard};
use sunstone_core::mine::light::sunstone::Spot;
use sunstone_core::mine::light::survey;
use sunstone_core::mine::light::torch::{Flame, Torch};
use sunstone_core::mine::{Mine, channel};

use super::art::{self, sprite};
use super::grain::speck;
use super::{Stage, TILE};
use crate::sprite::Style;
use crate::{Canvas, Colour, Font, Rect};

pub const CRYSTAL: Colour = Colour::hex(0xc8_90_ff);
pub const MARKER: Colour = Colour::hex(0x80_d0_ff);
pub const DERMIN: Colour = Colour::hex(0xb0_50_f0);
const BURST_TICKS: u32 = 45;

pub fn beacon_colour(stage: &Stage<'_>, at: TilePos, beacon: Beacon) -> Colour {
    match beacon {
        Beacon::GlowingOre => stage
            .terrain
            .node(at)
            .map_or(stage.biome.glow, |node| art::ore_look(node.ore).colour),
        Beacon::GlowingPuddle => Colour::hex(0x60_f0_e0),
        Beacon::Fireflies => Colour::hex(0xc8_f0_70),
        Beacon::Sunbeam => Colour::hex(0xff_f4_d0),
        Beacon::Magma => Colour::hex(0xff_90_48),
        _ => stage.biome.glow,
    }
}

pub fn flame_colour(torch: Torch) -> Colour {
    Colour::hex(if torch.flame == Flame::Steady {
        0xff_a0_48
    } else {
        0xff_48_30
    })
}

/// What belongs to the floor itself.
pub fn draw_floor(stage: &Stage<'_>, canvas: &mut Canvas) {
    for (at, beacon) in survey::beacons(&stage.terrain).filter(|&(at, _)| stage.camera.sees(at, 3))
    {
        draw_beacon(stage, at, beacon, canvas);
    }
    let Some(mask) = stage.terrain.mask else {
        return;
    };
    for (&wall, &torch) in &mask.torches {
        let ((x, y), (dx, dy)) = (stage.foot(wall), torch.facing.offset());
        let name = if torch.flame == Flame::Out {
            "torch_out"
        } else {
            "torch"
        };
        let style = Style {
            mirrored: stage.clock() % 20 < 10,
            ..Style::tinted(flame_colour(torch))
        };
        sprite(name).stand(canvas, (x + dx * 7, y - 6 + dy * 4), style);
    }
    for (&at, &pointing) in &mask.markers {
        draw_arrow(stage.camera.show(at.centre()), pointing, 5, canvas);
    }
    for &at in &mask.scanned {
        let (x, y) = stage.camera.show(at.centre());
        canvas.text(x - 2, y - 6, "?", Font::Body, CRYSTAL);
    }
}

pub fn draw_arrow((x, y): (i32, i32), pointing: Direction, length: i32, canvas: &mut Canvas) {
    let (dx, dy) = pointing.offset();
    let reach = if pointing.is_diagonal() {
        length * 3 / 4
    } else {
        length
    };
    let barbs = [3, 5].map(|turn| Direction::ALL[(pointing as usize + turn) % 8].offset());
    let shaft = (-reach..=reach).map(|step| (dx * step, dy * step));
    let head = barbs
        .into_iter()
        .flat_map(|(bx, by)| (1..length).map(move |n| (dx * reach + bx * n, dy * reach + by * n)));
    for (across, down) in shaft.chain(head) {
        canvas.wash(Rect::new(x + across - 1, y + down - 1, 3, 3), MARKER, 0.2);
        canvas.put(x + across, y + down, MARKER.mix(Colour::CREAM, 0.5));
    }
}

fn draw_beacon(stage: &Stage<'_>, at: TilePos, beacon: Beacon, canvas: &mut Canvas) {
    let ((x, y), colour) = (stage.foot(at), beacon_colour(stage, at, beacon));
    let style = Style {
        mirrored: speck(at.x, at.y, 20) > 0.5,
        ..Style::tinted(colour)
    };
    let mut caps = |spots: &[(i32, i32)]| {
        spots
            .iter()
            .for_each(|(dx, dy)| sprite("mushroom").stand(canvas, (x + dx, y + dy), style));
    };
    match beacon {
        Beacon::WallMushrooms => caps(&[(-5, -4), (0, -7), (4, -2)]),
        Beacon::MushroomCircle => caps(&[
            (0, -19),
            (11, -16),
            (16, -7),
            (11, 3),
            (0, 6),
            (-11, 3),
            (-16, -7),
            (-11, -16),
        ]),
        Beacon::FloorMushrooms => sprite("mushrooms").stand(canvas, (x, y - 3), style),
        Beacon::GlowingMineral => sprite("ore_crystals").stand(canvas, (x, y - 1), style),
        Beacon::GlowingPuddle => canvas.ellipse((x, y - 8), (5, 4), colour, 0.4),
        Beacon::Sunbeam => {
            canvas.ellipse((x, y - 8), (9, 5), colour, 0.35);
            for rise in 0..56 {
                canvas.wash(
                    Rect::new(x - 9 + rise / 4, y - 8 - rise, 19, 1),
                    colour,
                    0.2 - rise as f32 * 0.0035,
                );
            }
        }
        Beacon::Fireflies | Beacon::GlowingOre | Beacon::Magma => {}
    }
    if matches!(
        beacon,
        Beacon::Fireflies | Beacon::GlowingOre | Beacon::Sunbeam
    ) {
        let range = if beacon == Beacon::Fireflies {
            22.0
        } else {
            8.0
        };
        drift(stage, at, range, 1, colour, 1.0, canvas);
    }
}

/// Specks that wander round a tile, each fading in and out.
fn drift(
    stage: &Stage<'_>,
    at: TilePos,
    range: f32,
    size: i32,
    colour: Colour,
    opacity: f32,
    canvas: &mut Canvas,
) {
    let (x, y) = stage.camera.show(at.centre());
    for mote in 0..range as u32 / 2 {
        let wave = |salt: u32| {
            let period = 200 + (speck(at.x, at.y, mote * 7 + salt) * 260.0) as i32;
            (((stage.clock() % period) as f32 / period as f32 + speck(at.y, at.x, mote + salt))
                * TAU)
                .sin()
        };
        let spot = (
            x + (wave(1) * range) as i32,
            y - 3 + (wave(2) * range * 0.7) as i32,
        );
        canvas.ellipse(spot, (size, size), colour, opacity * (0.3 + 0.2 * wave(3)));
        if size == 1 {
            canvas.blend(spot.0, spot.1, Colour::CREAM, 0.5 + 0.5 * wave(3));
        }
    }
}

/// The guild's barrier and notice at the shaft. They are lit like anything else.
pub fn draw_closure(stage: &Stage<'_>, hazard: Hazard, canvas: &mut Canvas) {
    let (x, y) = stage.foot(stage.terrain.floor.exit);
    if hazard == Hazard::Flood {
        canvas.ellipse((x, y - 6), (28, 19), Colour::hex(0x10_28_40), 0.3);
        for (dx, dy, size) in [
            (-19, -4, 6),
            (-10, 6, 4),
            (12, 7, 7),
            (21, -15, 4),
            (-15, -18, 3),
        ] {
            canvas.ellipse(
                (x + dx, y + dy),
                (size, size / 2),
                Colour::hex(0x28_48_70),
                0.9,
            );
            canvas.fill(
                Rect::new(x + dx - 1, y + dy - 1, 3, 1),
                Colour::hex(0xb8_d8_f0),
            );
        }
    }
    sprite("barrier").stand(canvas, (x, y - 1), Style::default());
    sprite("notice").stand(canvas, (x + TILE + 2, y - 2), Style::default());
}

/// What depends on the miner's own things and on the flags.
pub fn draw_live(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let (live, floor) = (view.state.live(), &stage.terrain.floor);
    let is_known = |at| {
        stage
            .terrain
            .mask
            .is_some_and(|mask| mask.explored.contains(at))
            && stage.camera.sees(at, 2)
    };
    match hazard::below(view.state).filter(|_| is_known(floor.exit)) {
        Some(Hazard::Gas) => drift(
            stage,
            floor.exit,
            24.0,
            8,
            Colour::hex(0x88_e0_40),
            0.5,
            canvas,
        ),
        Some(Hazard::Dermin) => drift(stage, floor.exit, 12.0, 1, DERMIN, 1.0, canvas),
        Some(Hazard::Flood) | None => {}
    }
    for (&at, _) in floor
        .dressing
        .iter()
        .filter(|(at, kind)| **kind == Dressing::Vent && is_known(**at))
    {
        steam(stage.foot(at), channel::ticks_since_burst(view, at), canvas);
    }
    for stone in &live.sunstones.0 {
        if let Spot::Beam(at) = stone.spot {
            let (x, y) = stage.foot(at);
            let tuning = &view.state.tuning().sunstone;
            sprite("sunstone").stand(canvas, (x, y - 5), Style::default());
            canvas.bar(
                Rect::new(x - 10, y - 2, 20, 4),
                super::hud::charge_share(stone, view.now, tuning),
                Colour::GOLD,
            );
        }
    }
    let Some(at) = live.crystal.at else { return };
    let (x, y) = stage.foot(at);
    sprite("crystal").stand(canvas, (x, y - 4), Style::tinted(CRYSTAL));
    if let Some((began, ends)) = live.crystal.scan {
        let age = view.now.since(began);
        canvas.bar(
            Rect::new(x - 14, y, 28, 5),
            super::hud::share(began, ends, view.now),
            CRYSTAL,
        );
        let spread = (age % 60) as f32 / 60.0;
        let radius =
            spread * view.state.tuning().crystal.radius.get().0 as f32 / 100.0 * TILE as f32;
        for step in 0..(radius * 7.0) as i32 {
            let (south, east) = (step as f32 / radius / 7.0 * TAU).sin_cos();
            canvas.blend(
                x + (east * radius) as i32,
                y - 8 + (south * radius) as i32,
                CRYSTAL,
                0.9 - spread * 0.8,
            );
        }
    }
}

fn steam((x, y): (i32, i32), age: u32, canvas: &mut Canvas) {
    let time = age as f32 / BURST_TICKS as f32;
    for puff in (0..6).filter(|_| age < BURST_TICKS) {
        let (rise, size) = (time.sqrt() * (8 + puff * 5) as f32, 2 + (time * 5.0) as i32);
        canvas.ellipse(
            (x + puff % 3 * 2 - 2, y - 8 - rise as i32),
            (size, size),
            Colour::CREAM,
            0.4 * (1.0 - time),
        );
    }
}
