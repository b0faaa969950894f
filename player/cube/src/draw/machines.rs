//! The moving parts: lifts, the controlled block, the platform and the swing bridge.

use sunstone_canvas::Colour;
use sunstone_canvas::noise::{ease, wave};
use sunstone_cube::body::{PAN_TICKS, Pose};
use sunstone_cube::faces::Side;
use sunstone_cube::geometry::{self, Way};
use sunstone_cube::rolling::{Cutscene, Gait};
use sunstone_cube::world::{Lift, LiftKind, Material};
use sunstone_cube::{Event, works};
use sunstone_engine::Tick;

use super::Stage;
use super::marks::arrow;
use super::motion::{carried, pushing_turns, share};
use super::paint::{self, INK, SLATE, STEEL, TEXELS, WHITE, inset, lit};
use super::space::{Brick, EAST, Point, SEA, SOUTH, UP, height, lid};
use super::surface::Surface;

/// How much of its swing the bridge has made when the cube that pushes it lands.
const PUSHED: f32 = 0.33;

pub fn draw(stage: &Stage<'_>, surface: &mut Surface<'_>) {
    for (number, plan) in (0..).zip(&stage.world.lifts) {
        if stage.camera.sees(Point::on(plan.at.at(0)), 11.0, 3.0) {
            lift(stage, number, plan, surface);
        }
    }
    block(stage, surface);
    platform(stage, surface);
    bridge(stage, surface);
}

fn lift(stage: &Stage<'_>, number: u8, plan: &Lift, surface: &mut Surface<'_>) {
    let (live, works) = (stage.live, stage.live.standing.works);
    // A newly opened lift starts to move only once the camera has panned to it.
    let is_watched =
        matches!(live.pose, Pose::Watching { sight: Cutscene::Lift(it), .. } if it == number);
    let now = Tick(
        stage
            .now
            .0
            .saturating_sub(if is_watched { PAN_TICKS.into() } else { 0 }),
    );
    let (trip, stop) = (
        live.trips.get(&number),
        height(plan.height(works.stop(number))),
    );
    let part = trip.map_or(1.0, |it| ease(share(now, it.began, it.ends)));
    let top = trip
        .map_or(stop, |it| {
            stop + (height(plan.height(it.from)) - stop) * (1.0 - part)
        })
        .max(0.05);
    let key = stage.world.keys.iter().find(|it| it.opens == number);
    let glow = match works.is_open(number) {
        false => 0.8 + 0.2 * stage.pulse(90),
        true if is_watched => 1.0 - part,
        true => 0.0,
    };
    let body = STEEL.mix(key.map_or(WHITE, |it| paint::of_key(it.colour)), glow);
    let lines: &[i32] = match plan.kind {
        LiftKind::Lock => &[],
        LiftKind::OneWay => &[5, 6],
        LiftKind::TwoWay => &[4, 5, 9, 10],
    };
    let brick = Brick::standing(Point::on(plan.at.at(0)), 1.0, top);
    surface.shadow(&brick);
    if top < SEA && glow > 0.5 {
        // Mark the submerged lift with an outline on the water.
        let sea = lid(plan.at.at(geometry::SEA));
        surface.decal(&sea, |column, row| (inset(column, row) < 2).then_some(body));
    }
    surface.brick(&brick, |side, column, row| match side {
        Side::Up if matches!(inset(column, row), 0 | 4) => body.mix(WHITE, 0.6),
        Side::Up => body.mix(WHITE, 0.2),
        _ if lines.contains(&row) => INK,
        _ if row < 2 => body.mix(WHITE, 0.5),
        _ if row >= TEXELS && (3..13).contains(&column) => {
            lit(body, if row % 8 == 0 { 0.78 } else { 0.88 })
        }
        _ => body,
    });
}

fn block(stage: &Stage<'_>, surface: &mut Surface<'_>) {
    let (works, plan) = (stage.live.standing.works, &stage.world.block);
    let (at, sunk) = (
        works.block.at(plan.at.z),
        -UP * f32::from(u8::from(works.is_block_seated(stage.world))),
    );
    let (mut brick, mut deck) = (Brick::on(at).moved(sunk), works.block_deck);
    if let Pose::Watching {
        sight: Cutscene::Block,
        began,
        ends,
    } = stage.live.pose
    {
        let part = share(stage.now, began, ends);
        match stage.recent.iter().rev().find_map(|it| {
            if let Event::Works(event) = it.1 {
                Some(event)
            } else {
                None
            }
        }) {
            Some(works::Event::BlockRolled { way, .. }) => {
                let rolling = Brick::on(at.step(way.opposite())).rolled(
                    way,
                    0.0,
                    0.25 * (part * 1.4).min(1.0),
                );
                (brick, deck) = (
                    rolling.moved(sunk * ((part - 0.7) / 0.3).max(0.0)),
                    deck.rolled(way.opposite()),
                );
            }
            Some(works::Event::BlockStuck { way }) => {
                brick = brick.rolled(way, 0.0, 0.04 * wave(part / 2.0))
            }
            _ => {}
        }
    }
    surface.shadow(&brick);
    // The faces next to the deck are edged in its colour, so that the deck can be found when it faces away.
    let toward_deck = brick.face(deck).normal();
    let faces = Side::ALL.map(|side| brick.face(side));
    surface.brick(&brick, |side, column, row| {
        let point = faces[side as usize].at(
            (column as f32 + 0.5) / TEXELS as f32,
            (row as f32 + 0.5) / TEXELS as f32,
        );
        match (point - brick.middle).dot(toward_deck) {
            _ if side == deck => paint::top(Material::Walkway, plan.slot, column, row),
            0.15.. => paint::plain(Material::Walkway, plan.slot).1,
            _ if inset(column, row) == 0 => STEEL,
            _ => SLATE,
        }
    });
}

