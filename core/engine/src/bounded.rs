//! A whole number that checks its own range as it is read, from a tuning file or from a log.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Hundredths;

/// A whole number from `MIN` to `MAX`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Bounded<const MIN: u32, const MAX: u32>(u32);

impl<const MIN: u32, const MAX: u32> Bounded<MIN, MAX> {
    /// The number.
    pub fn get(self) -> u32 {
        self.0
    }
}

impl<'de, const MIN: u32, const MAX: u32> Deserialize<'de> for Bounded<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let number = if from.is_human_readable() {
            let written = Hundredths::deserialize(from)?;
            if written.0 % 100 != 0 {
                return Err(Error::custom(format!("{written} is not a whole number")));
            }
            written.round()
        } else {
            u32::deserialize(from)?.into()
        };
        let in_range = u32::try_from(number)
            .ok()
            .filter(|number| (MIN..=MAX).contains(number));
        in_range
            .map(Self)
            .ok_or_else(|| out_of_range(number, MIN.into(), MAX.into()))
    }
}

/// The error for a value that is not from `min` to `max`.
pub fn out_of_range<T: std::fmt::Display, E: Error>(value: T, min: T, max: T) -> E {
    E::custom(format!(
        "{value} is out of range: it must be from {min} to {max}"
    ))
}
