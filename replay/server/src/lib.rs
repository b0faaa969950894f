//! The save service over HTTP, for any game. It keeps everything in a folder or an S3 bucket, and replays what it is sent.
//!
//! ```no_run
//! # fn program<MyGame: sunstone_engine::Game>() -> std::process::ExitCode {
//! use sunstone_server::{Plugin, Server};
//!
//! Server::new("my-game-server").game(Plugin::<MyGame>::new()).run()
//! # }
//! ```

mod accounts;
mod console;
mod findings;
mod grants;
mod limits;
mod metrics;
mod program;
mod reader;
mod refusal;
mod routes;
mod secrets;
mod service;
mod staff;
mod verify;
mod worker;

pub use sunstone_plugin::Plugin;

pub use self::program::Server;
