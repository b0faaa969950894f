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

/// Text that is not a time.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a time: give a tick number such as 5400, m:ss, h:mm:ss, or units as in 90s and 1h30m"
)]
pub struct InvalidTime(String);

/// Takes a tick number, `m:ss`, `h:mm:ss`, or units as in `90s` and `1h 30m`. A part of a tick is dropped.
impl FromStr for Tick {
    type Err = InvalidTime;

    fn from_str(text: &str) -> Result<Self, InvalidTime> {
        let written = text.trim().to_lowercase();
        let ticks = written.parse().ok().or_else(|| {
            let in_units = clock_in_units(&written).unwrap_or_else(|| with_last_unit(written));
            // humantime panics on a sum of just over `u64::MAX` seconds, which text within these limits cannot reach.
            let mut numbers = in_units.split(|it: char| !it.is_ascii_digit());
            if in_units.len() > 100 || numbers.any(|it| it.len() > 10) {
                return None;
            }
            let nanoseconds = humantime::parse_duration(&in_units).ok()?.as_nanos();
            u64::try_from(nanoseconds * u128::from(Self::PER_SECOND) / 1_000_000_000).ok()
        });
        ticks.map(Self).ok_or_else(|| InvalidTime(text.to_owned()))
    }
}

/// Gives `1h30` and `1m30` the unit that they leave out.
fn with_last_unit(text: String) -> String {
    let before = text.trim_end_matches(|it: char| it.is_ascii_digit());
    match before
        .trim_end()
        .chars()
        .last()
        .filter(|_| before.len() < text.len())
    {
        Some('h') => text + "m",
        Some('m') => text + "s",
        _ => text,
    }
}

/// Rewrites `1:30.5` as `0h 1m 30.5s`. Returns `None` if it is not what a clock could show.
fn clock_in_units(text: &str) -> Option<String> {
    let (clock, fraction) = text.split_once('.').unwrap_or((text, "0"));
    fraction.parse::<u32>().ok()?;
    let fields: Option<Vec<u64>> = clock.split(':').map(|it| it.parse().ok()).collect();
    let (hours, minutes, seconds) = match *fields? {
        [minutes, seconds @ 0..60] => (0, minutes, seconds),
        [hours, minutes @ 0..60, seconds @ 0..60] => (hours, minutes, seconds),
        _ => return None,
    };
    Some(format!("{hours}h {minutes}m {seconds}.{fraction}s"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_ticks_clock_readings_or_units() {
        let ways = [
            "5400",
            " 5400\n",
            "0:01:30",
            "1:30",
            "01:30",
            "90s",
            "90 S",
            "90 seconds",
            "1m30s",
            "1m30",
            "1 min 30 sec",
            "1.5m",
        ];
        for text in ways {
            assert_eq!(text.parse(), Ok(Tick(5400)), "{text}");
        }
        for (text, ticks) in [
            ("90:00", 324_000),
            ("1h30m", 324_000),
            ("1h30", 324_000),
            ("1:30.5", 5430),
            ("100ms", 6),
        ] {
            assert_eq!(text.parse(), Ok(Tick(ticks)), "{text}");
        }
        assert_eq!(Tick(100 * 216_000 + 5459).to_string(), "100:01:30");
        for bad in [
            "",
            "1:60",
            "0:60:00",
            "1:30s",
            "1:30.5m",
            "-1",
            "-1s",
            "1.5",
            "1:2:3:4",
            "18446744073709551615:00:00",
            "18446744073709551615s",
            "99999999999999999999",
            "18446744073709551615s 1000ms",
        ] {
            assert!(bad.parse::<Tick>().is_err(), "{bad}");
        }
    }
}
