//! The weather that a dungeon brings to the Wilds: violet murk, falling stars, rain or ash.

use sunstone_canvas::noise::{speck, wave};
use sunstone_canvas::{Canvas, Colour, Rect};
use sunstone_mine::values::context::Context;

use super::{accent, look_of};
use crate::draw::Stage;

pub struct Weather {
    pub name: &'static str,
    /// The colour of daylight, as `0xrrggbb`.
    pub daylight: u32,
    pub particles: Particles,
}

#[derive(Clone, Copy)]
pub enum Particles {
    Murk,
    Stars,
    Rain,
    Ash,
}

/// Returns the colour of daylight in this weather.
pub fn light(weather: Context) -> Colour {
    Colour::hex(look_of(weather).weather.daylight)
}

pub fn draw(stage: &Stage<'_>, weather: Context, canvas: &mut Canvas) {
    let particles = look_of(weather).weather.particles;
    let (count, period) = [(26, 420), (7, 130), (120, 36), (80, 330)][particles as usize];
    for index in 0..count {
        let (round, time) = stage.cycle(period, speck(index, 0, 90));
        // Each particle scrolls with the land, and wraps round the screen.
        let x = ((speck(index, 1, round) * 4000.0) as i32 - stage.camera.left)
            .rem_euclid(Canvas::WIDTH + 80)
            - 40;
        let y = ((speck(index, 2, round) * 4000.0) as i32 - stage.camera.top)
            .rem_euclid(Canvas::HEIGHT + 80)
            - 40;
        let (fade, sway) = (
            wave(time / 2.0),
            (wave(time * 2.0 + index as f32 * 0.3) * 5.0) as i32,
        );
        match particles {
            Particles::Murk => {
                canvas.ellipse(
                    (x + (time * 40.0) as i32, y),
                    (30, 7),
                    accent(weather).tints()[2],
                    0.11 * fade,
                );
                canvas.halo(
                    (x + sway, y - (time * 24.0) as i32),
                    4,
                    accent(weather),
                    fade,
                );
            }
            Particles::Stars => (0..18).for_each(|back| {
                let along = (time * 150.0) as i32 - back;
                let colour = if back < 3 {
                    Colour::CREAM
                } else {
                    accent(weather)
                };
                canvas.wash(
                    Rect::new(x + 60 - along, y - 50 + along * 2 / 3, 2, 1),
                    colour,
                    fade * (1.0 - back as f32 / 18.0),
                );
            }),
            Particles::Rain if time < 0.75 => {
                let height = ((0.75 - time) * 110.0) as i32;
                canvas.wash(
                    Rect::new(x + height / 6, y - height, 1, 5),
                    Colour::hex(0xd0_e8_f8),
                    0.45,
                );
            }
            Particles::Rain => canvas.ring(
                (x, y + 4),
                (time - 0.7) * 12.0,
                0.5,
                Colour::CREAM,
                2.0 * (1.0 - time),
            ),
            Particles::Ash => {
                let colour = if index % 6 == 0 {
                    accent(weather)
                } else {
                    Colour::hex(0xd8_d0_cc)
                };
                canvas.wash(
                    Rect::new(
                        x + sway + (time * 30.0) as i32,
                        y + (time * 60.0) as i32,
                        2,
                        1 + index % 2,
                    ),
                    colour,
                    fade,
                );
            }
        }
    }
}
