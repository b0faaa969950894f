//! Every version of the generator, and the choice among them.

pub mod cache;

use sunstone_engine::{Seed, TextError};

use crate::content::floor::Floor;
use crate::content::landmark::Special;
use crate::content::tuning::Tuning;
pub use crate::frozen::generator_1::{node_at_depth, ore_weights, wall_strength};
use crate::frozen::{generator_1, generator_2};
use crate::values::place::{Depth, Place};

pub struct Generator {
    /// The version number that a mask's `Origin` records.
    pub version: u32,
    /// The first version of the rules that uses it.
    pub rules: u32,
    /// The default tuning that was released with it.
    default_tuning: &'static str,
    /// Returns `None` for a dungeon whose context is newer than this generator.
    pub generate: fn(Seed, Place, &Tuning) -> Option<Floor>,
    /// Says what kind of special floor one would be, without making it.
    pub special: fn(Seed, Depth, &Tuning) -> Option<Special>,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no generator {0}: this build's newest is {newest}", newest = Generator::newest().version)]
pub struct UnknownGenerator(u32);

impl Generator {
    /// Oldest first.
    pub const ALL: &[Self] = &[
        Self {
            version: generator_1::VERSION,
            rules: 1,
            default_tuning: generator_1::DEFAULT_TUNING,
            generate: generator_1::generate_place,
            special: |_, _, _| None,
        },
        Self {
            version: generator_2::VERSION,
            rules: 5,
            default_tuning: generator_2::DEFAULT_TUNING,
            generate: generator_2::generate_place,
            special: generator_2::special_floor,
        },
    ];

    pub fn newest() -> &'static Self {
        &Self::ALL[Self::ALL.len() - 1]
    }

    pub fn numbered(version: u32) -> Result<&'static Self, UnknownGenerator> {
        (Self::ALL.iter().find(|it| it.version == version)).ok_or(UnknownGenerator(version))
    }

    /// Returns the generator for new places under a version of the rules.
    pub fn under(rules: u32) -> &'static Self {
        (Self::ALL.iter().rfind(|it| it.rules <= rules)).unwrap_or(&Self::ALL[0])
    }

    /// As `under`, but a classic tuning keeps to the first.
    pub fn of(rules: u32, tuning: &Tuning) -> &'static Self {
        Self::under(if tuning.is_classic() { 0 } else { rules })
    }

    /// Reads a tuning file over the default tuning that went with this generator. For the first it is classic, whatever the file has.
    pub fn tuning(&self, text: &str) -> Result<Tuning, TextError> {
        let mut tuning = Tuning::parse_over(text, self.default_tuning)?;
        tuning
            .discovery
            .take_if(|_| self.version == generator_1::VERSION);
        Ok(tuning)
    }
}

/// Generates a place as a new game would.
pub fn generate(seed: Seed, place: Place, tuning: &Tuning) -> Floor {
    (Generator::of(u32::MAX, tuning).generate)(seed, place, tuning)
        .expect("a new game's generator makes every place")
}
