//! blake3 hashes, as used by the hash chain, the snapshots and the floors.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A blake3 hash. People and JSON see it as 64 hex digits.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest([u8; 32]);

impl Digest {
    /// The hash of some byte strings, one after the other.
    #[doc(hidden)]
    pub fn of(parts: &[&[u8]]) -> Self {
        // Most inputs from the hash chain are short, and setting up a hasher would take longer than
        // hashing them in one call.
        let (mut short, length) = ([0; 256], parts.iter().map(|it| it.len()).sum::<usize>());
        if length <= short.len() {
            parts.iter().fold(0, |at, part| {
                short[at..at + part.len()].copy_from_slice(part);
                at + part.len()
            });
            return Self(blake3::hash(&short[..length]).into());
        }
        let mut hasher = blake3::Hasher::new();
        for part in parts {
            hasher.update(part);
        }
        Self(hasher.finalize().into())
    }

    /// The hash of a value's postcard encoding.
    #[doc(hidden)]
    pub fn of_value(value: &impl Serialize) -> Self {
        let bytes = postcard::to_stdvec(value).expect("a value that is hashed encodes");
        Self::of(&[&bytes])
    }

    /// The hash itself.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&blake3::Hash::from(self.0).to_hex())
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            self.0.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            let hash = blake3::Hash::from_hex(String::deserialize(deserializer)?);
            Ok(Self(hash.map_err(serde::de::Error::custom)?.into()))
        } else {
            Deserialize::deserialize(deserializer).map(Self)
        }
    }
}
