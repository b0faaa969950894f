//! What floors are made of, and the balance numbers.

pub mod building;
pub mod feature;
pub mod floor;
pub mod kit;
pub mod landmark;
pub mod prop;
pub mod relic;
pub mod request;
pub mod scenery;
pub mod tuning;
