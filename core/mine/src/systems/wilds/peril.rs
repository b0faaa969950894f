//! What the miner can walk into: traps, pressure plates, seedbeds and a creature's sight. After each step the next encounter is
//! predicted and given a timer, so nothing is checked tick by tick.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, Misfit, State, Tick, View};

use super::health::{self, Harm};
use super::{creature, device, puzzle, weather};
use crate::content::feature::Feature;
use crate::systems::floor::terrain::Terrain;
use crate::systems::live::{Live, floor_time};
use crate::systems::{Mine, Play};
use crate::values::context::Spoil;
use crate::values::geometry::TilePos;

/// How far ahead to predict for a miner who stands still: the longest immunity or drowsiness, plus
/// the longest cycle of spikes or of a patrol.
const STILL_TICKS: u32 = health::WAKING_TICKS + creature::DROWSY_TICKS + creature::BEAT_TICKS;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    PerilForeseen { in_ticks: Option<u32> },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Thrust {
    Down,
    Warning,
    Up,
}

/// Returns the state of spikes. They follow their dungeon's clock, with phases a third of a cycle apart, and stay down
/// once its monster has fallen.
pub fn spikes(state: &State<Mine>, now: Tick, phase: u8) -> Thrust {
    let period = u64::from(state.tuning().wilds.combat.spike_seconds.ticks());
    let tenths = (floor_time(state, now) % period + period * u64::from(3 - phase % 3) / 3) % period
        * 10
        / period;
    match tenths {
        _ if !is_armed(state.live()) => Thrust::Down,
        0..5 => Thrust::Down,
        5..7 => Thrust::Warning,
        _ => Thrust::Up,
    }
}

fn is_armed(live: &Live) -> bool {
    live.dungeon().is_some_and(|it| it.is_thriving())
}

/// How near a creature must be to notice the miner. An ember's smoke keeps them off.
fn notice_range(state: &State<Mine>) -> Hundredths {
    let percent = 100u32.saturating_sub(health::temper_percent(state, Spoil::Ember));
    state
        .tuning()
        .wilds
        .combat
        .notice_tiles
        .get()
        .scaled((percent * weather::notice_percent(state)).into(), 10_000)
}

enum Peril {
    Spikes,
    Snare(TilePos),
    Plate(TilePos),
    Noticed(u32),
    /// A seedbed, with its gate.
    Bed(TilePos, TilePos),
    LeftTheBeds,
}

fn peril_at(
    state: &State<Mine>,
    terrain: &Terrain<'_>,
    range: Hundredths,
    now: Tick,
) -> Option<Peril> {
    let live = state.live();
    let miner = live.body.position(now);
    let at = miner.tile();
    let (is_in_the_air, bed) = (live.venture.lands.is_some(), live.venture.attempt.bed);
    match terrain.feature(at).filter(|_| !is_in_the_air) {
        _ if live.has_fallen() => None,
        Some(Feature::Seedbed { gate }) if bed != Some(at) && !terrain.is_used(gate) => {
            Some(Peril::Bed(at, gate))
        }
        _ if bed.is_some_and(|it| it != at || is_in_the_air) => Some(Peril::LeftTheBeds),
        Some(Feature::Spikes { phase })
            if now >= live.wilds.vigour.shielded_until
                && spikes(state, now, phase) == Thrust::Up =>
        {
            Some(Peril::Spikes)
        }
        Some(Feature::Snare) if is_armed(live) && !terrain.is_used(at) => Some(Peril::Snare(at)),
        Some(Feature::Plate { .. }) if !terrain.is_used(at) => Some(Peril::Plate(at)),
        _ => {
            let mut present = live.wilds.creatures.present.iter();
            present
                .find(|it| it.notices(state, now, miner, terrain, range))
                .map(|it| Peril::Noticed(it.id))
        }
    }
}

fn next(view: View<'_, Mine>) -> Option<Tick> {
    let (leg, terrain, range) = (
        view.state.live().body.leg,
        Terrain::here(view),
        notice_range(view.state),
    );
    let ticks = if leg.is_moving() {
        leg.since.after(leg.ticks).since(view.now)
    } else {
        STILL_TICKS
    };
    let mut ahead = (0..=ticks).map(|it| view.now.after(it));
    ahead.find(|&tick| peril_at(view.state, &terrain, range, tick).is_some())
}

/// Predicts the next encounter, and records it if it has changed. It runs at the end of every step.
pub(crate) fn predict_next(game: &mut Play<'_>) {
    if !game.state().live().place.is_outside() {
        return;
    }
    let due = next(game.view());
    if due != game.state().live().wilds.peril {
        game.emit(Event::PerilForeseen {
            in_ticks: due.map(|due| due.since(game.now())),
        });
    }
}

pub(crate) fn meet(game: &mut Play<'_>) {
    let (damage, range) = (
        game.state().tuning().wilds.combat.trap_damage.get(),
        notice_range(game.state()),
    );
    loop {
        let peril = peril_at(game.state(), &Terrain::here(game.view()), range, game.now());
        match peril {
            Some(Peril::Spikes) => health::hurt(game, damage, Harm::Spikes),
            Some(Peril::Snare(at)) => {
                game.emit(device::Event::SnareSprung { at });
                health::hurt(game, damage, Harm::Snare);
            }
            Some(Peril::Plate(at)) => device::press(game, at),
            Some(Peril::Noticed(id)) => creature::startle(game, id),
            Some(Peril::Bed(at, gate)) => puzzle::tread(game, at, gate),
            Some(Peril::LeftTheBeds) => puzzle::give_up(game),
            None => return,
        }
    }
}

pub(crate) fn apply(
    live: &mut Live,
    tick: Tick,
    &Event::PerilForeseen { in_ticks }: &Event,
) -> Result<(), Misfit> {
    live.wilds.peril = in_ticks.map(|ticks| tick.after(ticks));
    Misfit::unless(live.place.is_outside(), "there is no peril there")
}
