//! The HUD outside the gate: health, items found in a dungeon, the monster's health, and the summoning countdown.

use sunstone_canvas::noise::wave;
use sunstone_canvas::{Canvas, Colour, Font, Rect, Style};
use sunstone_engine::{Hundredths, View};
use sunstone_mine::content::feature::Feature;
use sunstone_mine::systems::wilds::creature::{Act, Creature, Role};
use sunstone_mine::systems::wilds::{danger, device, health, monster};
use sunstone_mine::values::item::Gear;
use sunstone_mine::values::place::Place;
use sunstone_mine::{Event, Mine};

use super::words;
use crate::draw::art::{draw_item, label, sprite};
use crate::draw::{Stage, hud};

const MIDDLE: i32 = Canvas::WIDTH / 2;
/// A summoning's timer is shown to a miner who is this near it.
const NEAR: Hundredths = Hundredths(1300);

/// The ticks left of a summoning nearby, and whether the miner is in its circle.
pub fn summoning(view: View<'_, Mine>) -> Option<(u32, bool)> {
    let live = view.state.live();
    let miner = live.body.position(view.now);
    let near = live
        .wilds
        .glades
        .iter()
        .filter(|it| live.place == Place::Wilds && miner.is_within(NEAR, it.cairn.centre()));
    let timers =
        near.filter_map(|it| Some((it.site()?.summons?.since(view.now), it.encircles(miner))));
    timers.min_by_key(|&(ticks, is_inside)| (!is_inside, ticks))
}

pub fn draw(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let (state, live) = (view.state, view.state.live());
    let (left, full) = (health::left(state), health::full(state));
    let beat = if left * 3 <= full {
        wave(stage.turns(40)).round() as i32
    } else {
        0
    };
    sprite("heart").centre(canvas, (14, 14 + beat), Style::default());
    hud::gauge(
        0,
        left as f32 / full as f32,
        Colour::RED,
        &left.to_string(),
        canvas,
    );

    draw_gear(view, canvas);
    if let Some(dungeon) = live.dungeon() {
        let counts = [
            ("key", device::keys_held(&stage.terrain)),
            ("item_plank", dungeon.delve.planks.into()),
            ("item_votive", dungeon.delve.offerings.into()),
        ];
        for ((icon, count), x) in counts
            .into_iter()
            .filter(|it| it.1 > 0)
            .zip((4..).step_by(32))
        {
            canvas.panel(Rect::new(x, 247, 30, 18));
            sprite(icon).centre(canvas, (x + 9, 256), Style::default());
            canvas.text(x + 18, 250, &count.to_string(), Font::Body, Colour::CREAM);
        }
        draw_order(stage, canvas);
        super::mechanisms::draw_notes(stage, canvas);
    }
    if let Some(monster) = live
        .wilds
        .creatures
        .present
        .iter()
        .find(|it| it.role.is_a_monster() && it.is_awake())
    {
        draw_monster(view, monster, canvas);
    }
    if let Some((ticks, is_inside)) = summoning(view) {
        let area = Rect::new(MIDDLE - 88, 4, 176, 33);
        canvas.panel(area);
        canvas.wash(
            area.inset(1),
            Colour::RED.shade(0.6),
            if is_inside { 0.75 } else { 0.35 },
        );
        canvas.outline(area, Colour::RED);
        canvas.caption(
            MIDDLE,
            9,
            &words::clock(ticks),
            Font::Heading,
            Colour::RED.tints()[2],
        );
        let warning = if is_inside {
            "Get out of the circle!"
        } else {
            "A dungeon is coming: keep clear"
        };
        canvas.caption(MIDDLE, 22, warning, Font::Body, Colour::CREAM);
    }
    if live.has_fallen() {
        canvas.caption(
            MIDDLE,
            158,
            "You have fallen",
            Font::Heading,
            Colour::RED.tints()[2],
        );
    }
}

