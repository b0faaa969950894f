//! A bot that sends every kind of input at random, legal or not.

use super::Progress;
use crate::mine::Mine;
use crate::mine::geometry::Direction;
use crate::mine::input::Input;
use crate::mine::item::Item;
use crate::{Bot, Dice, Turn, View};

/// Turns in one spell of sense or of nonsense.
const SPELL_TURNS: u64 = 40;

/// Pure noise would never find a shaft, so between its fits it plays sensibly.
#[derive(Default)]
pub struct Chaos {
    sensible: Progress,
    turns: u64,
}

impl Bot<Mine> for Chaos {
    fn turn(&mut self, view: View<'_, Mine>) -> Turn<Mine> {
        self.turns += 1;
        let seed = view.state.seed();
        let in_a_fit = seed
            .dice("chaos/spell", &[self.turns / SPELL_TURNS])
            .chance(35);
        let mut dice = seed.dice("chaos/turn", &[self.turns, view.now.0]);
        if !in_a_fit && !dice.chance(3) {
            return self.sensible.turn(view);
        }
        let wait_ticks = if dice.chance(25) { 0 } else { dice.below(40) };
        Turn {
            input: any_input(view, &mut dice),
            wait_ticks,
        }
    }
}

fn any_input(view: View<'_, Mine>, dice: &mut Dice) -> Option<Input> {
    let carried: Vec<Item> = view
        .state
        .live()
        .backpack
        .iter()
        .map(|(item, _)| item)
        .collect();
    let anything: Vec<Item> = Item::all().collect();
    let items = if carried.is_empty() || dice.chance(20) {
        anything
    } else {
        carried
    };
    let item = *dice.pick(&items)?;
    let count = *dice.pick(&[0, 1, 1, 2, 5, 20, u32::MAX])?;
    let inputs = [
        (Input::Walk(*dice.pick(&Direction::ALL)?), 30),
        (Input::Stop, 5),
        (Input::Swing, 20),
        (Input::PickUp, 4),
        (Input::Drop { item, count }, 5),
        (Input::Descend, 4),
        (Input::Ascend, 4),
        (Input::Return, 2),
        (Input::CancelReturn, 2),
        (Input::StoreAll, 2),
        (Input::Repair, 2),
    ];
    dice.weighted(&inputs).copied()
}
