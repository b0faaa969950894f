//! Sunstone's engine and both of its games, under one name. A game of your own needs only
//! `sunstone-engine`, which has all that is documented here.

#[doc(hidden)]
pub mod cube;
#[doc(hidden)]
pub mod mine;

pub use sunstone_engine::*;
