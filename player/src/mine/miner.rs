//! The miner, walking and swinging.

use std::f32::consts::PI;

use sunstone_core::mine::Mine;
use sunstone_core::mine::pickaxe::Swing;
use sunstone_core::{Tick, View};

use super::Stage;
use super::art::sprite;
use super::grain::ease;
use crate::sprite::Style;
use crate::{Canvas, Colour};

const STRIDE: [&str; 4] = ["legs_left", "legs_standing", "legs_right", "legs_standing"];
const TICKS_PER_POSE: u64 = 7;

pub fn draw(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let live = view.state.live();
    let (x, y) = stage.camera.show(live.body.position(view.now));
    let (dx, dy) = live.body.facing.offset();
    let pose = if live.body.leg.is_moving() {
        (view.now.0 / TICKS_PER_POSE % 4) as usize
    } else {
        1
    };
    let body = match (dx, dy) {
        (0, 1) => "miner_south",
        (0, _) => "miner_north",
        _ => "miner_east",
    };
    let style = Style {
        mirrored: dx < 0,
        ..Style::default()
    };
    let pickaxe = |canvas: &mut Canvas| {
        if let Some(swing) = live.swing {
            draw_pickaxe(canvas, (x, y - 3), (dx, dy), lift(swing, view.now));
        }
    };

    canvas.ellipse((x, y + 3), (5, 2), Colour::NIGHT, 0.35);
    if dy < 0 {
        pickaxe(canvas);
    }
    sprite(STRIDE[pose]).stand(canvas, (x, y + 5), style);
    sprite(body).stand(canvas, (x, y + 2 + i32::from(pose % 2 == 0)), style);
    if dy >= 0 {
        pickaxe(canvas);
    }
}

/// How far the pickaxe is raised, from 0 at the blow to 1: a slow wind-up, a quick fall, a rest.
fn lift(swing: Swing, now: Tick) -> f32 {
    let wind_up = swing.lands().since(swing.began).max(1) as f32;
    match now.since(swing.began) as f32 / wind_up {
        time if time < 0.75 => 0.45 + 0.55 * ease(time / 0.75),
        time if time < 1.0 => (1.0 - time) * 4.0,
        time => 0.45 * ease(time - 1.3),
    }
}

fn draw_pickaxe(canvas: &mut Canvas, hand: (i32, i32), (dx, dy): (i32, i32), lift: f32) {
    let turn = if dx < 0 { 1.0 } else { -1.0 };
    let angle = (dy as f32).atan2(dx as f32) + turn * (lift * 0.7 * PI - 0.15);
    let (along_y, along_x) = angle.sin_cos();
    let dot = |out: f32, side: f32| {
        let x = hand.0 as f32 + along_x * out - along_y * side;
        let y = hand.1 as f32 + along_y * out + along_x * side;
        (x.round() as i32, y.round() as i32)
    };
    let handle = (6..=24).map(|half| (dot(half as f32 / 2.0, 0.0), Colour::hex(0xa8_73_3f)));
    let head = (-10..=10).flat_map(|half| {
        let side = half as f32 / 2.0;
        let out = 13.0 - side * side / 9.0;
        [
            (dot(out - 0.8, side * 0.7), Colour::hex(0x7d_76_84)),
            (dot(out, side), Colour::hex(0xd8_e0_e8)),
        ]
    });
    let dots: Vec<_> = handle.chain(head).collect();
    for &((x, y), _) in &dots {
        for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            canvas.put(x + dx, y + dy, Colour::hex(0x1c_14_20));
        }
    }
    for ((x, y), colour) in dots {
        canvas.put(x, y, colour);
    }
}
