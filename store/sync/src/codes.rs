//! The letters of the codes that people type and read out, and the support code.

use crate::id::Id;

/// Crockford's base 32, which has no letters that are taken for one another.
pub const LETTERS: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

const SUPPORT_LETTERS: u32 = 15;
const CHECK_BITS: u32 = 5 * SUPPORT_LETTERS - u64::BITS;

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
    code.bytes().all(|it| LETTERS.contains(&it)).then_some(code)
}

/// An account's id with a check, for a player to read out to staff. It opens nothing, so it is no secret.
pub fn support_code(account: Id) -> String {
    let bits = u128::from(account.0) << CHECK_BITS
        | u128::from(Id::of_value(&account.0).0 % (1 << CHECK_BITS));
    let letters = Vec::from_iter(
        (0..SUPPORT_LETTERS)
            .rev()
            .map(|it| LETTERS[(bits >> (5 * it)) as usize % 32]),
    );
    Vec::from_iter(letters.chunks(5).map(String::from_utf8_lossy)).join("-")
}

/// Returns `None` if it has been misread.
pub fn account_of(typed: &str) -> Option<Id> {
    let code = as_meant(typed).filter(|it| it.len() == SUPPORT_LETTERS as usize)?;
    let bits = code.bytes().try_fold(0, |bits: u128, letter| {
        Some(bits << 5 | LETTERS.iter().position(|it| *it == letter)? as u128)
    })?;
    Some(Id((bits >> CHECK_BITS) as u64)).filter(|it| support_code(*it).replace('-', "") == code)
}
