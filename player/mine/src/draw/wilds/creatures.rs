//! Creatures and monsters, the tiles that they are about to strike, and combat effects.

use sunstone_canvas::noise::{around, ease, speck, wave};
use sunstone_canvas::{Canvas, Colour, Font, Rect, Style};
use sunstone_engine::{Hundredths, Tick, View};
use sunstone_mine::systems::wilds::creature::{self, Act, Creature, Role};
use sunstone_mine::systems::wilds::{danger, device, health, jump, monster, passage, puzzle};
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::{Event, Mine};

use super::accent;
use crate::draw::lighting::Lamp;
use crate::draw::things::PlacedSprite;
use crate::draw::{Stage, TILE, hud};

pub const FIREFLY_TICKS: u32 = 80;
pub(super) const DANGER: Colour = Colour::hex(0xff_28_28);
/// The tiles of an attack that has to be jumped.
const LOW: Colour = Colour::hex(0xf0_b0_20);
const BURST_TICKS: u32 = 30;
const NUMBER_TICKS: u32 = 50;

fn in_view<'a>(stage: &'a Stage<'_>, view: View<'a, Mine>) -> impl Iterator<Item = &'a Creature> {
    let present = view.state.live().wilds.creatures.present.iter();
    present.filter(move |it| {
        let at = if matches!(it.act, Act::Travelling { .. }) {
            it.position(view.now).tile()
        } else {
            it.to
        };
        stage.camera.sees(at, 8) && stage.is_explored(at)
    })
}

pub fn standing(stage: &Stage<'_>, view: View<'_, Mine>) -> Vec<PlacedSprite> {
    let miner = view.state.live().body.position(view.now);
    let figure = |it: &Creature| {
        let (here, is_monster) = (it.position(view.now), it.role.is_a_monster());
        let gait = (stage
            .cycle(
                if matches!(it.act, Act::Stepping | Act::Travelling { .. }) {
                    20
                } else {
                    50
                },
                it.id as f32 % 7.0 / 7.0,
            )
            .1
            * 2.0) as usize;
        let pose = match it.act {
            Act::Recovering | Act::Open if view.now.since(it.since) < 18 => "strike",
            Act::WindingUp { .. } | Act::Attacking { .. } | Act::Roaring => "windup",
            Act::Dazed | Act::Open if is_monster => "dazed",
            _ => ["0", "1"][gait],
        };
        let is_blow = |event: &Event| matches!(*event, Event::Creature(creature::Event::CreatureStruck { id, .. }) if id == it.id);
        let flash = stage
            .age_of(is_blow)
            .map_or(0.0, |age| 1.0 - age as f32 / 12.0);
        let looks_at = if it.is_awake() {
            miner
        } else {
            it.position(view.now.after(4u32))
        };
        let ((x, y), (miner_x, miner_y)) = (stage.camera.show(here), stage.camera.show(miner));
        let hides_miner =
            is_monster && (miner_x - x).abs() < TILE && (1..2 * TILE).contains(&(y - miner_y));
        let style = Style {
            mirrored: looks_at.x < here.x,
            wash: (Colour::CREAM, stage.flicker(0.7 * flash)),
            sheer: if hides_miner { 0.45 } else { 0.0 },
            ..Style::default()
        };
        let sort = if is_monster { "monster" } else { "minion" };
        let (drop, shadow) = if is_monster { (10, 17) } else { (6, 7) };
        PlacedSprite {
            shadow,
            depth: y + 4,
            ..PlacedSprite::new(
                &format!("{sort}_{}_{pose}", it.context),
                (x, y + drop),
                style,
            )
        }
    };
    in_view(stage, view).map(figure).collect()
}

pub fn lamp(stage: &Stage<'_>, view: View<'_, Mine>) -> Option<Lamp> {
    let monster = in_view(stage, view).find(|it| it.role.is_a_monster())?;
    Some(Lamp {
        at: monster.position(view.now),
        ..Lamp::new(monster.to, Hundredths(450), Colour::CREAM, 0.7)
    })
}

/// Draws the tiles under attack, which fill from their centres during the wind-up.
pub fn draw_flat(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    for it in in_view(stage, view) {
        let colour = if it.act.is_low() { LOW } else { DANGER };
        mark(
            stage,
            it.act.marked(),
            (colour, hud::share(it.since, it.ends(), view.now)),
            canvas,
        );
    }
}

pub(super) fn mark(
    stage: &Stage<'_>,
    tiles: &[TilePos],
    (colour, share): (Colour, f32),
    canvas: &mut Canvas,
) {
    let unfilled = ((1.0 - share) * 8.0) as i32;
    for (x, y) in tiles.iter().map(|&at| stage.camera.corner(at)) {
        let square = Rect::new(x, y, TILE, TILE);
        canvas.wash(square, colour, 0.35);
        canvas.wash(square.inset(unfilled), colour, 0.55);
    }
}

