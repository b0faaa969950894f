//! What a timeline is marked with: where the player was, and what they achieved.

use sunstone_core::{Record, State, Step, Tick};

use super::Inspect;
use super::readable::{kind_and_details, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    /// The player came to a place, and stayed until the next.
    Place,
    Progress,
    Bookmark,
    Crash,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Landmark {
    pub tick: Tick,
    pub sort: Sort,
    pub label: String,
}

/// Gathers them as a log is folded.
pub struct Landmarks<G: Inspect> {
    here: Option<G::Place>,
    start: Tick,
    found: Vec<Landmark>,
}

impl<G: Inspect> Landmarks<G> {
    pub fn starting(state: &State<G>, start: Tick) -> Self {
        let mut landmarks = Self {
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

    fn follow(&mut self, state: &State<G>, tick: Tick) {
        let here = G::place(state.live(), None);
        if here != self.here {
            // A place that was left in the tick that it was come to was never seen.
            let is_passed =
                |it: &mut Landmark| (it.sort, it.tick) == (Sort::Place, tick.max(self.start));
            self.found.pop_if(is_passed);
            self.add(tick, Sort::Place, words(&here));
            self.here = here;
        }
    }

    /// Takes a step, and the state after it.
    pub fn note(&mut self, step: &Step<G>, state: &State<G>) {
        self.follow(state, step.tick);
        let is_shown = step.tick >= self.start;
        for event in step
            .events
            .iter()
            .filter(|it| is_shown && G::is_landmark(it))
        {
            let (kind, details) = kind_and_details(&Record::<G>::Event(event.clone()));
            self.add(step.tick, Sort::Progress, format!("{kind} {details}"));
        }
    }

    pub fn in_order(mut self) -> Vec<Landmark> {
        self.found.sort_by_key(|it| (it.tick, it.sort));
        self.found
    }
}

/// Each place with the ticks that the player came and left at.
pub fn stays(landmarks: &[Landmark], end: Tick) -> impl Iterator<Item = (&str, Tick, Tick)> {
    let places = landmarks.iter().filter(|it| it.sort == Sort::Place);
    let departures = places.clone().skip(1).map(|it| it.tick).chain([end]);
    (places.zip(departures)).map(|(place, left)| (place.label.as_str(), place.tick, left))
}
