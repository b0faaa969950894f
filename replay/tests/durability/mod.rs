//! The promise, against real files and real processes. `cargo test` runs a quick slice, and
//! `.ci/durability` runs it all.

mod bot;
mod damage;
#[cfg(target_os = "linux")]
mod disks;
mod kills;
mod migrations;
#[cfg(target_os = "linux")]
mod system_calls;
