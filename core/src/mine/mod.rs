//! The mine: a cozy, endless descent. Each system keeps its state, events, rules and apply in its
//! own file, and this one only routes between them.

#![allow(
    missing_docs,
    reason = "this module is for the sibling crates, not a public API"
)]

#[macro_use]
mod encoding;

pub mod backpack;
pub mod base;
pub mod bot;
pub mod channel;
pub mod flags;
pub mod floor;
pub mod generator;
pub mod geometry;
pub mod grid;
pub mod input;
mod invariants;
pub mod item;
pub mod light;
pub mod live;
pub mod movement;
pub mod pickaxe;
pub mod place;
pub mod prompt;
#[cfg(test)]
mod tests;
pub mod travel;
pub mod tuning;

use serde::{Deserialize, Serialize};

use self::flags::Flags;
use self::floor::cache::FloorCache;
use self::floor::mask::Mask;
use self::input::{Input, Refusal};
use self::light::{sunstone, survey};
use self::live::Live;
use self::place::Place;
use self::tuning::Tuning;
use crate::{Emitter, Game, Masks, Misfit, State, Tick, View};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mine;

/// What every rule of the mine is handed.
type Play<'a> = Emitter<'a, Mine>;

events_by_system! {
    /// Something that happened in the mine.
    Event {
        Progress(flags::Event),
        Movement(movement::Event),
        Pickaxe(pickaxe::Event),
        Backpack(backpack::Event),
        Sunstone(sunstone::Event),
        Survey(survey::Event),
        Travel(travel::Event),
        Channel(channel::Event),
    }
}

/// Timers that are due in the same tick run in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    Opening,
    LegEnds,
    SwingLands,
    SwingEnds,
    Survey,
    SunstoneDims,
    ChannelCompletes,
}

impl Game for Mine {
    const NAME: &'static str = "mine";

    type Tuning = Tuning;
    type Input = Input;
    type Refusal = Refusal;
    type Timer = Timer;
    type Event = Event;
    type Live = Live;
    type Flags = Flags;
    type Place = Place;
    type Mask = Mask;
    type Cache = FloorCache;

    fn start(tuning: &Tuning) -> Live {
        Live::new(tuning)
    }

    fn on_input(game: &mut Play<'_>, input: &Input) -> Result<(), Refusal> {
        // Steering is remembered through a swing, and letting go of a key disturbs nothing.
        if !matches!(input, Input::Walk(_) | Input::Stop) && game.state().live().is_locked() {
            return Err(Refusal::Busy);
        }
        if !matches!(input, Input::Stop | Input::Return | Input::CancelReturn) {
            channel::interrupt(game);
        }
        match *input {
            Input::Walk(direction) => movement::steer(game, Some(direction)),
            Input::Stop => movement::steer(game, None),
            Input::Swing => pickaxe::swing(game),
            Input::PickUp => backpack::pick_up(game),
            Input::Drop { item, count } => backpack::drop_items(game, item, count),
            Input::Descend => travel::descend(game),
            Input::Ascend => travel::ascend(game),
            Input::Return => channel::begin(game),
            Input::CancelReturn => channel::cancel(game),
            Input::StoreAll => base::store_all(game),
            Input::Repair => base::repair(game),
        }
    }

    fn next_timer(state: &State<Self>) -> Option<(Tick, Timer)> {
        let live = state.live();
        let deadlines = [
            (live.expeditions == 0).then_some((Tick(0), Timer::Opening)),
            live.body.leg.deadline(),
            live.swing.map(pickaxe::Swing::deadline),
            live.survey.deadline(),
            live.sunstone.deadline(&state.tuning().sunstone),
            live.channel.deadline(),
        ];
        deadlines.into_iter().flatten().min()
    }

    fn on_timer(game: &mut Play<'_>, timer: &Timer) {
        match timer {
            Timer::Opening => travel::begin_expedition(game),
            Timer::LegEnds => movement::carry_on(game),
            Timer::SwingLands => pickaxe::land(game),
            Timer::SwingEnds => pickaxe::recover(game),
            Timer::Survey => survey::record(game),
            Timer::SunstoneDims => sunstone::dim(game),
            Timer::ChannelCompletes => channel::complete(game),
        }
    }

    fn apply(
        live: &mut Live,
        masks: &mut Masks<Self>,
        tick: Tick,
        event: &Event,
    ) -> Result<(), Misfit> {
        match event {
            Event::Progress(_) => Ok(()),
            Event::Movement(event) => movement::apply(live, tick, event),
            Event::Pickaxe(event) => pickaxe::apply(live, masks, tick, event),
            Event::Backpack(event) => backpack::apply(live, masks, event),
            Event::Sunstone(event) => sunstone::apply(live, tick, event),
            Event::Survey(event) => survey::apply(live, masks, tick, event),
            Event::Travel(event) => travel::apply(live, masks, tick, event),
            Event::Channel(event) => channel::apply(live, tick, event),
        }
    }

    fn is_progression(event: &Event) -> bool {
        matches!(event, Event::Progress(_))
    }

    fn progress(flags: &mut Flags, event: &Event) -> Result<(), Misfit> {
        match event {
            Event::Progress(event) => flags.apply(event),
            _ => Ok(()),
        }
    }

    fn place(live: &Live, event: Option<&Event>) -> Option<Place> {
        let elsewhere = match event {
            Some(Event::Travel(event)) => event.depth(),
            Some(Event::Progress(event)) => event.depth(),
            _ => None,
        };
        Some(elsewhere.map_or(live.place, Place::Floor))
    }

    fn check_invariants(view: View<'_, Self>) -> Result<(), Misfit> {
        invariants::check(view)
    }
}
