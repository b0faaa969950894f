//! The bot that plays to win. It knows no route: it searches for something worth doing, and does it.

use std::collections::{BTreeSet, VecDeque};

use sunstone_engine::{Bot, Turn, View};

use super::gauntlet::{self, PAUSE_TICKS};
use super::search::{Node, Search};
use crate::body::Pose;
use crate::geometry::{Section, Way};
use crate::items::Slot;
use crate::triplets::is_in_arena;
use crate::world::World;
use crate::{Cube, Input};

/// Once it carries this many cubes, it deposits them if that is the nearest goal.
const LOAD: usize = 4;
/// The seed chooses among this many of the nearest things to do, so that games differ.
const OPTIONS: u32 = 3;

#[derive(Default)]
pub struct Progress {
    /// Each roll, with the node that it leads to.
    route: VecDeque<(Way, Node)>,
    /// The signature of the node that the route continues from. The route is dropped if the cube is anywhere else.
    expected: Option<u128>,
    /// The planned rolls and pauses (`None`) for getting past the triplets.
    dodges: VecDeque<Option<Way>>,
    /// How many times it has planned, which seeds its dice.
    plans: u64,
}

fn turn(input: Option<Input>, wait_ticks: u32) -> Turn<Cube> {
    Turn { input, wait_ticks }
}

impl Progress {
    fn plan(&mut self, view: View<'_, Cube>) -> Option<Vec<(Way, Node)>> {
        let world = World::of(view.state);
        let (live, start) = (view.state.live(), Node::of(view));
        let is_unloading = live.carried() > 0 && live.section() == Section::S5;
        self.plans += 1;
        let skipped = view
            .state
            .seed()
            .dice("cube bot", &[self.plans])
            .below(OPTIONS) as usize;
        let mut search = Search::from(world, start, live, view.state.tuning());
        let (mut met, mut chosen, mut last_resort) = (BTreeSet::new(), None, None);
        while let Some((number, node)) = search.visit() {
            let (at, works) = (node.standing.at, node.standing.works);
            let deposits = Slot::beside(world, at)
                .is_some_and(|it| node.has_cube(it.facing()) && !live.is_filled(it));
            if deposits && (is_unloading || live.carried() >= LOAD) {
                return Some(search.route(chosen.filter(|_| !is_unloading).unwrap_or(number)));
            }
            last_resort = last_resort.or(deposits.then_some(number));
            let gains =
                node.found.is_some() || works.solved(world) > start.standing.works.solved(world);
            if !gains || at.is_submerged() || is_in_arena(world, at) {
                search.expand(number);
            } else if !is_unloading && met.insert(node.found.unwrap_or(at)) {
                chosen = Some(number);
                if met.len() > skipped {
                    break;
                }
            }
        }
        chosen.or(last_resort).map(|it| search.route(it))
    }

    fn at_rest(&mut self, view: View<'_, Cube>) -> Turn<Cube> {
        let world = World::of(view.state);
        let (live, here) = (view.state.live(), Node::of(view));
        match self.dodges.pop_front() {
            Some(Some(way)) => return turn(Some(Input::Steer(way)), 0),
            Some(None) => return turn(None, PAUSE_TICKS),
            None if live.deposit(world).is_some() => return turn(Some(Input::Act), 20),
            None if view.state.flags().won_at.is_some() => return turn(None, 3600),
            None => {}
        }
        if self.expected != Some(here.signature()) || self.route.is_empty() {
            self.route = self.plan(view).unwrap_or_default().into();
            self.expected = Some(here.signature());
        }
        let Some(&(way, next)) = self.route.front() else {
            return turn(Some(Input::ReturnToCheckpoint), 1);
        };
        if is_in_arena(world, next.standing.at) || is_in_arena(world, here.standing.at) {
            let route: Vec<_> = self.route.drain(..).map(|it| it.1).collect();
            self.dodges = gauntlet::run(view, &route).unwrap_or_default().into();
            // If there is no way through, return to the checkpoint, which resets the triplets.
            return turn(
                self.dodges.is_empty().then_some(Input::ReturnToCheckpoint),
                0,
            );
        }
        let lift = world.lift_at(here.standing.at.square().step(way));
        let is_coming = lift
            .and_then(|it| live.trips.get(&it))
            .is_some_and(|it| it.ends > view.now);
        if is_coming || here.standing.call(world, way).is_some() {
            return turn(None, 5);
        }
        self.route.pop_front();
        self.expected = Some(
            Node {
                found: None,
                ..next
            }
            .signature(),
        );
        turn(Some(Input::Steer(way)), 0)
    }
}

impl Bot<Cube> for Progress {
    fn turn(&mut self, view: View<'_, Cube>) -> Turn<Cube> {
        let live = view.state.live();
        if live.pose.is_dead() {
            self.dodges.clear();
        }
        match live.pose {
            Pose::Leaning { tips, .. } => turn(None, tips.since(view.now).max(1)),
            _ if live.held.is_some() => turn(Some(Input::LetGo), 0),
            Pose::Resting { .. } => self.at_rest(view),
            Pose::Talking(_) => turn(Some(Input::Act), 30),
            pose => turn(None, pose.ends().map_or(1, |it| it.since(view.now).max(1))),
        }
    }
}
