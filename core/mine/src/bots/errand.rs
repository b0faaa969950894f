//! An errand: walking somewhere and sending one input there, with human-like delays and stray key presses.

use sunstone_engine::{Turn, View};

use super::Route;
use crate::content::feature::Feature;
use crate::systems::Mine;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::Input;
use crate::systems::miner::{pickaxe, reach};
use crate::systems::travel::channel::Channel;
use crate::systems::wilds::peril::{self, Thrust};
use crate::systems::wilds::{WildsInput, device, jump};
use crate::values::geometry::{Direction, TilePos};
use crate::values::place::Place;

/// A human-like pause between one action and the next.
const REACTION_TICKS: u32 = 8;
/// How often a straight walk is interrupted by a key that was not needed.
const WOBBLE_PERCENT: u32 = 80;

const CROSSING_TICKS: u32 = 40;

pub struct Errand {
    place: Place,
    /// Where to go, unless it can be done on the spot.
    target: Option<(TilePos, Route)>,
    /// The input to send on arrival. With `None`, arriving completes the errand.
    input: Option<Input>,
    is_done: bool,
}

impl Errand {
    pub fn at(view: View<'_, Mine>, at: TilePos, input: Input) -> Self {
        Self {
            target: Some((at, Route::across(view, at.sides()))),
            ..Self::here(view, input)
        }
    }

    pub fn beside(view: View<'_, Mine>, at: TilePos) -> Self {
        Self {
            input: None,
            ..Self::at(view, at, Input::Stop)
        }
    }

    pub fn onto(view: View<'_, Mine>, at: TilePos) -> Self {
        Self {
            target: Some((at, Route::across(view, [at]))),
            input: None,
            ..Self::here(view, Input::Stop)
        }
    }

    pub fn here(view: View<'_, Mine>, input: Input) -> Self {
        Self {
            place: view.state.live().place,
            target: None,
            input: Some(input),
            is_done: false,
        }
    }

    /// Whether the errand is still to be done. A swing repeats until its target is gone, and any
    /// other input is sent once.
    pub fn still_stands(&self, view: View<'_, Mine>) -> bool {
        let is_wanted = self.target.as_ref().is_none_or(|(at, route)| {
            route.steps_from(reach::underfoot(view)).is_some()
                && !(self.input == Some(Input::Swing) && Terrain::here(view).is_open(*at))
        });
        self.place == view.state.live().place && !self.is_done && is_wanted
    }

    pub fn pursue(&mut self, view: View<'_, Mine>) -> Turn<Mine> {
        let body = &view.state.live().body;
        let turn = |input, wait_ticks| Turn {
            input: Some(input),
            wait_ticks,
        };
        if let Some((at, route)) = &self.target {
            if let Some((direction, wait_ticks)) = route.steer(view) {
                return match view.state.live().place.lair() {
                    Some(_) => tread(view, direction),
                    None => walk(view, direction, wait_ticks),
                };
            }
            if let Some((direction, onto)) = route.leap(view) {
                return leap(view, direction, onto);
            }
            let standing = reach::underfoot(view);
            let is_aimed = match self.input {
                Some(Input::Swing) => pickaxe::target(view) == *at,
                Some(Input::LayPlank) => standing.toward(body.facing) == *at,
                Some(Input::Wilds(WildsInput::Handle)) => {
                    !device::in_reach(view).is_ok_and(|it| it.0 != *at)
                }
                _ => true,
            };
            match Direction::of(at.x - standing.x, at.y - standing.y) {
                Some(toward) if !is_aimed && body.heading != Some(toward) => {
                    return turn(Input::Walk(toward), 3);
                }
                _ if body.heading.is_some() => return turn(Input::Stop, 3),
                _ => {}
            }
        }
        // Outside the gate things change while it walks, so it replans after each swing and rechecks each input.
        let is_outside = view.state.live().place.is_outside();
        self.is_done = is_outside || self.input != Some(Input::Swing);
        // A return that a vent has cancelled cannot begin again at once.
        let is_in_doubt =
            is_outside || matches!(view.state.live().channel, Channel::Cooling { .. });
        let input = self
            .input
            .filter(|it| !is_in_doubt || view.would_refuse(it).is_none());
        Turn {
            input,
            wait_ticks: REACTION_TICKS,
        }
    }
}

