//! The store, through its public API, on the example game.

#![cfg(feature = "disk")]

mod bundles;
mod healing;
#[path = "../../examples/orchard.rs"]
mod orchard;
mod playing;
mod saves;
mod verifying;

#[test]
fn the_example_runs() {
    orchard::main().unwrap();
}