/// A low attack is a wave that spreads from the monster, and reaches the miner as it lands.
fn wave_front(stage: &Stage<'_>, view: View<'_, Mine>, it: &Creature, canvas: &mut Canvas) {
    let [(x, y), miner] =
        [it.to.centre(), view.state.live().body.position(view.now)].map(|it| stage.camera.show(it));
    let apart = (((miner.0 - x).pow(2) + (miner.1 - y).pow(2)) as f32).sqrt();
    let radius = apart.max(12.0) * hud::share(it.since, it.ends(), view.now);
    for inward in 0..3 {
        canvas.ring(
            (x, y),
            (radius - inward as f32).max(1.0),
            1.0,
            Colour::CREAM,
            0.9 - 0.3 * inward as f32,
        );
    }
    let is_now = it.ends().since(view.now) <= u32::from(jump::TICKS);
    let key = stage.display.key("jump", "Shift");
    canvas.tag(
        miner.0,
        miner.1 + 14,
        Some(key),
        if is_now { "Jump now!" } else { "Wait to jump" },
        if is_now { Colour::GOLD } else { Colour::CREAM },
    );
}

/// Draws the border of the tiles under attack. It goes on top, so that no sprite hides it.
pub(super) fn border(stage: &Stage<'_>, tiles: &[TilePos], canvas: &mut Canvas) {
    for &at in tiles {
        let ((x, y), far) = (stage.camera.corner(at), TILE - 1);
        let edges = [
            Rect::new(x, y, TILE, 1),
            Rect::new(x + far, y, 1, TILE),
            Rect::new(x, y + far, TILE, 1),
            Rect::new(x, y, 1, TILE),
        ];
        for (_, edge) in at
            .sides()
            .into_iter()
            .zip(edges)
            .filter(|it| !tiles.contains(&it.0))
        {
            canvas.wash(edge, Colour::RED.tints()[2], 0.9);
        }
    }
}

pub fn draw_glow(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    for it in in_view(stage, view) {
        let full = danger::full_hp(view.state, it.role);
        let (x, y) = stage.camera.show(it.position(view.now));
        let top = y - if it.role.is_a_monster() { 42 } else { 18 };
        match &it.act {
            act if act.is_low() => wave_front(stage, view, it, canvas),
            Act::WindingUp { tiles, .. } | Act::Attacking { tiles, .. } => {
                border(stage, tiles, canvas)
            }
            Act::Open => {
                canvas.ring(
                    (x, y + 6),
                    22.0 + 3.0 * stage.flicker(wave(stage.turns(24))),
                    0.5,
                    Colour::GOLD,
                    0.9,
                );
                canvas.caption(x, top - 12, "Open!", Font::Body, Colour::GOLD);
            }
            Act::Roaring => (0..3).for_each(|ring| {
                let time = (stage.turns(30) + ring as f32 / 3.0).fract();
                canvas.ring(
                    (x, y - 14),
                    14.0 + 50.0 * time,
                    0.8,
                    accent(it.context),
                    1.0 - time,
                );
            }),
            Act::Startled => canvas.caption(x, top - 10, "!", Font::Heading, Colour::GOLD),
            Act::Dazed => (0..3).for_each(|star| {
                let (east, south) = around(stage.turns(40) + star as f32 / 3.0);
                canvas.fill(
                    Rect::new(
                        x + (east * 7.0) as i32,
                        top + 3 + (south * 2.5) as i32,
                        2,
                        2,
                    ),
                    Colour::GOLD,
                );
            }),
            _ => {}
        }
        if !it.role.is_a_monster() && it.hp < full {
            canvas.bar(
                Rect::new(x - 8, top - 3, 16, 4),
                it.hp.0 as f32 / full.0 as f32,
                Colour::RED,
            );
        }
    }
    for (tick, event) in stage.recent {
        aftermath(stage, view, event, view.now.since(*tick), canvas);
    }
}

pub(super) fn burst(
    stage: &Stage<'_>,
    at: TilePos,
    (colour, count, reach): (Colour, i32, f32),
    age: u32,
    canvas: &mut Canvas,
) {
    let ((x, y), time) = (
        stage.camera.show(at.centre()),
        age as f32 / BURST_TICKS as f32,
    );
    for index in (0..count).filter(|_| age < BURST_TICKS) {
        let ((east, south), out) = (
            around(speck(at.x + index, at.y, 85)),
            reach * (0.4 + speck(index, at.x, 86)) * time.sqrt(),
        );
        let spot = Rect::new(
            x + (east * out) as i32,
            y - 3 + (south * out * 0.7 - time * 8.0) as i32,
            2,
            2,
        );
        canvas.wash(
            spot,
            if index % 3 == 0 {
                Colour::CREAM
            } else {
                colour
            },
            2.0 * (1.0 - time),
        );
    }
}

fn number(spot: (i32, i32), words: &str, colour: Colour, age: u32, canvas: &mut Canvas) {
    if age < NUMBER_TICKS {
        canvas.caption(
            spot.0,
            spot.1 - 26 - (age as f32).sqrt() as i32 * 2,
            words,
            Font::Body,
            colour,
        );
    }
}

/// Whether the blow of so many ticks ago met a monster's guard.
fn has_glanced(stage: &Stage<'_>, age: u32) -> bool {
    let is_it = |(tick, event): &(Tick, Event)| {
        stage.now.since(*tick) == age
            && matches!(event, Event::Monster(monster::Event::BlowGlanced { .. }))
    };
    stage.recent.iter().any(is_it)
}

