//! The `sunstone-server` program: the save service with both games.

use sunstone_server::Server;

fn main() -> std::process::ExitCode {
    Server::new("sunstone-server")
        .version(env!("CARGO_PKG_VERSION"))
        .game(sunstone_mine_client::plugin())
        .game(sunstone_cube_client::plugin())
        .run()
}
