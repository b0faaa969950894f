//! The bot that sends every kind of input at random, at any moment, legal or not.

use crate::world::World;
use sunstone_engine::{Bot, Turn, View};

use crate::geometry::Way;
use crate::{Cube, Input};

#[derive(Default)]
pub struct Chaos {
    turns: u64,
}

impl Bot<Cube> for Chaos {
    fn turn(&mut self, view: View<'_, Cube>) -> Turn<Cube> {
        self.turns += 1;
        let mut dice = view
            .state
            .seed()
            .dice("cube chaos", &[view.now.0, self.turns]);
        // It mostly keeps away from edges, or it would never get far from a spawn point.
        let (standing, is_reckless) = (view.state.live().standing, dice.chance(8));
        let ways: Vec<_> = Way::ALL
            .into_iter()
            .filter(|&it| is_reckless || !standing.would_die(World::of(view.state), it))
            .collect();
        let input = match dice.below(1000) {
            0..2 => Some(Input::ReturnToCheckpoint),
            2..200 => Some(Input::Act),
            200..400 => Some(Input::LetGo),
            _ => dice.pick(&ways).map(|&way| Input::Steer(way)),
        };
        let longest = if dice.chance(10) { 90 } else { 22 };
        Turn {
            input,
            wait_ticks: dice.below(longest),
        }
    }
}
