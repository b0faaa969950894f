//! The sunstone: the miner's light, and the clock of an expedition.

use serde::{Deserialize, Serialize};

use crate::mine::live::Live;
use crate::mine::tuning::SunstoneTuning;
use crate::mine::{Play, Timer};
use crate::{Hundredths, Misfit, Tick};

named_enum! {
    /// The light shrinks in steps as the charge runs down.
    Glow {
        Empty = "empty",
        Dim = "dim",
        Soft = "soft",
        Bright = "bright",
    }
}

impl Glow {
    pub fn radius(self, tuning: &SunstoneTuning) -> Hundredths {
        match self {
            Self::Bright => tuning.bright_radius.get(),
            Self::Soft => tuning.soft_radius.get(),
            Self::Dim => tuning.dim_radius.get(),
            // Just the eight tiles around the miner.
            Self::Empty => Hundredths(150),
        }
    }

    /// The charge at which this glow has given way to the next one down.
    fn ends_at_ticks(self, tuning: &SunstoneTuning) -> u32 {
        let percent = match self {
            Self::Bright => tuning.bright_percent.get(),
            Self::Soft => tuning.soft_percent.get(),
            Self::Dim | Self::Empty => 0,
        };
        let fewest_units = (tuning.units.get() * percent).div_ceil(100);
        ticks_in(fewest_units.saturating_sub(1), tuning)
    }

    fn of(charge_ticks: u32, tuning: &SunstoneTuning) -> Self {
        let lasts = |glow: &Self| charge_ticks > glow.ends_at_ticks(tuning);
        [Self::Bright, Self::Soft, Self::Dim]
            .into_iter()
            .find(lasts)
            .unwrap_or(Self::Empty)
    }
}

/// How long `units` of charge last. The last unit is slower than the others.
fn ticks_in(units: u32, tuning: &SunstoneTuning) -> u32 {
    let Some(ordinary) = units.checked_sub(1) else {
        return 0;
    };
    ordinary * tuning.unit_seconds.ticks() + tuning.last_unit_seconds.ticks()
}

pub fn capacity_ticks(tuning: &SunstoneTuning) -> u32 {
    ticks_in(tuning.units.get(), tuning)
}

/// How many units a charge counts as. A unit counts until it is all gone.
pub fn units(charge_ticks: u32, tuning: &SunstoneTuning) -> u32 {
    let ordinary = charge_ticks.saturating_sub(tuning.last_unit_seconds.ticks());
    ordinary.div_ceil(tuning.unit_seconds.ticks()) + u32::from(charge_ticks > 0)
}

/// The charge is kept as of one moment, so nothing is logged as it drains or fills.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sunstone {
    pub charge_ticks: u32,
    pub since: Tick,
    /// Underground the stone glows and drains. On the surface it has no glow, and charges.
    pub glow: Option<Glow>,
}

impl Sunstone {
    pub(in crate::mine) fn full(tuning: &SunstoneTuning) -> Self {
        Self {
            charge_ticks: capacity_ticks(tuning),
            since: Tick(0),
            glow: None,
        }
    }

    /// How many ticks of light are left in it.
    pub fn charge(&self, now: Tick, tuning: &SunstoneTuning) -> u32 {
        let elapsed = now.since(self.since);
        if self.glow.is_some() {
            return self.charge_ticks.saturating_sub(elapsed);
        }
        let capacity = u64::from(capacity_ticks(tuning));
        let gained = u64::from(elapsed) * capacity / u64::from(tuning.base_charge_seconds.ticks());
        (u64::from(self.charge_ticks) + gained).min(capacity) as u32
    }

    pub(in crate::mine) fn deadline(&self, tuning: &SunstoneTuning) -> Option<(Tick, Timer)> {
        let glow = self.glow.filter(|&glow| glow != Glow::Empty)?;
        let lasts_ticks = self.charge_ticks.saturating_sub(glow.ends_at_ticks(tuning));
        Some((self.since.after(lasts_ticks), Timer::SunstoneDims))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    SunstoneKindled { charge_ticks: u32, glow: Glow },
    SunstoneDimmed { to: Glow },
    SunstonePutOnCharge { charge_ticks: u32 },
}

fn charge_and_glow(game: &Play<'_>) -> (u32, Glow) {
    let tuning = &game.state().tuning().sunstone;
    let charge_ticks = game.state().live().sunstone.charge(game.now(), tuning);
    (charge_ticks, Glow::of(charge_ticks, tuning))
}

pub(in crate::mine) fn kindle(game: &mut Play<'_>) {
    let (charge_ticks, glow) = charge_and_glow(game);
    game.emit(Event::SunstoneKindled { charge_ticks, glow });
}

pub(in crate::mine) fn dim(game: &mut Play<'_>) {
    // The ground walked since the last survey was seen by the brighter light.
    super::survey::catch_up(game);
    game.emit(Event::SunstoneDimmed {
        to: charge_and_glow(game).1,
    });
}

pub(in crate::mine) fn put_on_charge(game: &mut Play<'_>) {
    game.emit(Event::SunstonePutOnCharge {
        charge_ticks: charge_and_glow(game).0,
    });
}

pub(in crate::mine) fn apply(live: &mut Live, since: Tick, event: &Event) -> Result<(), Misfit> {
    live.sunstone = match *event {
        Event::SunstoneKindled { charge_ticks, glow } => Sunstone {
            charge_ticks,
            since,
            glow: Some(glow),
        },
        Event::SunstoneDimmed { to } => {
            Misfit::unless(
                Some(to) < live.sunstone.glow,
                "the sunstone was no brighter",
            )?;
            Sunstone {
                glow: Some(to),
                ..live.sunstone
            }
        }
        Event::SunstonePutOnCharge { charge_ticks } => Sunstone {
            charge_ticks,
            since,
            glow: None,
        },
    };
    Ok(())
}
