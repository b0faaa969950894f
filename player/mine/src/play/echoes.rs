//! Finds, in the save's own log, the way that the miner last took down through this floor.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use sunstone_app::Play;
use sunstone_engine::{State, Tick};
use sunstone_mine::systems::miner::movement;
use sunstone_mine::systems::travel;
use sunstone_mine::values::geometry::TilePos;
use sunstone_mine::values::place::{Depth, Place};
use sunstone_mine::{Event, Mine};
use sunstone_store::{Archive, Error, Mark};

/// The last walk from each floor's ladder to its shaft, as far as the log has been read.
#[derive(Default)]
struct Crossings {
    read_to: Option<Mark>,
    ways: BTreeMap<Depth, Vec<TilePos>>,
    /// The floor that the log has got to, and the way walked there with its loops cut out.
    here: Option<(Depth, Vec<TilePos>)>,
}

impl Crossings {
    fn read(&mut self, log: &Archive, is_stopped: &AtomicBool) -> Result<(), Error> {
        let replay = log.replay::<Mine>()?;
        let steps: Box<dyn Iterator<Item = _>> = match self.read_to {
            Some(mark) => Box::new(replay.steps_after(mark)),
            None => Box::new(replay.steps()),
        };
        for entry in steps.take_while(|_| !is_stopped.load(Ordering::Relaxed)) {
            let entry = entry?;
            entry.step.events.iter().for_each(|it| self.note(it));
            self.read_to = Some(entry.end);
        }
        Ok(())
    }

    fn note(&mut self, event: &Event) {
        match (event, &mut self.here) {
            (&Event::Travel(travel::Event::FloorEntered { depth, at }), here) => {
                let left = here.replace((depth, vec![at]));
                self.ways.extend(left.filter(|(above, way)| {
                    above.below() == Some(depth) && way.len() > SHORTEST_WAY
                }));
            }
            (Event::Travel(travel::Event::ReturnedToBase { .. }), here) => *here = None,
            (Event::Movement(movement::Event::Moved { from, .. }), Some((_, way))) => {
                walk_to(way, from.tile())
            }
            _ => {}
        }
    }
}

/// A shorter one only came up the shaft and went back.
const SHORTEST_WAY: usize = 12;
/// No leg is longer, so only a forged log could ask for more.
const LONGEST_LEG_TILES: usize = 64;

fn walk_to(way: &mut Vec<TilePos>, end: TilePos) {
    for _ in 0..LONGEST_LEG_TILES {
        let Some(&last) = way.last().filter(|it| **it != end) else {
            return;
        };
        let next = last.offset((end.x - last.x).signum(), (end.y - last.y).signum());
        let joins = way
            .iter()
            .position(|it| it.distance_squared(next) <= 2)
            .unwrap_or(way.len());
        way.truncate(joins + 1);
        way.extend(Some(next).filter(|it| way.last() != Some(it)));
    }
}

/// The log is read on another thread, and each time only what is new.
#[derive(Default)]
pub struct Echoes {
    crossings: Crossings,
    reading: Option<JoinHandle<Crossings>>,
    /// The arrival that the last reading was for.
    arrived: Option<Tick>,
    is_stopped: Arc<AtomicBool>,
}

fn wanted_floor(state: &State<Mine>) -> Option<Depth> {
    let Place::Floor(depth) = state.live().place else {
        return None;
    };
    (depth.get() < state.flags().deepest
        && !state.live().guide.hides_echoes
        && !state.tuning().is_classic())
    .then_some(depth)
}

impl Echoes {
    pub(super) fn follow(&mut self, play: &Play<'_, Mine>) {
        if let Some(done) = self.reading.take_if(|it| it.is_finished()) {
            self.crossings = done.join().unwrap_or_default();
        }
        let (state, arrived) = (play.view().state, Some(play.view().state.live().arrived));
        if self.reading.is_none()
            && self.arrived != arrived
            && wanted_floor(state).is_some()
            && !play.state.is_throwaway
        {
            let (open, is_stopped) = (play.session.archive_later(), self.is_stopped.clone());
            let mut crossings = std::mem::take(&mut self.crossings);
            self.arrived = arrived;
            self.reading = Some(std::thread::spawn(move || {
                // An echo can be done without, and damage is reported by the save itself.
                _ = open().and_then(|log| crossings.read(&log, &is_stopped));
                crossings
            }));
        }
    }

    pub fn is_reading(&self) -> bool {
        self.reading.is_some()
    }

    pub fn way(&self, state: &State<Mine>) -> Option<&[TilePos]> {
        self.crossings
            .ways
            .get(&wanted_floor(state)?)
            .map(Vec::as_slice)
    }
}

impl Drop for Echoes {
    /// The save must not still be open to read once the game has left it.
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        _ = self.reading.take().map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_detour_that_comes_back_is_cut_out_of_the_way() {
        let mut way = vec![TilePos::new(0, 0)];
        for (x, y) in [(0, 3), (9, 3), (9, 6), (0, 3), (0, 6)] {
            walk_to(&mut way, TilePos::new(x, y));
        }
        assert!(
            way.iter().all(|it| it.x <= 1) && way.len() == 7 && way[6] == TilePos::new(0, 6),
            "{way:?}"
        );
    }
}
