//! What is drawn over the light: the target, shimmer, debris, loot in flight, and fades. Each is
//! worked out from the age of a recent event, so no particle is ever stored.

use std::f32::consts::TAU;

use sunstone_core::mine::channel::Channel;
use sunstone_core::mine::geometry::TilePos;
use sunstone_core::mine::goods::{self, Holder, Source};
use sunstone_core::mine::item::Item;
use sunstone_core::mine::light::{sight, torch};
use sunstone_core::mine::{Event, Mine, flags, pickaxe};
use sunstone_core::{Tick, View};

use super::grain::{ease, speck};
use super::{Stage, TILE, art, camera};
use crate::{Canvas, Colour, Font, Rect};

const DEBRIS_TICKS: u32 = 26;
const FLIGHT_TICKS: u32 = 22;
const TALLY_TICKS: u32 = 110;
const FADE_TICKS: u32 = 20;

pub fn draw(
    stage: &Stage<'_>,
    view: View<'_, Mine>,
    recent: &[(Tick, Event)],
    canvas: &mut Canvas,
) {
    let live = view.state.live();
    let miner = stage.camera.show(live.body.position(view.now));
    shimmer(stage, view, canvas);
    mark_target(stage, view, canvas);
    for (tick, event) in recent {
        let age = view.now.since(*tick);
        match *event {
            Event::Pickaxe(ref event) if age < DEBRIS_TICKS => {
                debris(stage, event, *tick, age, canvas)
            }
            Event::Goods(goods::Event::ItemsGained {
                item,
                source: Source::Node(at) | Source::Vein(at) | Source::Find(at),
                ..
            }) if age < FLIGHT_TICKS => {
                fly(item, stage.camera.show(at.centre()), miner, age, canvas);
            }
            _ => {}
        }
    }
    announce(recent, canvas);
    tally(view.now, recent, miner, canvas);
    if let Channel::Open { began, .. } = live.channel {
        motes(miner, view.now.since(began), canvas);
    }
    // A new game opens in full view, so that its very first frame is a picture.
    let arrival = recent
        .first()
        .filter(|(tick, event)| camera::is_arrival(event) && tick.0 > 0);
    if let Some(age) = arrival
        .map(|(tick, _)| view.now.since(*tick))
        .filter(|&age| age < FADE_TICKS)
    {
        canvas.dim(
            Colour::NIGHT,
            0.85 * ease(1.0 - age as f32 / FADE_TICKS as f32),
        );
    }
}

/// A glint now and then on each node and pocket that the sunstone or a torch lights.
fn shimmer(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let live = view.state.live();
    let (terrain, tuning) = (&stage.terrain, view.state.tuning());
    let radius = live.sunstones.glow().radius(&tuning.sunstone);
    let mut lit = sight::lit_from(live.body.position(view.now).tile(), radius, |at| {
        terrain.is_opaque(at)
    });
    lit.extend(
        torch::burning(terrain).flat_map(|(wall, torch)| torch.arc(wall, terrain, &tuning.torch)),
    );
    let finds = stage
        .terrain
        .nodes()
        .map(|(at, _)| at)
        .chain(stage.terrain.pockets());
    for at in finds.filter(|at| lit.contains(at)) {
        let clock = stage.clock().cast_unsigned() + (speck(at.x, at.y, 40) * 100.0) as u32;
        let Some(&arm) = [0, 1, 2, 1, 0].get((clock % 100 / 4) as usize) else {
            continue;
        };
        let (x, y) = stage.camera.corner(at);
        let x = x + 4 + (speck(at.x, at.y, clock / 100) * 8.0) as i32;
        let y = y + 4 + (speck(at.y, at.x, clock / 100) * 6.0) as i32;
        canvas.fill(Rect::new(x - arm, y, 2 * arm + 1, 1), Colour::CREAM);
        canvas.fill(Rect::new(x, y - arm, 1, 2 * arm + 1), Colour::CREAM);
    }
}

/// Corner brackets on what a swing would strike.
fn mark_target(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let at = view
        .state
        .live()
        .swing
        .map_or_else(|| pickaxe::target(view), |swing| swing.target);
    if stage.terrain.mask.is_none()
        || (stage.terrain.node(at).is_none() && !stage.terrain.is_opaque(at))
    {
        return;
    }
    let (left, top) = stage.camera.corner(at);
    for (x, dx) in [(left, 1), (left + TILE - 1, -1)] {
        for (y, dy) in [(top, 1), (top + TILE - 1, -1)] {
            for (across, down) in [(0, 0), (1, 0), (2, 0), (0, 1), (0, 2)] {
                canvas.blend(x + across * dx, y + down * dy, Colour::CREAM, 0.75);
            }
        }
    }
}

