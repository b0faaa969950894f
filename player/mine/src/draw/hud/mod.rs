//! The HUD: light and pickaxe, the place and coins, the goal, and the tool belt.

pub mod belt;
pub mod journal;

use sunstone_canvas::noise::wave;
use sunstone_canvas::{Canvas, Colour, Font, Rect, Style};
use sunstone_engine::{Tick, View};
use sunstone_mine::Mine;
use sunstone_mine::content::tuning::SunstoneTuning;
use sunstone_mine::systems::journal::{needs, trip};
use sunstone_mine::systems::light::sunstone::{self, Spot};
use sunstone_mine::systems::miner::task::Chore;
use sunstone_mine::systems::miner::tools::Condition;
use sunstone_mine::systems::travel::channel::Channel;
use sunstone_mine::values::place::Place;

use super::art::{self, sprite};
use super::wilds::{gauges, words};
use super::{Stage, announcements, goal};

const MIDDLE: i32 = Canvas::WIDTH / 2;
const GAUGES: Rect = Rect::new(4, 4, 124, 33);

pub(super) fn draw(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let live = view.state.live();
    canvas.panel(GAUGES);
    if live.place.is_outside() {
        gauges::draw(stage, view, canvas);
    } else {
        draw_sunstones(view, canvas);
    }
    draw_pickaxe(stage, view, canvas);
    draw_place(stage, view, canvas);
    draw_goal(stage, view, canvas);
    belt::draw(stage, view, canvas);
    journal::draw(view, canvas);

    let (words, share) = match (live.channel, live.task) {
        (
            Channel::Open {
                began, completes, ..
            },
            _,
        ) => (
            "Returning to town. Keep still.",
            share(began, completes, view.now),
        ),
        (_, Some(task)) if matches!(task.chore, Chore::Resting | Chore::Camping) => {
            ("Resting", share(task.began, task.ends, view.now))
        }
        _ => return,
    };
    canvas.caption(MIDDLE, 158, words, Font::Body, Colour::CREAM);
    canvas.bar(Rect::new(MIDDLE - 45, 171, 90, 7), share, Colour::GOLD);
}

/// How much of the time from `began` to `ends` has gone.
pub(super) fn share(began: Tick, ends: Tick, now: Tick) -> f32 {
    now.since(began) as f32 / ends.since(began).max(1) as f32
}

pub(super) fn charge_share(charge: u32, tuning: &SunstoneTuning) -> f32 {
    charge as f32 / sunstone::capacity_ticks(tuning) as f32
}

/// Formats an amount of coins in at most nine characters.
pub fn coins(amount: u64) -> String {
    if amount < 1_000_000_000 {
        amount.to_string()
    } else {
        format!("{:.2e}", amount as f64)
    }
}

fn draw_place(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let (biome, purse) = (
        match stage.place {
            Place::Wilds => stage.weather.map_or("Fair weather", words::weather),
            place => art::place_name(place),
        },
        coins(view.state.live().coins),
    );
    let depth = art::place_title(stage.place);
    let first_line = Font::Heading.width(&depth) + Font::Body.width(&purse) + 24;
    let width = first_line.max(Font::Body.width(biome)) + 12;
    let area = Rect::new(Canvas::WIDTH - 4 - width, 4, width, GAUGES.height);
    canvas.panel(area);
    canvas.text_right(area.right() - 6, 9, &depth, Font::Heading, Colour::GOLD);
    canvas.text_right(area.right() - 6, 22, biome, Font::Body, Colour::MUTED);
    sprite("coin").centre(canvas, (area.x + 10, 14), Style::default());
    canvas.text(area.x + 18, 9, &purse, Font::Body, Colour::CREAM);
    let is_picked_over = (stage.terrain.mask).is_some_and(|mask| !mask.picked_over.is_empty());
    if is_picked_over && view.now.since(view.state.live().arrived) < 12 * Tick::PER_SECOND {
        let words = "Dull ore was mined lately: it gives less";
        let x = area.right() - 2 - Font::Body.width(words);
        let y = 41 + 12 * i32::from(trip::bonus_percent(view.state) > 0);
        canvas.text_outlined(x, y, words, Font::Body, Colour::AMBER);
    }
}

