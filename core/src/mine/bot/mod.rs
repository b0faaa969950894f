//! Bots that play the mine through inputs alone.

mod chaos;
mod progress;
mod route;

pub use chaos::Chaos;
pub use progress::Progress;
pub use route::Route;
