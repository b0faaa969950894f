//! Sync and the server together. Those tests that need a bucket are ignored: `.ci/run` runs them.

mod console;
mod device;
mod diary;
mod guards;
mod kills;
mod network;
mod operating;
mod requests;
mod rig;
mod servers;
mod simulation;
mod suite;
mod tool;
mod verdicts;

use std::time::Duration;

/// Whether `.ci/service` is asking for the trials in full.
fn is_in_full() -> bool {
    std::env::var("SUNSTONE_TRIALS").is_ok_and(|it| it == "all")
}

/// Waits until something comes. The limit is only so that a fault fails the test instead of hanging it.
#[track_caller]
fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    for _ in 0..6_000 {
        if let Some(found) = attempt() {
            return found;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("gave up waiting until {what}");
}
