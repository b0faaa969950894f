//! Sunstone's deterministic engine.
//!
//! A game is an implementation of [`Game`]. Its rules read the [`State`] and hand events to an
//! [`Emitter`], and applying those events is the only thing that ever changes the state. Nothing in
//! this crate does I/O, reads a clock or computes with floats, so a seed and a list of inputs give
//! the same events on every machine.

#![deny(clippy::float_arithmetic, clippy::disallowed_types)]

mod bot;
mod bounded;
mod dice;
mod digest;
mod editable;
mod emitter;
mod encoding;
mod figures;
mod fixed;
mod game;
mod grant;
mod simulation;
mod state;
mod step;
mod stored;
mod time;

pub use self::bot::{Bot, Turn};
pub use self::dice::{Dice, Seed};
pub use self::digest::Digest;
pub use self::emitter::Emitter;
pub use self::figures::{Figure, Figures};
pub use self::game::{Data, Game, Misfit};
pub use self::grant::{Gift, Grant, TakenGrant};
pub use self::simulation::Fault;
pub use self::state::{Masks, State, View};
pub use self::step::{Cause, Edition, Record, Step};
pub use self::stored::{Part, Stored};
pub use self::time::{InvalidTime, Tick};
#[doc(hidden)]
pub use self::{
    bounded::{Bounded, out_of_range},
    editable::{TextError, parse_toml, read_text},
    figures::Measure,
    fixed::Hundredths,
    simulation::{Simulation, panic_message},
};
