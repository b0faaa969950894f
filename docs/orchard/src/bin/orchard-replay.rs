//! The game's tool.

use sunstone_tool::Tool;

fn main() -> std::process::ExitCode {
    Tool::new("orchard-replay").game(orchard::plugin()).run()
}
