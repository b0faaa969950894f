//! Numbers that check their own range as they are read, from a tuning file or from a log.

use std::ops::RangeInclusive;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use sunstone_engine::{Bounded, Hundredths, out_of_range};

use crate::values::place::Depth;

/// A decimal from `MIN` to `MAX` hundredths.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Decimal<const MIN: u64, const MAX: u64>(Hundredths);

impl<const MIN: u64, const MAX: u64> Decimal<MIN, MAX> {
    fn checked<E: Error>(number: Hundredths) -> Result<Self, E> {
        if (MIN..=MAX).contains(&number.0) {
            Ok(Self(number))
        } else {
            Err(out_of_range(number, Hundredths(MIN), Hundredths(MAX)))
        }
    }

    pub fn get(self) -> Hundredths {
        self.0
    }

    /// Converts a value in seconds to ticks.
    pub fn ticks(self) -> u32 {
        self.0.ticks()
    }
}

impl<'de, const MIN: u64, const MAX: u64> Deserialize<'de> for Decimal<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::checked(Hundredths::deserialize(from)?)
    }
}

pub type Coins = Bounded<0, 1_000_000_000>;
pub type Count = Bounded<1, 9_999>;
pub type Percent = Bounded<0, 100>;
/// From three ticks to a day.
pub type Seconds = Decimal<5, 8_640_000>;
/// Up to 20 tiles.
pub type Radius = Decimal<100, 2_000>;
/// A multiplier of up to a hundred.
pub type Factor = Decimal<1, 10_000>;
/// Hit points, damage, durability or hardness.
pub type Amount = Decimal<1, 100_000_000>;

/// A value that changes with depth: linear between `[depth, value]` points, and constant before the first and after the
/// last. Values are from `MIN` to `MAX` hundredths.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Curve<const MIN: u64, const MAX: u64>(Vec<(Depth, Decimal<MIN, MAX>)>);

/// A strength or a chance, from 0 to 100.
pub type Strength = Curve<0, 10_000>;

impl<const MIN: u64, const MAX: u64> Curve<MIN, MAX> {
    fn checked(points: Vec<(Depth, Decimal<MIN, MAX>)>) -> Result<Self, &'static str> {
        if points.is_empty() || !points.is_sorted_by(|above, below| above.0 < below.0) {
            return Err(
                "a curve is one or more [depth, value] points, each deeper than the one before",
            );
        }
        Ok(Self(points))
    }

    /// The same whole number at every depth, or the nearest that is in range.
    pub(crate) fn level(value: u64) -> Self {
        Self(vec![(
            Depth::FIRST,
            Decimal(Hundredths((value * 100).clamp(MIN, MAX))),
        )])
    }

    pub fn at(&self, depth: Depth) -> Hundredths {
        let next = self.0.partition_point(|&(point, _)| point <= depth);
        let (from_depth, from) = self.0[next.saturating_sub(1)];
        let Some(&(to_depth, to)) = self.0.get(next).filter(|_| next > 0) else {
            return from.get();
        };
        let span = u64::from(to_depth.get() - from_depth.get());
        let done = u64::from(depth.get() - from_depth.get());
        Hundredths((from.get().0 * (span - done) + to.get().0 * done) / span)
    }

    /// Returns the depth of its last point, past which it is constant.
    pub fn end(&self) -> Depth {
        self.0[self.0.len() - 1].0
    }

    /// The shallowest depth at which it rounds to more than zero.
    pub fn start(&self) -> Option<Depth> {
        let is_present = |depth| self.whole(depth) > 0;
        let mut present = self
            .0
            .iter()
            .map(|&(depth, _)| depth)
            .find(|&d| is_present(d))?
            .get();
        // Up to that point it is zero and then non-zero, so a binary search finds the change.
        let mut absent = 0;
        while let Some(middle) =
            Depth::new(absent + (present - absent) / 2).filter(|d| d.get() > absent)
        {
            *(if is_present(middle) {
                &mut present
            } else {
                &mut absent
            }) = middle.get();
        }
        Depth::new(present)
    }

    /// The nearest whole number to the value at `depth`.
    pub fn whole(&self, depth: Depth) -> u32 {
        u32::try_from(self.at(depth).round()).unwrap_or(u32::MAX)
    }
}

impl<'de, const MIN: u64, const MAX: u64> Deserialize<'de> for Curve<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::checked(Deserialize::deserialize(from)?).map_err(Error::custom)
    }
}

/// A curve's points, the shallowest first.
pub type Points = Vec<(Depth, Hundredths)>;

/// A [`Curve`] with any limits.
pub trait AnyCurve {
    fn points(&self) -> Points;
    fn limits(&self) -> RangeInclusive<Hundredths>;
    fn at(&self, depth: Depth) -> Hundredths;
    /// Fails as a tuning file with these points would.
    fn set(&mut self, points: &[(Depth, Hundredths)]) -> Result<(), String>;
}

impl<const MIN: u64, const MAX: u64> AnyCurve for Curve<MIN, MAX> {
    fn points(&self) -> Points {
        self.0
            .iter()
            .map(|&(depth, value)| (depth, value.get()))
            .collect()
    }

    fn limits(&self) -> RangeInclusive<Hundredths> {
        Hundredths(MIN)..=Hundredths(MAX)
    }

    fn at(&self, depth: Depth) -> Hundredths {
        self.at(depth)
    }

    fn set(&mut self, points: &[(Depth, Hundredths)]) -> Result<(), String> {
        let checked = points
            .iter()
            .map(|&(depth, value)| Ok((depth, Decimal::checked(value)?)));
        let points = checked
            .collect::<Result<_, serde::de::value::Error>>()
            .map_err(|it| it.to_string())?;
        *self = Self::checked(points)?;
        Ok(())
    }
}
