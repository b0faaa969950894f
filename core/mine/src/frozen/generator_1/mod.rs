//! Generator 1. It makes a floor from a seed, a depth and a tuning, as a list of named passes.

/// Embeds the drawings of these names from a folder of `maps/`, each with its name.
macro_rules! drawings {
    ($folder:literal: $($name:literal),*) => {
        [$(($name, Drawing(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/frozen/generator_1/maps/", $folder, "/", $name, ".txt"))))),*]
    };
}

pub(super) mod beacons;
pub(super) mod chambers;
pub(super) mod chasms;
pub(super) mod corridors;
pub mod drawing;
pub(super) mod dressing;
pub(super) mod dungeon;
pub(super) mod erosion;
mod light;
pub(super) mod magma;
mod milestones;
pub(super) mod nodes;
pub(super) mod noise;
pub(super) mod pockets;
pub(super) mod props;
pub(super) mod rooms;
pub(super) mod shell;
pub(super) mod templates;
pub(super) mod validation;
pub(super) mod water;
mod wilds;

pub use self::nodes::{node_at_depth, ore_weights};
use std::sync::{Arc, LazyLock};

use sunstone_engine::{Dice, Hundredths, Seed};

use self::drawing::Drawing;
use crate::content::floor::{Floor, Tile};
use crate::content::tuning::Tuning;
use crate::values::geometry::TilePos;
use crate::values::grid::Grid;
use crate::values::place::{Depth, Place};

pub const VERSION: u32 = 1;
pub const DEFAULT_TUNING: &str = include_str!("tuning.toml");

pub(super) const ATTEMPTS: u64 = 8;
/// Tiles kept free of caves on every side, for the wall, the bedrock and the void.
pub(super) const MARGIN: i32 = 7;

pub(super) type Pass = (&'static str, fn(&mut Draft<'_>, &mut Dice));

/// Each pass has dice of its own, keyed by its name, so that one pass's rolls never shift another's.
const PASSES: &[Pass] = &[
    ("rooms", rooms::scatter),
    ("roles", rooms::promote_halls),
    ("templates", templates::stamp),
    ("chambers", chambers::carve),
    ("corridors", corridors::dig),
    ("erosion", erosion::weather),
    ("clearings", chambers::clear_anchors),
    ("orphans", erosion::seal_orphans),
    ("shell", shell::enclose),
    ("pillars", chambers::raise_pillars),
    ("chasms", chasms::split),
    ("magma", magma::well_up),
    ("water", water::pool),
    ("props", props::place),
    ("nodes", nodes::scatter),
    ("pockets", pockets::hide),
    ("veins", pockets::embed_veins),
    ("beacons", beacons::grow),
    ("dressing", dressing::scatter),
];

const MILESTONE_PASSES: &[Pass] = &[
    ("layout", milestones::lay_out),
    ("clearings", chambers::clear_anchors),
    ("shell", shell::enclose),
    ("pockets", pockets::hide),
    ("veins", pockets::embed_veins),
    ("beacons", beacons::grow),
    ("dressing", dressing::scatter),
];

/// The last resort, for a tuning under which every attempt fails: two rooms and a tunnel, with no
/// pass that could cut them apart.
pub(super) const PLAIN_PASSES: &[Pass] = &[
    ("ends", rooms::place_ends),
    ("chambers", chambers::carve),
    ("corridors", corridors::dig),
    ("clearings", chambers::clear_anchors),
    ("orphans", erosion::seal_orphans),
    ("shell", shell::enclose),
    ("nodes", nodes::scatter),
];

pub fn generate_place(seed: Seed, place: Place, tuning: &Tuning) -> Option<Floor> {
    match place {
        Place::Base => Some(Floor::clone(&town())),
        Place::Floor(depth) => Some(generate(seed, depth, tuning)),
        Place::Wilds => Some(wilds::generate(seed)),
        Place::Dungeon(lair) => dungeon::generate(seed, lair, tuning),
    }
}

pub fn town() -> Arc<Floor> {
    static TOWN: LazyLock<Arc<Floor>> =
        LazyLock::new(|| Arc::new(Drawing(include_str!("maps/town.txt")).to_floor()));
    Arc::clone(&TOWN)
}

/// A floor of the mine.
fn generate(seed: Seed, depth: Depth, tuning: &Tuning) -> Floor {
    if depth.is_milestone() {
        run(MILESTONE_PASSES, seed, depth, tuning, 0)
    } else {
        first_sound(PASSES, seed, depth, tuning)
    }
}

fn first_sound(passes: &[Pass], seed: Seed, depth: Depth, tuning: &Tuning) -> Floor {
    (0..ATTEMPTS)
        .map(|attempt| run(passes, seed, depth, tuning, attempt))
        .find(|floor| validation::check(floor).is_ok())
        .unwrap_or_else(|| run(PLAIN_PASSES, seed, depth, tuning, ATTEMPTS))
}

fn run(passes: &[Pass], seed: Seed, depth: Depth, tuning: &Tuning, attempt: u64) -> Floor {
    let mut draft = Draft::solid(seed, depth, tuning);
    for (name, pass) in passes {
        let key = [VERSION.into(), depth.get().into(), attempt];
        pass(&mut draft, &mut seed.dice(&format!("floor/{name}"), &key));
    }
    draft.floor
}

/// A floor in the making.
pub(super) struct Draft<'a> {
    pub floor: Floor,
    pub seed: Seed,
    pub depth: Depth,
    pub tuning: &'a Tuning,
    /// Tiles that later passes must leave as they are: drawn rooms and the anchors' clearings.
    pub kept: Grid<bool>,
}

impl<'a> Draft<'a> {
    pub fn solid(seed: Seed, depth: Depth, tuning: &'a Tuning) -> Self {
        let width = tuning.floors.width.whole(depth).cast_signed();
        let height = tuning.floors.height.whole(depth).cast_signed();
        let mut floor = Floor::filled(width, height, Tile::Wall);
        (floor.wall_hp, floor.wall_hardness) = wall_strength(depth, tuning);
        Self {
            floor,
            seed,
            depth,
            tuning,
            kept: Grid::filled(width, height, false),
        }
    }

    /// Whether a pass may turn this tile from rock to ground or back.
    pub fn is_workable(&self, at: TilePos) -> bool {
        let tiles = &self.floor.tiles;
        (MARGIN..tiles.width() - MARGIN).contains(&at.x)
            && (MARGIN..tiles.height() - MARGIN).contains(&at.y)
            && self.kept.get(at) == Some(false)
    }

    pub fn carve(&mut self, at: TilePos) {
        if self.is_workable(at) {
            self.floor.tiles.set(at, Tile::Floor);
        }
    }

    /// Dry ground with nothing on it, which no pass has claimed.
    pub fn is_bare(&self, at: TilePos) -> bool {
        self.floor.tile(at) == Tile::Floor
            && self.is_workable(at)
            && self.floor.is_open(at)
            && !self.floor.beacons.contains_key(&at)
            && !self.floor.dressing.contains_key(&at)
    }

    /// Tells which tiles are on the shortest way from the entry to the exit, or on one nearly as short.
    fn main_path(&self) -> impl Fn(TilePos) -> bool + use<> {
        let (floor, is_open) = (&self.floor, self.floor.openness());
        let [down, up] = [floor.entry, floor.exit].map(|end| floor.tiles.reach(end, &is_open));
        let longest = down.to(floor.exit).unwrap_or(0) + 6;
        move |at| {
            down.to(at)
                .zip(up.to(at))
                .is_some_and(|(from, to)| from + to <= longest)
        }
    }

    /// Every walkable tile, in a random order.
    pub fn shuffled_ground(&self, dice: &mut Dice) -> Vec<TilePos> {
        let mut ground: Vec<_> = self.walkable().collect();
        dice.shuffle(&mut ground);
        ground
    }

    pub fn walkable(&self) -> impl Iterator<Item = TilePos> {
        self.floor
            .tiles
            .positions()
            .filter(|&at| self.floor.tile(at).is_walkable())
    }
}

/// The hit points and the hardness of a wall.
pub fn wall_strength(depth: Depth, tuning: &Tuning) -> (Hundredths, Hundredths) {
    let walls = &tuning.walls;
    let floors_down = u64::from(depth.get() - 1);
    let growth = Hundredths::ONE.plus(walls.hp_per_floor.get().scaled(floors_down, 1));
    let hp = Hundredths::whole(walls.hp.get().times(growth).round().max(1));
    (
        hp,
        walls
            .hardness
            .get()
            .plus(walls.hardness_per_15_floors.get().scaled(floors_down, 15)),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn when_every_attempt_fails_the_floor_is_plain_but_sound() {
        let caved_in: Pass = ("cave-in", |draft, _| {
            let row = draft.floor.tiles.height() / 2;
            (0..255).for_each(|x| draft.floor.tiles.set(TilePos::new(x, row), Tile::Bedrock));
        });
        let passes = [PASSES, &[caved_in]].concat();
        for seed in 0..100 {
            let floor = first_sound(&passes, Seed(seed), Depth::FIRST, &Tuning::default());
            assert_eq!((floor.rooms.len(), validation::check(&floor)), (2, Ok(())));
        }
    }

    #[test]
    fn nearly_every_first_attempt_is_sound() {
        let tuning = Tuning::default();
        let flaws: Vec<_> = (1..=200)
            .filter(|depth| depth % 10 != 0)
            .map(|depth| run(PASSES, Seed(3), Depth::new(depth).unwrap(), &tuning, 0))
            .filter_map(|floor| validation::check(&floor).err())
            .collect();
        assert!(flaws.len() < 20, "{flaws:?}");
    }

    #[test]
    fn walls_toughen_with_depth() {
        let strength = |depth| wall_strength(Depth::new(depth).unwrap(), &Tuning::default());
        assert_eq!(
            [1, 10, 50, 100, 200].map(|d| strength(d).0.round()),
            [30, 52, 148, 268, 508]
        );
        assert_eq!(
            [1, 31, 100].map(|d| strength(d).1),
            [100, 200, 430].map(Hundredths)
        );
    }
}
