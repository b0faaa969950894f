//! Random numbers for sound, independent of the game's dice.

use std::hash::{BuildHasher, RandomState};

/// Returns a seed that differs on every run, so that the music does too.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(())
}

/// A linear congruential generator: its top bits are good enough for noise, and it is very cheap.
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Returns a new, independent generator.
    pub fn split(&mut self) -> Self {
        Self(self.roll().rotate_left(32))
    }

    /// Returns a random number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f32 {
        (self.roll() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.fraction()
    }

    /// Returns a random number between `-reach` and `reach`.
    pub fn spread(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.roll() >> 40) as usize % choices.len()]
    }

    fn roll(&mut self) -> u64 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        self.0
    }
}
