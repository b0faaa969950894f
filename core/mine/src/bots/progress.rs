//! A bot that plays for progress: it mines, trades, repairs elevators, clears hazards, forges better tools, and now and
//! then goes out to the Wilds.

use sunstone_engine::{Bot, Tick, Turn, View};

use super::errand::{self, Errand};
use super::outing::{self, Outing};
use super::plan::Plan;
use super::{below, fighting, in_town};
use crate::systems::Mine;
use crate::systems::input::Input;
use crate::systems::wilds::{self, WildsInput, health};
use crate::values::place::Place;

const MINUTE: u32 = 60 * Tick::PER_SECOND;

/// All that it needs to know is in the state, so it can pick up any save.
#[derive(Default)]
pub struct Progress {
    errand: Option<Errand>,
    /// An errand that it does not stop to fight on.
    flight: Option<Errand>,
    outing: Option<Outing>,
    last_outing: Option<Tick>,
    /// If set, it goes to the Wilds at once, and again after this many minutes in the mine.
    restless_minutes: Option<u32>,
}

impl Progress {
    /// One that goes out to the Wilds at once, and after nearly every expedition. The usual one
    /// waits until it has cleared a hazard, and then goes every two hours.
    pub fn adventurous() -> Self {
        Self::restless(4)
    }

    pub(super) fn restless(minutes: u32) -> Self {
        Self {
            restless_minutes: Some(minutes),
            ..Self::default()
        }
    }

    fn is_outing_due(&self, view: View<'_, Mine>) -> bool {
        let flags = view.state.flags();
        let has_waited = |minutes| {
            self.last_outing
                .is_none_or(|last| view.now.since(last) >= minutes * MINUTE)
        };
        let is_time = self
            .restless_minutes
            .map_or(!flags.clearances.is_empty() && has_waited(120), has_waited);
        wilds::is_open(view.state) && (is_time || flags.invasion.is_some())
    }

    fn choose(&mut self, view: View<'_, Mine>) -> Errand {
        let place = view.state.live().place;
        if self
            .outing
            .take_if(|it| it.has_left && !place.is_outside())
            .is_some()
        {
            self.last_outing = Some(view.now);
        }
        if place.is_outside() || (place == Place::Base && self.outing.is_some()) {
            return self.outing.get_or_insert_default().choose(view);
        }
        let plan = Plan::of(view.state);
        if let Place::Floor(depth) = place {
            return below::choose(view, &plan, depth);
        }
        match outing::tempering(view).or_else(|| in_town::chore(view, &plan)) {
            Some(errand) => errand,
            None if self.is_outing_due(view) => self.outing.get_or_insert_default().choose(view),
            None => in_town::go_down(view, &plan),
        }
    }
}

impl Bot<Mine> for Progress {
    fn turn(&mut self, view: View<'_, Mine>) -> Turn<Mine> {
        let live = view.state.live();
        if live.has_fallen() {
            let wilds_input = health::resurrection_point(live)
                .map_or(WildsInput::CallRescue, |_| WildsInput::WakeAtCamp);
            (self.errand, self.flight) = (None, None);
            return Turn {
                input: Some(Input::Wilds(wilds_input)),
                wait_ticks: Tick::PER_SECOND,
            };
        }
        if let Some(turn) = errand::wait_for_action(view) {
            return turn;
        }
        self.flight = (self.flight.take().filter(|it| it.still_stands(view)))
            .or_else(|| self.outing.as_ref()?.flight(view));
        let fleeing = self.flight.as_mut().map(|it| it.pursue(view));
        if let Some(turn) = fleeing.or_else(|| fighting::turn(view)) {
            self.errand = None;
            return turn;
        }
        if live.channel.is_open() {
            return Turn {
                input: None,
                wait_ticks: Tick::PER_SECOND / 2,
            };
        }
        let errand = self
            .errand
            .take()
            .filter(|errand| errand.still_stands(view));
        let errand = errand.unwrap_or_else(|| self.choose(view));
        self.errand.insert(errand).pursue(view)
    }
}
