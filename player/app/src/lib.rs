//! The window of any game: its saves, settings, bug reports, replay viewer and sound.
//!
//! A game with a renderer gets the viewer. With a [`Controller`] too, it can be played.
//!
//! ```no_run
//! # use sunstone_app::{Controller, Plugin};
//! # fn program<MyControls: Controller>(plugin: Plugin<MyControls::Game>) -> std::process::ExitCode {
//! use sunstone_app::{App, AppGame};
//!
//! App::new("my-game", "My Game").game(AppGame::playable::<MyControls>(plugin)).run()
//! # }
//! ```

mod app;
#[doc(hidden)]
pub mod client;
mod controller;
#[doc(hidden)]
pub mod controls;
#[doc(hidden)]
pub mod desktop;
#[doc(hidden)]
pub mod editor;
#[doc(hidden)]
pub mod games;
#[doc(hidden)]
pub mod open_game;
#[doc(hidden)]
pub mod play;
mod program;
#[doc(hidden)]
pub mod replace_file;
#[doc(hidden)]
pub mod save_library;
#[doc(hidden)]
pub mod settings;
#[doc(hidden)]
pub mod sound;
#[doc(hidden)]
pub mod sync;
#[doc(hidden)]
pub mod toml_text;
#[doc(hidden)]
pub mod ui;
mod window;

pub use anyhow::Result;
pub use sunstone_plugin::Plugin;
pub use winit::keyboard::KeyCode;

pub use self::app::App;
pub use self::controller::{Controller, Summary};
pub use self::controls::{Action, PadButton};
pub use self::games::{AppGame, GameInfo};
pub use self::play::Play;
