//! A trip's streak, which grows with each floor further down, and its haul.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sunstone_engine::{Misfit, State, Tick};

use crate::content::building::Building;
use crate::content::kit::Charm;
use crate::systems::kit::charms;
use crate::systems::light::sunstone;
use crate::systems::live::Live;
use crate::systems::{Mine, Play};
use crate::values::item::{Item, Pile};
use crate::values::ore::Ore;
use crate::values::place::Depth;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trip {
    pub began: Tick,
    pub first: Depth,
    pub deepest: Depth,
    pub streak: u32,
    /// How much of each ore had ever been gained when it began.
    gained_before: BTreeMap<Ore, u64>,
}

/// What a trip came to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Haul {
    pub began: Tick,
    pub ended: Tick,
    pub first: Depth,
    pub deepest: Depth,
    /// All that was mined or found, whether or not it was carried home.
    pub ore: Pile,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trips {
    pub current: Option<Trip>,
    pub last: Option<Haul>,
    /// The time that resting has skipped, which is not time played.
    pub rested_ticks: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    TripBegan { depth: Depth, streak: u32 },
    TripDeepened { depth: Depth, streak: u32 },
    HaulCounted(Haul),
    Rested { ticks: u32 },
}

fn ore_gained(live: &Live) -> impl Iterator<Item = (Ore, u64)> {
    live.ledger
        .items
        .iter()
        .filter_map(|(item, account)| match *item {
            Item::Ore(ore) => Some((ore, account.gained)),
            _ => None,
        })
}

pub fn most_streak(state: &State<Mine>) -> u32 {
    let most = state
        .tuning()
        .discovery
        .as_ref()
        .map_or(0, |it| it.most_streak.get());
    most << u32::from(state.flags().journal.is_built(Building::Belfry))
}

/// What the streak adds to a node's ore, and to the chance of a relic.
pub fn bonus_percent(state: &State<Mine>) -> u32 {
    let (Some(trip), Some(tuning)) = (&state.live().trips.current, &state.tuning().discovery)
    else {
        return 0;
    };
    let plain = trip.streak.min(1_000) * tuning.streak_percent.get();
    plain * (100 + charms::percent(state, Charm::DeepBreath)) / 100
}

/// Only a floor that is reached by a shaft adds to the streak, and only once in a trip.
pub(crate) fn arrive(game: &mut Play<'_>, depth: Depth, is_by_shaft: bool) {
    let state = game.state();
    let Some(tuning) = &state.tuning().discovery else {
        return;
    };
    let most = most_streak(state);
    match &state.live().trips.current {
        None => {
            let has_supper = state.flags().journal.is_built(Building::Inn);
            let streak = (u32::from(has_supper) * tuning.inn_streak.get()).min(most);
            game.emit(Event::TripBegan { depth, streak });
        }
        Some(trip) if depth > trip.deepest => {
            let streak = trip.streak.saturating_add(is_by_shaft.into()).min(most);
            let embers = charms::percent(state, Charm::EmberHeart) * u32::from(is_by_shaft);
            game.emit(Event::TripDeepened { depth, streak });
            sunstone::top_up(game, embers);
        }
        Some(_) => {}
    }
}

/// Returns the haul of the trip under way.
pub fn haul(live: &Live, now: Tick) -> Option<Haul> {
    let trip = live.trips.current.as_ref()?;
    let since = |(ore, gained): (Ore, u64)| {
        let count = gained.saturating_sub(trip.gained_before.get(&ore).copied().unwrap_or(0));
        (ore.into(), u32::try_from(count).unwrap_or(u32::MAX))
    };
    Some(Haul {
        began: trip.began,
        ended: now,
        first: trip.first,
        deepest: trip.deepest,
        ore: ore_gained(live).map(since).collect(),
    })
}

pub(crate) fn end(game: &mut Play<'_>) {
    if let Some(haul) = haul(game.state().live(), game.now()) {
        game.emit(Event::HaulCounted(haul));
    }
}

pub(crate) fn note_rest(game: &mut Play<'_>, began: Tick) {
    if !game.state().tuning().is_classic() {
        game.emit(Event::Rested {
            ticks: game.now().since(began),
        });
    }
}

pub(crate) fn apply(live: &mut Live, tick: Tick, event: &Event) -> Result<(), Misfit> {
    let no_trip = || Misfit::new("no trip is under way");
    match *event {
        Event::TripBegan { depth, streak } => {
            let trip = Trip {
                began: tick,
                first: depth,
                deepest: depth,
                streak,
                gained_before: ore_gained(live).collect(),
            };
            Misfit::unless(
                live.trips.current.replace(trip).is_none(),
                "a trip is under way",
            )?;
        }
        Event::TripDeepened { depth, streak } => {
            let trip = live.trips.current.as_mut().ok_or_else(no_trip)?;
            (trip.deepest, trip.streak) = (depth, streak);
        }
        Event::HaulCounted(ref haul) => {
            live.trips.current.take().ok_or_else(no_trip)?;
            live.trips.last = Some(haul.clone());
        }
        Event::Rested { ticks } => {
            live.trips.rested_ticks = live.trips.rested_ticks.saturating_add(ticks.into())
        }
    }
    Ok(())
}
