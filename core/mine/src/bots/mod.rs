//! Bots that play the mine through inputs alone.

mod below;
mod chaos;
mod delving;
mod east_end;
mod errand;
mod fighting;
mod in_town;
mod outing;
pub mod pace;
mod plan;
mod progress;
mod puzzles;
mod route;

pub use chaos::Chaos;
#[cfg(test)]
pub(super) use errand::Errand;
pub use progress::Progress;
pub use route::Route;
