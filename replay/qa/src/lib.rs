//! What the tool, the viewer and the server all ask of a log: conditions, faults, shrinking, triage and its pages.

#![allow(
    missing_docs,
    reason = "this crate is for its siblings, and is not a public API"
)]

pub mod condition;
pub mod differences;
pub mod encoded;
pub mod faults;
pub mod names;
pub mod pages;
pub mod panics;
pub mod records;
pub mod search;
pub mod shrinker;
mod this_build;
pub mod triage;
pub mod watch;

pub use self::this_build::{hash_of_file, this_build, this_program};
