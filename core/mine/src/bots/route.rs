//! Finds a way across a floor, and steers along it as a person with eight directions would.

use sunstone_engine::View;

use crate::content::feature::Feature;
use crate::systems::Mine;
use crate::systems::floor::terrain::Terrain;
use crate::systems::miner::movement::{self, Velocity};
use crate::systems::miner::reach;
use crate::systems::wilds::jump;
use crate::values::geometry::{Direction, TilePos};
use crate::values::grid::Distances;

/// A person corrects their course every few tiles, even down a straight tunnel.
const LONGEST_RUN: i32 = 2;

/// How far every tile is from the nearest goal.
pub struct Route(Distances);

impl Route {
    pub fn to(terrain: &Terrain<'_>, goals: impl IntoIterator<Item = TilePos>) -> Self {
        Self::within(terrain, goals, |_| true, false)
    }

    /// As `to`, in the miner's place, and with jumps where the miner can make them.
    pub fn across(view: View<'_, Mine>, goals: impl IntoIterator<Item = TilePos>) -> Self {
        let can_jump = view.state.live().place.lair().is_some() && jump::is_allowed(view);
        Self::within(&Terrain::here(view), goals, |_| true, can_jump)
    }

    /// Makes a route that searches only the tiles near `here`, which is enough for a fight.
    pub fn near(
        terrain: &Terrain<'_>,
        goals: impl IntoIterator<Item = TilePos>,
        here: TilePos,
    ) -> Self {
        Self::within(terrain, goals, |at| at.distance_squared(here) < 200, false)
    }

    fn within(
        terrain: &Terrain<'_>,
        goals: impl IntoIterator<Item = TilePos>,
        is_near: impl Fn(TilePos) -> bool,
        can_jump: bool,
    ) -> Self {
        let goals = goals.into_iter().filter(|&at| terrain.is_open(at));
        Self(terrain.floor.tiles.flood(goals, |at| {
            let open = at.ring().map(|near| is_near(at) && terrain.is_open(near));
            let passable = move |&d: &Direction| can_step(d, |side| open[side as usize]);
            let leaps = Direction::CARDINAL
                .map(|way| can_jump.then(|| beyond_a_gap(terrain, at, way)).flatten());
            Direction::ALL
                .into_iter()
                .filter(passable)
                .map(move |d| at.toward(d))
                .chain(leaps.into_iter().flatten())
        }))
    }

    /// How many steps a tile is from the goal, if there is a way.
    pub fn steps_from(&self, at: TilePos) -> Option<u16> {
        self.0.to(at)
    }

    /// Returns the direction to walk, and for how many ticks. Returns `None` at the goal, or if it is unreachable.
    pub fn steer(&self, view: View<'_, Mine>) -> Option<(Direction, u32)> {
        let terrain = Terrain::here(view);
        let position = view.state.live().body.position(view.now);
        let from = position.tile();
        let (direction, tiles) = (Direction::ALL.into_iter())
            .map(|direction| (direction, self.run_length(&terrain, from, direction)))
            .filter(|&(_, tiles)| tiles > 0)
            .max_by_key(|&(direction, tiles)| (tiles, !direction.is_diagonal()))?;

        let (dx, dy) = direction.offset();
        let end = from.offset(dx * tiles, dy * tiles).centre();
        let points = (end.x - position.x) * dx + (end.y - position.y) * dy;
        let Velocity(east, south) = Velocity::toward(direction, movement::speed(view));
        let points_per_tick = i32::from(east.abs()) + i32::from(south.abs());
        Some((direction, (points / points_per_tick).max(1).unsigned_abs()))
    }

    /// Returns the direction of a jump that brings the goal nearer, and the tile that it leads to.
    pub fn leap(&self, view: View<'_, Mine>) -> Option<(Direction, TilePos)> {
        let (terrain, here) = (Terrain::here(view), reach::underfoot(view));
        let leaps = Direction::CARDINAL
            .into_iter()
            .filter_map(|way| Some((way, beyond_a_gap(&terrain, here, way)?)));
        let gains = |it: &(Direction, TilePos)| {
            self.steps_from(it.1).is_some() && self.steps_from(it.1) < self.steps_from(here)
        };
        leaps.filter(|_| jump::is_allowed(view)).find(gains)
    }

    /// How many steps in one direction each bring the goal nearer.
    fn run_length(&self, terrain: &Terrain<'_>, from: TilePos, direction: Direction) -> i32 {
        let (dx, dy) = direction.offset();
        let gains = |&step: &i32| {
            let at = from.offset(dx * step, dy * step);
            let (here, next) = (self.steps_from(at), self.steps_from(at.toward(direction)));
            next.is_some() && next < here && can_step(direction, |d| terrain.is_open(at.toward(d)))
        };
        (0..LONGEST_RUN)
            .find(|step| !gains(step))
            .unwrap_or(LONGEST_RUN)
    }
}

/// The tile past a gap of one, if there is firm ground on both sides.
fn beyond_a_gap(terrain: &Terrain<'_>, from: TilePos, way: Direction) -> Option<TilePos> {
    let is_firm =
        |at| terrain.is_open(at) && !matches!(terrain.feature(at), Some(Feature::Belt(_)));
    Some(from.toward(way).toward(way)).filter(|&to| {
        jump::is_a_gap(terrain.tile(from.toward(way))) && is_firm(from) && is_firm(to)
    })
}

/// A diagonal step needs the tiles on both sides of it open too.
fn can_step(direction: Direction, is_open: impl Fn(Direction) -> bool) -> bool {
    let beside = |turn: usize| is_open(Direction::ALL[(direction as usize + turn) % 8]);
    is_open(direction) && (!direction.is_diagonal() || (beside(1) && beside(7)))
}
