//! The HUD: where the miner is, the sunstone, the pickaxe, the backpack, and what can be used.

use sunstone_core::View;
use sunstone_core::mine::Mine;
use sunstone_core::mine::backpack::Load;
use sunstone_core::mine::channel::Channel;
use sunstone_core::mine::input::Input;
use sunstone_core::mine::item::{Item, Weight};
use sunstone_core::mine::light::sunstone;
use sunstone_core::mine::pickaxe::Condition;
use sunstone_core::mine::place::Place;
use sunstone_core::mine::prompt::prompt;

use super::Stage;
use super::art::{self, label, sprite};
use crate::sprite::Style;
use crate::{Canvas, Colour, Font, Rect};

const AMBER: Colour = Colour::hex(0xf0_98_38);
const SLOT: i32 = 19;
const SLOTS_PER_ROW: i32 = 30;

pub(super) fn draw(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    draw_prompt(stage, view, canvas);
    draw_place(stage.place, canvas);
    canvas.panel(Rect::new(6, 6, 150, 36));
    draw_sunstone(view, canvas);
    draw_pickaxe(view, canvas);
    draw_backpack(view, None, canvas);
    if let Channel::Open { began, completes } = view.state.live().channel {
        let share = view.now.since(began) as f32 / completes.since(began).max(1) as f32;
        canvas.text_centred(
            Canvas::WIDTH / 2,
            250,
            "Returning to base. Keep still.",
            Font::Body,
            Colour::CREAM,
        );
        canvas.bar(
            Rect::new(Canvas::WIDTH / 2 - 70, 263, 140, 7),
            share,
            Colour::GOLD,
        );
    }
}

fn draw_place(place: Place, canvas: &mut Canvas) {
    let (title, biome) = (label(&place.to_string()), art::place_name(place));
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

fn draw_sunstone(view: View<'_, Mine>, canvas: &mut Canvas) {
    let tuning = &view.state.tuning().sunstone;
    let charge = view.state.live().sunstone.charge(view.now, tuning);
    let share = charge as f32 / sunstone::capacity_ticks(tuning) as f32;
    let reading = match sunstone::units(charge, tuning) {
        0 => "Empty".to_owned(),
        units => format!("{units}/{}", tuning.units.get()),
    };
    gauge(11, "sunstone", share, Colour::GOLD, &reading, canvas);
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
}

/// The row of slots along the bottom. With one `selected`, it also says what that holds.
pub fn draw_backpack(view: View<'_, Mine>, selected: Option<usize>, canvas: &mut Canvas) {
    let load = Load::of(view.state);
    let slots = load.slots().cast_signed();
    let (columns, rows) = (slots.min(SLOTS_PER_ROW), (slots - 1) / SLOTS_PER_ROW + 1);
    let (width, height) = (columns * SLOT + 5, rows * SLOT + 5);
    let area = Rect::new(
        (Canvas::WIDTH - width) / 2,
        Canvas::HEIGHT - height - 4,
        width,
        height,
    );
    canvas.panel(area);

    let mut stacks = load.stacks();
    let mut caption = load
        .is_burdensome()
        .then(|| ("Overloaded: you walk slower".to_owned(), AMBER));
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
        if selected == Some(index as usize) {
            canvas.outline(slot.inset(-1), Colour::GOLD);
            caption = Some((describe(&load, item, count), Colour::CREAM));
        }
    }
    if let Some((caption, colour)) = caption {
        tag(
            Canvas::WIDTH / 2,
            area.y - 18,
            None,
            &caption,
            colour,
            canvas,
        );
    }
}

fn describe(load: &Load<'_>, item: Item, count: u32) -> String {
    let weight: Weight = load.weight(item);
    let (used, free) = load.share(weight);
    let (name, class) = (label(item.name()), weight.name());
    format!("{count} {name}: {class}. You carry {used} {class} slots, and slow down past {free}.")
}

fn draw_prompt(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let Some(prompt) = prompt(view) else { return };
    let (live, tuning) = (view.state.live(), view.state.tuning());
    let depth = stage.place.depth();
    let (key, words) = match prompt.input {
        Input::Descend => match depth.map(|depth| depth.below()) {
            Some(Some(below)) => (true, format!("Down to {below}")),
            Some(None) => (false, "The very bottom".to_owned()),
            None => (true, "Enter the mine".to_owned()),
        },
        Input::Ascend => match depth.and_then(|depth| depth.above()) {
            Some(above) => (true, format!("Up to {above}")),
            None => (true, "Up to the base".to_owned()),
        },
        Input::StoreAll => {
            let stored: u64 = live.storage.iter().map(|(_, count)| u64::from(count)).sum();
            match live.backpack.is_empty() {
                true => (false, format!("Chest: {stored} stored")),
                false => (true, format!("Store everything ({stored} stored)")),
            }
        }
        Input::Repair => match live.pickaxe.repair_cost(tuning) {
            0 => (false, "Your pickaxe is sound".to_owned()),
            cost => (
                true,
                format!(
                    "Repair for {cost} {}",
                    label(live.pickaxe.facts(tuning).ore.name())
                ),
            ),
        },
        _ => (true, "Pick up".to_owned()),
    };
    let (x, y) = stage.camera.show(prompt.at.centre());
    tag(x, y - 38, key.then_some("E"), &words, Colour::CREAM, canvas);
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
