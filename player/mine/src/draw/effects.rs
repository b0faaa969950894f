//! Effects that are drawn after lighting: the target, shimmer, debris and loot in flight. Each is computed
//! from the age of a recent event, so no particle is ever stored.

use sunstone_canvas::noise::{around, ease, speck, wave};
use sunstone_canvas::{Canvas, Colour, Rect};
use sunstone_engine::{Tick, View};
use sunstone_mine::content::floor::Tile;
use sunstone_mine::systems::light::{sight, survey, torch};
use sunstone_mine::systems::miner::goods::{self, Source};
use sunstone_mine::systems::miner::pickaxe;
use sunstone_mine::systems::travel::channel::Channel;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::item::Item;
use sunstone_mine::{Event, Mine};

use super::{Stage, TILE, art, hud};

const DEBRIS_TICKS: u32 = 32;
const SPARK_TICKS: u32 = 12;
const FLIGHT_TICKS: u32 = 36;

pub fn draw(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let live = view.state.live();
    let position = live.body.position(view.now);
    let miner = stage.camera.show(position);
    shimmer(stage, view, canvas);
    mark_target(stage, view, canvas);
    if stage.terrain.tile(position.tile()) == Tile::Water {
        let time = stage.turns(if live.body.leg.is_moving() { 28 } else { 90 });
        canvas.ring(
            (miner.0, miner.1 + 4),
            5.0 + time * 6.0,
            0.45,
            Colour::CREAM,
            0.6 * (1.0 - time),
        );
    }
    for (tick, event) in stage.recent {
        let age = view.now.since(*tick);
        match *event {
            Event::Pickaxe(ref event) if age < DEBRIS_TICKS => blow(stage, event, *tick, canvas),
            Event::Goods(goods::Event::ItemsGained {
                item,
                count,
                source: Source::Node(at) | Source::Vein(at) | Source::Find(at) | Source::Site(at),
                ..
            }) if age < FLIGHT_TICKS => {
                let way = (stage.camera.show(at.centre()), miner);
                (0..count.min(3)).for_each(|piece| fly(item, way, (*tick, piece), age, canvas));
            }
            _ => {}
        }
    }
    if let Channel::Open {
        began, completes, ..
    } = live.channel
    {
        lift(stage, miner, hud::share(began, completes, view.now), canvas);
    }
}

/// A glint now and then on each node and pocket that the sunstone or a torch lights.
fn shimmer(stage: &Stage<'_>, view: View<'_, Mine>, canvas: &mut Canvas) {
    let live = view.state.live();
    let (terrain, tuning) = (&stage.terrain, view.state.tuning());
    let radius = survey::radius(view.state, survey::glow(view.state));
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
        let (round, time) = stage.cycle(100, speck(at.x, at.y, 40));
        let Some(&arm) = [0, 1, 2, 3, 2, 1, 0].get((time * 30.0) as usize) else {
            continue;
        };
        let (x, y) = stage.camera.corner(at);
        let x = x + 4 + (speck(at.x, at.y, round) * 8.0) as i32;
        let y = y + 4 + (speck(at.y, at.x, round) * 6.0) as i32;
        canvas.halo((x, y), 2 + arm * 2, Colour::CREAM, 0.4);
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
    let live = view.state.live();
    let is_warded = live.place.is_open_air() || live.dungeon().is_some_and(|it| it.is_thriving());
    if !stage.terrain.is_target(at) && (is_warded || !stage.terrain.is_opaque(at)) {
        return;
    }
    let (left, top) = stage.camera.corner(at);
    let out = i32::from(stage.turns(60) < 0.5);
    for (x, dx) in [(left - out, 1), (left + TILE - 1 + out, -1)] {
        for (y, dy) in [(top - out, 1), (top + TILE - 1 + out, -1)] {
            for (across, down) in [(0, 0), (1, 0), (2, 0), (0, 1), (0, 2)] {
                canvas.blend(x + across * dx, y + down * dy, Colour::CREAM, 0.9);
            }
        }
    }
}

