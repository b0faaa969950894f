//! The basic value types: geometry, items and places.

#[macro_use]
mod table;

pub mod context;
pub mod geometry;
pub mod grid;
pub mod item;
pub mod ore;
pub mod place;
pub mod region;
pub mod tile_set;
