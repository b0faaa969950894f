//! `--share`: one of several parts of the saves, which together are all of them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sunstone_sync::id::Id;

const MOST_SHARES: u64 = 100_000;

/// A store's ids are random, so each share is a range of them, and only that range is listed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub number: u64,
    pub of: u64,
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let share = text.split_once('/').and_then(|(number, of)| {
            Some(Self {
                number: number.trim().parse().ok()?,
                of: of.trim().parse().ok()?,
            })
        });
        share
            .filter(|it| (1..=it.of).contains(&it.number) && it.of <= MOST_SHARES)
            .ok_or(format!(
                "a share is such as 3/8, from the first, 1/8, to the last, of at most {MOST_SHARES}"
            ))
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl Share {
    /// The name that it starts at and the one that the next starts at. The first and the last are open, so every name is in one.
    pub fn names(self) -> (Option<String>, Option<String>) {
        // Fifteen digits sort just before any id that starts with them.
        let start = |before: u64| {
            (1..self.of)
                .contains(&before)
                .then(|| format!("{:015x}", (u128::from(before) << 60) / u128::from(self.of)))
        };
        (start(self.number - 1), start(self.number))
    }

    pub fn has_name(self, name: &str) -> bool {
        let (first, end) = self.names();
        first.is_none_or(|it| *it <= *name) && end.is_none_or(|it| *name < *it)
    }

    /// Takes a save's [`key`](super::Save::key).
    pub fn has_key(self, key: &str) -> bool {
        let id = key
            .split_once('/')
            .filter(|it| ["accounts", "reports", "saves"].contains(&it.0))
            .and_then(|it| it.1.get(..16)?.parse().ok());
        self.has_name(
            &id.unwrap_or_else(|| Id::of_bytes(key.as_bytes()))
                .to_string(),
        )
    }
}