fn platform(stage: &Stage<'_>, surface: &mut Surface<'_>) {
    let mut middle = Point::on(stage.live.standing.works.platform_middle(stage.world));
    if let Pose::Moving {
        taken,
        began,
        lands,
        ..
    } = stage.live.pose
        && taken.gait.is_aboard()
    {
        middle = middle
            - Point::toward(taken.way)
                * (1.0 - carried(taken.gait, share(stage.now, began, lands)));
    }
    for way in [Some(Way::West), None, Some(Way::East)] {
        let brick = Brick::standing(
            middle + way.map(Point::toward).unwrap_or_default() - UP,
            1.0,
            1.0,
        );
        surface.brick(&brick, |side, column, row| match (side, way) {
            (Side::Up, Some(way)) => arrow(way, column, row).unwrap_or(STEEL),
            (Side::Up, None) if inset(column, row) == 0 => STEEL,
            (Side::Up, None) => STEEL.mix(WHITE, 0.5),
            _ if row < 2 => WHITE,
            _ => SLATE,
        });
    }
}

fn bridge(stage: &Stage<'_>, surface: &mut Surface<'_>) {
    let (plan, is_swung) = (
        &stage.world.bridge,
        stage.live.standing.works.is_bridge_swung,
    );
    // How far the bridge is drawn from its position in the state, toward its other position.
    let astray = match stage.live.pose {
        Pose::Moving {
            taken,
            began,
            lands,
            ..
        } if taken.gait == Gait::Push => {
            PUSHED * ((wave(pushing_turns(share(stage.now, began, lands))) - 0.4) / 0.6).max(0.0)
        }
        Pose::Watching {
            sight: Cutscene::Bridge,
            began,
            ends,
        } => (1.0 - PUSHED) * (1.0 - carried(Gait::Brake, share(stage.now, began, ends))),
        _ => 0.0,
    };
    let pivot = Point::on(plan.pivot);
    let swung = |brick: Brick| {
        brick.turned(
            pivot,
            (SOUTH, EAST),
            0.25 * if is_swung { 1.0 - astray } else { astray },
        )
    };
    let (arm, thickness) = (i32::from(plan.arm), height(2));
    let deck = Brick {
        middle: pivot - UP * (thickness / 2.0),
        halves: [
            EAST * 0.5,
            SOUTH * (arm as f32 + 0.5),
            UP * (thickness / 2.0),
        ],
    };
    surface.shadow(&swung(deck));
    surface.brick(
        &swung(deck.moved(UP * 0.002)),
        |side, column, row| match side {
            Side::Up if row / TEXELS == arm && inset(column, row % TEXELS) > 4 => SLATE,
            Side::Up if row % TEXELS == 0 || column == 0 || column == TEXELS - 1 => STEEL,
            Side::Up => STEEL.mix(WHITE, 0.55),
            _ => SLATE.mix(STEEL, 0.4),
        },
    );
    let foot = Point::on(plan.panels[0].from.step(plan.panels[0].way));
    let hanger = pivot.z - thickness - foot.z;
    let boom = Brick {
        middle: pivot.mix(foot, 0.5) + UP * (hanger / 2.0 - 0.3),
        halves: [(EAST + SOUTH) * 0.5, (SOUTH - EAST) * 0.08, UP * 0.1],
    };
    surface.brick(&swung(boom), |_, _, _| SLATE);
    surface.brick(
        &swung(Brick::standing(foot + UP, 0.2, hanger - 1.0)),
        |_, _, _| SLATE,
    );
    for halves in [
        [EAST * 0.36, SOUTH * 0.1, UP * 0.42],
        [EAST * 0.1, SOUTH * 0.36, UP * 0.42],
    ] {
        let panel = Brick {
            middle: foot + UP * 0.62,
            halves,
        };
        surface.brick(&swung(panel), |_, column, row| {
            if (column + row) % 8 < 4 {
                Colour::GOLD
            } else {
                INK
            }
        });
    }
}
