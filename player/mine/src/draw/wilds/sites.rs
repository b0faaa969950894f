//! What a site has besides its heart: brambles, a settlement's tents and people, and a throne with the meteor that it calls.

use sunstone_canvas::noise::speck;
use sunstone_canvas::{Canvas, Colour, Style};
use sunstone_engine::View;
use sunstone_mine::systems::wilds::brambles::{self, Brambles};
use sunstone_mine::systems::wilds::meteor::{self, IMPACT_RADIUS, WARNING_TICKS};
use sunstone_mine::systems::wilds::settlement::{self, Settler, Stance, TENTS};
use sunstone_mine::systems::wilds::{danger, spawning};
use sunstone_mine::values::context::Context;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::{Event, Mine};

use super::creatures::burst;
use super::land::glades;
use crate::draw::art::sprite;
use crate::draw::things::PlacedSprite;
use crate::draw::{Stage, TILE};

/// For how long before it lands a meteor is in sight.
const FALLING_TICKS: u32 = 45;

/// Each tile in view that brambles have taken, and whether it has been cut.
fn thicket(stage: &Stage<'_>, view: View<'_, Mine>) -> Vec<(TilePos, bool)> {
    let (brambles, is_here) = (Brambles::of(view), stage.place == view.state.live().place);
    let tiles = stage
        .camera
        .tiles(1)
        .filter(|&at| is_here && brambles.owner(&stage.terrain, at).is_some());
    tiles.map(|at| (at, brambles.is_cut(at))).collect()
}

pub fn draw_flat(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    // Brambles are drawn with the ground, or the miner, creatures and marked tiles would be lost in them.
    for (at, is_cut) in thicket(stage, view) {
        let ((x, y), roll) = (stage.foot(at), |salt| speck(at.x, at.y, salt));
        let name = if is_cut {
            "bramble_cut".to_owned()
        } else {
            format!("bramble_{}", (roll(81) * 3.0) as i32)
        };
        let foot = (
            x + (roll(83) * 7.0) as i32 - 3,
            y + (roll(84) * 7.0) as i32 - 2,
        );
        sprite(&name).stand(canvas, foot, Style::default().mirrored_if(roll(82) > 0.5));
    }
    for (number, glade) in glades(stage, view) {
        if let Some(left @ ..=WARNING_TICKS) = view
            .state
            .live()
            .venture
            .meteors
            .get(&number)
            .map(|it| it.since(view.now))
        {
            let (middle, radius) = (
                stage.camera.show(glade.cairn.centre()),
                (IMPACT_RADIUS.0 as i32 * TILE) as f32 / 100.0,
            );
            canvas.disc(middle, radius, Colour::RED, 0.3);
            canvas.disc(
                middle,
                radius * (1.0 - left as f32 / WARNING_TICKS as f32),
                Colour::RED,
                0.45,
            );
            canvas.ring(middle, radius, 1.0, Colour::RED.tints()[2], 0.9);
        }
    }
}

pub fn standing(stage: &Stage<'_>, view: View<'_, Mine>) -> Vec<PlacedSprite> {
    let (live, plain) = (view.state.live(), Style::default());
    let mut all = Vec::new();
    for (number, glade) in glades(stage, view) {
        if settlement::is_pitched(&stage.terrain, &glade) {
            let tent = |(index, (east, south))| {
                PlacedSprite::new(
                    &format!("tent_{}", index % 2),
                    stage.foot(glade.cairn.offset(east, south)),
                    plain,
                )
            };
            all.extend(TENTS.into_iter().enumerate().map(tent));
            let is_hostile = settlement::stance(live, number) == Some(Stance::Opposed);
            all.extend(Settler::ALL.iter().map(|&it| {
                let frame = (stage
                    .cycle(if is_hostile { 20 } else { 110 }, it as u8 as f32 / 3.0)
                    .1
                    * 2.0) as i32;
                PlacedSprite::new(
                    &format!("settler_{it}_{frame}"),
                    stage.foot(it.tile(&glade)),
                    plain,
                )
            }));
        }
        if glade
            .site()
            .is_some_and(|it| it.context == Context::Meteor && it.summons.is_none())
            && danger::tuning(view.state).is_some()
        {
            let (x, y) = stage.foot(spawning::young_seat(&glade));
            all.push(PlacedSprite {
                depth: y - TILE,
                ..PlacedSprite::new("star_seat", (x, y - 1), plain)
            });
        }
        if let Some(left @ ..FALLING_TICKS) = live
            .venture
            .meteors
            .get(&number)
            .map(|it| it.since(view.now))
        {
            let ((x, y), height) = (stage.foot(glade.cairn), left.cast_signed() * 5);
            all.push(PlacedSprite {
                depth: y + 20 * TILE,
                ..PlacedSprite::new(
                    "meteor_falling",
                    (x + 6 + height * 2 / 3, y - height),
                    plain,
                )
            });
        }
    }
    all
}

pub fn draw_glow(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    for (tick, event) in stage.recent {
        let age = view.now.since(*tick);
        match event {
            Event::Brambles(brambles::Event::BramblesCut { tiles, .. }) => {
                tiles.iter().for_each(|&at| {
                    burst(stage, at, (Colour::hex(0x58_98_48), 10, 12.0), age, canvas)
                });
            }
            &Event::Meteor(meteor::Event::MeteorFell { glade })
                if stage.place == sunstone_mine::values::place::Place::Wilds =>
            {
                burst(
                    stage,
                    view.state.live().wilds.glade(glade).cairn,
                    (Colour::AMBER, 140, 56.0),
                    age / 2,
                    canvas,
                );
            }
            _ => {}
        }
    }
}
