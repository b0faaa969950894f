//! Seeds, and the keyed ChaCha streams that all randomness comes from.

use std::convert::Infallible;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Digest;

/// The seed of a whole world. In JSON it is a decimal string, because many readers cannot hold 64
/// bits in a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seed(pub u64);

impl Seed {
    /// Dice for one `purpose`. `key` holds the place, and a counter from the state where the same
    /// roll can be made twice. Never key by tick: then removing an input would change later rolls.
    pub fn dice(self, purpose: &str, key: &[u64]) -> Dice {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.0.to_le_bytes());
        hasher.update(&(purpose.len() as u64).to_le_bytes());
        hasher.update(purpose.as_bytes());
        for word in key {
            hasher.update(&word.to_le_bytes());
        }
        Dice(ChaCha8Rng::from_seed(hasher.finalize().into()))
    }

    /// Reads a seed that a person has typed or pasted, without the spaces and invisible marks around it.
    #[doc(hidden)]
    pub fn from_typed(text: &str) -> Result<Self, Infallible> {
        let is_unseen =
            |it: char| it.is_whitespace() || matches!(it, '\u{200b}'..='\u{200f}' | '\u{feff}');
        let text = text.trim_matches(is_unseen);
        // An input method for Japanese or Chinese types wide digits.
        let narrow = |it: char| char::from_digit(u32::from(it).checked_sub('０'.into())?, 10);
        text.chars()
            .map(narrow)
            .collect::<Option<String>>()
            .as_deref()
            .unwrap_or(text)
            .parse()
    }
}

/// Takes decimal, `0x` hex, or any other text, which is hashed.
impl FromStr for Seed {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let number = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
            Some(hex) => u64::from_str_radix(hex, 16),
            None => text.parse(),
        };
        Ok(Self(number.unwrap_or_else(|_| {
            let hash = Digest::of(&[text.as_bytes()]);
            u64::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index]))
        })))
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Seed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(
            untagged,
            expecting = "a seed is a whole number from 0 up, or text in quotes"
        )]
        enum Written {
            Number(u64),
            Text(String),
        }

        if !deserializer.is_human_readable() {
            return u64::deserialize(deserializer).map(Self);
        }
        match Written::deserialize(deserializer)? {
            Written::Number(number) => Ok(Self(number)),
            Written::Text(text) => text.parse().map_err(|never| match never {}),
        }
    }
}

/// A random number generator that lasts for one step. It cannot be stored, on purpose.
///
/// Ranges and shuffles are written here over the raw stream, because `rand` has changed its own
/// between versions.
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// A number from 0 up to but not including `bound`, each as likely. Zero if `bound` is zero.
    pub fn below(&mut self, bound: u32) -> u32 {
        if bound == 0 {
            return 0;
        }
        // Draws from the last, incomplete run of `bound` values would favour small results.
        loop {
            let drawn = self.0.next_u32();
            if drawn <= u32::MAX - bound || drawn < u32::MAX - u32::MAX % bound {
                return drawn % bound;
            }
        }
    }

    /// A number within `range`, or its start if it is empty.
    pub fn within(&mut self, range: RangeInclusive<i32>) -> i32 {
        let (low, high) = range.into_inner();
        let span = if low < high { high.abs_diff(low) } else { 0 };
        low.wrapping_add_unsigned(self.below(span.saturating_add(1)))
    }

    /// True `percent` times in a hundred.
    pub fn chance(&mut self, percent: u32) -> bool {
        self.below(100) < percent
    }

    /// One of `items`, each as likely.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.index(items.len()))
    }

    /// Picks one of the `options`, each as likely as its weight. Returns `None` if all weights are
    /// zero.
    pub fn weighted<'a, T>(&mut self, options: &'a [(T, u32)]) -> Option<&'a T> {
        let total = options
            .iter()
            .fold(0, |sum: u32, (_, weight)| sum.saturating_add(*weight));
        let mut left = self.below(total);
        for (option, weight) in options {
            match left.checked_sub(*weight) {
                Some(rest) => left = rest,
                None => return Some(option),
            }
        }
        None
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    fn index(&mut self, length: usize) -> usize {
        self.below(u32::try_from(length).unwrap_or(u32::MAX)) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rolls(mut dice: Dice) -> [u32; 4] {
        std::array::from_fn(|_| dice.below(1000))
    }

    /// These were worked out with a separate implementation of ChaCha8. Every stored floor hash
    /// depends on them. If this fails, saves no longer verify.
    #[test]
    fn the_streams_match_their_golden_vectors() {
        assert_eq!(rolls(Seed(1).dice("golden", &[2, 3])), [349, 247, 535, 370]);
        let mut dice = Seed(u64::MAX).dice("golden", &[]);
        let mut cards = [0, 1, 2, 3, 4, 5, 6, 7];
        dice.shuffle(&mut cards);
        assert_eq!(
            (cards, dice.within(-50..=50)),
            ([2, 6, 1, 0, 4, 5, 7, 3], -44)
        );
    }

    #[test]
    fn every_part_of_the_key_matters() {
        let streams = [
            rolls(Seed(1).dice("ore", &[2, 3])),
            rolls(Seed(2).dice("ore", &[2, 3])),
            rolls(Seed(1).dice("orb", &[2, 3])),
            rolls(Seed(1).dice("ore", &[3, 2])),
            rolls(Seed(1).dice("ore", &[2, 3, 0])),
        ];
        let distinct: std::collections::BTreeSet<_> = streams.iter().collect();
        assert_eq!(distinct.len(), streams.len());
    }

    #[test]
    fn weights_are_followed_and_zero_is_never_chosen() {
        let mut dice = Seed(5).dice("weights", &[]);
        let mut counts = [0; 3];
        for _ in 0..4000 {
            counts[*dice.weighted(&[(0, 10), (1, 0), (2, 30)]).unwrap()] += 1;
        }
        assert!(
            (900..1100).contains(&counts[0]) && counts[1] == 0,
            "{counts:?}"
        );
        assert_eq!(dice.weighted(&[((), 0)]), None);
    }

    #[test]
    fn seeds_are_decimal_hex_or_text() {
        assert_eq!("18446744073709551615".parse(), Ok(Seed(u64::MAX)));
        assert_eq!("0xFF".parse(), Ok(Seed(255)));
        // The first eight bytes of blake3("abc") are 64 37 b3 ac 38 46 51 33.
        assert_eq!("abc".parse(), Ok(Seed(0x3351_4638_acb3_3764)));
    }
}
