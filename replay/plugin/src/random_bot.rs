//! The bot of a game that has none: it decodes random bytes as inputs.

use sunstone_engine::{Bot, Game, Tick, Turn, View};

const TRIES: u32 = 64;
const INPUT_BYTES: usize = 32;

pub struct RandomBot;

impl<G: Game> Bot<G> for RandomBot {
    fn turn(&mut self, view: View<'_, G>) -> Turn<G> {
        let mut dice = view.state.seed().dice("random bot", &[view.now.0]);
        let input = (0..TRIES).find_map(|_| {
            // Variants, lengths and most useful numbers are small.
            let bytes = [(); INPUT_BYTES].map(|()| {
                let bound = 2 << dice.below(7);
                dice.below(bound) as u8
            });
            postcard::from_bytes(&bytes).ok()
        });
        Turn {
            input,
            wait_ticks: 1 + dice.below(Tick::PER_SECOND / 2),
        }
    }
}
