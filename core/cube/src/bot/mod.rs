//! Bots, for tests and recordings.

mod chaos;
mod gauntlet;
mod progress;
pub mod search;

pub use self::chaos::Chaos;
pub use self::progress::Progress;
