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

fn trials(quick: u32, all: u32) -> u32 {
    match std::env::var("SUNSTONE_TRIALS") {
        Ok(trials) if trials == "all" => all,
        _ => quick,
    }
}
