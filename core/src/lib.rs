//! The deterministic heart of Sunstone.
//!
//! A game is an implementation of [`Game`]. Its rules read the [`State`] and hand events to an
//! [`Emitter`], and applying those events is the only thing that ever changes the state. Nothing in
//! this crate does I/O, reads a clock or computes with floats, so a seed and a list of inputs give
//! the same events on every machine.

#![deny(clippy::float_arithmetic, clippy::disallowed_types)]

#[macro_use]
mod engine;

#[doc(hidden)]
pub mod cube;
#[doc(hidden)]
pub mod mine;

pub use engine::dice::{Dice, Seed};
pub use engine::digest::Digest;
pub use engine::emitter::Emitter;
pub use engine::game::{Data, Game, Misfit};
pub use engine::simulation::Fault;
pub use engine::state::{Masks, State, View};
pub use engine::step::{Cause, Edition, Record, Step};
pub use engine::stored::{Part, Stored};
pub use engine::time::{InvalidTime, Tick};

#[doc(hidden)]
pub use engine::{
    bot::{Bot, Turn},
    editable::{TextError, parse_toml, read_text},
    fixed::Hundredths,
    simulation::{Simulation, panic_words},
};