/// Draws a pickaxe hit: bouncing chips, dust from what has broken, and sparks.
fn blow(stage: &Stage<'_>, event: &pickaxe::Event, tick: Tick, canvas: &mut Canvas) {
    use pickaxe::Event::{BedrockStruck, NodeMined, NodeStruck, WallDug, WallStruck};
    let ore = |at: TilePos| {
        let node = stage.terrain.floor.nodes.get(&at);
        node.map_or(Colour::MUTED, |node| art::ore_colour(node.ore))
    };
    let (at, colour, chips, sparks) = match *event {
        NodeStruck { at, .. } => (at, ore(at), 6, 5),
        NodeMined { at } => (at, ore(at), 20, 7),
        WallStruck { at, .. } => (at, stage.biome.face, 7, 2),
        WallDug { at } => (at, stage.biome.face, 22, 0),
        BedrockStruck { at } => (at, Colour::MUTED, 0, 14),
        _ => return,
    };
    let ((x, y), age) = (stage.camera.show(at.centre()), stage.now.since(tick));
    let roll = |index: i32, salt| speck((tick.0 % 100_000) as i32, index + chips * 31, salt);
    let time = age as f32 / DEBRIS_TICKS as f32;
    for puff in (0..7).filter(|_| chips > 10) {
        let ((east, south), out) = (
            around(puff as f32 / 7.0 + roll(0, 47)),
            4.0 + 11.0 * time.sqrt(),
        );
        let (spot, size) = (
            (x + (east * out) as i32, y + 2 + (south * out * 0.6) as i32),
            3 + (time * 4.0) as i32,
        );
        canvas.ellipse(
            spot,
            (size, size - 1),
            stage.biome.ground.tints()[2],
            0.35 * (1.0 - time),
        );
    }
    for chip in 0..chips {
        let (east, south) = around(roll(chip, 41));
        let out = (7.0 + roll(chip, 42) * 15.0) * time.sqrt();
        let hop = (5.0 + roll(chip, 43) * 12.0) * wave(time * 0.8).abs() * (1.0 - time);
        let size = 1 + i32::from(roll(chip, 44) > 0.45);
        let spot = Rect::new(
            x + (east * out) as i32,
            y + (south * out * 0.6 - hop) as i32,
            size,
            size,
        );
        canvas.wash(spot.moved(0, 1), Colour::NIGHT, (1.0 - time) * 1.5);
        canvas.wash(
            spot,
            colour.shade(0.8 + roll(chip, 45) * 0.5),
            (1.0 - time) * 3.0,
        );
    }
    if age < SPARK_TICKS && sparks > 0 {
        let (time, yellow) = (age as f32 / SPARK_TICKS as f32, Colour::hex(0xff_f0_70));
        canvas.halo(
            (x, y),
            18,
            yellow,
            stage.flicker(0.28 * (1.0 - time).powi(2)),
        );
        for (spark, trail) in (0..sparks).flat_map(|spark| (0..4).map(move |trail| (spark, trail)))
        {
            let (east, south) = around(roll(spark, 48));
            let out = (10.0 + roll(spark, 49) * 12.0) * time.sqrt() + trail as f32;
            canvas.blend(
                x + (east * out) as i32,
                y - 2 + (south * out) as i32,
                yellow,
                1.6 * (1.0 - time),
            );
        }
    }
}

/// Draws loot that pops out to one side and then flies to the miner.
fn fly(
    item: Item,
    (from, to): ((i32, i32), (i32, i32)),
    (tick, piece): (Tick, u32),
    age: u32,
    canvas: &mut Canvas,
) {
    let time = age as f32 / (FLIGHT_TICKS - 2 * piece) as f32;
    let (east, south) = around(speck((tick.0 % 100_000) as i32, 0, 50) + piece as f32 * 0.38);
    let (pop, pull) = ((time * 2.0).min(1.0), (time * 2.0 - 1.0).max(0.0).powi(2));
    let along = |from: i32, out: f32, to: i32| {
        ((from as f32 + out * pop) * (1.0 - pull) + to as f32 * pull) as i32
    };
    let hop = (64.0 * pop * (1.0 - pop)) as i32;
    if time < 1.0 {
        let spot = (
            along(from.0, east * 15.0, to.0),
            along(from.1, south * 9.0, to.1 - 4) - hop,
        );
        art::draw_item(canvas, spot, item);
    }
}

/// Draws the return channel: light that gathers round the miner, and finally fills the screen.
fn lift(stage: &Stage<'_>, (x, y): (i32, i32), share: f32, canvas: &mut Canvas) {
    canvas.ring((x, y + 4), 13.0, 0.45, Colour::GOLD, 0.4 + share);
    canvas.halo(
        (x, y - 6),
        14 + (share * 22.0) as i32,
        Colour::GOLD,
        0.5 * share,
    );
    for mote in 0..6 + (share * 26.0) as i32 {
        let (_, rise) = stage.cycle(60, speck(mote, 1, 46));
        let (east, south) = around(rise * 1.5 + speck(mote, 0, 46));
        let spot = Rect::new(
            x + (east * 12.0) as i32,
            y + (south * 5.0 + 4.0 - rise * 34.0) as i32,
            1,
            2,
        );
        canvas.wash(spot, Colour::GOLD.tints()[2], (1.0 - rise) * 2.0);
    }
    if share > 0.93 {
        canvas.dim(Colour::NIGHT, ease((share - 0.93) / 0.07));
    }
}
