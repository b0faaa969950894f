//! The Mini-World's front end: its drawing, and with the `play` feature its controls and sounds.

#![allow(
    missing_docs,
    reason = "this crate is for the two programs, and is not a public API"
)]

pub mod draw;
#[cfg(feature = "play")]
pub mod play;

use sunstone_cube::Cube;
use sunstone_cube::bot::{Chaos, Progress};
use sunstone_cube::setup::Setup;
use sunstone_cube::tuning::Tuning;
use sunstone_plugin::Plugin;

pub use self::draw::CubeRenderer;

pub fn plugin() -> Plugin<Cube> {
    Plugin::new()
        .renderer::<CubeRenderer>()
        .bot("progress", "Plays to get somewhere", Progress::default)
        .bot(
            "chaos",
            "Sends every kind of input at random, legal or not",
            Chaos::default,
        )
        .bot("wilds", "The same as progress", Progress::default)
        .tuning_files()
        .generators(|version, text| Ok(Tuning::for_map(version, text)?))
        .setup(Setup::arrange)
}

#[cfg(feature = "play")]
pub fn game() -> sunstone_app::AppGame {
    sunstone_app::AppGame::playable::<play::CubeController>(plugin())
}
