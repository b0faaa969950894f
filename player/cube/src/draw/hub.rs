//! The six pillars. A cube in a slot sends light up a groove, to one of the little black cubes on top.

use sunstone_cube::Event;
use sunstone_cube::faces::Side;
use sunstone_cube::geometry::Way;
use sunstone_cube::items::{self, Slot};
use sunstone_cube::world::PILLAR_HEIGHT;

use super::paint::{INK, PINK, STEEL, WHITE, inset, lit};
use super::space::{Brick, Point, UP, height};
use super::surface::Surface;
use super::{Glow, Stage};

const FLOODING_TICKS: f32 = 40.0;
/// The rows of a pillar's side that its slot takes up.
const SLOT: std::ops::Range<i32> = 15..21;

const GROOVE_TEXELS: i32 = 21;

/// Returns the light's progress up the groove, from 0 at an empty slot to 1 at a lit lamp.
fn flooded(stage: &Stage<'_>, slot: Slot) -> f32 {
    let age = stage.age_of(|it| matches!(*it, Event::Items(items::Event::CubeDeposited { slot: filled, .. }) if filled == slot));
    match stage.live.is_filled(slot) {
        true => age.map_or(1.0, |age| ((age + 1) as f32 / FLOODING_TICKS).min(1.0)),
        false => 0.0,
    }
}

pub fn draw(stage: &Stage<'_>, surface: &mut Surface<'_>, glows: &mut Vec<Glow>) {
    for (pillar, spot) in (0..).zip(stage.world.pillars) {
        let (foot, tall) = (Point::on(spot), height(PILLAR_HEIGHT));
        let floods = Way::ALL.map(|side| flooded(stage, Slot { pillar, side }));
        surface.brick(&Brick::standing(foot, 1.0, tall), |side, column, row| {
            let Some(way) = Way::ALL.into_iter().find(|&it| Side::of(it) == side) else {
                return lit(WHITE, if inset(column, row) == 0 { 1.0 } else { 0.95 });
            };
            let flood = floods[way as usize];
            let groove = |along: i32| {
                if along as f32 <= flood * GROOVE_TEXELS as f32 {
                    PINK
                } else {
                    STEEL
                }
            };
            match column {
                5..11 if SLOT.contains(&row) => {
                    if flood > 0.0 {
                        PINK
                    } else {
                        INK
                    }
                }
                7..9 if (4..SLOT.start).contains(&row) => groove(SLOT.start - row),
                9..15 if (4..6).contains(&row) => groove(SLOT.start + column - 12),
                13..15 if row < 4 => groove(GROOVE_TEXELS - row),
                _ => WHITE,
            }
        });
        for (way, flood) in Way::ALL.into_iter().zip(floods) {
            let corner = Point::toward(way) + Point::toward(Way::ALL[(way as usize + 3) % 4]);
            let lamp = Brick::standing(foot + UP * tall + corner * 0.375, 0.25, 0.25);
            surface.brick(&lamp, |side, _, _| match (flood == 1.0, side) {
                (true, Side::Up) => PINK.mix(WHITE, 0.6),
                (true, _) => PINK,
                _ => INK,
            });
            glows.extend((flood == 1.0).then_some(Glow {
                at: lamp.middle,
                radius: 0.6,
            }));
        }
    }
}
