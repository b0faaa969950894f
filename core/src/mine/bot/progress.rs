//! A bot that plays to get somewhere: it works the floors, trades, repairs elevators, clears
//! hazards and forges better tools.

use super::errand::{self, Errand};
use super::plan::Plan;
use super::{below, in_town};
use crate::mine::Mine;
use crate::mine::place::Place;
use crate::{Bot, Tick, Turn, View};

/// Everything it decides follows from the state, so it can pick up any save.
#[derive(Default)]
pub struct Progress {
    errand: Option<Errand>,
}

impl Bot<Mine> for Progress {
    fn turn(&mut self, view: View<'_, Mine>) -> Turn<Mine> {
        let live = view.state.live();
        if let Some(turn) = errand::bide(view) {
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
        let errand = errand.unwrap_or_else(|| {
            let plan = Plan::of(view.state);
            match live.place {
                Place::Base => in_town::choose(view, &plan),
                Place::Floor(depth) => below::choose(view, &plan, depth),
            }
        });
        self.errand.insert(errand).pursue(view)
    }
}
