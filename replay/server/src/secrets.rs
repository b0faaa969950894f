//! Tokens and codes. Each is random, so a plain hash is all that need be stored.

use anyhow::{Context, Result};
use sunstone_engine::Digest;

/// Crockford's base 32, which has no letters that are taken for one another.
const LETTERS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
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

/// Takes a code in either case, with any spaces or dashes, and with O, I, L and U for what they look like.
pub fn as_meant(typed: &str) -> Option<String> {
    let meant = |letter: char| match letter.to_ascii_uppercase() {
        'O' => '0',
        'I' | 'L' => '1',
        'U' => 'V',
        other => other,
    };
    let code: String = typed
        .chars()
        .filter(|it| it.is_alphanumeric())
        .map(meant)
        .collect();
    ([SHORT, LONG].contains(&code.len()) && code.bytes().all(|it| LETTERS.contains(&it)))
        .then_some(code)
}

pub fn hash(secret: &str) -> Digest {
    Digest::of(&[b"sunstone secret ", secret.as_bytes()])
}