fn walk(view: View<'_, Mine>, direction: Direction, wait_ticks: u32) -> Turn<Mine> {
    if view.state.live().body.heading != Some(direction) {
        return Turn {
            input: Some(Input::Walk(direction)),
            wait_ticks,
        };
    }
    let mut dice = view.state.seed().dice("bot/wobble", &[view.now.0]);
    if !dice.chance(WOBBLE_PERCENT) {
        return Turn {
            input: None,
            wait_ticks,
        };
    }
    let aside = Direction::ALL[(direction as usize + if dice.chance(50) { 1 } else { 7 }) % 8];
    Turn {
        input: Some(Input::Walk(aside)),
        wait_ticks: 3 + dice.below(3),
    }
}

/// In a dungeon it takes short steps, and waits at spikes that would be up before it was across.
fn tread(view: View<'_, Mine>, direction: Direction) -> Turn<Mine> {
    let (terrain, here) = (Terrain::here(view), reach::underfoot(view));
    let is_coming = |at| match terrain.feature(at) {
        Some(Feature::Spikes { phase }) => [0, CROSSING_TICKS]
            .iter()
            .any(|&ticks| peril::spikes(view.state, view.now.after(ticks), phase) == Thrust::Up),
        _ => false,
    };
    let can_wait = terrain
        .feature(here)
        .is_none_or(|it| !matches!(it, Feature::Spikes { .. }));
    let heading = Some(direction).filter(|_| !(can_wait && is_coming(here.toward(direction))));
    head(view, heading)
}

/// Runs up to a gap, and jumps once that would clear it and no spikes would be up on landing.
fn leap(view: View<'_, Mine>, direction: Direction, onto: TilePos) -> Turn<Mine> {
    let (terrain, body) = (Terrain::here(view), &view.state.live().body);
    let lands = jump::plan(view)
        .carry(body.position(view.now), jump::TICKS)
        .tile();
    let is_risky = |at| match terrain.feature(at) {
        Some(Feature::Spikes { phase }) => [30u32, 55]
            .iter()
            .any(|&it| peril::spikes(view.state, view.now.after(it), phase) == Thrust::Up),
        _ => false,
    };
    let can_wait = !matches!(
        terrain.feature(reach::underfoot(view)),
        Some(Feature::Spikes { .. })
    );
    if body.heading == Some(direction)
        && lands.distance_squared(onto) <= 1
        && !(can_wait && is_risky(lands))
    {
        return Turn {
            input: Some(Input::Wilds(WildsInput::Jump)),
            wait_ticks: 1,
        };
    }
    head(view, Some(direction))
}

/// Walks that way, or stops for `None`, and takes its next turn very soon.
pub fn head(view: View<'_, Mine>, heading: Option<Direction>) -> Turn<Mine> {
    let is_new = view.state.live().body.heading != heading;
    Turn {
        input: is_new.then(|| heading.map_or(Input::Stop, Input::Walk)),
        wait_ticks: 4,
    }
}

/// Waits for a swing, a jump or a task to end. During a swing it may press and release a direction, as a person does.
pub fn wait_for_action(view: View<'_, Mine>) -> Option<Turn<Mine>> {
    let live = view.state.live();
    if let Some(task) = live.task {
        return Some(Turn {
            input: None,
            wait_ticks: task.ends.since(view.now),
        });
    }
    if let Some(lands) = live.venture.lands {
        return Some(Turn {
            input: live.body.heading.map(|_| Input::Stop),
            wait_ticks: lands.since(view.now),
        });
    }
    let swing = live.swing?;
    let leans = view
        .state
        .seed()
        .dice("bot/lean", &[swing.began.0])
        .chance(WOBBLE_PERCENT);
    Some(match live.body.heading {
        None if leans && !swing.landed => Turn {
            input: Some(Input::Walk(live.body.facing)),
            wait_ticks: swing.lands().since(view.now),
        },
        heading => Turn {
            input: heading.map(|_| Input::Stop),
            wait_ticks: swing.ends().since(view.now),
        },
    })
}
