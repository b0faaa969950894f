//! What the miner can walk into: traps, pressure plates and a creature's notice. After each step
//! the next such meeting is worked out and made a deadline, so nothing is checked tick by tick.

use serde::{Deserialize, Serialize};

use super::health::{self, Harm};
use super::lair::Spoil;
use super::{creature, device};
use crate::mine::floor::Feature;
use crate::mine::floor::terrain::Terrain;
use crate::mine::geometry::TilePos;
use crate::mine::live::{Live, floor_time};
use crate::mine::{Mine, Play};
use crate::{Hundredths, Misfit, State, Tick, View};

/// A miner who keeps still and meets nothing in this long never will: the longest shield or
/// drowsiness, and then the longest round of spikes or of pacing.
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

/// Spikes go by their dungeon's clock, a third of a round apart, and lie still once its monster has fallen.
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
        .scaled(percent.into(), 100)
}

enum Peril {
    Spikes,
    Snare(TilePos),
    Plate(TilePos),
    Noticed(u32),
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
    match terrain.feature(at) {
        _ if live.has_fallen() => None,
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
                .find(|it| it.notices(now, miner, terrain, range))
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

/// Ends every step.
pub(in crate::mine) fn foresee(game: &mut Play<'_>) {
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

pub(in crate::mine) fn meet(game: &mut Play<'_>) {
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
            None => return,
        }
    }
}

pub(in crate::mine) fn apply(
    live: &mut Live,
    tick: Tick,
    &Event::PerilForeseen { in_ticks }: &Event,
) -> Result<(), Misfit> {
    live.wilds.peril = in_ticks.map(|ticks| tick.after(ticks));
    Misfit::unless(live.place.is_outside(), "there is no peril there")
}
