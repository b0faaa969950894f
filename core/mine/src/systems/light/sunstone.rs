//! Sunstones: the miner's light, whose charge limits the length of an expedition.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, Misfit, Tick, View};

use super::survey;
use crate::content::building::Building;
use crate::content::tuning::SunstoneTuning;
use crate::systems::input::{Refusal, require};
use crate::systems::live::Live;
use crate::systems::{Mine, Play, Timer};
use crate::values::geometry::TilePos;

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

    /// Returns the charge at which this glow drops to the next dimmer one.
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

/// Converts a charge to units, rounding up.
pub fn units(charge_ticks: u32, tuning: &SunstoneTuning) -> u32 {
    let ordinary = charge_ticks.saturating_sub(tuning.last_unit_seconds.ticks());
    ordinary.div_ceil(tuning.unit_seconds.ticks()) + u32::from(charge_ticks > 0)
}

/// Where a stone is, which decides whether it drains, charges or does neither.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spot {
    Pouch,
    /// In use, underground.
    Hand(Glow),
    Charger,
    Beam(TilePos),
}

/// A sunstone. Its charge is stored in ticks as of one moment, so nothing is logged as it drains or
/// fills, and swapping gains nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stone {
    pub charge_ticks: u32,
    pub since: Tick,
    pub spot: Spot,
}

impl Stone {
    /// How many ticks of light are in it.
    pub fn charge(&self, now: Tick, tuning: &SunstoneTuning) -> u32 {
        let elapsed = now.since(self.since);
        let to_fill = match self.spot {
            Spot::Pouch => return self.charge_ticks,
            Spot::Hand(_) => return self.charge_ticks.saturating_sub(elapsed),
            Spot::Charger => tuning.base_charge_seconds,
            Spot::Beam(_) => tuning.beam_charge_seconds,
        };
        let capacity = u64::from(capacity_ticks(tuning));
        let gained = u64::from(elapsed) * capacity / u64::from(to_fill.ticks());
        (u64::from(self.charge_ticks) + gained).min(capacity) as u32
    }
}

/// Every stone that the miner owns. Events refer to one by its index.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sunstones(pub Vec<Stone>);

impl Sunstones {
    pub(crate) fn first(tuning: &SunstoneTuning) -> Self {
        Self(vec![Stone {
            charge_ticks: capacity_ticks(tuning),
            since: Tick(0),
            spot: Spot::Pouch,
        }])
    }

    /// The stone in use, with its glow.
    pub fn in_hand(&self) -> Option<(&Stone, Glow)> {
        self.0.iter().find_map(|stone| match stone.spot {
            Spot::Hand(glow) => Some((stone, glow)),
            _ => None,
        })
    }

    /// With no stone in hand the miner sees as with an empty one.
    pub fn glow(&self) -> Glow {
        self.in_hand().map_or(Glow::Empty, |(_, glow)| glow)
    }

    /// Whether the miner can carry one more stone. One that is in a sunbeam still counts as carried.
    pub fn has_room(&self, tuning: &SunstoneTuning) -> bool {
        self.0
            .iter()
            .filter(|stone| stone.spot != Spot::Charger)
            .count()
            <= tuning.reserves.get() as usize
    }