/// Draws the goal under the gauges, and an arrow to its tile if it has one.
fn draw_goal(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let goal = goal::goal(view);
    let width = Font::Body.width(&goal.words) + 22;
    canvas.wash(Rect::new(4, 39, width, 15), Colour::NIGHT, 0.5);
    sprite("goal").centre(canvas, (12, 47), Style::tinted(Colour::GOLD));
    canvas.text_outlined(21, 41, &goal.words, Font::Body, Colour::CREAM);

    let pinned = view.state.live().guide.pinned.and_then(|it| {
        Some((
            Some(journal::need_name(view.state, it)),
            needs::cost(view.state, it)?,
        ))
    });
    let of_the_goal =
        || Some((None, needs::cost(view.state, goal.need?)?)).filter(|_| stage.journal.is_some());
    if let Some((title, cost)) = pinned.or_else(of_the_goal) {
        journal::draw_need(view.state, title, &cost, canvas);
    }

    let miner = view.state.live().body.position(view.now).tile();
    let is_far = |at: &_| miner.distance_squared(*at) > 5;
    if let Some((x, y)) = goal.at.filter(is_far).map(|at| stage.foot(at))
        && !announcements::has_ribbon(stage)
    {
        // The arrow points up at the tile, or from the edge of the screen if the tile is off it.
        let tip = (
            x.clamp(6, Canvas::WIDTH - 6),
            (y + 4).clamp(60, Canvas::HEIGHT - 36),
        );
        let way = match ((x - tip.0).signum(), y + 4 > tip.1) {
            (0, is_below) => (0, if is_below { 1 } else { -1 }),
            (east, _) => (east, 0),
        };
        draw_arrow(tip, way, 2 + (wave(stage.turns(50)) * 2.5) as i32, canvas);
    }
}

/// Draws a thick arrow in one of four directions, with its tip `short` pixels from a point.
fn draw_arrow((x, y): (i32, i32), (east, south): (i32, i32), short: i32, canvas: &mut Canvas) {
    for (grown, colour) in [(1, Colour::NIGHT), (0, Colour::GOLD)] {
        for back in 0..13 {
            let half = if back < 7 { back } else { 2 };
            for side in -half..=half {
                let along = back + short;
                let dot = Rect::new(
                    x - east * along + south * side,
                    y - south * along + east * side,
                    1,
                    1,
                );
                canvas.fill(dot.inset(-grown), colour);
            }
        }
    }
}

pub(super) fn gauge(row: i32, share: f32, colour: Colour, reading: &str, canvas: &mut Canvas) {
    let y = GAUGES.y + 4 + row * 14;
    canvas.bar(Rect::new(23, y + 2, 54, 8), share, colour);
    canvas.text(80, y, reading, Font::Body, colour.mix(Colour::CREAM, 0.5));
}

/// The stone in hand, or in town the fullest, and a pip for each reserve.
fn draw_sunstones(view: View<'_, Mine>, canvas: &mut Canvas) {
    let tuning = &view.state.tuning().sunstone;
    let mut carried = sunstone::by_charge(view, |spot| spot == Spot::Pouch);
    let in_hand = sunstone::by_charge(view, |spot| matches!(spot, Spot::Hand(_))).pop();
    let (charge, reading) = match in_hand.or_else(|| carried.pop()) {
        None => (0, "None".to_owned()),
        Some((0, _)) => (0, "Empty".to_owned()),
        Some((charge, _)) => (charge, sunstone::units(charge, tuning).to_string()),
    };
    let icon = if charge > 0 {
        "sunstone"
    } else {
        "sunstone_empty"
    };
    sprite(icon).centre(canvas, (14, 14), Style::default());
    gauge(
        0,
        charge_share(charge, tuning),
        Colour::GOLD,
        &reading,
        canvas,
    );
    let room = if charge > 0 { 5 } else { 3 };
    for (&(charge, _), index) in carried.iter().rev().zip(0..room) {
        let cell = Rect::new(GAUGES.right() - 9 - index * 5, 9, 5, 10);
        let height = (charge_share(charge, tuning) * 8.0).ceil() as i32;
        canvas.bar(cell, 0.0, Colour::GOLD);
        canvas.fill(
            Rect::new(cell.x + 1, cell.y + 9 - height, 3, height),
            Colour::GOLD,
        );
    }
}

fn draw_pickaxe(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let pickaxe = &view.state.live().pickaxe;
    let pulse = 0.5 + 0.5 * stage.flicker(wave(stage.turns(60)));
    let whole = pickaxe.primary.0.div_ceil(100).to_string();
    let (pool, colour, reading, icon) = match pickaxe.condition() {
        Condition::Intact => (pickaxe.primary, Colour::GREEN, whole.as_str(), "pickaxe"),
        Condition::Critical => (
            pickaxe.critical,
            Colour::AMBER,
            "Cracked",
            "pickaxe_cracked",
        ),
        Condition::Impaired => {
            let flashing = Colour::RED.shade(0.55 + 0.45 * pulse);
            (pickaxe.durability, flashing, "IMPAIRED", "pickaxe_cracked")
        }
    };
    let style = Style {
        wash: (colour, if icon == "pickaxe" { 0.0 } else { 0.5 * pulse }),
        ..Style::tinted(art::ore_colour(pickaxe.facts(view.state.tuning()).ore))
    };
    sprite(icon).centre(canvas, (14, 28), style);
    gauge(
        1,
        pool.0 as f32 / pickaxe.durability.0.max(1) as f32,
        colour,
        reading,
        canvas,
    );
    if icon == "pickaxe" {
        let tier = format!("T{}", pickaxe.tier.get());
        canvas.text_right(GAUGES.right() - 4, 26, &tier, Font::Tiny, Colour::MUTED);
    }
}
