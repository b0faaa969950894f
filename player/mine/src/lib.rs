//! The mine's front end: its drawing, and with the `play` feature its controls, menus and sounds.

#![allow(
    missing_docs,
    reason = "this crate is for the two programs, and is not a public API"
)]

pub mod draw;
#[cfg(feature = "play")]
pub mod play;
pub mod story;

use sunstone_mine::Mine;
use sunstone_mine::bots::{Chaos, Progress};
use sunstone_mine::generator::Generator;
use sunstone_mine::systems::setup::Setup;
use sunstone_plugin::Plugin;

pub use self::draw::{MineRenderer, draw_logo, draw_program_icon};

pub fn plugin() -> Plugin<Mine> {
    Plugin::new()
        .renderer::<MineRenderer>()
        .bot("progress", "Plays to get somewhere", Progress::default)
        .bot(
            "chaos",
            "Sends every kind of input at random, legal or not",
            Chaos::default,
        )
        .bot(
            "wilds",
            "As progress, but it goes out to the mine's Wilds at once, and often",
            Progress::adventurous,
        )
        .tuning_files()
        .setup(Setup::arrange)
        .generators(|version, text| Ok(Generator::numbered(version)?.tuning(text)?))
}

#[cfg(feature = "play")]
pub fn game() -> sunstone_app::AppGame {
    sunstone_app::AppGame::playable::<play::MineController>(plugin())
}