fn debris(stage: &Stage<'_>, event: &pickaxe::Event, tick: Tick, age: u32, canvas: &mut Canvas) {
    use pickaxe::Event::{BedrockStruck, NodeMined, NodeStruck, WallDug, WallStruck};
    let ore = |at: TilePos| {
        let node = stage.terrain.floor.nodes.get(&at);
        node.map_or(Colour::MUTED, |node| art::ore_look(node.ore).colour)
    };
    let (at, colour, count) = match *event {
        NodeStruck { at, .. } => (at, ore(at), 6),
        NodeMined { at } => (at, ore(at), 18),
        WallStruck { at, .. } => (at, stage.biome.face, 6),
        WallDug { at } => (at, stage.biome.face, 18),
        BedrockStruck { at } => (at, Colour::hex(0xff_f0_50), 10),
        _ => return,
    };
    let (x, y) = stage.camera.show(at.centre());
    let time = age as f32 / DEBRIS_TICKS as f32;
    for chip in 0..count {
        let roll = |salt| speck((tick.0 % 100_000) as i32, chip + count * 31, salt);
        let (south, east) = (roll(41) * TAU).sin_cos();
        let out = (6.0 + roll(42) * 13.0) * time.sqrt();
        let hop = (4.0 + roll(43) * 9.0) * 4.0 * time * (1.0 - time);
        let size = 1 + i32::from(roll(44) > 0.55);
        let chip = Rect::new(
            x + (east * out) as i32,
            y + (south * out * 0.6 - hop) as i32,
            size,
            size,
        );
        canvas.wash(chip, colour.shade(0.8 + roll(45) * 0.5), (1.0 - time) * 3.0);
    }
}

fn fly(item: Item, from: (i32, i32), to: (i32, i32), age: u32, canvas: &mut Canvas) {
    let time = age as f32 / FLIGHT_TICKS as f32;
    let along = |from: i32, to: i32| from + ((to - from) as f32 * time * time) as i32;
    let hop = (56.0 * time * (1.0 - time)) as i32;
    art::draw_item(
        canvas,
        (along(from.0, to.0), along(from.1, to.1) - hop),
        item,
    );
}

/// What has lately gone into the backpack, added up over the miner's head.
fn tally(now: Tick, recent: &[(Tick, Event)], (x, y): (i32, i32), canvas: &mut Canvas) {
    use goods::Event::{ItemsGained, ItemsMoved};
    let mut totals: Vec<(Item, u32)> = Vec::new();
    let mut spilled = false;
    for (_, event) in recent
        .iter()
        .filter(|(tick, _)| now.since(*tick) < TALLY_TICKS)
    {
        match *event {
            Event::Goods(
                ItemsGained {
                    item,
                    count,
                    into: Holder::Backpack,
                    ..
                }
                | ItemsMoved {
                    item,
                    count,
                    into: Holder::Backpack,
                    ..
                },
            ) => match totals.iter_mut().find(|(kind, _)| *kind == item) {
                Some((_, total)) => *total = total.saturating_add(count),
                None => totals.push((item, count)),
            },
            Event::Goods(ItemsGained {
                into: Holder::Ground(..),
                ..
            }) => spilled = true,
            _ => {}
        }
    }
    let gains = totals
        .iter()
        .map(|(item, n)| (format!("+{n} {}", art::item_name(*item)), Colour::CREAM));
    let lines = gains.chain(spilled.then(|| ("Backpack full".to_owned(), Colour::RED)));
    for ((line, colour), row) in lines.zip(0..4) {
        canvas.text_centred(x, y - 36 - row * 10, &line, Font::Body, colour);
    }
}

/// The latest thing worth a headline.
fn announce(recent: &[(Tick, Event)], canvas: &mut Canvas) {
    use flags::Event::{BlueprintLearned, ElevatorRepaired, HazardCleared};
    let headline = recent.iter().rev().find_map(|(_, event)| match *event {
        Event::Progress(BlueprintLearned { tier }) => {
            Some(format!("Found the tier {} blueprint", tier.get()))
        }
        Event::Progress(ElevatorRepaired { .. }) => Some("The elevator runs again".to_owned()),
        Event::Progress(HazardCleared { depth, .. }) => Some(format!("{depth} is open")),
        Event::Goods(goods::Event::CoinsGained {
            coins,
            source: Source::Find(_),
        }) => Some(format!("Found {coins} coins")),
        _ => None,
    });
    if let Some(words) = headline {
        canvas.text_centred(Canvas::WIDTH / 2, 84, &words, Font::Heading, Colour::GOLD);
    }
}

/// Sparks that spiral up around a miner who is returning.
fn motes((x, y): (i32, i32), age: u32, canvas: &mut Canvas) {
    for mote in 0..(6 + age / 12).min(30) {
        let rise = ((age + mote * 23) % 60) as f32 / 60.0;
        let turn = (rise * 1.5 + speck(mote.cast_signed(), 0, 46)) * TAU;
        let (across, down) = (turn.cos() * 11.0, turn.sin() * 4.0 + 4.0 - rise * 26.0);
        canvas.blend(
            x + across as i32,
            y + down as i32,
            Colour::GOLD,
            (1.0 - rise) * 2.0,
        );
    }
}
