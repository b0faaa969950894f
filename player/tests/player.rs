//! The game's tests. They are one program, so that the store is compiled for each game only once.

#[cfg(feature = "window")]
mod client;
mod frames;
mod rehearsal;
#[cfg(feature = "window")]
mod server;
#[cfg(all(target_os = "linux", feature = "window"))]
mod window;
