//! The command line that reads, replays, draws and verifies the saves of any game, with no display.
//!
//! ```no_run
//! # fn program<MyGame: sunstone_engine::Game>() -> std::process::ExitCode {
//! use sunstone_tool::{Plugin, Tool};
//!
//! Tool::new("my-game-replay").game(Plugin::<MyGame>::new()).run()
//! # }
//! ```

mod cache;
#[doc(hidden)]
pub mod commands;
#[doc(hidden)]
pub mod games;
mod hunt;
mod interrupts;
#[doc(hidden)]
pub mod output;
mod program;
mod sources;
mod stats;

pub use sunstone_plugin::Plugin;

pub use self::program::Tool;
