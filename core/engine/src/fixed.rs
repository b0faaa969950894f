//! Fixed point with two decimal places.

use std::fmt;
use std::str::FromStr;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Tick;

/// An amount from zero up, in hundredths. Arithmetic rounds down and saturates. TOML and JSON show
/// it as a decimal, such as `8.75`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hundredths(pub u64);

impl Hundredths {
    /// Zero.
    pub const ZERO: Self = Self(0);
    /// One, which is 100 hundredths.
    pub const ONE: Self = Self(100);

    /// A whole number.
    pub const fn whole(number: u64) -> Self {
        Self(number.saturating_mul(100))
    }

    /// The sum.
    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    /// The difference, or zero if `other` is the greater.
    #[must_use]
    pub fn minus(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    /// The product.
    #[must_use]
    pub fn times(self, factor: Self) -> Self {
        self.scaled(factor.0, 100)
    }

    /// `self × numerator ÷ denominator`, with no overflow or rounding of the product.
    #[must_use]
    pub fn scaled(self, numerator: u64, denominator: u64) -> Self {
        let exact = u128::from(self.0) * u128::from(numerator) / u128::from(denominator.max(1));
        Self(u64::try_from(exact).unwrap_or(u64::MAX))
    }

    /// The nearest whole number, with halves going up.
    pub fn round(self) -> u64 {
        self.0.saturating_add(50) / 100
    }

    /// This many seconds, to the nearest tick.
    pub fn ticks(self) -> u32 {
        u32::try_from(self.scaled(Tick::PER_SECOND.into(), 1).round()).unwrap_or(u32::MAX)
    }
}

impl fmt::Display for Hundredths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let full = format!("{}.{:02}", self.0 / 100, self.0 % 100);
        f.pad(full.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl FromStr for Hundredths {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits = text
            .bytes()
            .all(|byte| byte == b'.' || byte.is_ascii_digit());
        let plain = digits && !whole.is_empty() && fraction.len() <= 2;
        match format!("{whole}{fraction:0<2}").parse() {
            Ok(hundredths) if plain => Ok(Self(hundredths)),
            _ => Err(format!(
                "{text} is not a number from 0 up with at most two decimal places"
            )),
        }
    }
}

impl Serialize for Hundredths {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            serializer.serialize_u64(self.0)
        } else if self.0.is_multiple_of(100) {
            serializer.serialize_u64(self.0 / 100)
        } else {
            serializer.serialize_f64(
                self.to_string()
                    .parse()
                    .map_err(serde::ser::Error::custom)?,
            )
        }
    }
}

impl<'de> Deserialize<'de> for Hundredths {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Decimal)
        } else {
            u64::deserialize(deserializer).map(Self)
        }
    }
}

/// Reads a number through its shortest decimal text, so that no float is ever computed with.
struct Decimal;

impl Visitor<'_> for Decimal {
    type Value = Hundredths;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number such as 2 or 0.75")
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Hundredths, E> {
        number.to_string().parse().map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Hundredths, E> {
        number.to_string().parse().map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Hundredths, E> {
        number.to_string().parse().map_err(E::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_read_back_as_they_were_written() {
        for (text, value) in [
            ("0", 0),
            ("0.07", 7),
            ("0.8", 80),
            ("8.75", 875),
            ("600", 60_000),
        ] {
            assert_eq!(text.parse(), Ok(Hundredths(value)));
            assert_eq!(Hundredths(value).to_string(), text);
        }
        for bad in [
            "",
            "-1",
            "0.125",
            "1.2.3",
            "NaN",
            "inf",
            "999999999999999999999",
        ] {
            assert!(bad.parse::<Hundredths>().is_err(), "{bad}");
        }
    }

    #[test]
    fn arithmetic_rounds_down_and_saturates() {
        assert_eq!(Hundredths(875).times(Hundredths(50)), Hundredths(437));
        assert_eq!(
            Hundredths(u64::MAX).times(Hundredths(200)),
            Hundredths(u64::MAX)
        );
        assert_eq!(Hundredths(5).minus(Hundredths(9)), Hundredths::ZERO);
        assert_eq!(Hundredths(25).ticks(), 15);
    }
}
