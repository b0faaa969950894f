//! A save service for any [`Game`](sunstone_engine::Game): the log is the save, the replay and the
//! bug report.
//!
//! - A [`Session`] plays a game and saves every step of it.
//! - An [`Archive`] is a save folder or a `.sunlog` bundle, opened only to read.
//! - A [`Replay`] folds an archive to any tick, lists its steps, verifies it, and makes a save of it.
//! - An [`Inspection`] audits or repairs a save, however damaged, and [`migrate`] upgrades one.
//!
//! `examples/orchard.rs` puts a whole game on the store in about a hundred lines.

// Lets the example game, which the unit tests include, refer to this crate as `sunstone_store`.
#[cfg(test)]
extern crate self as sunstone_store;

mod annotations;
mod archive;
mod bundle;
mod error;
mod extras;
#[cfg(feature = "disk")]
mod folder;
mod history;
#[cfg(feature = "disk")]
mod inspection;
mod limits;
mod log;
mod migration;
mod notice;
mod progress;
mod provenance;
mod recording;
mod replay;
mod schema;
mod seek_index;
mod session;
mod snapshot;
#[cfg(feature = "disk")]
#[doc(hidden)]
pub mod transfer;
mod verify;

pub use annotations::{Bookmark, Sitting};
pub use archive::Archive;
pub use error::Error;
pub use extras::Crash;
#[cfg(feature = "disk")]
pub use folder::{
    import::{Arrival, Import},
    is_save_folder,
    migrate::migrate,
};
#[cfg(feature = "disk")]
pub use inspection::{
    Inspection,
    report::{Audit, Finding, FindingKind, Recovery, Remedy},
};
pub use log::{genesis::Origin, mark::Mark};
pub use migration::Receipt;
pub use notice::{Branch, Notice};
pub use provenance::{Provenance, Stretch};
pub use replay::{Entry, Moment, Replay};
pub use schema::schema_listing;
#[doc(hidden)]
pub use schema::{JsonForm, JsonType, sample_variant};
pub use session::{SaveStatus, Session};
pub use verify::{Divergence, Reason, Rules};
#[doc(hidden)]
pub use {
    annotations::Annotations,
    limits::TICKS as MOST_TICKS,
    progress::observe_this_thread,
    recording::Recording,
    seek_index::{Cursor, SeekIndex},
    session::Later,
    verify::catch_panic,
};
#[cfg(feature = "disk")]
#[doc(hidden)]
pub use {
    folder::{backups::branches, head::saved_at, unfinished::remove_unfinished},
    session::OpenedSave,
};

/// How many ticks of recent events a [`Moment`] and a [`Session`] keep, for drawing.
pub const RECENT_TICKS: u32 = 180;
