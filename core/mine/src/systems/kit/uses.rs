//! What each tool is aimed at, and what it does there. None harms the miner, or wears the pickaxe.

use sunstone_engine::{Hundredths, View};

use super::Event;
use crate::content::floor::Tile;
use crate::content::kit::Tool;
use crate::content::prop::{Prop, Purpose};
use crate::content::tuning::ToolTuning;
use crate::systems::floor::terrain::Terrain;
use crate::systems::light::survey;
use crate::systems::miner::{movement, pickaxe, reach};
use crate::systems::{Mine, Play};
use crate::values::geometry::TilePos;

fn around(centre: TilePos, radius: Hundredths) -> impl Iterator<Item = TilePos> {
    centre
        .square(radius.round() as i32 + 1)
        .filter(move |&at| centre.is_within(radius, at))
}

fn can_break(terrain: &Terrain<'_>, at: TilePos) -> bool {
    terrain.tile(at) == Tile::Wall || terrain.node(at).is_some()
}

/// Returns what a tool is aimed at and the tiles that it works on, or `None` if it would do nothing.
pub fn aim(
    view: View<'_, Mine>,
    tool: Tool,
    figures: &ToolTuning,
) -> Option<(TilePos, Vec<TilePos>)> {
    let (terrain, miner, radius) = (
        Terrain::here(view),
        reach::underfoot(view),
        figures.radius.get(),
    );
    match tool {
        Tool::Rod => Some((nearest_cache(view, &terrain)?, Vec::new())),
        Tool::Charge => around(miner, radius)
            .any(|at| can_break(&terrain, at))
            .then_some((miner, Vec::new())),
        Tool::Lantern => Some((miner, Vec::new())),
        Tool::Drill => {
            let first = reach::ahead(view).find(|&at| can_break(&terrain, at))?;
            let line = (1..=radius.round() as i32)
                .map(|step| miner.offset((first.x - miner.x) * step, (first.y - miner.y) * step));
            let bore = Vec::from_iter(line.take_while(|&at| can_break(&terrain, at)));
            Some((*bore.last()?, bore))
        }
        Tool::Fork => {
            let struck = pickaxe::target(view);
            let ore = terrain.node(struck)?.ore;
            let alike = terrain
                .nodes()
                .filter(|(at, node)| node.ore == ore && struck.is_within(radius, *at));
            Some((struck, alike.map(|it| it.0).collect()))
        }
        Tool::Moths => {
            let way = way_down(&terrain, miner)
                .into_iter()
                .flat_map(|at| around(at, radius));
            Some((terrain.floor.exit, way.collect()))
        }
    }
}

/// Returns the nearest chest, cart or pocket that has something in it. A chest counts as half as far.
fn nearest_cache(view: View<'_, Mine>, terrain: &Terrain<'_>) -> Option<TilePos> {
    let (live, miner) = (view.state.live(), reach::underfoot(view));
    let depth = live.place.depth()?;
    let shut = terrain
        .props()
        .filter(|&(at, prop)| prop.purpose() == Purpose::Search && !terrain.is_used(at));
    let caches = shut
        .map(|(at, prop)| (at, if prop == Prop::RelicChest { 1 } else { 4 }))
        .chain(terrain.pockets().map(|at| (at, 4)));
    let full = caches.filter(|it| !live.finds.is_picked_over(depth, it.0, view.now));
    full.min_by_key(|&(at, weight)| miner.distance_squared(at) * weight)
        .map(|it| it.0)
}

/// Returns the tiles of a shortest walk to the shaft, or none if there is no way.
pub fn way_down(terrain: &Terrain<'_>, from: TilePos) -> Vec<TilePos> {
    let steps = terrain
        .floor
        .tiles
        .reach(terrain.floor.exit, |at| terrain.is_open(at));
    let nearer = |at: &TilePos| {
        let closer = at
            .sides()
            .into_iter()
            .filter(|&side| steps.to(side).is_some() && steps.to(side) < steps.to(*at));
        closer.min_by_key(|side| side.distance_squared(terrain.floor.exit))
    };
    std::iter::successors(Some(from).filter(|&it| steps.reaches(it)), nearer).collect()
}

pub(super) fn work(game: &mut Play<'_>, tool: Tool, tiles: Vec<TilePos>) {
    match tool {
        Tool::Rod | Tool::Charge => {}
        Tool::Lantern => survey::record(game),
        Tool::Drill | Tool::Fork => shatter_all(game, tiles),
        Tool::Moths => survey::reveal(game, tiles),
    }
}

fn shatter_all(game: &mut Play<'_>, tiles: Vec<TilePos>) {
    tiles.into_iter().for_each(|at| pickaxe::shatter(game, at));
    survey::record_all(game);
}

/// Sets off the charge if its fuse is lit: when that has burnt down, or as the miner leaves the floor.
pub(crate) fn blow(game: &mut Play<'_>) {
    let (state, kit) = (game.state(), &game.state().live().kit);
    let Some(at) = kit
        .uses
        .get(&Tool::Charge)
        .filter(|_| kit.is_fuse_lit)
        .map(|it| it.at)
    else {
        return;
    };
    let radius = super::tuning(state, Tool::Charge).map_or(Hundredths::ZERO, |it| it.radius.get());
    game.emit(Event::ChargeBlew { at });
    shatter_all(game, around(at, radius).collect());
    movement::adjust(game);
}

/// While the lantern burns, it marks the pockets and veins around the miner.
pub(crate) fn show_seams(game: &mut Play<'_>) {
    let view = game.view();
    let is_lit = super::at_work(view.state.live(), Tool::Lantern, view.now).is_some();
    let Some(lantern) = is_lit
        .then(|| super::tuning(view.state, Tool::Lantern))
        .flatten()
    else {
        return;
    };
    let (terrain, miner) = (Terrain::here(view), reach::underfoot(view));
    let is_new = |at: &TilePos| terrain.mask.is_some_and(|it| !it.scanned.contains(at));
    let found = Vec::from_iter(
        terrain
            .hidden_near(miner, lantern.radius.get())
            .filter(is_new),
    );
    if !found.is_empty() {
        game.emit(Event::SeamsShown { found });
    }
}
