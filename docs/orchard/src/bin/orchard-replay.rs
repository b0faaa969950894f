//! The game's tool.

use sunstone_tool::Tool;

fn main() -> std::process::ExitCode {
    Tool::new("orchard-replay")
        .version(env!("CARGO_PKG_VERSION"))
        .game(orchard::plugin())
        .run()
}
