//! Ambient particles for each biome: dust, drips, spores, embers and fireflies.

use sunstone_canvas::noise::{speck, wave};
use sunstone_canvas::{Canvas, Colour, Rect};
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::Place;

use super::art::Look;
use super::wilds::weather;
use super::{Stage, TILE, glowing, town};

pub fn draw(stage: &Stage<'_>, canvas: &mut Canvas) {
    if stage.place == Place::Base {
        town::draw_air(stage, canvas);
    }
    if let Some(context) = stage.weather {
        return weather::draw(stage, context, canvas);
    }
    for at in stage
        .camera
        .tiles(2)
        .filter(|at| speck(at.x, at.y, 60) < 0.09)
    {
        if stage.is_explored(at) && !stage.terrain.is_opaque(at) {
            mote(stage, at, canvas);
        }
    }
}

fn mote(stage: &Stage<'_>, at: TilePos, canvas: &mut Canvas) {
    let ((x, y), phase) = (stage.camera.show(at.centre()), speck(at.x, at.y, 61));
    let (_, time) = stage.cycle(300, phase);
    let (fade, sway) = (wave(time / 2.0), (wave(time * 2.0 + phase) * 4.0) as i32);
    match stage.biome.look_at(at.x * TILE, at.y * TILE) {
        Look::Town | Look::Wilds if phase < 0.25 => {
            glowing::drift(stage, at, 8.0, Colour::hex(0xe8_f0_80), canvas)
        }
        Look::Town | Look::Wilds => {}
        Look::Shafts => canvas.add(
            x + sway,
            y - 14 + (time * 18.0) as i32,
            Colour::GOLD,
            0.4 * fade,
        ),
        Look::Caverns if phase < 0.5 => {}
        Look::Caverns | Look::Rivers => match time * 10.0 {
            fall @ ..1.0 => {
                let drop = Rect::new(x, y - ((1.0 - fall * fall) * 44.0) as i32, 1, 3);
                canvas.wash(drop, glowing::MARKER, 0.6 * fall);
            }
            late @ ..2.5 => canvas.ring(
                (x, y + 2),
                (late - 1.0) * 4.0,
                0.5,
                glowing::MARKER,
                0.4 * (2.5 - late),
            ),
            _ => {}
        },
        Look::Magma | Look::Camp => {
            let spot = (x + sway, y - (time * 40.0) as i32);
            canvas.halo(spot, 3, Colour::hex(0xff_60_20), fade);
            canvas.blend(spot.0, spot.1, Colour::hex(0xff_c0_60), fade);
        }
        _ => {
            let spot = (x + sway * 2, y - (time * 16.0) as i32);
            canvas.halo(spot, 5, stage.biome.glow, 0.4 * fade);
            canvas.blend(spot.0, spot.1, Colour::CREAM, 0.7 * fade);
        }
    }
}
