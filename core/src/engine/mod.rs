//! What every game shares: the trait, state, steps, time, dice and fixed point.

#[macro_use]
mod encoding;

pub mod bot;
pub mod dice;
pub mod digest;
pub mod editable;
pub mod emitter;
pub mod fixed;
pub mod game;
pub mod simulation;
pub mod state;
pub mod step;
pub mod stored;
pub mod time;
pub mod whole;
