//! The bots in a dungeon: they do each useful thing that they can reach, nearest first.

use sunstone_engine::View;

use super::errand::Errand;
use super::{Route, puzzles};
use crate::content::feature::Feature;
use crate::content::floor::Tile;
use crate::systems::Mine;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::Input;
use crate::systems::miner::backpack::Load;
use crate::systems::miner::reach;
use crate::systems::wilds::device::{self, Plea};
use crate::systems::wilds::glade::Dungeon;
use crate::systems::wilds::{WildsInput, health, jump, offering, puzzle};
use crate::values::geometry::TilePos;
use crate::values::item::Item;

/// How many walls it digs out of a fallen dungeon.
const WALLS: usize = 5;

/// A tile to go to, and the input to send there. With no input, standing on the tile is enough.
pub type Wish = (TilePos, Option<Input>);

pub fn choose(view: View<'_, Mine>, dungeon: Dungeon) -> Errand {
    let terrain = Terrain::here(view);
    if let Some(bed) = puzzles::next_bed(view, &terrain) {
        return Errand::onto(view, bed);
    }
    let from_miner = Route::across(view, [reach::underfoot(view)]);
    let steps = |at: TilePos| {
        at.sides()
            .into_iter()
            .filter_map(|it| from_miner.steps_from(it))
            .min()
            .or(from_miner
                .steps_from(at)
                .filter(|_| !view.state.tuning().is_classic()))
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
            // A monster that has leapt stays where it calmed down.
            let monster = view
                .state
                .live()
                .wilds
                .creatures
                .monster()
                .filter(|_| !view.state.tuning().is_classic());
            let (chores, throne) = (
                chores(view, &terrain, dungeon),
                (monster.map_or(terrain.floor.exit, |it| it.to), None),
            );
            let beyond = chores
                .iter()
                .chain([&throne])
                .map(|it| it.0)
                .filter(|&at| steps(at).is_none());
            nearest(&chores)
                .or_else(|| nearest(&puzzles::next_moves(view, &terrain, &from_miner)))
                .or_else(|| nearest(&bridging(view, &terrain, dungeon, beyond, steps)))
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
                Some(Input::Wilds(WildsInput::Pass)),
            )]))
        }
    };
    match wish {
        Some((at, Some(input))) => Errand::at(view, at, input),
        Some((at, None)) => Errand::onto(view, at),
        None => Errand::here(view, Input::Return),
    }
}

/// Lists what is worth doing. It appeases the monsters of even-numbered dungeons if they will have it, and prepares to fight the others.
fn chores(view: View<'_, Mine>, terrain: &Terrain<'_>, dungeon: Dungeon) -> Vec<Wish> {
    let (state, live, delve) = (view.state, view.state.live(), dungeon.delve);
    let pulled = |of: TilePos| {
        let levers = terrain
            .features()
            .filter(|it| matches!(it.1, Feature::Lever { gate, .. } | Feature::RiddleLever { gate, .. } if gate == of));
        levers.filter(|it| terrain.is_used(it.0)).count()
    };
    let needs_camp = health::left(state) * 3 < health::full(state) * 2
        || live
            .wilds
            .vigour
            .camp
            .is_none_or(|it| it.place != live.place);
    let accepts = |plea| offering::is_accepted(state, &dungeon, plea);
    let plea = match dungeon.lair.number.is_multiple_of(2) && accepts(Plea::Appease) {
        true => Some(Plea::Appease),
        false if delve.monster_wounds.0 == 0 && accepts(Plea::Oppose) => Some(Plea::Oppose),
        false => (accepts(Plea::Ward) && offering::favour(state).wards < offering::MOST_FAVOURS)
            .then_some(Plea::Ward),
    };
    let has_read = |gate| {
        puzzle::parts(terrain, gate)
            .all(|it| !matches!(it.1, Feature::RiddleTablet { .. }) || terrain.is_used(it.0))
    };
    let wish = |(at, feature)| {
        let wilds_input = match feature {
            Feature::Plate { .. } => return Some((at, None)),
            Feature::Seam(spoil)
                if terrain.node(at).is_some()
                    && Load::of(state).room_for(Item::Spoil(spoil)) > 0 =>
            {
                return Some((at, Some(Input::Swing)));
            }
            Feature::Key { .. } | Feature::Urn => WildsInput::Handle,
            Feature::Door if device::has_key_to(terrain, at) => WildsInput::Handle,
            Feature::Lever { gate, turn, .. } if usize::from(turn) == pulled(gate) => {
                WildsInput::Handle
            }
            Feature::RiddleTablet { gate, .. } | Feature::FireTablet { gate }
                if !terrain.is_used(gate) =>
            {
                WildsInput::Handle
            }
            Feature::RiddleLever { gate, turn, .. }
                if usize::from(turn) == pulled(gate) && has_read(gate) =>
            {
                WildsInput::Handle
            }
            Feature::Hearth if needs_camp => WildsInput::MakeCamp,
            Feature::Altar if delve.offerings > 0 => WildsInput::Offer(plea?),
            _ => return None,
        };
        Some((at, Some(Input::Wilds(wilds_input))))
    };
    terrain
        .features()
        .filter(|it| !terrain.is_used(it.0))
        .filter_map(wish)
        .collect()
}

/// Returns where to bridge a chasm, at the edge nearest to `beyond`, or where to fetch lumber first.
fn bridging(
    view: View<'_, Mine>,
    terrain: &Terrain<'_>,
    dungeon: Dungeon,
    beyond: impl Iterator<Item = TilePos>,
    steps: impl Fn(TilePos) -> Option<u16>,
) -> Vec<Wish> {
    let tiles = &terrain.floor.tiles;
    // Where it can jump, only a chasm with lumber beside it is meant to be bridged, and what lies past that need not be open yet.
    let (can_jump, stacks) = (
        jump::is_allowed(view),
        Vec::from_iter(
            terrain
                .features()
                .filter(|it| it.1 == Feature::Lumber)
                .map(|it| it.0),
        ),
    );
    let over = tiles.spread(beyond, u16::MAX, |at| {
        terrain.is_open(at)
            || terrain.tile(at) == Tile::Chasm
            || (can_jump && !terrain.is_opaque(at))
    });
    let edges = tiles.positions().filter(|&at| {
        terrain.tile(at) == Tile::Chasm
            && (!can_jump || stacks.iter().any(|it| it.distance_squared(at) < 100))
    });
    let edge = edges
        .filter_map(|at| Some((over.to(at)?, steps(at)?, at)))
        .min();
    match edge {
        Some((.., at)) if dungeon.delve.planks > 0 => vec![(at, Some(Input::LayPlank))],
        Some(_) => stacks
            .into_iter()
            .map(|it| (it, Some(Input::Wilds(WildsInput::Handle))))
            .collect(),
        None => Vec::new(),
    }
}
