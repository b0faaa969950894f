//! What floors are made of, and the balance numbers.

pub mod feature;
pub mod floor;
pub mod prop;
pub mod scenery;
pub mod tuning;
