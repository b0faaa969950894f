//! A floor in play: its delta mask, the ground as it now stands, and what is found or placed on it.

pub mod finds;
pub mod fixtures;
pub mod mask;
pub mod terrain;
