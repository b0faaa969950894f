//! A game as one value, a [`Plugin`], which `sunstone-tool` and `sunstone-app` both take.
//!
//! Behind that value the game's types are erased, so the commands and the screens are compiled once
//! for all games.

#[doc(hidden)]
pub mod blame;
#[doc(hidden)]
pub mod describe;
#[doc(hidden)]
pub mod erased;
#[doc(hidden)]
pub mod landmarks;
#[doc(hidden)]
pub mod locate;
#[doc(hidden)]
pub mod measure;
mod plugin;
mod random_bot;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod walk;

pub use self::plugin::Plugin;
