//! The sound's own randomness, which never draws on the game's dice.

use std::hash::{BuildHasher, RandomState};

/// Differs on every run, so that no two sessions open with the same tune.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(())
}

/// A linear congruential generator: its top bits are good enough for noise, and it is very cheap.
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Dice whose rolls are unrelated to these.
    pub fn split(&mut self) -> Self {
        Self(self.roll().rotate_left(32))
    }

    /// From 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f32 {
        (self.roll() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.fraction()
    }

    /// At most `reach` either side of zero.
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
