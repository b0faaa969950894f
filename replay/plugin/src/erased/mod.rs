//! The engine's and the store's types, each behind a trait object. Values come out as JSON.
//!
//! A value of one game must be given only to the objects of that game. Anything else is a bug, and panics.

mod game;
mod game_type;
mod playing;
mod renderer;
mod replay;
mod state;
mod step;
mod value;

use std::any::Any;

pub use self::game::{AnyGame, Games};
pub(crate) use self::game_type::TypeOf;
pub use self::game_type::{GameType, JsonTypes, RecordType, StepValues};
pub(crate) use self::playing::BotOf;
pub use self::playing::{AnyBot, AnySession, AnySimulation, Resume, Subscription};
pub(crate) use self::renderer::RendererOf;
pub use self::renderer::{AnyRenderer, RendererType, Subject};
pub use self::replay::{
    AnyDivergence, AnyEntry, AnyMoment, AnyReceipt, AnyReplay, AnySeekIndex, Entries,
};
pub use self::state::{AnyState, Part};
pub use self::step::{AnyRecord, AnyStep, Sort};
pub use self::value::AnyValue;

fn typed<T: Any>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("a value of another game")
}
