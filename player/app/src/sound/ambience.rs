//! The ambience of one place: continuous layers, and calls such as birds or drips at random moments.

use super::BLOCK_FRAMES;
use super::dice::Dice;
use super::recipe::{Ambience, Recipes};
use super::voice::{Bus, Voices};

/// The endless layers are diffuse already, and much echo would only make them louder.
const LAYER_ECHO: f32 = 0.1;

pub struct Place {
    layers: Voices,
    calls: Voices,
    block_seconds: f32,
    dice: Dice,
}

impl Place {
    pub fn new(ambience: &Ambience, sample_rate: f32, mut dice: Dice) -> Self {
        let mut layers = Voices::new(sample_rate, dice.split());
        for layer in &ambience.layers {
            layers.start(*layer, LAYER_ECHO);
        }
        Self {
            layers,
            calls: Voices::new(sample_rate, dice.split()),
            block_seconds: BLOCK_FRAMES as f32 / sample_rate,
            dice,
        }
    }

    pub fn render(&mut self, ambience: &Ambience, recipes: &Recipes) -> Bus {
        for call in &ambience.calls {
            if self.dice.fraction() < self.block_seconds / call.every_seconds
                && let Some(sound) = recipes.sounds.get(&call.sound)
            {
                // Vary the gain, so that some calls sound near and some far.
                let gain = call.gain * self.dice.between(0.35, 1.0);
                self.calls.play(sound, 1.0, gain, self.dice.spread(0.9));
            }
        }
        let mut bus = self.layers.render();
        bus.add(&self.calls.render(), 1.0, 1.0);
        bus
    }
}
