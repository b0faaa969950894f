//! The weather that a dungeon brings to the Wilds: violet murk, falling stars, rain or ash.

use sunstone_canvas::noise::{speck, wave};
use sunstone_canvas::{Canvas, Colour, Rect, Style};
use sunstone_engine::View;
use sunstone_mine::systems::wilds::weather::{self, STAR_TICKS};
use sunstone_mine::values::context::Context;
use sunstone_mine::{Event, Mine};

use super::creatures::{DANGER, border, burst, mark};
use super::{accent, look_of};
use crate::draw::Stage;
use crate::draw::art::sprite;

const MURK: Colour = Colour::hex(0x48_34_66);

pub struct Weather {
    pub name: &'static str,
    /// What it does to play, outside a classic game.
    pub effect: &'static str,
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

/// Draws the murk that closes in round the miner, and the star that is falling.
pub fn draw_dangers(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let (live, sky) = (view.state.live(), view.state.live().venture.sky);
    if weather::breathed(view.state) == Some(Context::Nest) && !stage.is_fog_off {
        let (x, y) = stage.camera.show(live.body.position(view.now));
        for (left, top) in (0..Canvas::HEIGHT)
            .step_by(6)
            .flat_map(|top| (0..Canvas::WIDTH).step_by(6).map(move |left| (left, top)))
        {
            let apart = (((left + 3 - x).pow(2) + (top + 3 - y).pow(2)) as f32).sqrt();
            canvas.wash(
                Rect::new(left, top, 6, 6),
                MURK,
                ((apart - 62.0) / 80.0).clamp(0.0, 0.86),
            );
        }
    }
    if let Some(at) = sky.star {
        let (tiles, age) = (weather::struck_by(at), view.now.since(sky.sighted));
        mark(
            stage,
            &tiles,
            (DANGER, age as f32 / STAR_TICKS as f32),
            canvas,
        );
        border(stage, &tiles, canvas);
        let ((x, y), height) = (
            stage.camera.show(at.centre()),
            STAR_TICKS.saturating_sub(age).cast_signed() * 6,
        );
        sprite("falling_star").centre(
            canvas,
            (x + height * 2 / 3, y - height),
            Style::tinted(accent(Context::Meteor)),
        );
    }
    for (tick, event) in stage.recent {
        if let &Event::Weather(weather::Event::StarLanded { at }) = event {
            burst(
                stage,
                at,
                (accent(Context::Meteor), 40, 24.0),
                view.now.since(*tick),
                canvas,
            );
        }
    }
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
