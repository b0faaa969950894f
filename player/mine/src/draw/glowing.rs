//! Things that glow, and so are drawn after lighting: haloes, sunbeams, fireflies, markers, the
//! crystal's waves, and the signs of a hazard.

use sunstone_canvas::noise::{speck, wave};
use sunstone_canvas::{Canvas, Colour, Font, Rect, Style};
use sunstone_engine::View;
use sunstone_mine::Mine;
use sunstone_mine::content::scenery::{Beacon, Dressing};
use sunstone_mine::systems::light::sunstone::Spot;
use sunstone_mine::systems::light::survey;
use sunstone_mine::systems::light::torch::{self, Flame, Torch};
use sunstone_mine::systems::travel::channel;
use sunstone_mine::systems::travel::hazard::Hazard;
use sunstone_mine::values::geometry::{Direction, TilePos};

use super::art::{self, sprite};
use super::{Stage, TILE, hud};

pub const CRYSTAL: Colour = Colour::hex(0xc8_90_ff);
pub const MARKER: Colour = Colour::hex(0x80_d0_ff);
pub const DERMIN: Colour = Colour::hex(0xb0_50_f0);
const GAS: Colour = Colour::hex(0x88_e0_40);
const BURST_TICKS: u32 = 45;

pub fn beacon_colour(stage: &Stage<'_>, at: TilePos, beacon: Beacon) -> Colour {
    let glow = stage.biome.glow;
    match beacon {
        Beacon::GlowingOre => (stage.terrain.node(at)).map_or(glow, |it| art::ore_colour(it.ore)),
        Beacon::GlowingPuddle => Colour::hex(0x60_f0_e0),
        Beacon::Fireflies => Colour::hex(0xc8_f0_70),
        Beacon::Sunbeam => Colour::hex(0xff_f4_d0),
        Beacon::Magma => Colour::hex(0xff_80_38),
        Beacon::Landmark => glow.mix(Colour::CREAM, 0.7),
        // Each colony is a little bluer or a little more violet than the next.
        _ if beacon.is_mushroom() => {
            glow.mix(Colour::hex(0xc0_78_ff), speck(at.x, at.y, 26).powi(3))
        }
        _ => glow,
    }
}

pub fn flame_colour(torch: Torch) -> Colour {
    Colour::hex(if torch.flame == Flame::Steady {
        0xff_a0_48
    } else {
        0xff_48_30
    })
}

