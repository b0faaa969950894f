//! The HUD: where the miner is, their light, tools and coins, and the backpack.

use sunstone_core::mine::Mine;
use sunstone_core::mine::backpack::Load;
use sunstone_core::mine::channel::Channel;
use sunstone_core::mine::item::{Item, Weight};
use sunstone_core::mine::light::sunstone::{self, Spot, Stone};
use sunstone_core::mine::place::Place;
use sunstone_core::mine::task::Chore;
use sunstone_core::mine::tools::Condition;
use sunstone_core::mine::tuning::SunstoneTuning;
use sunstone_core::{Tick, View};

use super::art::{self, label, sprite};
use super::{Stage, glowing};
use crate::sprite::Style;
use crate::{Canvas, Colour, Font, Rect};

const AMBER: Colour = Colour::hex(0xf0_98_38);
const SLOT: i32 = 19;
const SLOTS_PER_ROW: i32 = 32;

pub(super) fn draw(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let live = view.state.live();
    draw_place(stage.place, canvas);
    if stage
        .terrain
        .mask
        .is_some_and(|mask| !mask.picked_over.is_empty())
    {
        canvas.text_right(
            Canvas::WIDTH - 8,
            45,
            "Dull ore is picked over",
            Font::Body,
            AMBER,
        );
    }
    canvas.panel(Rect::new(6, 6, 172, 51));
    draw_sunstones(view, canvas);
    draw_pickaxe(view, canvas);
    draw_pouch(view, canvas);
    draw_backpack(view, canvas);

    let waiting = match (live.channel, live.task) {
        (
            Channel::Open {
                began, completes, ..
            },
            _,
        ) => Some((
            "Returning to town. Keep still.",
            share(began, completes, view.now),
        )),
        (_, Some(task)) if task.chore == Chore::Resting => {
            Some(("Resting", share(task.began, task.ends, view.now)))
        }
        _ => None,
    };
    if let Some((words, share)) = waiting {
        tag(Canvas::WIDTH / 2, 192, None, words, Colour::CREAM, canvas);
        canvas.bar(
            Rect::new(Canvas::WIDTH / 2 - 60, 208, 120, 7),
            share,
            Colour::GOLD,
        );
    }
}

/// How much of the time from `began` to `ends` has gone.
pub(super) fn share(began: Tick, ends: Tick, now: Tick) -> f32 {
    now.since(began) as f32 / ends.since(began).max(1) as f32
}

fn draw_place(place: Place, canvas: &mut Canvas) {
    let title = place
        .depth()
        .map_or("Town".to_owned(), |depth| depth.to_string());
    let biome = art::place_name(place);
    let width = Font::Heading.width(&title).max(Font::Body.width(biome)) + 14;
    let right = Canvas::WIDTH - 6;
    canvas.panel(Rect::new(right - width, 6, width, 36));
    canvas.text_right(right - 7, 9, &title, Font::Heading, Colour::GOLD);
    canvas.text_right(right - 7, 27, biome, Font::Body, Colour::MUTED);
}

fn gauge(y: i32, icon: &str, share: f32, colour: Colour, reading: &str, canvas: &mut Canvas) {
    sprite(icon).draw(canvas, 11, y, Style::default());
    canvas.bar(Rect::new(25, y + 1, 72, 8), share, colour);
    canvas.text(101, y, reading, Font::Body, colour.mix(Colour::CREAM, 0.5));
}

pub fn charge_share(stone: &Stone, now: Tick, tuning: &SunstoneTuning) -> f32 {
    stone.charge(now, tuning) as f32 / sunstone::capacity_ticks(tuning) as f32
}

/// The stone in hand, or in town the fullest, and a small gauge for each reserve.
fn draw_sunstones(view: View<'_, Mine>, canvas: &mut Canvas) {
    let tuning = &view.state.tuning().sunstone;
    let mut carried = sunstone::by_charge(view, |spot| spot == Spot::Pouch);
    let in_hand = sunstone::by_charge(view, |spot| matches!(spot, Spot::Hand(_))).pop();
    let share = |charge: u32| charge as f32 / sunstone::capacity_ticks(tuning) as f32;
    let (charge, reading) = match in_hand.or_else(|| carried.pop()) {
        None => (0, "None".to_owned()),
        Some((0, _)) => (0, "Empty".to_owned()),
        Some((charge, _)) => (
            charge,
            format!("{}/{}", sunstone::units(charge, tuning), tuning.units.get()),
        ),
    };
    gauge(
        11,
        "sunstone",
        share(charge),
        Colour::GOLD,
        &reading,
        canvas,
    );
    for (&(charge, _), index) in carried.iter().rev().zip(0..5) {
        let cell = Rect::new(139 + index * 7, 11, 6, 10);
        let height = (share(charge) * 8.0).ceil() as i32;
        canvas.outline(cell, Colour::MUTED);
        canvas.fill(
            Rect::new(cell.x + 1, cell.y + 9 - height, 4, height),
            Colour::GOLD,
        );
    }
}

