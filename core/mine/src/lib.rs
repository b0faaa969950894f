//! The mine: a cozy, endless descent, with the Wilds and their dungeons above it.
//!
//! Its layers are listed from the bottom up, and each imports only those before it: `values`,
//! `content`, `frozen`, `generator`, `systems`, `bots`.

#![deny(clippy::float_arithmetic, clippy::disallowed_types)]
#![allow(
    missing_docs,
    reason = "only `Mine` and the types that it names are a public API"
)]

#[macro_use]
extern crate sunstone_engine;

#[macro_use]
pub mod values;

pub mod bots;
pub mod content;
mod frozen;
pub mod generator;
pub mod systems;
#[cfg(test)]
mod tests;

pub use self::systems::{Event, Mine, Timer};
