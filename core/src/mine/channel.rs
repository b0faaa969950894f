//! The return channel: stand still for a few seconds, and be back at the base.

use serde::{Deserialize, Serialize};

use super::input::{Refusal, require};
use super::live::Live;
use super::{Play, Timer, movement, travel};
use crate::{Misfit, Tick};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Ready,
    Open {
        began: Tick,
        completes: Tick,
    },
    /// After a cancel. It is ready again from `until`, with no event to say so.
    Cooling {
        until: Tick,
    },
}

impl Channel {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open { .. })
    }

    pub(super) fn deadline(self) -> Option<(Tick, Timer)> {
        match self {
            Self::Open { completes, .. } => Some((completes, Timer::ChannelCompletes)),
            Self::Ready | Self::Cooling { .. } => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    ChannelBegan { ticks: u32 },
    ChannelCancelled { cooldown_ticks: u32 },
    ChannelCompleted,
}

pub(super) fn begin(game: &mut Play<'_>) -> Result<(), Refusal> {
    let live = game.state().live();
    require(live.place.depth().is_some(), Refusal::NotUnderground)?;
    match live.channel {
        Channel::Open { .. } => return Err(Refusal::NoChange),
        Channel::Cooling { until } if game.now() < until => return Err(Refusal::CoolingDown),
        Channel::Ready | Channel::Cooling { .. } => {}
    }
    movement::halt(game);
    let ticks = game.state().tuning().expedition.return_seconds.ticks();
    game.emit(Event::ChannelBegan { ticks });
    Ok(())
}

pub(super) fn cancel(game: &mut Play<'_>) -> Result<(), Refusal> {
    require(game.state().live().channel.is_open(), Refusal::NoChange)?;
    interrupt(game);
    Ok(())
}

/// Cancels the channel if it is open.
pub(super) fn interrupt(game: &mut Play<'_>) {
    if game.state().live().channel.is_open() {
        let cooldown_ticks = game
            .state()
            .tuning()
            .expedition
            .return_cooldown_seconds
            .ticks();
        game.emit(Event::ChannelCancelled { cooldown_ticks });
    }
}

pub(super) fn complete(game: &mut Play<'_>) {
    game.emit(Event::ChannelCompleted);
    travel::end_expedition(game);
}

pub(super) fn apply(live: &mut Live, tick: Tick, event: &Event) -> Result<(), Misfit> {
    let begins = matches!(event, Event::ChannelBegan { .. });
    Misfit::unless(
        live.channel.is_open() != begins,
        "the channel is not in that state",
    )?;
    live.channel = match *event {
        Event::ChannelBegan { ticks } => Channel::Open {
            began: tick,
            completes: tick.after(ticks),
        },
        Event::ChannelCancelled { cooldown_ticks } => Channel::Cooling {
            until: tick.after(cooldown_ticks),
        },
        Event::ChannelCompleted => Channel::Ready,
    };
    Ok(())
}