/// Draws a monster's health, with a mark where each phase begins, under its name or that of the attack that it is winding up.
fn draw_monster(view: View<'_, Mine>, it: &Creature, canvas: &mut Canvas) {
    let (bar, is_young) = (Rect::new(MIDDLE - 70, 21, 140, 8), it.role != Role::Monster);
    let name = if is_young {
        words::young(it.context)
    } else {
        words::monster(it.context).to_owned()
    };
    match &it.act {
        Act::Attacking { attack, then, .. } => {
            let more = if then.is_empty() { "" } else { ", and more" };
            canvas.caption(
                MIDDLE,
                7,
                &format!("{}{more}!", label(attack.name())),
                Font::Body,
                Colour::GOLD,
            )
        }
        _ => canvas.caption(MIDDLE, 7, &name, Font::Body, Colour::CREAM),
    };
    canvas.bar(
        bar,
        it.hp.0 as f32 / monster::full_hp(view.state, it).0.max(1) as f32,
        super::accent(it.context),
    );
    let phases = if is_young { 2 } else { 3 };
    for phase in (1..phases).filter(|_| danger::tuning(view.state).is_some()) {
        canvas.fill(
            Rect::new(bar.x + bar.width * phase / phases, bar.y, 1, bar.height),
            Colour::NIGHT,
        );
    }
}

/// Draws the best sword, armour, trinket and respirator in the backpack, which are what count here.
fn draw_gear(view: View<'_, Mine>, canvas: &mut Canvas) {
    let worn = [Gear::Sword, Gear::Armour, Gear::Trinket, Gear::Respirator]
        .into_iter()
        .filter_map(|it| danger::best(view.state, it));
    for ((item, _), index) in worn.zip(1..) {
        let area = Rect::new(Canvas::WIDTH - 2 - 21 * index, 246, 20, 20);
        canvas.panel(area);
        draw_item(canvas, area.middle(), item);
    }
}

/// Draws the lever order from a tablet that the miner has seen, until its gate is open.
fn draw_order(stage: &Stage<'_>, canvas: &mut Canvas) {
    let orders = stage
        .terrain
        .features()
        .filter_map(|(at, feature)| match feature {
            Feature::Tablet { gate, sigils }
                if stage.is_explored(at) && !stage.terrain.is_used(gate) =>
            {
                Some(sigils)
            }
            _ => None,
        });
    for (sigils, y) in orders.zip((39..).step_by(19)) {
        let area = Rect::new(Canvas::WIDTH - 46, y, 42, 17);
        canvas.panel(area);
        for (sigil, x) in sigils.into_iter().zip((area.x + 10..).step_by(11)) {
            sprite(&format!("sigil_{sigil}")).centre(canvas, (x, y + 8), Style::default());
        }
    }
}

/// The screen's edge reddens at a wound, and the world dims round a miner who has fallen.
pub fn draw_pain(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    if let Some(fell) = view.state.live().wilds.vigour.fell {
        canvas.dim(
            Colour::hex(0x20_08_14),
            (view.now.since(fell) as f32 / 120.0).min(0.45),
        );
    }
    let age = stage.age_of(|it| matches!(it, Event::Health(health::Event::MinerHurt { .. })));
    let strength = stage.flicker(age.map_or(0.0, |age| 1.0 - age as f32 / 24.0));
    for inset in (0..12).filter(|_| strength > 0.0) {
        let Rect {
            x,
            y,
            width,
            height,
        } = Rect::new(0, 0, Canvas::WIDTH, Canvas::HEIGHT).inset(inset);
        for edge in [
            Rect::new(x, y, width, 1),
            Rect::new(x, y + height - 1, width, 1),
            Rect::new(x, y, 1, height),
            Rect::new(x + width - 1, y, 1, height),
        ] {
            canvas.wash(edge, Colour::RED, strength * (12 - inset) as f32 / 22.0);
        }
    }
}
