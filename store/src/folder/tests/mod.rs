//! The store on a faulty disk: a power cut, a torn write and a failed call at every point of
//! creating, committing, sealing, backing up, healing, migrating and importing.

mod failures;
pub mod faulty_disk;
mod following;
mod platter;
mod power_cuts;
mod resuming;
#[path = "../../../tests/store/saves.rs"]
#[allow(unused, reason = "it is shared with the tests of the public API")]
mod saves;
mod stalling;
mod stories;

use self::saves::upgrade;

/// The save's folder on each faulty disk.
const SAVE: &str = "save";

/// `SUNSTONE_TRIALS=all` tries many more ways of each fault than a quick run has time for.
fn is_thorough() -> bool {
    std::env::var("SUNSTONE_TRIALS").is_ok_and(|trials| trials == "all")
}