    pub(crate) fn deadline(&self, tuning: &SunstoneTuning) -> Option<(Tick, Timer)> {
        let (stone, glow) = self.in_hand().filter(|&(_, glow)| glow != Glow::Empty)?;
        let lasts_ticks = stone
            .charge_ticks
            .saturating_sub(glow.ends_at_ticks(tuning));
        Some((stone.since.after(lasts_ticks), Timer::SunstoneDims))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    SunstoneAcquired {
        charge_ticks: u32,
        to: Spot,
    },
    SunstoneMoved {
        stone: u8,
        charge_ticks: u32,
        to: Spot,
    },
    SunstoneDimmed {
        to: Glow,
    },
}

/// Returns the charge and index of each stone whose spot is `wanted`, emptiest first.
pub fn by_charge(view: View<'_, Mine>, wanted: impl Fn(Spot) -> bool) -> Vec<(u32, u8)> {
    let stones = view
        .state
        .live()
        .sunstones
        .0
        .iter()
        .zip(0..=u8::MAX)
        .filter(|(stone, _)| wanted(stone.spot));
    let tuning = &view.state.tuning().sunstone;
    let mut found: Vec<_> = stones
        .map(|(stone, index)| (stone.charge(view.now, tuning), index))
        .collect();
    found.sort_unstable();
    found
}

pub(super) fn is_in_hand(spot: Spot) -> bool {
    matches!(spot, Spot::Hand(_))
}

pub(super) fn shift(game: &mut Play<'_>, stones: impl IntoIterator<Item = (u32, u8)>, to: Spot) {
    for (charge_ticks, stone) in stones {
        game.emit(Event::SunstoneMoved {
            stone,
            charge_ticks,
            to,
        });
    }
}

/// Equips the fullest stone in the pouch, and puts away the one in hand.
pub(crate) fn equip_fullest(game: &mut Play<'_>) {
    let Some(fullest) = by_charge(game.view(), |spot| spot == Spot::Pouch).pop() else {
        return;
    };
    put_away(game);
    shift(
        game,
        [fullest],
        Spot::Hand(Glow::of(fullest.0, &game.state().tuning().sunstone)),
    );
}

pub(crate) fn put_away(game: &mut Play<'_>) {
    // First reveal the ground that was walked with the old light.
    survey::catch_up(game);
    shift(game, by_charge(game.view(), is_in_hand), Spot::Pouch);
}

/// Adds a share of a full charge to the stone in hand.
pub(crate) fn top_up(game: &mut Play<'_>, percent: u32) {
    let tuning = game.state().tuning().clone();
    let capacity = capacity_ticks(&tuning.sunstone);
    let added = (u64::from(capacity) * u64::from(percent) / 100) as u32;
    for (charge, stone) in by_charge(game.view(), |spot| added > 0 && is_in_hand(spot)) {
        let charge = charge.saturating_add(added).min(capacity);
        shift(
            game,
            [(charge, stone)],
            Spot::Hand(Glow::of(charge, &tuning.sunstone)),
        );
    }
}

/// With a sun tower, the stones that are carried are full again on coming home.
pub(crate) fn fill_at_the_tower(game: &mut Play<'_>) {
    if game.state().flags().journal.is_built(Building::SunTower) {
        let capacity = capacity_ticks(&game.state().tuning().sunstone);
        let spent = by_charge(game.view(), |spot| spot == Spot::Pouch)
            .into_iter()
            .filter(|it| it.0 < capacity);
        shift(game, spent.map(|it| (capacity, it.1)), Spot::Pouch);
    }
}

pub(crate) fn dim(game: &mut Play<'_>) {
    survey::catch_up(game);
    for (charge, _) in by_charge(game.view(), is_in_hand) {
        game.emit(Event::SunstoneDimmed {
            to: Glow::of(charge, &game.state().tuning().sunstone),
        });
    }
}

pub(crate) fn swap(game: &mut Play<'_>) -> Result<(), Refusal> {
    game.state().live().underground()?;
    let fullest = by_charge(game.view(), |spot| spot == Spot::Pouch).pop();
    require(
        fullest.is_some_and(|(charge, _)| charge > 0),
        Refusal::NotCarried,
    )?;
    equip_fullest(game);
    survey::record(game);
    Ok(())
}

pub(crate) fn acquire(game: &mut Play<'_>) {
    let tuning = &game.state().tuning().sunstone;
    let to = if game.state().live().sunstones.has_room(tuning) {
        Spot::Pouch
    } else {
        Spot::Charger
    };
    game.emit(Event::SunstoneAcquired {
        charge_ticks: capacity_ticks(tuning),
        to,
    });
}

pub(crate) fn apply(live: &mut Live, since: Tick, event: &Event) -> Result<(), Misfit> {
    let stones = &mut live.sunstones.0;
    match *event {
        Event::SunstoneAcquired { charge_ticks, to } => stones.push(Stone {
            charge_ticks,
            since,
            spot: to,
        }),
        Event::SunstoneMoved {
            stone,
            charge_ticks,
            to,
        } => {
            let stone = stones
                .get_mut(usize::from(stone))
                .ok_or_else(|| Misfit::new("there is no such stone"))?;
            *stone = Stone {
                charge_ticks,
                since,
                spot: to,
            };
        }
        Event::SunstoneDimmed { to } => {
            let brighter = stones
                .iter_mut()
                .find(|stone| matches!(stone.spot, Spot::Hand(glow) if glow > to));
            brighter
                .ok_or_else(|| Misfit::new("no brighter stone is in hand"))?
                .spot = Spot::Hand(to);
        }
    }
    Ok(())
}
