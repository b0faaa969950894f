//! The bots at a dungeon's mechanisms. They solve each afresh from how it stands, so any save can be picked up.

use std::collections::{BTreeSet, VecDeque};

use sunstone_engine::View;

use super::Route;
use super::delving::Wish;
use crate::content::feature::Feature;
use crate::systems::Mine;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::Input;
use crate::systems::miner::reach;
use crate::systems::wilds::{WildsInput, puzzle};
use crate::values::geometry::TilePos;

type Parts = [(TilePos, Feature)];

/// Returns the next move of each unsolved puzzle that the miner can get to.
pub fn next_moves(view: View<'_, Mine>, terrain: &Terrain<'_>, from_miner: &Route) -> Vec<Wish> {
    let gates = terrain
        .features()
        .filter(|&(at, it)| it == Feature::Gate && !terrain.is_used(at));
    let next_move = |(gate, _)| {
        let parts = Vec::from_iter(puzzle::parts(terrain, gate));
        let is_unread = |it: &(TilePos, Feature)| {
            matches!(it.1, Feature::FireTablet { .. }) && !terrain.is_used(it.0)
        };
        if parts.iter().any(is_unread)
            || !parts
                .iter()
                .flat_map(|it| it.0.sides())
                .any(|it| from_miner.steps_from(it).is_some())
        {
            return None;
        }
        let worked = flip(terrain, &parts).or_else(|| squeeze(terrain, &parts, from_miner));
        worked
            .map(|at| (at, Some(Input::Wilds(WildsInput::Handle))))
            .or_else(|| Some((approach_beds(view, &parts, from_miner)?, None)))
    };
    gates.filter_map(next_move).collect()
}

/// Returns the first mirror or bowl of the fewest that solve a puzzle.
fn flip(terrain: &Terrain<'_>, parts: &Parts) -> Option<TilePos> {
    let flipped = |&(at, feature): &(TilePos, Feature)| match feature {
        Feature::Mirror { .. } => Some((at, vec![at])),
        Feature::FireBowl { .. } => Some((at, puzzle::linked_fires(terrain, at))),
        _ => None,
    };
    let moves: Vec<_> = parts.iter().filter_map(flipped).collect();
    let solves = |chosen: &u32| {
        let made = || (0..).zip(&moves).filter(|it| chosen >> it.0 & 1 == 1);
        puzzle::is_solved(terrain, parts, |at| {
            terrain.is_used(at) != (made().filter(|it| it.1.1.contains(&at)).count() % 2 == 1)
        })
    };
    let fewest = (1..1u32 << moves.len())
        .filter(solves)
        .min_by_key(|it| it.count_ones())?;
    Some(moves[fewest.trailing_zeros() as usize].0)
}

/// Returns the first gland of the fewest squeezes that lead to a plate, by a search over the membranes and where the miner is.
fn squeeze(terrain: &Terrain<'_>, parts: &Parts, from_miner: &Route) -> Option<TilePos> {
    let glands = Vec::from_iter(parts.iter().filter_map(|it| match it.1 {
        Feature::Gland { switch, .. } => Some((it.0, switch)),
        _ => None,
    }));
    let swapped: BTreeSet<_> = glands
        .iter()
        .map(|it| it.1)
        .filter(|&it| terrain.is_used(it))
        .collect();
    // A miner who is elsewhere starts from beside a gland that can be got to.
    let start = glands
        .iter()
        .flat_map(|it| it.0.sides())
        .find(|&it| from_miner.steps_from(it).is_some())?;
    let (mut queue, mut seen) = (VecDeque::from([(swapped, start, None)]), BTreeSet::new());
    while let Some((swapped, at, first)) = queue.pop_front() {
        let is_open = |at| match terrain.feature(at) {
            Some(it @ Feature::Membrane { .. }) => !it.blocks(at, |at| swapped.contains(&at)),
            _ => terrain.is_open(at),
        };
        let region = terrain.floor.tiles.spread([at], 80, is_open);
        if parts.iter().any(|it| {
            matches!(it.1, Feature::Plate { .. }) && !terrain.is_used(it.0) && region.reaches(it.0)
        }) {
            return first;
        }
        for &(gland, switch) in &glands {
            let next: BTreeSet<_> = swapped
                .symmetric_difference(&BTreeSet::from([switch]))
                .copied()
                .collect();
            let side = gland.sides().into_iter().find(|&it| region.reaches(it));
            queue.extend(
                side.filter(|_| seen.insert((next.clone(), gland)))
                    .map(|side| (next, side, first.or(Some(gland)))),
            );
        }
    }
    None
}

/// Extends a walk over all the beds that are left, and returns whether that could be done.
fn finish(walk: &mut Vec<TilePos>, left: &mut BTreeSet<TilePos>) -> bool {
    let Some(&last) = walk.last().filter(|_| !left.is_empty()) else {
        return true;
    };
    last.sides().into_iter().any(|next| {
        if !left.remove(&next) {
            return false;
        }
        walk.push(next);
        let is_finished = finish(walk, left);
        if !is_finished {
            left.extend(walk.pop());
        }
        is_finished
    })
}

fn beds(parts: &Parts) -> impl Iterator<Item = TilePos> {
    parts
        .iter()
        .filter(|it| matches!(it.1, Feature::Seedbed { .. }))
        .map(|it| it.0)
}

/// Returns the next bed of a walk that is under way and can still be finished.
pub fn next_bed(view: View<'_, Mine>, terrain: &Terrain<'_>) -> Option<TilePos> {
    let here = view.state.live().venture.attempt.bed?;
    let parts = Vec::from_iter(puzzle::parts(terrain, terrain.feature(here)?.lock()?));
    let (mut walk, mut left) = (
        vec![here],
        beds(&parts).filter(|&it| !terrain.is_used(it)).collect(),
    );
    finish(&mut walk, &mut left).then(|| walk.get(1).copied())?
}

/// Returns the ground beside a bed from which a walk can be finished, or that bed once the miner stands there.
fn approach_beds(view: View<'_, Mine>, parts: &Parts, from_miner: &Route) -> Option<TilePos> {
    let all: BTreeSet<_> = beds(parts).collect();
    all.iter().find_map(|&start| {
        let doorstep = start
            .sides()
            .into_iter()
            .find(|it| from_miner.steps_from(*it).is_some() && !all.contains(it))?;
        let mut left = all.iter().copied().filter(|&it| it != start).collect();
        finish(&mut vec![start], &mut left).then_some(if reach::underfoot(view) == doorstep {
            start
        } else {
            doorstep
        })
    })
}
