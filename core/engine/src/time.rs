//! Game time, counted in ticks.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A moment of play, in sixtieths of a second since genesis. It is shown as `h:mm:ss`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub u64);

impl Tick {
    /// Ticks in one second of play.
    pub const PER_SECOND: u32 = 60;

    /// The moment `ticks` later.
    #[must_use]
    pub fn after(self, ticks: impl Into<u64>) -> Self {
        Self(self.0.saturating_add(ticks.into()))
    }

    /// Ticks since `earlier`: zero if it is in fact later, and at most `u32::MAX` (two years).
    pub fn since(self, earlier: Self) -> u32 {
        u32::try_from(self.0.saturating_sub(earlier.0)).unwrap_or(u32::MAX)
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0 / u64::from(Self::PER_SECOND);
        f.pad(&format!(
            "{}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        ))
    }
}

/// Text that is neither a tick number nor `h:mm:ss`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a time: give a tick number such as 5400, or h:mm:ss such as 0:01:30")]
pub struct InvalidTime(String);

impl FromStr for Tick {
    type Err = InvalidTime;

    fn from_str(text: &str) -> Result<Self, InvalidTime> {
        let fields: Option<Vec<u64>> = text.trim().split(':').map(|f| f.parse().ok()).collect();
        let ticks = match fields.as_deref() {
            Some(&[ticks]) => Some(ticks),
            Some(&[hours, minutes @ 0..60, seconds @ 0..60]) => hours
                .checked_mul(3600)
                .and_then(|whole| whole.checked_add(minutes * 60 + seconds))
                .and_then(|seconds| seconds.checked_mul(Self::PER_SECOND.into())),
            _ => None,
        };
        ticks.map(Self).ok_or_else(|| InvalidTime(text.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_ticks_or_clock_readings() {
        assert_eq!("5400".parse(), Ok(Tick(5400)));
        assert_eq!("0:01:30".parse(), Ok(Tick(5400)));
        assert_eq!(Tick(100 * 216_000 + 5459).to_string(), "100:01:30");
        for bad in [
            "",
            "1:30",
            "0:60:00",
            "-1",
            "1.5",
            "18446744073709551615:00:00",
        ] {
            assert!(bad.parse::<Tick>().is_err(), "{bad}");
        }
    }
}
