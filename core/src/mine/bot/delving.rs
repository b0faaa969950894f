//! The bots in a dungeon: whatever can be reached and is worth doing, the nearest first.

use super::Route;
use super::errand::Errand;
use crate::View;
use crate::mine::backpack::Load;
use crate::mine::floor::terrain::Terrain;
use crate::mine::floor::{Feature, Tile};
use crate::mine::geometry::TilePos;
use crate::mine::input::Input;
use crate::mine::item::Item;
use crate::mine::wilds::device::{self, Plea};
use crate::mine::wilds::glade::Dungeon;
use crate::mine::wilds::{Deed, health};
use crate::mine::{Mine, reach};

/// How many walls it takes from a fallen dungeon.
const WALLS: usize = 5;

/// With no input, it is done by standing there.
type Wish = (TilePos, Option<Input>);

pub fn choose(view: View<'_, Mine>, dungeon: Dungeon) -> Errand {
    let terrain = Terrain::here(view);
    let from_miner = Route::to(&terrain, [reach::underfoot(view)]);
    let steps = |at: TilePos| {
        at.sides()
            .into_iter()
            .filter_map(|it| from_miner.steps_from(it))
            .min()
    };
    let nearest = |wishes: &[Wish]| {
        wishes
            .iter()
            .filter_map(|it| Some((steps(it.0)?, *it)))
            .min_by_key(|it| it.0)
            .map(|it| it.1)
    };
    let wish = match dungeon.is_thriving() {
        true => {
            let (chores, throne) = (chores(view, &terrain, dungeon), (terrain.floor.exit, None));
            let beyond = chores
                .iter()
                .chain([&throne])
                .map(|it| it.0)
                .filter(|&at| steps(at).is_none());
            nearest(&chores)
                .or_else(|| nearest(&bridging(&terrain, dungeon, beyond, steps)))
                .or(nearest(&[throne]))
        }
        false => {
            let walls = terrain
                .floor
                .exit
                .square(8)
                .filter(|&at| terrain.tile(at) == Tile::Wall);
            let walls: Vec<_> = walls.map(|at| (at, Some(Input::Swing))).collect();
            let is_wanted = terrain.mask.is_some_and(|mask| mask.dug.len() < WALLS);
            nearest(&walls).filter(|_| is_wanted).or(nearest(&[(
                terrain.floor.entry,
                Some(Input::Wilds(Deed::Pass)),
            )]))
        }
    };
    match wish {
        Some((at, Some(input))) => Errand::at(view, at, input),
        Some((at, None)) => Errand::onto(view, at),
        None => Errand::here(view, Input::Return),
    }
}

/// It appeases the monsters of even dungeons, and opposes the others.
fn chores(view: View<'_, Mine>, terrain: &Terrain<'_>, dungeon: Dungeon) -> Vec<Wish> {
    let (state, live, delve) = (view.state, view.state.live(), dungeon.delve);
    let pulled = |of: TilePos| {
        let levers = terrain
            .features()
            .filter(|it| matches!(it.1, Feature::Lever { gate, .. } if gate == of));
        levers.filter(|it| terrain.is_used(it.0)).count()
    };
    let needs_camp = health::left(state) * 3 < health::full(state) * 2
        || live
            .wilds
            .vigour
            .camp
            .is_none_or(|it| it.place != live.place);
    let plea = match dungeon.lair.number.is_multiple_of(2) {
        true => Some(Plea::Appease),
        false => (delve.monster_wounds.0 == 0).then_some(Plea::Oppose),
    };
    let wish = |(at, feature)| {
        let deed = match feature {
            Feature::Plate { .. } => return Some((at, None)),
            Feature::Seam(spoil)
                if terrain.node(at).is_some()
                    && Load::of(state).room_for(Item::Spoil(spoil)) > 0 =>
            {
                return Some((at, Some(Input::Swing)));
            }
            Feature::Key { .. } | Feature::Urn => Deed::Handle,
            Feature::Door if device::has_key_to(terrain, at) => Deed::Handle,
            Feature::Lever { gate, turn, .. } if usize::from(turn) == pulled(gate) => Deed::Handle,
            Feature::Hearth if needs_camp => Deed::MakeCamp,
            Feature::Altar if delve.offerings > 0 => Deed::Offer(plea?),
            _ => return None,
        };
        Some((at, Some(Input::Wilds(deed))))
    };
    terrain
        .features()
        .filter(|it| !terrain.is_used(it.0))
        .filter_map(wish)
        .collect()
}

/// The edge of a chasm that is nearest to what lies beyond it, or first the lumber for that.
fn bridging(
    terrain: &Terrain<'_>,
    dungeon: Dungeon,
    beyond: impl Iterator<Item = TilePos>,
    steps: impl Fn(TilePos) -> Option<u16>,
) -> Vec<Wish> {
    let tiles = &terrain.floor.tiles;
    let over = tiles.spread(beyond, u16::MAX, |at| {
        terrain.is_open(at) || terrain.tile(at) == Tile::Chasm
    });
    let edges = tiles
        .positions()
        .filter(|&at| terrain.tile(at) == Tile::Chasm);
    let edge = edges
        .filter_map(|at| Some((over.to(at)?, steps(at)?, at)))
        .min();
    match edge {
        Some((.., at)) if dungeon.delve.planks > 0 => vec![(at, Some(Input::LayPlank))],
        Some(_) => {
            let stacks = terrain.features().filter(|it| it.1 == Feature::Lumber);
            stacks
                .map(|it| (it.0, Some(Input::Wilds(Deed::Handle))))
                .collect()
        }
        None => Vec::new(),
    }
}
