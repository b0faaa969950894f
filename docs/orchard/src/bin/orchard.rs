//! The game's window.

#![windows_subsystem = "windows"]

use orchard::controls::OrchardController;
use sunstone_app::{App, AppGame};

fn main() -> std::process::ExitCode {
    let game = AppGame::playable::<OrchardController>(orchard::plugin());
    App::new("orchard", "Orchard")
        .version(env!("CARGO_PKG_VERSION"))
        .game(game)
        .run()
}
