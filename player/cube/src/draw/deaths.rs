//! The cube in 27 pieces: how each kind of death takes it apart, and how a respawn puts it together.

use sunstone_canvas::Colour;
use sunstone_canvas::noise::{around, ease, speck, wave};
use sunstone_cube::checkpoint::Death;

use super::paint::{FOAM, SLATE, WHITE};
use super::space::{Brick, Point, SEA, UP};

/// Splits a cube. `place` takes a piece's home and a roll from 0 to 1, and returns its position and size.
fn pieces(whole: Brick, place: impl Fn(Point, f32) -> (Point, f32)) -> Vec<(Brick, Colour)> {
    let piece = |number: i32| {
        let offset = Point::new(
            (number % 3 - 1) as f32,
            (number / 3 % 3 - 1) as f32,
            (number / 9 - 1) as f32,
        );
        let (at, size) = place(offset * (1.0 / 3.0), speck(number, 0, 5));
        let colour = if offset.dot(offset) < 1.5 {
            SLATE
        } else {
            WHITE
        };
        (size > 0.05).then_some((whole.scaled(size / 3.0).moved(at), colour))
    };
    (0..27).filter_map(piece).collect()
}

/// `part` runs from 0 to 1 over the death.
pub fn dying(whole: Brick, death: Death, part: f32) -> Vec<(Brick, Colour)> {
    let depth = SEA - whole.middle.z;
    let level = |offset: Point| Point { z: 0.0, ..offset };
    let as_foam =
        |pieces: Vec<(Brick, Colour)>| pieces.into_iter().map(|it| (it.0, FOAM)).collect();
    match death {
        // It throws up a column of spray.
        Death::Fell if depth > 0.0 => as_foam(pieces(whole, |offset, roll| {
            let lift = depth + (1.5 + 7.0 * roll) * part * (1.0 - part) * 1.6;
            (
                level(offset) * (1.0 + 1.6 * part) + UP * lift,
                0.9 - 0.7 * part,
            )
        })),
        // It shatters.
        Death::Fell => pieces(whole, |offset, roll| {
            let lift = (part * (2.0 + 3.0 * roll) - 4.0 * part * part).max(-0.4 - offset.z);
            (
                offset + level(offset) * (part * (2.0 + 3.0 * roll)) + UP * lift,
                1.0 - part * part,
            )
        }),
        // It floats up in pieces, which bob and melt.
        Death::Drowned => pieces(whole, |offset, roll| {
            let risen = ease(part * 2.0 - roll * 0.5);
            let bob = 0.08 * wave(part * 2.0 + roll);
            let at = offset.mix(level(offset) * (1.4 + roll) + UP * (depth + bob), risen);
            (at, 1.0 - 0.8 * part * part)
        }),
        // Its layers are pressed into one.
        Death::Caught => pieces(whole, |offset, _| {
            let spread = level(offset) * (2.2 + 2.4 * offset.z);
            (
                offset.mix(spread - UP * 0.58, (part * 5.0).min(1.0)),
                1.0 - (part * 5.0 - 4.0).max(0.0),
            )
        }),
        // It winds up into the air, from the top layer down.
        Death::GaveUp => pieces(whole, |offset, roll| {
            let gone = ease(part * 2.0 - (0.34 - offset.z) * 1.1 - roll * 0.25);
            let (east, south) = around(roll + gone * 0.6);
            (
                offset + Point::new(east * 0.5, south * 0.5, 2.6) * gone,
                1.0 - gone * gone,
            )
        }),
    }
}

/// It is built from the bottom layer up.
pub fn respawning(whole: Brick, part: f32) -> Vec<(Brick, Colour)> {
    pieces(whole, |offset, roll| {
        let near = ease(part * 2.0 - (offset.z + 0.34) * 1.1 - roll * 0.25);
        let (east, south) = around(roll + near * 0.4);
        (
            offset + Point::new(east, south, 2.0) * (1.0 - near),
            near.sqrt(),
        )
    })
}
