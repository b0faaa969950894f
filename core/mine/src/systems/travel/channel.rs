//! The return channel: stand still for a few seconds, and be back at the base.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Misfit, Tick, View};

use crate::content::kit::Charm;
use crate::content::scenery::Dressing;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::{Refusal, require};
use crate::systems::kit::charms;
use crate::systems::live::{Live, floor_time};
use crate::systems::miner::movement;
use crate::systems::wilds::passage;
use crate::systems::{Mine, Play, Timer, travel};
use crate::values::geometry::TilePos;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Ready,
    /// With `scalded`, a vent nearby will burst at that tick, before the channel completes.
    Open {
        began: Tick,
        completes: Tick,
        scalded: Option<Tick>,
    },
    /// The cooldown after a cancel. It ends at `until`, with no event.
    Cooling {
        until: Tick,
    },
}

impl Channel {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open { .. })
    }

    pub(crate) fn deadline(self) -> Option<(Tick, Timer)> {
        match self {
            Self::Open {
                scalded: Some(burst),
                ..
            } => Some((burst, Timer::VentBursts)),
            Self::Open { completes, .. } => Some((completes, Timer::ChannelCompletes)),
            Self::Ready | Self::Cooling { .. } => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    ChannelBegan {
        ticks: u32,
        burst_in_ticks: Option<u32>,
    },
    ChannelCancelled {
        by_vent: bool,
        cooldown_ticks: u32,
    },
    ChannelCompleted,
}

pub(crate) fn begin(game: &mut Play<'_>) -> Result<(), Refusal> {
    let live = game.state().live();
    match live.channel {
        Channel::Open { .. } => return Err(Refusal::NoChange),
        Channel::Cooling { until } if game.now() < until => return Err(Refusal::CoolingDown),
        Channel::Ready | Channel::Cooling { .. } => {}
    }
    movement::check_footing(game.view())?;
    movement::halt(game);
    let plain = game.state().tuning().expedition.return_seconds.ticks();
    let ticks = (plain * (100 - charms::percent(game.state(), Charm::HomingPin)) / 100).max(1);
    let burst_in_ticks = next_burst(game.view()).filter(|&burst| burst < ticks);
    game.emit(Event::ChannelBegan {
        ticks,
        burst_in_ticks,
    });
    Ok(())
}

/// Returns the ticks since a vent last burst. Vents follow their floor's clock, each with its own offset, and a burst
/// that interrupts nothing is not logged.
pub fn ticks_since_burst(view: View<'_, Mine>, vent: TilePos) -> u32 {
    let period = u64::from(view.state.tuning().expedition.vent_seconds.ticks());
    let lead = u64::from((vent.x + vent.y).unsigned_abs()) * 7;
    ((floor_time(view.state, view.now) % period + lead) % period) as u32
}

/// How long until a vent near the miner bursts.
fn next_burst(view: View<'_, Mine>) -> Option<u32> {
    let (tuning, floor) = (&view.state.tuning().expedition, Terrain::here(view).floor);
    let miner = view.state.live().body.position(view.now);
    let is_near = |at: &TilePos| miner.is_within(tuning.vent_radius.get(), at.centre());
    let vents = floor
        .dressing
        .iter()
        .filter(|(at, kind)| **kind == Dressing::Vent && is_near(at));
    vents
        .map(|(&at, _)| tuning.vent_seconds.ticks() - ticks_since_burst(view, at))
        .min()
}

pub(crate) fn cancel(game: &mut Play<'_>) -> Result<(), Refusal> {
    require(game.state().live().channel.is_open(), Refusal::NoChange)?;
    interrupt(game, false);
    Ok(())
}

/// Cancels the channel if it is open.
pub(crate) fn interrupt(game: &mut Play<'_>, by_vent: bool) {
    if game.state().live().channel.is_open() {
        let cooldown_ticks = game
            .state()
            .tuning()
            .expedition
            .return_cooldown_seconds
            .ticks();
        game.emit(Event::ChannelCancelled {
            by_vent,
            cooldown_ticks,
        });
    }
}

pub(crate) fn complete(game: &mut Play<'_>) {
    game.emit(Event::ChannelCompleted);
    if game.state().live().place.is_outside() {
        passage::go_home(game);
    } else {
        travel::end_expedition(game);
    }
}

pub(crate) fn apply(live: &mut Live, tick: Tick, event: &Event) -> Result<(), Misfit> {
    let begins = matches!(event, Event::ChannelBegan { .. });
    Misfit::unless(
        live.channel.is_open() != begins,
        "the channel is not in that state",
    )?;
    live.channel = match *event {
        Event::ChannelBegan {
            ticks,
            burst_in_ticks,
        } => Channel::Open {
            began: tick,
            completes: tick.after(ticks),
            scalded: burst_in_ticks.map(|ticks| tick.after(ticks)),
        },
        Event::ChannelCancelled { cooldown_ticks, .. } => Channel::Cooling {
            until: tick.after(cooldown_ticks),
        },
        Event::ChannelCompleted => Channel::Ready,
    };
    Ok(())
}
