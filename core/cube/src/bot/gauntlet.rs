//! Finds a way past the Angry Triplets, by simulating ahead with the real rules.

use crate::world::World;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use sunstone_engine::{Cause, Simulation, State, Tick, View};

use super::search::Node;
use crate::body::Pose;
use crate::geometry::Way;
use crate::triplets::is_in_arena;
use crate::{Cube, Input};

/// How long the bot stands still, when it chooses to.
pub const PAUSE_TICKS: u32 = 45;
const MOST_TRIES: usize = 40_000;
/// How many times the search may revisit a square with the same orientation, as the triplets may have moved.
const MOST_VISITS: u8 = 4;

/// Returns the counts of puzzles solved and keys carried, ignoring the cube's orientation.
fn achieved(world: &World, node: &Node) -> (usize, usize) {
    (
        node.standing.works.solved(world),
        node.standing.works.dyes().count(),
    )
}

/// Simulates one roll, or a pause if `way` is `None`. Returns `None` if the cube dies or is blocked.
fn play(state: &State<Cube>, now: Tick, way: Option<Way>) -> Option<(State<Cube>, Tick)> {
    let mut game = Simulation::new(state.clone(), now);
    let wait = |game: &mut Simulation<Cube>, until: Tick| {
        while game.advance(until).ok()?.is_some() {}
        (!game.view().state.live().pose.is_dead()).then_some(())
    };
    let pose = |game: &Simulation<Cube>| game.view().state.live().pose;
    match way {
        None => wait(&mut game, now.after(PAUSE_TICKS))?,
        Some(way) => {
            game.run(Cause::Input(Input::Steer(way))).ok()?;
            let Pose::Leaning { tips, .. } = pose(&game) else {
                return None;
            };
            wait(&mut game, tips)?;
            game.run(Cause::Input(Input::LetGo)).ok()?;
            while !matches!(pose(&game), Pose::Resting { .. }) {
                let ends = pose(&game).ends()?;
                wait(&mut game, ends)?;
            }
        }
    }
    Some((game.view().state.clone(), game.view().now))
}

/// Returns rolls and pauses (`None`) that achieve what `route` does in the arena, and exit alive where it does.
pub fn run(view: View<'_, Cube>, route: &[Node]) -> Option<Vec<Option<Way>>> {
    let world = World::of(view.state);
    let (mut stages, mut before) = (Vec::new(), Node::of(view));
    for node in route {
        let is_out = !is_in_arena(world, node.standing.at);
        if is_out
            || achieved(world, node) != achieved(world, &before)
            || node.filled != before.filled
        {
            stages.push(*node);
        }
        if is_out {
            break;
        }
        before = *node;
    }
    // Each try is (state, tick, target stage, index of the previous try, move).
    let mut tries = vec![(view.state.clone(), view.now, 0, 0, None)];
    let (mut queue, mut visits) = (BinaryHeap::from([Reverse((0, 0, 0))]), BTreeMap::new());
    while let Some(Reverse((.., number))) = queue.pop().filter(|_| tries.len() < MOST_TRIES) {
        let stage = tries[number].2;
        let Some(goal) = stages.get(stage) else {
            let back = std::iter::successors(Some(number), |&it| Some(tries[it].3))
                .take_while(|&it| it != 0);
            let mut moves: Vec<_> = back.map(|it| tries[it].4).collect();
            moves.reverse();
            return Some(moves);
        };
        for way in Way::ALL.map(Some).into_iter().chain([None]) {
            let Some((state, now)) = play(&tries[number].0, tries[number].1, way) else {
                continue;
            };
            let node = Node::of(View::new(&state, &(), now));
            let is_met = (node.standing.at, achieved(world, &node))
                == (goal.standing.at, achieved(world, goal))
                && node.filled.count_ones() >= goal.filled.count_ones();
            let stage = stage + usize::from(is_met);
            let count = visits.entry((stage, node.signature())).or_insert(0);
            if *count < MOST_VISITS && (is_met || is_in_arena(world, node.standing.at)) {
                *count += 1;
                let left = stages.get(stage).map_or(0, |it| {
                    it.standing.at.square().distance(node.standing.at.square())
                });
                queue.push(Reverse((
                    stages.len() - stage,
                    30 * left + now.since(view.now),
                    tries.len(),
                )));
                tries.push((state, now, stage, number, way));
            }
        }
    }
    None
}
