//! Reads the TOML that people edit, and says where it is wrong.

use std::io::{self, Read};

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue, Deserializer};

const LARGEST_BYTES: u64 = 4 << 20;

/// Reads a hand-written text file. Fails if it is over 4 MiB, or is neither UTF-8 nor marked as UTF-16.
pub fn read_text(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    source.take(LARGEST_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST_BYTES {
        let problem = format!("a TOML file is limited to {LARGEST_BYTES} bytes");
        return Err(io::Error::other(problem));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(io::Error::other("it is not UTF-8 text")),
    }
}

/// What is wrong with a TOML text, and on which line if one line is to blame.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{problem}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct TextError {
    /// Counted from 1.
    pub line: Option<usize>,
    /// What is wrong there.
    pub problem: String,
}

/// Parses `text`, taking every key that it leaves out from `defaults`.
pub fn parse_toml<T: DeserializeOwned>(text: &str, defaults: &str) -> Result<T, TextError> {
    let text = text.trim_start_matches('\u{feff}');
    let locate = |error: toml::de::Error| TextError {
        line: error.span().filter(|span| span.end > 0).map(|span| {
            1 + text
                .bytes()
                .take(span.start)
                .filter(|&byte| byte == b'\n')
                .count()
        }),
        problem: match text.contains('\u{a0}') {
            true => format!(
                "{} (the file has no-break spaces, which are not spaces)",
                error.message()
            ),
            false => error.message().to_owned(),
        },
    };
    let mut table = DeTable::parse(text).map_err(locate)?;
    fill_in(
        table.get_mut(),
        DeTable::parse(defaults).map_err(locate)?.into_inner(),
    );
    T::deserialize(Deserializer::from(table)).map_err(locate)
}

fn fill_in<'a>(table: &mut DeTable<'a>, defaults: DeTable<'a>) {
    for (key, default) in defaults {
        let Some(given) = table.get_mut(&key) else {
            table.insert(key, default);
            continue;
        };
        if let (DeValue::Table(given), DeValue::Table(default)) =
            (given.get_mut(), default.into_inner())
        {
            fill_in(given, default);
        }
    }
}
