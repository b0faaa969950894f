//! Bots that play the mine through inputs alone.

mod below;
mod chaos;
mod errand;
mod in_town;
mod plan;
mod progress;
mod route;

pub use chaos::Chaos;
#[cfg(test)]
pub(super) use errand::Errand;
pub use progress::Progress;
pub use route::Route;
