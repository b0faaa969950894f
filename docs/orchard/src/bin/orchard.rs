//! The game's window.

use orchard::controls::OrchardController;
use sunstone_app::{App, AppGame};

fn main() -> std::process::ExitCode {
    let game = AppGame::playable::<OrchardController>(orchard::plugin());
    App::new("orchard", "Orchard").game(game).run()
}
