//! The limits on a condition. Time and memory are counted for one record, so the length of a log
//! does not matter.

use std::fmt;

use anyhow::{Context, Result};

pub const TEXT_BYTES: usize = 64 << 10;
pub const NESTING: usize = 256;
/// The limit on the evaluator's resident memory, including the state and its stack.
pub const MEMORY_BYTES: usize = 256 << 20;
pub const STACK_BYTES: usize = 64 << 20;
const DEFAULT_SECONDS: f64 = 2.0;
const SECONDS_VARIABLE: &str = "SUNSTONE_CONDITION_SECONDS";

/// The time that one record may take. It is processor time, so a busy machine does not use it up.
pub fn seconds() -> Result<f64> {
    let Some(text) = std::env::var_os(SECONDS_VARIABLE) else {
        return Ok(DEFAULT_SECONDS);
    };
    let seconds = text.to_str().and_then(|it| it.parse().ok());
    seconds
        .filter(|it: &f64| it.is_finite() && *it > 0.0)
        .with_context(|| format!("{SECONDS_VARIABLE} is {text:?}; give a number above 0"))
}

/// A limit that was exceeded. It displays as a message that follows "the condition ...".
pub enum Limit {
    Length,
    Nesting,
    Memory,
    Stack,
    Time { seconds: f64 },
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("is past the limit of ")?;
        match self {
            Self::Length => write!(f, "{TEXT_BYTES} bytes of text"),
            Self::Nesting => write!(f, "{NESTING} nested brackets"),
            Self::Memory => write!(f, "{} MiB of memory", MEMORY_BYTES >> 20),
            Self::Stack => write!(
                f,
                "{} MiB of stack; it nests or recurses too deeply",
                STACK_BYTES >> 20
            ),
            Self::Time { seconds } => write!(
                f,
                "{seconds} s of processor time for one record; if it does end, raise {SECONDS_VARIABLE}"
            ),
        }
    }
}
