//! A server for another game: the one that the tests play, whose rules can be made to misbehave.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/service/diary.rs"]
mod diary;

use sunstone_server::{Plugin, Server};

fn main() -> std::process::ExitCode {
    Server::new("diary-server")
        .game(Plugin::<diary::Diary>::new())
        .run()
}
