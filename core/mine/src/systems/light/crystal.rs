//! The resonance crystal, which marks on the map the walls that hide something.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Masks, Misfit, Tick};

use crate::systems::floor::terrain::Terrain;
use crate::systems::input::{Refusal, require};
use crate::systems::live::Live;
use crate::systems::miner::reach;
use crate::systems::miner::task::{self, Chore};
use crate::systems::{Mine, Play, Timer};
use crate::values::geometry::TilePos;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crystal {
    /// Where it lies, if it is not in its slot.
    pub at: Option<TilePos>,
    /// When the scan under way began, and when it will end.
    pub scan: Option<(Tick, Tick)>,
    pub ready: Tick,
}

impl Crystal {
    pub(crate) fn deadline(self) -> Option<(Tick, Timer)> {
        self.scan.map(|(_, ends)| (ends, Timer::ScanCompletes))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    CrystalPlaced {
        at: TilePos,
    },
    ScanBegan {
        ticks: u32,
    },
    ScanCompleted {
        found: Vec<TilePos>,
        cooldown_ticks: u32,
    },
    /// The crystal went back to its slot. A scan under way is cancelled, with no cooldown.
    CrystalStowed,
}

/// Puts the crystal on the ground in front of the miner, or else at their feet, or else beside
/// them, avoiding markers and piles.
pub(crate) fn place(game: &mut Play<'_>) -> Result<(), Refusal> {
    let view = game.view();
    let live = view.state.live();
    live.underground()?;
    require(live.crystal.at.is_none(), Refusal::NotCarried)?;
    require(view.now >= live.crystal.ready, Refusal::CoolingDown)?;
    let terrain = Terrain::here(view);
    let underfoot = reach::underfoot(view);
    let has_something = |at: &TilePos| {
        (terrain.mask)
            .is_some_and(|mask| mask.markers.contains_key(at) || mask.loot.contains_key(at))
    };
    // Version 1 of the rules did not check whether the tile was occupied.
    let is_taken = |at: &TilePos| view.state.rules() >= 2 && has_something(at);
    let mut choices = reach::ahead(view)
        .chain([underfoot])
        .chain(underfoot.sides());
    let at = choices
        .find(|at| terrain.is_open(*at) && !is_taken(at))
        .unwrap_or(underfoot);
    let ticks = view.state.tuning().crystal.place_seconds.ticks();
    task::begin(game, Chore::PlacingCrystal, ticks);
    game.emit(Event::CrystalPlaced { at });
    Ok(())
}

pub(crate) fn begin_scan(game: &mut Play<'_>) {
    game.emit(Event::ScanBegan {
        ticks: game.state().tuning().crystal.scan_seconds.ticks(),
    });
}

pub(crate) fn complete_scan(game: &mut Play<'_>) {
    let (terrain, tuning) = (Terrain::here(game.view()), &game.state().tuning().crystal);
    let Some(centre) = game.state().live().crystal.at else {
        return;
    };
    let found = terrain.hidden_near(centre, tuning.radius.get());
    let event = Event::ScanCompleted {
        found: found.collect(),
        cooldown_ticks: tuning.cooldown_seconds.ticks(),
    };
    game.emit(event);
}

pub(crate) fn take(game: &mut Play<'_>) -> Result<(), Refusal> {
    reach::nearest(game.view(), game.state().live().crystal.at)?;
    recall(game);
    Ok(())
}

/// Brings it back to its slot, from wherever it lies.
pub(crate) fn recall(game: &mut Play<'_>) {
    if game.state().live().crystal.at.is_some() {
        game.emit(Event::CrystalStowed);
    }
}

pub(crate) fn apply(
    live: &mut Live,
    masks: &mut Masks<Mine>,
    tick: Tick,
    event: &Event,
) -> Result<(), Misfit> {
    let is_placing = matches!(event, Event::CrystalPlaced { .. });
    Misfit::unless(
        live.crystal.at.is_some() != is_placing,
        "the crystal is not there",
    )?;
    match *event {
        Event::CrystalPlaced { at } => live.crystal.at = Some(at),
        Event::ScanBegan { ticks } => live.crystal.scan = Some((tick, tick.after(ticks))),
        Event::ScanCompleted {
            ref found,
            cooldown_ticks,
        } => {
            live.mask(masks)?.scanned.extend(found);
            (live.crystal.scan, live.crystal.ready) = (None, tick.after(cooldown_ticks));
        }
        Event::CrystalStowed => (live.crystal.at, live.crystal.scan) = (None, None),
    }
    Ok(())
}
