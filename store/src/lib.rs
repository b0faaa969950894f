//! A save service for any [`Game`](sunstone_core::Game): the log is the save, the replay and the
//! bug report.
//!
//! - A [`Session`] plays a game and saves every step of it.
//! - An [`Archive`] is a save folder or a `.sunlog` bundle, opened only to read.
//! - A [`Replay`] folds an archive to any tick, lists its steps and verifies it.
//!
//! `examples/orchard.rs` puts a whole game on the store in about a hundred lines.

mod archive;
mod bundle;
mod error;
#[cfg(feature = "disk")]
mod folder;
mod log;
mod recording;
mod replay;
mod session;
mod snapshot;
mod verify;

pub use archive::Archive;
pub use error::Error;
pub use log::mark::Mark;
#[doc(hidden)]
pub use recording::Recording;
pub use replay::{Entry, Moment, Replay};
pub use session::{SaveStatus, Session};
pub use verify::{Divergence, Reason, Rules};

/// How many ticks of events a [`Moment`] and a [`Session`] keep at hand, for drawing.
pub const RECENT_TICKS: u32 = 180;
