//! Short effects for recent events: splashes, rings and sparks.

use sunstone_canvas::Colour;
use sunstone_canvas::noise::{around, speck};
use sunstone_cube::geometry::{self, Spot};
use sunstone_cube::{Event, body, checkpoint, items, works};

use super::Stage;
use super::paint::{self, FOAM, PINK, WHITE};
use super::space::{Brick, EAST, Point, Quad, SEA, SOUTH, UP};
use super::surface::Surface;

const TICKS: u32 = 32;

pub fn draw(stage: &Stage<'_>, surface: &mut Surface<'_>) {
    let afloat = |spot: Spot| Point::on(spot.square().at(geometry::SEA));
    let mut here = stage.live.standing.at;
    // Go latest first, to work out where the player was at each event.
    for (tick, event) in stage.recent.iter().rev() {
        let part = |since| {
            (stage.now >= since && stage.now.since(since) < TICKS)
                .then(|| stage.now.since(since) as f32 / TICKS as f32)
        };
        let (age, foot) = (part(*tick), Point::on(here));
        match *event {
            Event::Body(body::Event::Moved { taken, lands }) => {
                here = taken.from;
                if taken.to.is_wet() {
                    let splash = part(sunstone_engine::Tick(lands.0.saturating_sub(4)));
                    ring(afloat(taken.to), FOAM, splash, surface);
                    sparks(
                        afloat(taken.to),
                        FOAM,
                        splash.filter(|_| !taken.from.is_wet()),
                        surface,
                    );
                }
            }
            Event::Checkpoint(checkpoint::Event::Respawned { .. }) => break,
            Event::Checkpoint(checkpoint::Event::CheckpointSaved { .. }) => {
                ring(foot, Colour::hex(0x20_d0_c0), age, surface)
            }
            Event::Items(
                items::Event::CubePickedUp { .. } | items::Event::CubeDeposited { .. },
            ) => sparks(foot + UP * 0.5, PINK, age, surface),
            Event::Works(
                works::Event::KeyTaken { colour, .. } | works::Event::KeyUsed { colour },
            ) => {
                ring(foot, paint::of_key(colour), age, surface);
                sparks(foot, paint::of_key(colour), age, surface);
            }
            Event::Works(works::Event::SwitchPressed { .. }) => ring(foot, WHITE, age, surface),
            Event::Works(works::Event::KeyLost { colour }) => {
                if let Some((key, part)) = stage.world.key(colour).zip(age) {
                    let at = foot.mix(Point::on(key.at), part * part)
                        + UP * (1.0 + 6.0 * part * (1.0 - part));
                    surface.brick(&Brick::standing(at, 0.35, 0.35), |_, _, _| {
                        paint::of_key(colour)
                    });
                }
            }
            _ => {}
        }
    }
    if stage.live.drowns.is_some() {
        for bubble in 0..4 {
            let part = (stage.turns(50) + bubble as f32 / 4.0).fract();
            let at = Point {
                z: SEA - 0.6 + part,
                ..Point::on(stage.live.standing.at)
            } + (EAST - SOUTH) * (speck(bubble, 0, 1) * 0.5 - 0.25);
            surface.brick(&Brick::standing(at, 0.12, 0.12), |_, _, _| FOAM);
        }
    }
}

/// A square outline that spreads and thins.
fn ring(middle: Point, colour: Colour, part: Option<f32>, surface: &mut Surface<'_>) {
    let Some(part) = part else { return };
    let reach = 0.55 + part * (2.0 - part) * 0.7;
    let quad = Quad {
        corner: middle - (EAST + SOUTH) * reach + UP * 0.01,
        across: EAST * (2.0 * reach),
        down: SOUTH * (2.0 * reach),
    };
    let inner = 0.5 - 0.09 * (1.0 - part) / reach;
    surface.quad(&quad, |across, down| {
        ((across - 0.5).abs().max((down - 0.5).abs()) > inner).then_some(colour)
    });
}

fn sparks(middle: Point, colour: Colour, part: Option<f32>, surface: &mut Surface<'_>) {
    let Some(part) = part else { return };
    for number in 0..10 {
        let ((east, south), size) = (around(number as f32 / 10.0), 0.2 * (1.0 - part));
        let rise = part * (3.0 + 3.0 * speck(number, 0, 2)) - 3.5 * part * part;
        let at = middle + Point::new(east, south, 0.0) * (0.6 + 0.7 * part) + UP * rise;
        surface.brick(&Brick::standing(at, size, size), |_, _, _| colour);
    }
}
