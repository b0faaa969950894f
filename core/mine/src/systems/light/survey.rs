//! The explored map. Light is sampled about once a second and on stopping, along the whole way
//! walked since the last sample, so that even a dim stone leaves no gaps.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, Masks, Misfit, State, Tick, View};

use super::sunstone::Glow;
use super::{sight, torch};
use crate::content::floor::Node;
use crate::content::kit::Charm;
use crate::content::prop::Prop;
use crate::content::scenery::Beacon;
use crate::systems::floor::terrain::Terrain;
use crate::systems::journal::story;
use crate::systems::kit::{charms, uses};
use crate::systems::live::Live;
use crate::systems::miner::movement::Leg;
use crate::systems::{Mine, Play, Timer};
use crate::values::geometry::{Point, TilePos};
use crate::values::tile_set::Runs;

/// How far the screen reaches from the miner, in tiles. It is fixed, so the window's size never
/// changes what is revealed.
const VIEWPORT_REACH: (i32, i32) = (15, 8);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survey {
    /// The turning points of the path walked since the last sample.
    trail: Vec<Point>,
    due: Option<Tick>,
}

impl Survey {
    pub(crate) fn follow(&mut self, leg: &Leg) {
        if leg.is_moving() && self.trail.last() != Some(&leg.from) {
            self.trail.push(leg.from);
            self.due.get_or_insert(leg.since.after(Tick::PER_SECOND));
        }
    }

