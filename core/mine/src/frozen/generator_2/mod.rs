//! Generator 2. It runs generator 1's passes, and among them its own: landmarks, rivers, special floors and the Nethermost's regions.

/// Embeds the map of each landmark from a folder of `maps/`.
macro_rules! maps {
    ($folder:literal: $($landmark:ident $name:literal),*) => {
        [$((Landmark::$landmark, $name, Drawing(include_str!(concat!("maps/", $folder, "/", $name, ".txt"))))),*]
    };
}

mod dungeon;
mod landmarks;
mod legend;
mod nethermost;
mod rivers;
mod special;

use std::sync::{Arc, LazyLock};

use sunstone_engine::{Dice, Seed};

pub use self::special::special_floor;
use super::generator_1::drawing::Drawing;
use super::generator_1::{
    self, ATTEMPTS, Draft, PLAIN_PASSES, Pass, beacons, chambers, chasms, corridors, dressing,
    erosion, magma, nodes, pockets, props, rooms, shell, templates, validation, water,
};
use crate::content::floor::{Floor, Tile};
use crate::content::prop::Prop;
use crate::content::scenery::Dressing;
use crate::content::tuning::{DiscoveryTuning, Tuning};
use crate::values::geometry::TilePos;
use crate::values::ore::Ore;
use crate::values::place::{Depth, Place};

pub const VERSION: u32 = 2;
pub const DEFAULT_TUNING: &str = include_str!("tuning.toml");

const PASSES: &[Pass] = &[
    ("rooms", rooms::scatter),
    ("roles", rooms::promote_halls),
    ("vast room", nethermost::open_vast_room),
    ("set piece", landmarks::stamp_set_piece),
    ("templates", templates::stamp),
    ("chambers", chambers::carve),
    ("corridors", corridors::dig),
    ("erosion", erosion::weather),
    ("region", nethermost::shape),
    ("rivers", rivers::cut),
    ("clearings", chambers::clear_anchors),
    ("orphans", erosion::seal_orphans),
    ("shell", shell::enclose),
    ("pillars", chambers::raise_pillars),
    ("chasms", chasms::split),
    ("magma", magma::well_up),
    ("water", water::pool),
    ("props", props::place),
    ("nodes", nodes::scatter),
    ("first ore", plant_first_ore),
    ("riches", special::enrich),
    ("pockets", pockets::hide),
    ("veins", pockets::embed_veins),
    ("beacons", beacons::grow),
    ("sidings", lay_sidings),
    ("waterfalls", rivers::spill),
    ("dressing", dressing::scatter),
    ("region's dressing", nethermost::dress),
];

const MILESTONE_PASSES: &[Pass] = &[
    ("layout", landmarks::lay_out_milestone),
    ("clearings", chambers::clear_anchors),
    ("shell", shell::enclose),
    ("pockets", pockets::hide),
    ("veins", pockets::embed_veins),
    ("beacons", beacons::grow),
    ("waterfalls", rivers::spill),
];

pub fn generate_place(seed: Seed, place: Place, tuning: &Tuning) -> Option<Floor> {
    match place {
        Place::Base => Some(Floor::clone(&town())),
        Place::Floor(depth) => Some(generate(seed, depth, tuning)),
        Place::Wilds => generator_1::generate_place(seed, place, tuning),
        Place::Dungeon(lair) => dungeon::generate(seed, lair, tuning),
    }
}

pub fn town() -> Arc<Floor> {
    static TOWN: LazyLock<Arc<Floor>> = LazyLock::new(|| {
        let drawing = Drawing(include_str!("maps/town.txt"));
        let mut town = drawing.to_floor();
        town.props.extend(
            drawing
                .cells()
                .filter_map(|(at, symbol)| Some((at, legend::townsperson(symbol)?))),
        );
        Arc::new(town)
    });
    Arc::clone(&TOWN)
}

fn generate(seed: Seed, depth: Depth, tuning: &Tuning) -> Floor {
    let special = special_floor(seed, depth, tuning);
    let changed = special.map(|it| special::tuning_for(it, tuning));
    let run = |passes: &[Pass], attempt| {
        let mut draft = Draft::solid(seed, depth, changed.as_ref().unwrap_or(tuning));
        draft.floor.special = special;
        for (name, pass) in passes {
            let key = [VERSION.into(), depth.get().into(), attempt];
            pass(&mut draft, &mut seed.dice(&format!("floor/{name}"), &key));
        }
        draft.floor
    };
    if depth.is_milestone() {
        return run(MILESTONE_PASSES, 0);
    }
    (0..ATTEMPTS)
        .map(|attempt| run(PASSES, attempt))
        .find(|floor| validation::check(floor).is_ok())
        .unwrap_or_else(|| run(PLAIN_PASSES, ATTEMPTS))
}

/// Rolls one of the tuning's chances. The dice are the floor's own, so that every attempt at it agrees.
fn roll(draft: &Draft<'_>, what: &str, percent: fn(&DiscoveryTuning) -> u32) -> Option<Dice> {
    let mut dice = draft
        .seed
        .dice(what, &[VERSION.into(), draft.depth.get().into()]);
    dice.chance(percent(draft.tuning.discovery.as_ref()?))
        .then_some(dice)
}

/// A new player sees iron from the first ladder.
fn plant_first_ore(draft: &mut Draft<'_>, _: &mut Dice) {
    if draft.depth != Depth::FIRST {
        return;
    }
    let (entry, node) = (
        draft.floor.entry,
        nodes::node_at_depth(Ore::Iron, draft.depth, draft.tuning),
    );
    let mut spots = Vec::from_iter(
        entry
            .square(4)
            .filter(|it| it.y > entry.y && !entry.square(1).any(|near| near == *it)),
    );
    spots.sort_by_key(|it| it.distance_squared(entry.offset(0, 1)));
    for is_east in [false, true] {
        let fits = |at: &&TilePos| {
            at.x != entry.x
                && (at.x > entry.x) == is_east
                && draft.is_bare(**at)
                && nodes::can_block(&draft.floor, **at)
        };
        if let Some(&at) = spots.iter().find(fits) {
            draft.floor.nodes.insert(at, node);
        }
    }
}

/// Puts a stretch of rails under each cart.
fn lay_sidings(draft: &mut Draft<'_>, dice: &mut Dice) {
    let carts = draft.floor.props.iter().filter(|it| *it.1 == Prop::Cart);
    for cart in Vec::from_iter(carts.map(|it| *it.0)) {
        let mut track: Vec<TilePos> = Vec::new();
        for east in [-1, 1] {
            let way = (1..=dice.within(2..=6)).map(|step| cart.offset(step * east, 0));
            track.extend(way.take_while(|&at| draft.is_bare(at)));
        }
        if !track.is_empty() && draft.floor.tile(cart) == Tile::Floor {
            let rails = track
                .into_iter()
                .chain([cart])
                .map(|at| (at, Dressing::Rails));
            draft.floor.dressing.extend(rails);
        }
    }
}
