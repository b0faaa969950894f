//! Tokens and codes. Each is random, so a plain hash is all that need be stored.

use anyhow::{Context, Result};
use sunstone_engine::Digest;
use sunstone_sync::codes::{self, LETTERS};

/// 120 bits, and 40 for a code that lasts minutes and can be guessed at only slowly.
pub const LONG: usize = 24;
pub const SHORT: usize = 8;

pub fn random(length: usize) -> Result<String> {
    let mut bytes = vec![0; length];
    getrandom::fill(&mut bytes).context("the system gave no random numbers")?;
    Ok(bytes
        .iter()
        .map(|it| char::from(LETTERS[usize::from(it % 32)]))
        .collect())
}

pub fn in_groups(code: &str) -> String {
    Vec::from_iter(code.as_bytes().chunks(4).map(String::from_utf8_lossy)).join("-")
}

/// Reads a join code or a recovery code as it was typed.
pub fn as_meant(typed: &str) -> Option<String> {
    codes::as_meant(typed).filter(|it| [SHORT, LONG].contains(&it.len()))
}

pub fn hash(secret: &str) -> Digest {
    Digest::of(&[b"sunstone secret ", secret.as_bytes()])
}
