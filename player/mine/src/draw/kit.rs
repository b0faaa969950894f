//! The tools at work.

use sunstone_canvas::noise::{around, speck, wave};
use sunstone_canvas::{Canvas, Colour, Font, Style};
use sunstone_engine::View;
use sunstone_mine::content::kit::Tool;
use sunstone_mine::systems::kit::{self, Use, uses};
use sunstone_mine::systems::miner::reach;
use sunstone_mine::{Event, Mine};

use super::art::{self, sprite};
use super::things::PlacedSprite;
use super::{Stage, TILE, glowing, hud};

const BLAST_TICKS: u32 = 28;
const FIRE: Colour = Colour::hex(0xff_b0_50);

pub fn standing(stage: &Stage<'_>, view: View<'_, Mine>) -> Option<PlacedSprite> {
    let kit = &view.state.live().kit;
    let (x, y) = stage.foot(kit.uses.get(&Tool::Charge).filter(|_| kit.is_fuse_lit)?.at);
    Some(PlacedSprite::new("placed_charge", (x, y - 2), Style::default()).shadowed())
}

pub fn draw(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let live = view.state.live();
    let miner = stage.camera.show(live.body.position(view.now));
    let reach_of = |tool| {
        kit::tuning(view.state, tool)
            .map_or(0.0, |it| it.radius.get().0 as f32 / 100.0 * TILE as f32)
    };
    for &tool in Tool::ALL {
        let Some(used) = kit::at_work(live, tool, view.now) else {
            continue;
        };
        let (spot, time) = (
            stage.camera.show(used.at.centre()),
            hud::share(used.began, used.ends, view.now),
        );
        match tool {
            Tool::Rod => point(stage, miner, used, canvas),
            Tool::Charge => {
                canvas.halo(
                    (spot.0 + 3, spot.1 - 2),
                    7,
                    FIRE,
                    0.7 + stage.flicker(0.3 * wave(stage.turns(6))),
                );
                canvas.ring(spot, reach_of(tool), 1.0, FIRE, 0.25 + 0.4 * time);
            }
            Tool::Lantern => show_seams(stage, (miner, reach_of(tool)), canvas),
            Tool::Drill => {
                for puff in 0..24 {
                    let along = |from: i32, to: i32| {
                        from + (to - from) * puff / 23
                            + ((speck(puff, from, 66) - 0.5) * 12.0 * time) as i32
                    };
                    let size = 3 + (time * 5.0) as i32;
                    canvas.ellipse(
                        (along(miner.0, spot.0), along(miner.1, spot.1)),
                        (size, size),
                        Colour::CREAM,
                        0.3 * (1.0 - time),
                    );
                }
            }
            Tool::Fork => (0..3).for_each(|ring| {
                canvas.ring(
                    spot,
                    time.sqrt() * reach_of(tool) - ring as f32 * 9.0,
                    1.0,
                    Colour::CREAM,
                    0.8 * (1.0 - time),
                )
            }),
            Tool::Moths => fly(stage, view, canvas),
        }
    }
    for (tick, event) in stage.recent {
        if let (&Event::Kit(kit::Event::ChargeBlew { at }), age @ ..BLAST_TICKS) =
            (event, view.now.since(*tick))
        {
            let (spot, time, reach) = (
                stage.camera.show(at.centre()),
                age as f32 / BLAST_TICKS as f32,
                reach_of(Tool::Charge),
            );
            canvas.halo(
                spot,
                reach as i32 + 16,
                FIRE,
                (0.4 + stage.flicker(0.8)) * (1.0 - time).powi(2),
            );
            canvas.ring(
                spot,
                time.sqrt() * (reach + 12.0),
                1.0,
                Colour::CREAM,
                1.0 - time,
            );
        }
    }
}

/// The rod's sparks run from the miner toward its find, which glows once it is in view.
fn point(stage: &Stage<'_>, (x, y): (i32, i32), used: Use, canvas: &mut Canvas) {
    let terrain = &stage.terrain;
    if terrain.is_used(used.at) || terrain.is_open(used.at) {
        return;
    }
    let target = stage.camera.show(used.at.centre());
    let (east, south) = ((target.0 - x) as f32, (target.1 - y) as f32);
    let distance = (east * east + south * south).sqrt().max(1.0);
    let along = |pixels: f32| {
        (
            x + (east / distance * pixels) as i32,
            y - 4 + (south / distance * pixels) as i32,
        )
    };
    for spark in 0..4 {
        let time = stage.cycle(50, spark as f32 / 4.0).1;
        let spot = along((14.0 + time * 34.0).min(distance));
        canvas.halo(spot, 5, Colour::GOLD, wave(time / 2.0));
        canvas.ellipse(spot, (1, 1), Colour::CREAM, wave(time / 2.0));
    }
    canvas.halo(target, 14, Colour::GOLD, 0.4 + 0.2 * wave(stage.turns(60)));
    if distance > 80.0 {
        let (x, y) = along(60.0);
        canvas.caption(
            x,
            y - 5,
            &format!("{:.0}", distance / TILE as f32),
            Font::Body,
            Colour::GOLD,
        );
    }
}

/// In the lantern's light, a marked vein shows its ore.
fn show_seams(stage: &Stage<'_>, (miner, reach): ((i32, i32), f32), canvas: &mut Canvas) {
    canvas.ring(
        miner,
        reach,
        1.0,
        glowing::CRYSTAL,
        0.16 + 0.06 * wave(stage.turns(120)),
    );
    let marked = stage
        .terrain
        .mask
        .into_iter()
        .flat_map(|it| &it.scanned)
        .filter(|it| stage.camera.sees(**it, 1));
    for (at, &(ore, _)) in marked.filter_map(|at| Some((at, stage.terrain.floor.veins.get(at)?))) {
        let spot = stage.camera.show(at.centre());
        canvas.ellipse(spot, (6, 6), Colour::NIGHT, 0.8);
        art::draw_item(canvas, spot, ore.into());
    }
}

/// The moths stream ahead of the miner, along the way to the shaft.
fn fly(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let way = uses::way_down(&stage.terrain, reach::underfoot(view));
    for (&at, left) in way.iter().zip((0..way.len()).rev()).take(16).skip(1) {
        // Each moth belongs to a distance from the shaft, so that they do not jump as the miner walks.
        let phase = speck(left as i32, 0, 67);
        let (east, south) = around(stage.cycle(70, phase).1);
        let (x, y) = stage.camera.show(at.centre());
        let spot = (x + (east * 5.0) as i32, y - 6 + (south * 4.0) as i32);
        let pulse = 0.5 + 0.5 * wave(stage.turns(60) + left as f32 / 8.0);
        canvas.halo(spot, 8, Colour::hex(0xe8_f0_b0), 0.2 + 0.4 * pulse);
        sprite(&format!("moth_{}", (stage.cycle(10, phase).1 * 2.0) as i32)).centre(
            canvas,
            spot,
            Style::default(),
        );
    }
}