fn draw_pickaxe(view: View<'_, Mine>, canvas: &mut Canvas) {
    let pickaxe = &view.state.live().pickaxe;
    let flashing = if view.now.0 % 60 < 30 {
        Colour::RED
    } else {
        Colour::RED.shade(0.55)
    };
    let (pool, colour, reading) = match pickaxe.condition() {
        Condition::Intact => (
            pickaxe.primary,
            Colour::GREEN,
            pickaxe.primary.0.div_ceil(100).to_string(),
        ),
        Condition::Critical => (pickaxe.critical, AMBER, "Cracked".to_owned()),
        Condition::Impaired => (pickaxe.durability, flashing, "IMPAIRED".to_owned()),
    };
    gauge(
        26,
        "pickaxe",
        pool.0 as f32 / pickaxe.durability.0.max(1) as f32,
        colour,
        &reading,
        canvas,
    );
    canvas.text_right(
        173,
        26,
        &format!("T{}", pickaxe.tier.get()),
        Font::Body,
        Colour::MUTED,
    );
}

/// Torches, the crystal and coins.
fn draw_pouch(view: View<'_, Mine>, canvas: &mut Canvas) {
    let live = view.state.live();
    let crystal = match (live.crystal.at, live.crystal.ready.since(view.now)) {
        (Some(_), _) => "out".to_owned(),
        (None, 0) => "ready".to_owned(),
        (None, ticks) => format!("{}s", ticks.div_ceil(Tick::PER_SECOND)),
    };
    let torches = live.backpack.count(Item::TORCH).to_string();
    for (x, icon, words) in [
        (11, "item_torch", torches),
        (44, "crystal", crystal),
        (95, "coin", coins(live.coins)),
    ] {
        sprite(icon).draw(canvas, x, 42, Style::tinted(glowing::CRYSTAL));
        canvas.text(x + 12, 42, &words, Font::Body, Colour::CREAM);
    }
}

/// An amount of coins in at most nine characters.
pub fn coins(amount: u64) -> String {
    if amount < 1_000_000_000 {
        amount.to_string()
    } else {
        format!("{:.2e}", amount as f64)
    }
}

/// The row of slots along the bottom, and a warning when a weight class nears its limit.
fn draw_backpack(view: View<'_, Mine>, canvas: &mut Canvas) {
    let load = Load::of(view.state);
    let slots = load.slots.cast_signed();
    let rows = (slots - 1) / SLOTS_PER_ROW + 1;
    let columns = (slots - 1) / rows + 1;
    let (width, height) = (columns * SLOT + 5, rows * SLOT + 5);
    let area = Rect::new(
        (Canvas::WIDTH - width) / 2,
        Canvas::HEIGHT - height - 4,
        width,
        height,
    );
    canvas.panel(area);

    let mut stacks = load.stacks();
    for index in 0..slots {
        let slot = Rect::new(
            area.x + 3 + index % columns * SLOT,
            area.y + 3 + index / columns * SLOT,
            18,
            18,
        );
        canvas.fill(slot, Colour::hex(0x32_29_3a));
        let Some((item, count)) = stacks.next() else {
            continue;
        };
        art::draw_item(canvas, (slot.x + 8, slot.y + 7), item);
        canvas.text_right(
            slot.x + 18,
            slot.y + 12,
            &count.to_string(),
            Font::Tiny,
            Colour::CREAM,
        );
    }
    let shares = Weight::ALL
        .iter()
        .map(|&weight| (weight, load.share(weight)));
    match shares.max_by_key(|(_, (used, free))| used.cast_signed() - free.cast_signed()) {
        Some((weight, (used, free))) if used > free => {
            tag(
                Canvas::WIDTH / 2,
                area.y - 17,
                None,
                &format!("Too much {weight} ore: you walk slower"),
                AMBER,
                canvas,
            );
        }
        Some((weight, (used, free))) if used > 0 && used + 1 >= free => {
            let words = format!(
                "{} ore: {used} of {free} slots before you slow down",
                label(weight.name())
            );
            tag(
                Canvas::WIDTH / 2,
                area.y - 17,
                None,
                &words,
                Colour::MUTED,
                canvas,
            );
        }
        _ => {}
    }
}

/// A line on a small panel, after the key that acts on it.
pub fn tag(
    middle: i32,
    y: i32,
    key: Option<&str>,
    words: &str,
    colour: Colour,
    canvas: &mut Canvas,
) {
    let key_width = key.map_or(0, |key| Font::Body.width(key) + 6);
    let width = key_width + Font::Body.width(words) + 10;
    let x = middle - width / 2;
    canvas.panel(Rect::new(x, y, width, 15));
    canvas.text(
        x + 5,
        y + 3,
        key.unwrap_or_default(),
        Font::Body,
        Colour::GOLD,
    );
    canvas.text(x + 5 + key_width, y + 3, words, Font::Body, colour);
}