    pub(crate) fn deadline(&self) -> Option<(Tick, Timer)> {
        self.due.map(|due| (due, Timer::Survey))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The map gained these tiles, which may be none.
    TilesExplored { runs: Runs },
}

/// Samples now if the miner has moved since the last time.
pub(crate) fn catch_up(game: &mut Play<'_>) {
    if game.state().live().survey.due.is_some() {
        record(game);
    }
}

/// Samples the light that moves with the miner, and what beacons and lampposts light on screen.
pub(crate) fn record(game: &mut Play<'_>) {
    reveal(game, Vec::new());
}

/// As `record`, but also samples torches, on screen or not. What they light changes only when one
/// is lit or a wall is dug.
pub(crate) fn record_all(game: &mut Play<'_>) {
    let (terrain, tuning) = (Terrain::here(game.view()), &game.state().tuning().torch);
    let lit = torch::burning(&terrain)
        .flat_map(|(wall, torch)| torch.arc(wall, &terrain, tuning))
        .collect();
    reveal(game, lit);
}

/// Marks the whole place as explored, for one in the open air.
pub(crate) fn reveal_everything(game: &mut Play<'_>) {
    reveal(
        game,
        Terrain::here(game.view()).floor.tiles.positions().collect(),
    );
}

/// Returns the miner's light level. Outside the gate it is always bright, and uses no sunstone.
pub fn glow(state: &State<Mine>) -> Glow {
    match state.live().place.is_outside() {
        true => Glow::Bright,
        false => state.live().sunstones.glow(),
    }
}

/// How far a glow reaches, with the charm that widens it.
pub fn radius(state: &State<Mine>, glow: Glow) -> Hundredths {
    let percent = 100 + u32::from(glow != Glow::Empty) * charms::percent(state, Charm::OwlEye);
    glow.radius(&state.tuning().sunstone)
        .scaled(percent.into(), 100)
}

/// As `record`, and puts these tiles on the map too.
pub(crate) fn reveal(game: &mut Play<'_>, more: Vec<TilePos>) {
    let view = game.view();
    let terrain = Terrain::here(view);
    let Some(mask) = terrain.mask else { return };
    let radius = radius(view.state, glow(view.state));
    let is_opaque = |at| terrain.is_opaque(at);

    let walked = tiles_walked(view);
    let by_sunstone = walked
        .iter()
        .flat_map(|&from| sight::lit_from(from, radius, is_opaque));
    let on_screen = |at: TilePos, slack: i32| {
        walked.iter().any(|from| {
            (at.x - from.x).abs() <= VIEWPORT_REACH.0 + slack
                && (at.y - from.y).abs() <= VIEWPORT_REACH.1 + slack
        })
    };
    let by_beacons = beacons(&terrain)
        .filter(|&(at, beacon)| on_screen(at, beacon.radius().round() as i32 + 1))
        .flat_map(|(at, beacon)| sight::beacon_halo(at, beacon, is_opaque))
        .chain(lamplight(&terrain))
        .filter(|&at| on_screen(at, 0));
    let runs = mask
        .explored
        .missing(by_sunstone.chain(by_beacons).chain(more));
    game.emit(Event::TilesExplored { runs });
    story::look_around(game);
    uses::show_seams(game);
}

/// Returns the beacons that still shine. A beacon is destroyed with the wall or node that it is on.
pub fn beacons(terrain: &Terrain<'_>) -> impl Iterator<Item = (TilePos, Beacon)> {
    let all = terrain
        .floor
        .beacons
        .iter()
        .map(|(&at, &beacon)| (at, beacon));
    all.filter(|&(at, beacon)| match beacon {
        Beacon::GlowingOre => terrain.node(at).is_some(),
        _ => terrain.tile(at) == terrain.floor.tile(at),
    })
}

pub fn burning_lampposts(terrain: &Terrain<'_>) -> impl Iterator<Item = TilePos> {
    let lampposts = terrain
        .props()
        .filter(|(_, prop)| matches!(prop, Prop::Lamppost | Prop::LitLamppost));
    lampposts
        .map(|(at, _)| at)
        .filter(|&at| terrain.is_used(at))
}

fn lamplight(terrain: &Terrain<'_>) -> impl Iterator<Item = TilePos> {
    burning_lampposts(terrain)
        .flat_map(|at| sight::lit_from(at, Prop::LAMPPOST_RADIUS, |at| terrain.is_opaque(at)))
}

/// How many walkable tiles the beacons and lampposts light.
pub fn beacon_lit(terrain: &Terrain<'_>) -> usize {
    let halos = beacons(terrain)
        .flat_map(|(at, beacon)| sight::beacon_halo(at, beacon, |at| terrain.is_opaque(at)));
    let lit = halos
        .chain(lamplight(terrain))
        .filter(|&at| terrain.tile(at).is_walkable());
    lit.collect::<std::collections::BTreeSet<_>>().len()
}

/// Returns the nodes that the map shows: those that have been seen and not mined.
pub fn logged_nodes(terrain: &Terrain<'_>) -> impl Iterator<Item = (TilePos, Node)> {
    terrain
        .nodes()
        .filter(|&(at, _)| terrain.mask.is_some_and(|mask| mask.explored.contains(at)))
}

fn tiles_walked(view: View<'_, Mine>) -> Vec<TilePos> {
    let live = view.state.live();
    let here = live.body.position(view.now);
    let corners: Vec<Point> = live.survey.trail.iter().copied().chain([here]).collect();
    let mut tiles = vec![here.tile()];
    for leg in corners.windows(2) {
        let (dx, dy) = (leg[1].x - leg[0].x, leg[1].y - leg[0].y);
        let steps = dx.abs().max(dy.abs()) * 2 / Point::PER_TILE + 1;
        tiles.extend((0..steps).map(|i| leg[0].offset(dx * i / steps, dy * i / steps).tile()));
    }
    tiles.sort();
    tiles.dedup();
    tiles
}

pub(crate) fn apply(
    live: &mut Live,
    masks: &mut Masks<Mine>,
    tick: Tick,
    Event::TilesExplored { runs }: &Event,
) -> Result<(), Misfit> {
    live.mask(masks)?.explored.add(runs)?;
    live.survey = Survey::default();
    live.survey.follow(&Leg {
        from: live.body.position(tick),
        since: tick,
        ..live.body.leg
    });
    Ok(())
}