fn aftermath(
    stage: &Stage<'_>,
    view: View<'_, Mine>,
    event: &Event,
    age: u32,
    canvas: &mut Canvas,
) {
    use creature::Event::{AttackLanded, CreatureBeaten, CreatureLeft, CreatureStruck};
    use device::Event::{
        DoorUnlocked, GateOpened, KeyTaken, LeversReset, OfferingFound, PillarToppled,
        PlatePressed, SnareSprung,
    };
    let miner = stage.camera.show(view.state.live().body.position(view.now));
    match *event {
        Event::Creature(AttackLanded {
            context, ref tiles, ..
        }) => {
            for &at in tiles.iter().filter(|_| age < BURST_TICKS) {
                let (x, y) = stage.camera.corner(at);
                canvas.wash(
                    Rect::new(x, y, TILE, TILE),
                    accent(context),
                    stage.flicker(0.55 - age as f32 / 25.0),
                );
                burst(stage, at, (accent(context), 5, 7.0), age, canvas);
            }
        }
        Event::Creature(CreatureStruck { at, .. }) if has_glanced(stage, age) => {
            burst(stage, at, (Colour::MUTED, 7, 12.0), age, canvas);
            number(
                stage.camera.show(at.centre()),
                "Guarded",
                Colour::MUTED,
                age,
                canvas,
            );
        }
        Event::Puzzle(puzzle::Event::PuzzleReset { ref tiles }) => tiles
            .iter()
            .for_each(|&at| burst(stage, at, (Colour::RED, 8, 9.0), age, canvas)),
        Event::Puzzle(
            puzzle::Event::MechanismWorked { at, .. }
            | puzzle::Event::BedBloomed { at }
            | puzzle::Event::TabletRead { at },
        ) => burst(stage, at, (stage.biome.glow, 10, 11.0), age, canvas),
        Event::Creature(CreatureStruck { at, damage, .. }) => {
            burst(stage, at, (Colour::GOLD, 7, 12.0), age, canvas);
            number(
                stage.camera.show(at.centre()),
                &damage.round().to_string(),
                Colour::CREAM,
                age,
                canvas,
            );
        }
        Event::Creature(CreatureBeaten {
            context,
            role: Role::Monster | Role::Young(_),
            at,
            ..
        }) => burst(stage, at, (accent(context), 120, 50.0), age / 3, canvas),
        Event::Creature(CreatureBeaten { context, at, .. } | CreatureLeft { context, at, .. }) => {
            burst(stage, at, (accent(context), 26, 16.0), age, canvas)
        }
        Event::Device(PillarToppled { at }) => {
            burst(stage, at, (Colour::MUTED, 90, 40.0), age, canvas)
        }
        Event::Device(SnareSprung { at }) => {
            burst(stage, at, (Colour::MUTED, 14, 12.0), age, canvas)
        }
        Event::Device(
            DoorUnlocked { at }
            | GateOpened { at }
            | KeyTaken { at }
            | OfferingFound { at }
            | PlatePressed { at },
        ) => burst(stage, at, (Colour::GOLD, 16, 14.0), age, canvas),
        Event::Device(LeversReset { ref levers }) => levers
            .iter()
            .for_each(|&at| burst(stage, at, (Colour::RED, 12, 10.0), age, canvas)),
        Event::Health(health::Event::MinerHurt { damage, .. }) => number(
            miner,
            &format!("-{damage}"),
            Colour::RED.tints()[2],
            age,
            canvas,
        ),
        Event::Health(health::Event::MinerHealed) => {
            number(miner, "Healed", Colour::GREEN, age, canvas)
        }
        Event::Passage(passage::Event::TurnedToFireflies { from, .. }) if age < FIREFLY_TICKS => {
            fireflies(
                stage.camera.show(from.centre()),
                miner,
                age as f32 / FIREFLY_TICKS as f32,
                canvas,
            );
        }
        _ => {}
    }
}

/// Draws the miner as fireflies that burst apart, drift across, and gather again.
fn fireflies(from: (i32, i32), to: (i32, i32), time: f32, canvas: &mut Canvas) {
    for fly in 0..40 {
        let along = ease(time * 1.4 - speck(fly, 0, 87) * 0.4);
        let (east, south) = around(speck(fly, 1, 87) + time * (speck(fly, 2, 87) - 0.5) * 2.0);
        let out = 3.0 + wave(time / 2.0) * 26.0 * speck(fly, 3, 87);
        let between = |from: i32, to: i32, aside: f32| {
            (from as f32 + (to - from) as f32 * along + aside * out) as i32
        };
        let spot = (
            between(from.0, to.0, east),
            between(from.1, to.1, south) - 6 - (wave(time / 2.0) * 14.0) as i32,
        );
        canvas.halo(spot, 5, Colour::hex(0xc8_f0_70), 0.7);
        canvas.fill(Rect::new(spot.0, spot.1, 2, 2), Colour::hex(0xff_ff_c0));
    }
}
