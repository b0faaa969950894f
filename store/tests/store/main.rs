//! The store, through its public API, on the example game.

#![cfg(feature = "disk")]

mod auditing;
mod backups;
mod bases;
mod branching;
mod bundles;
mod by_the_book;
mod cancelling;
mod extras;
mod format;
mod healing;
mod limits;
mod migrating;
mod mistakes;
mod mixing;
mod playing;
mod removal;
mod saves;
mod schema_guard;
mod schemas;
mod two_histories;
mod verifying;

use self::saves::{orchard, upgrade};

#[test]
fn the_examples_run() {
    orchard::main().unwrap();
    upgrade::main().unwrap();
}