/// Draws the glows that belong to the floor itself.
pub fn draw_floor(stage: &Stage<'_>, canvas: &mut Canvas) {
    let beacons = survey::beacons(&stage.terrain);
    for (at, beacon) in beacons.filter(|&(at, _)| stage.camera.sees(at, 5)) {
        draw_beacon(stage, at, beacon, canvas);
    }
    for at in survey::burning_lampposts(&stage.terrain) {
        let (x, y) = stage.foot(at);
        canvas.halo((x, y - 25), 16, Colour::hex(0xff_b8_68), 0.5);
    }
    for (wall, torch) in torch::burning(&stage.terrain) {
        let ((x, y), (dx, dy)) = (stage.foot(wall), torch.facing.offset());
        canvas.halo((x + dx * 8, y - 14 + dy * 3), 14, flame_colour(torch), 0.55);
    }
    let Some(mask) = stage.terrain.mask else {
        return;
    };
    for (&at, &pointing) in &mask.markers {
        draw_arrow(stage.camera.show(at.centre()), pointing, 5, canvas);
    }
    for &at in mask.scanned.iter().filter(|it| stage.camera.sees(**it, 1)) {
        let (x, y) = stage.camera.show(at.centre());
        canvas.halo((x, y), 9, CRYSTAL, 0.4 + 0.15 * wave(stage.turns(100)));
        canvas.caption(x, y - 6, "?", Font::Body, CRYSTAL.tints()[2]);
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
    let dots: Vec<_> = shaft.chain(head).collect();
    for (across, down) in &dots {
        canvas.wash(
            Rect::new(x + across - 1, y + down - 1, 3, 3),
            MARKER.shade(0.6),
            0.5,
        );
    }
    for (across, down) in dots {
        canvas.put(x + across, y + down, MARKER.mix(Colour::CREAM, 0.6));
    }
}

fn draw_beacon(stage: &Stage<'_>, at: TilePos, beacon: Beacon, canvas: &mut Canvas) {
    let ((x, y), colour) = (
        stage.camera.show(at.centre()),
        beacon_colour(stage, at, beacon),
    );
    let (_, time) = stage.cycle(200, speck(at.x, at.y, 30));
    match beacon {
        Beacon::Sunbeam => {
            canvas.halo((x, y), 18, colour, 0.3);
            for rise in -7..96 {
                let fade = (1.0 - rise as f32 / 96.0).min((rise + 8) as f32 / 10.0);
                for across in -10..=10 {
                    let streak = 0.75 + 0.25 * wave(across as f32 / 7.0 + time);
                    let middle = 1.0 - (across * across) as f32 / 121.0;
                    canvas.add(
                        x + across + rise / 3,
                        y - rise,
                        colour,
                        0.26 * fade * streak * middle,
                    );
                }
            }
            drift(stage, at, 12.0, colour, canvas);
        }
        Beacon::Fireflies => drift(stage, at, 24.0, colour, canvas),
        Beacon::GlowingPuddle => {
            canvas.ellipse((x, y), (7, 4), colour.shade(0.7), 0.7);
            canvas.ring((x, y), time * 7.0, 0.55, Colour::CREAM, 0.7 * (1.0 - time));
            canvas.halo((x, y), 16, colour, 0.25);
        }
        Beacon::Magma => {}
        Beacon::Landmark => drift(stage, at.offset(0, -2), 36.0, colour, canvas),
        _ => {
            canvas.halo((x, y - 2), 17, colour, 0.24 + 0.06 * wave(time));
            drift(stage, at, 9.0, colour, canvas);
        }
    }
}

/// Where one of the specks that wander round a tile is, and how bright, from 0 to 1.
fn wander(stage: &Stage<'_>, at: TilePos, mote: u32, range: f32) -> ((i32, i32), f32) {
    let (x, y) = stage.camera.show(at.centre());
    let sway = |salt: u32| {
        let period = 200 + (speck(at.x, at.y, mote * 7 + salt) * 260.0) as u64;
        wave(stage.cycle(period, speck(at.y, at.x, mote * 5 + salt)).1)
    };
    let spot = (
        x + (sway(1) * range) as i32,
        y - 4 + (sway(2) * range * 0.7) as i32,
    );
    (spot, 0.5 + 0.5 * sway(3))
}

pub fn drift(stage: &Stage<'_>, at: TilePos, range: f32, colour: Colour, canvas: &mut Canvas) {
    for mote in 0..range as u32 / 3 {
        let (spot, brightness) = wander(stage, at, mote, range);
        canvas.halo(spot, 4, colour, 0.6 * brightness);
        canvas.blend(spot.0, spot.1, colour.tints()[2], brightness);
    }
}

/// Draws the glows that depend on the live state and the flags.
pub fn draw_live(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let (live, floor) = (view.state.live(), &stage.terrain.floor);
    let is_known = |at| stage.is_explored(at) && stage.camera.sees(at, 3);
    if is_known(floor.exit) {
        draw_hazard(stage, canvas);
    }
    for (&at, _) in
        (floor.dressing.iter()).filter(|(at, kind)| **kind == Dressing::Vent && is_known(**at))
    {
        steam(stage.foot(at), channel::ticks_since_burst(view, at), canvas);
    }
    for stone in &live.sunstones.0 {
        if let Spot::Beam(at) = stone.spot {
            let ((x, y), tuning) = (stage.foot(at), &view.state.tuning().sunstone);
            sprite("sunstone").stand(canvas, (x, y - 5), Style::default());
            let charge = hud::charge_share(stone.charge(view.now, tuning), tuning);
            canvas.bar(Rect::new(x - 10, y - 2, 20, 5), charge, Colour::GOLD);
        }
    }
    let Some(at) = live.crystal.at else { return };
    let (x, y) = stage.foot(at);
    canvas.halo((x, y - 10), 16, CRYSTAL, 0.5);
    if let Some((began, ends)) = live.crystal.scan {
        let reach = view.state.tuning().crystal.radius.get().0 as f32 / 100.0 * TILE as f32;
        let spread = (view.now.since(began) % 60) as f32 / 60.0;
        for (behind, strength) in [
            (0.0, 1.0),
            (1.0, 0.6),
            (2.0, 0.3),
            (7.0, 0.35),
            (13.0, 0.15),
        ] {
            let radius = spread.sqrt() * reach - behind;
            canvas.ring((x, y - 8), radius, 1.0, CRYSTAL, strength * (1.0 - spread));
        }
        canvas.bar(
            Rect::new(x - 14, y + 1, 28, 5),
            hud::share(began, ends, view.now),
            CRYSTAL,
        );
    }
}

/// Draws a hazard's signs. Each moves differently, so that colour is not the only cue: gas billows, the Dermin's light
/// throws up sparks, and a flood makes rings.
fn draw_hazard(stage: &Stage<'_>, canvas: &mut Canvas) {
    let exit = stage.terrain.floor.exit;
    let (x, y) = stage.camera.show(exit.centre());
    match stage.hazard {
        Some(Hazard::Gas) => (0..26).for_each(|mote| {
            let (spot, thickness) = wander(stage, exit, mote, 32.0);
            canvas.ellipse(spot, (11, 6), GAS, 0.1 + 0.14 * thickness);
            canvas.ellipse((spot.0 + 2, spot.1 - 3), (6, 4), GAS, 0.2 * thickness);
        }),
        Some(Hazard::Dermin) => {
            canvas.halo((x, y), 30, DERMIN, 0.5 + 0.15 * wave(stage.turns(120)));
            for spark in 0..10 {
                let (round, time) = stage.cycle(80, speck(spark, 0, 27));
                let across = ((speck(spark, 1, round) - 0.5) * 20.0) as i32;
                let streak = Rect::new(x + across, y - (time * 36.0) as i32, 1, 4);
                canvas.wash(streak, DERMIN.tints()[2], 1.0 - time);
            }
        }
        Some(Hazard::Flood) => {
            for (dx, dy, phase) in [(-21, 4, 0.0), (13, 17, 0.4), (23, -7, 0.7)] {
                let (_, time) = stage.cycle(90, phase);
                canvas.ring(
                    (x + dx, y + dy),
                    time * 6.0,
                    0.5,
                    MARKER,
                    0.8 * (1.0 - time),
                );
            }
        }
        None => {}
    }
}

fn steam((x, y): (i32, i32), age: u32, canvas: &mut Canvas) {
    let time = age as f32 / BURST_TICKS as f32;
    for puff in (0..6).filter(|_| age < BURST_TICKS) {
        let (rise, size) = (time.sqrt() * (8 + puff * 5) as f32, 2 + (time * 5.0) as i32);
        let spot = (x + puff % 3 * 2 - 2, y - 8 - rise as i32);
        canvas.ellipse(spot, (size, size), Colour::CREAM, 0.4 * (1.0 - time));
    }
}
