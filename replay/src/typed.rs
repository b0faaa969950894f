//! The mine's own types, from the tool's erased ones. Going through those keeps the store from being
//! compiled for the mine a second time.

use std::any::Any;

use anyhow::Result;
use sunstone_engine::{Game, State, Step, Tick};
use sunstone_mine::Mine;
use sunstone_plugin::erased::{AnyGame, AnyReplay, AnyState};

pub fn mine() -> Result<&'static AnyGame> {
    sunstone_tool::games::all().named(Mine::NAME)
}

fn downcast<T: Clone + 'static>(value: &dyn Any) -> T {
    value
        .downcast_ref::<T>()
        .expect("it comes from the mine's plugin")
        .clone()
}

pub fn state(state: &dyn AnyState) -> State<Mine> {
    downcast(state)
}

pub fn state_at(replay: &dyn AnyReplay<'_>, tick: Tick) -> Result<State<Mine>> {
    Ok(state(&*replay.state_at(tick)?))
}

pub fn steps<'a>(replay: &dyn AnyReplay<'a>) -> impl Iterator<Item = Result<Step<Mine>>> + use<'a> {
    replay.steps().map(|entry| Ok(downcast(&*entry?.step)))
}
