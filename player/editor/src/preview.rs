//! A real floor, made in the background from the tuning as it is and as it was.

use std::collections::BTreeMap;

use sunstone_app::client::job::Job;
use sunstone_canvas::{Canvas, Colour, Rect};
use sunstone_engine::Seed;
use sunstone_mine::content::floor::{Floor, Tile};
use sunstone_mine::content::tuning::Tuning;
use sunstone_mine::generator::generate;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::ore::Ore;
use sunstone_mine::values::place::{Depth, Place};
use sunstone_mine_client::draw::{Biome, ore_colour};

pub const PICTURE: (i32, i32) = (204, 232);

#[derive(Clone, PartialEq)]
pub struct Subject {
    pub seed: Seed,
    pub depth: Depth,
    pub tuning: Tuning,
    pub was: Tuning,
    /// Its nodes are marked.
    pub ore: Option<Ore>,
}

pub struct Counts {
    pub nodes: BTreeMap<Ore, usize>,
    /// What all the ore in its nodes and veins sells for.
    pub worth: u64,
    pub others: [(&'static str, usize); 6],
}

impl Counts {
    fn of(floor: &Floor, tuning: &Tuning) -> Self {
        let mut nodes = BTreeMap::new();
        floor
            .nodes
            .values()
            .for_each(|it| *nodes.entry(it.ore).or_default() += 1);
        let ore = floor
            .nodes
            .values()
            .map(|it| (it.ore, it.abundance))
            .chain(floor.veins.values().copied());
        let tiles = |is_so: fn(Tile) -> bool| {
            floor
                .tiles
                .positions()
                .filter(|&at| is_so(floor.tile(at)))
                .count()
        };
        Self {
            nodes,
            worth: ore
                .map(|(ore, count)| u64::from(count) * u64::from(tuning.ore(ore).price.get()))
                .sum(),
            others: [
                ("Rooms", floor.rooms.len()),
                ("Ground", tiles(Tile::is_walkable)),
                ("Water", tiles(|it| it == Tile::Water)),
                ("Veins", floor.veins.len()),
                ("Glowing", floor.beacons.len()),
                ("Scenery", floor.dressing.len()),
            ],
        }
    }
}

pub struct Shown {
    pub picture: Canvas,
    pub counts: Counts,
    pub was: Counts,
}

#[derive(Default)]
pub struct Preview {
    /// The floor is `None` if the generator panicked.
    pub latest: Option<(Subject, Option<Shown>)>,
    making: Option<(Subject, Job<Shown>)>,
}

impl Preview {
    pub fn is_busy(&self) -> bool {
        self.making.is_some()
    }

    /// Takes a floor that is ready, and starts on `wanted` if that is another. Returns whether one was ready.
    pub fn poll(&mut self, wanted: Subject) -> bool {
        let made = self.making.as_mut().and_then(|it| it.1.next_result());
        let ended = self.making.take_if(|it| made.is_some() || it.1.is_done());
        let has_changed = ended.map(|it| self.latest = Some((it.0, made))).is_some();
        if self.making.is_none() && self.latest.as_ref().is_none_or(|it| it.0 != wanted) {
            self.making = Some((
                wanted.clone(),
                Job::start(move |to| _ = to.send(make(&wanted))),
            ));
        }
        has_changed
    }
}

fn make(subject: &Subject) -> Shown {
    let make = |tuning| generate(subject.seed, Place::Floor(subject.depth), tuning);
    let floor = make(&subject.tuning);
    let before = (subject.was != subject.tuning).then(|| make(&subject.was));
    Shown {
        picture: draw(&floor, subject),
        counts: Counts::of(&floor, &subject.tuning),
        was: Counts::of(before.as_ref().unwrap_or(&floor), &subject.was),
    }
}

/// Draws the floor as large as fits, with the bedrock around it left out.
fn draw(floor: &Floor, subject: &Subject) -> Canvas {
    let inside = || {
        floor
            .tiles
            .positions()
            .filter(|&at| !matches!(floor.tile(at), Tile::Void | Tile::Bedrock))
    };
    let span = |axis: fn(TilePos) -> i32| {
        (
            inside().map(axis).min().unwrap_or(0),
            inside().map(axis).max().unwrap_or(0) + 1,
        )
    };
    let ((west, east), (north, south)) = (span(|it| it.x), span(|it| it.y));
    let fits =
        (PICTURE.0 as f32 / (east - west) as f32).min(PICTURE.1 as f32 / (south - north) as f32);
    let scale = if fits >= 2.0 { fits.floor() } else { fits };
    let cell = |at: TilePos| {
        let along = |tile: i32, middle_twice: i32, size: i32| {
            (size as f32 + (2 * tile - middle_twice) as f32 * scale) as i32 / 2
        };
        let corner = |at: TilePos| {
            (
                along(at.x, west + east, PICTURE.0),
                along(at.y, north + south, PICTURE.1),
            )
        };
        let ((x, y), (right, bottom)) = (corner(at), corner(at.offset(1, 1)));
        Rect::new(x, y, (right - x).max(1), (bottom - y).max(1))
    };
    let (mut canvas, biome) = (
        Canvas::sized(PICTURE.0, PICTURE.1),
        Biome::of(Place::Floor(subject.depth)),
    );
    for at in inside() {
        let colour = match floor.tile(at) {
            Tile::Wall => biome.rock.shade(0.45),
            Tile::Water => biome.water,
            Tile::Magma => Colour::hex(0xd8_58_18),
            Tile::Chasm => Colour::NIGHT,
            _ if floor.dressing.contains_key(&at) => biome.ground.shade(0.85),
            _ => biome.ground.shade(0.62),
        };
        canvas.fill(cell(at), colour);
    }
    floor
        .beacons
        .keys()
        .for_each(|&at| canvas.halo(cell(at).middle(), 4, biome.glow, 0.7));
    floor
        .veins
        .iter()
        .for_each(|(&at, vein)| canvas.fill(cell(at), ore_colour(vein.0).shade(0.6)));
    let mut nodes: Vec<_> = floor
        .nodes
        .iter()
        .map(|(&at, node)| (Some(node.ore) == subject.ore, cell(at), node.ore))
        .collect();
    nodes.sort_by_key(|it| it.0);
    for &(is_marked, area, _) in &nodes {
        canvas.fill(area.inset(-1 - i32::from(is_marked)), Colour::NIGHT);
    }
    for (is_marked, area, ore) in nodes {
        canvas.fill(area.inset(-i32::from(is_marked)), ore_colour(ore));
    }
    for (at, colour) in [(floor.entry, Colour::GREEN), (floor.exit, Colour::RED)] {
        canvas.outline(cell(at).inset(-3), colour);
    }
    canvas
}
