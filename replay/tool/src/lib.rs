//! The command line that reads, replays, draws and verifies the saves of any game, with no display.
//!
//! ```no_run
//! # fn program<MyGame: sunstone_engine::Game>() -> std::process::ExitCode {
//! use sunstone_tool::{Plugin, Tool};
//!
//! Tool::new("my-game-replay").game(Plugin::<MyGame>::new()).run()
//! # }
//! ```

#[doc(hidden)]
pub mod commands;
mod condition;
mod differences;
mod faults;
#[doc(hidden)]
pub mod games;
mod interrupts;
mod names;
#[doc(hidden)]
pub mod output;
mod panics;
mod program;
mod records;
mod shrinker;

pub use sunstone_plugin::Plugin;

pub use self::program::Tool;
