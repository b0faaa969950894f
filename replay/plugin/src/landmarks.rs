//! What a timeline is marked with: where the player was, and what they achieved.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use sunstone_engine::Tick;
use sunstone_store::{Archive, Error};

use crate::describe::kind_and_details;
use crate::erased::{AnyGame, AnySeekIndex, AnyState, AnyStep, AnyValue};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Sort {
    /// The player came to a place, and stayed until the next.
    Place,
    Progress,
    Bookmark,
    Crash,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Landmark {
    pub tick: Tick,
    pub sort: Sort,
    pub label: String,
}

/// Collects landmarks as a log is folded.
pub struct Landmarks {
    game: &'static AnyGame,
    here: Option<AnyValue>,
    start: Tick,
    found: Vec<Landmark>,
}

impl Landmarks {
    /// Reads a whole log, and returns its index with its landmarks, bookmarks and crash in order.
    pub fn read(
        game: &'static AnyGame,
        log: Archive,
    ) -> Result<(Box<dyn AnySeekIndex>, Vec<Landmark>), Error> {
        let mut landmarks =
            Self::starting(game, game.replay(&log)?.genesis_state(), log.origin().tick);
        let index = game.seek_index(log, &mut |step, state| {
            landmarks.note(step, state);
            ControlFlow::Continue(())
        })?;
        let log = index.archive();
        log.bookmarks()
            .iter()
            .for_each(|it| landmarks.add(it.tick, Sort::Bookmark, it.label.clone()));
        log.crash()
            .iter()
            .for_each(|it| landmarks.add(it.tick, Sort::Crash, it.problem.clone()));
        Ok((index, landmarks.in_order()))
    }

    pub fn starting(game: &'static AnyGame, state: &dyn AnyState, start: Tick) -> Self {
        let mut landmarks = Self {
            game,
            here: None,
            start,
            found: Vec::new(),
        };
        landmarks.follow(state, start);
        landmarks
    }

    pub fn add(&mut self, tick: Tick, sort: Sort, label: String) {
        let tick = tick.max(self.start);
        self.found.push(Landmark { tick, sort, label });
    }

    fn follow(&mut self, state: &dyn AnyState, tick: Tick) {
        if !state.is_at(None, self.here.as_ref()) {
            // Drop a place that was entered and left in the same tick, since it was never drawn.
            let is_passed =
                |it: &mut Landmark| (it.sort, it.tick) == (Sort::Place, tick.max(self.start));
            self.found.pop_if(is_passed);
            self.here = state.place(None);
            let label = self.here.as_ref().map_or("none".to_owned(), AnyValue::text);
            self.add(tick, Sort::Place, label);
        }
    }

    /// Adds the landmarks of a step, given the state after it.
    pub fn note(&mut self, step: &dyn AnyStep, state: &dyn AnyState) {
        self.follow(state, step.tick());
        let is_shown = step.tick() >= self.start;
        for record in step
            .records()
            .filter(|it| is_shown && self.game.is_landmark(*it))
        {
            let (kind, details) = kind_and_details(&record.json().unwrap_or_default());
            self.add(step.tick(), Sort::Progress, format!("{kind} {details}"));
        }
    }

    pub fn in_order(mut self) -> Vec<Landmark> {
        self.found.sort_by_key(|it| (it.tick, it.sort));
        self.found
    }
}

/// Returns each place visited, with the ticks of arrival and departure.
pub fn stays(landmarks: &[Landmark], end: Tick) -> impl Iterator<Item = (&str, Tick, Tick)> {
    let places = landmarks.iter().filter(|it| it.sort == Sort::Place);
    let departures = places.clone().skip(1).map(|it| it.tick).chain([end]);
    (places.zip(departures)).map(|(place, left)| (place.label.as_str(), place.tick, left))
}
