//! A breadth-first search over squares, orientations and moving parts, by the rules of rolling.

use std::collections::BTreeSet;

use sunstone_engine::View;

use crate::faces::{Face, Side};
use crate::geometry::{Spot, Way};
use crate::items::Whereabouts;
use crate::rolling::{Gait, Move, PuzzleState};
use crate::tuning::Tuning;
use crate::world::{Feature, World};
use crate::{Cube, Live, body};

/// A search state, with the player at rest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Node {
    pub standing: PuzzleState,
    /// A bit for each face that holds a cube.
    pub filled: u8,
    /// Where the first cube of this search was picked up.
    pub found: Option<Spot>,
    pub ticks_under_water: u32,
}

impl Node {
    pub fn of(view: View<'_, Cube>) -> Self {
        let (live, breath) = (view.state.live(), view.state.tuning().breath_ticks.get());
        let filled = Face::ALL
            .into_iter()
            .filter(|&it| live.cube_in(it).is_some());
        Self {
            standing: live.standing,
            filled: filled.map(|it| 1 << it as u8).sum(),
            found: None,
            ticks_under_water: live
                .drowns
                .map_or(0, |it| breath.saturating_sub(it.since(view.now))),
        }
    }

    pub fn has_cube(&self, side: Side) -> bool {
        self.filled >> self.standing.faces.face(side) as u8 & 1 == 1
    }

    /// Returns a key that is equal for equivalent nodes. It records which way cubes and keys point, and not which faces
    /// they are on. It leaves out where two-way lifts are, since they can be called.
    pub fn signature(&self) -> u128 {
        let (PuzzleState { at, faces, works }, mut bits) = (self.standing, 0u128);
        let mut put = |value: usize, width: u32| bits = bits << width | value as u128;
        [at.x, at.y, at.z, works.block.x, works.block.y]
            .into_iter()
            .for_each(|it| put(it as usize & 255, 8));
        Side::ALL
            .into_iter()
            .for_each(|side| put(self.has_cube(side).into(), 1));
        for key in works.keys {
            put(
                key.map_or(0, |it| {
                    1 + it.colour as usize * 6 + faces.side(it.face) as usize
                }),
                8,
            );
        }
        (0..works.lifts.len() as u8).for_each(|lift| put(works.is_open(lift).into(), 1));
        put(works.block_deck as usize, 3);
        put(works.platform.into(), 8);
        put(works.is_bridge_swung.into(), 1);
        put(self.found.is_some().into(), 1);
        put(self.ticks_under_water as usize, 16);
        bits
    }
}

pub struct Search<'a> {
    world: &'a World,
    lying: BTreeSet<Spot>,
    tuning: &'a Tuning,
    /// Each node, with its parent's index and the roll from there.
    nodes: Vec<(Node, usize, Way)>,
    seen: BTreeSet<u128>,
    visited: usize,
}

impl<'a> Search<'a> {
    pub fn from(world: &'a World, start: Node, live: &Live, tuning: &'a Tuning) -> Self {
        let lying = live.cubes.iter().filter_map(|it| match it {
            Whereabouts::Lying(at) => Some(*at),
            _ => None,
        });
        Self {
            world,
            lying: lying.collect(),
            tuning,
            nodes: vec![(start, 0, Way::North)],
            seen: [start.signature()].into(),
            visited: 0,
        }
    }

    /// Where a roll leads, after waiting for a lift if one would come.
    pub fn step(&self, mut node: Node, way: Way) -> Option<Node> {
        if let Some(call) = node.standing.call(self.world, way) {
            node.standing.works.apply(&call).ok()?;
        }
        let from = node.standing.at;
        node.standing = node.standing.after(self.world, way, |landed| {
            let bit = 1 << landed.faces.down as u8;
            if node.filled & bit == 0 && node.found.is_none() && self.lying.contains(&landed.at) {
                (node.filled, node.found) = (node.filled | bit, Some(landed.at));
            }
        })?;
        let to = node.standing.at;
        if from.is_submerged() {
            let gait = if to.z == from.z {
                Gait::Roll
            } else {
                Gait::Climb
            };
            node.ticks_under_water += self.tuning.tip_ticks.get()
                + body::ticks(
                    Move {
                        gait,
                        way,
                        from,
                        to,
                    },
                    self.tuning,
                );
        }
        let has_breath = node.ticks_under_water < self.tuning.breath_ticks.get();
        node.ticks_under_water *= u32::from(to.is_submerged());
        // Block moves are reversible, so prune nodes that leave the controls with the block half-way.
        let (works, controls) = (node.standing.works, self.world.block.controls);
        let first = self.nodes[0].0.standing.works;
        let is_untouched = (works.block, works.block_deck) == (first.block, first.block_deck);
        let is_at_controls =
            to == controls || matches!(self.world.features.get(&to), Some(Feature::Controller(_)));
        (has_breath && (is_untouched || works.is_block_seated(self.world) || is_at_controls))
            .then_some(node)
    }

    /// Returns the next nearest node and its index. Its neighbours are searched only if
    /// [`expand`](Self::expand) is called.
    pub fn visit(&mut self) -> Option<(usize, Node)> {
        let (node, ..) = *self.nodes.get(self.visited)?;
        self.visited += 1;
        Some((self.visited - 1, node))
    }

    pub fn expand(&mut self, number: usize) {
        for way in Way::ALL {
            if let Some(next) = self
                .step(self.nodes[number].0, way)
                .filter(|it| self.seen.insert(it.signature()))
            {
                self.nodes.push((next, number, way));
            }
        }
    }

    /// The rolls that lead to a node, each with the node that it leads to.
    pub fn route(&self, number: usize) -> Vec<(Way, Node)> {
        let back = std::iter::successors(Some(number), |&it| Some(self.nodes[it].1))
            .take_while(|&it| it != 0);
        let mut route: Vec<_> = back
            .map(|it| (self.nodes[it].2, self.nodes[it].0))
            .collect();
        route.reverse();
        route
    }
}

/// Returns every spot above the sea bed where the cube can come to rest, once all is solved.
pub(crate) fn reachable(world: &World) -> BTreeSet<Spot> {
    let start = Node {
        standing: PuzzleState::all_solved(world),
        filled: 0,
        found: None,
        ticks_under_water: 0,
    };
    let tuning = Tuning::for_map(world.version, "").expect("each map has a default tuning");
    let mut search = Search::from(world, start, &Live::at_start(world), &tuning);
    search.lying.clear();
    while let Some((number, _)) = search.visit() {
        search.expand(number);
    }
    let spots = search.nodes.iter().map(|it| it.0.standing.at);
    spots.filter(|it| !it.is_submerged()).collect()
}
