//! Short names for saves, devices, accounts and tips.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sunstone_engine::Digest;

/// Eight bytes, written as 16 hex digits in lower case.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(into = "String", try_from = "String")]
pub struct Id(pub u64);

impl Id {
    pub fn random() -> Result<Self> {
        Ok(Self(
            getrandom::u64().context("the system gave no random numbers")?,
        ))
    }

    /// The start of a hash.
    pub fn short(digest: &Digest) -> Self {
        Self(
            digest.as_bytes()[..8]
                .iter()
                .fold(0, |id, &byte| id << 8 | u64::from(byte)),
        )
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::short(&Digest::of(&[bytes]))
    }

    pub fn of_value(value: &impl Serialize) -> Self {
        Self::short(&Digest::of_value(value))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:016x}", self.0))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("an id is 16 hex digits in lower case")]
pub struct InvalidId;

impl FromStr for Id {
    type Err = InvalidId;

    fn from_str(text: &str) -> Result<Self, InvalidId> {
        let id = u64::from_str_radix(text, 16).map(Self).ok();
        id.filter(|it| it.to_string() == text).ok_or(InvalidId)
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for Id {
    type Error = InvalidId;

    fn try_from(text: String) -> Result<Self, InvalidId> {
        text.parse()
    }
}
