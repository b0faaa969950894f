//! What is left of a message once all that differs from case to case is taken out.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use sunstone_plugin::erased::AnyGame;
use sunstone_store::{JsonForm, JsonType};

use crate::differences::cut;

/// How far into a record's type its names are looked for. It ends the search in a recursive type.
const LEVELS: usize = 5;
/// No more of a message than this many characters counts.
const LONGEST: usize = 400;

/// Ignores case, `_` and `-`, since `Debug` and JSON spell a name differently.
fn plain(word: &str) -> String {
    word.to_lowercase().replace(['_', '-'], "")
}

/// `is_kind` is true for the enums that give records their kinds, whose names do tell one bug from another.
fn gather(of: &JsonType, is_kind: bool, levels: usize, names: &mut BTreeSet<String>) {
    let within = match of.form() {
        JsonForm::Name => return names.extend(of.stored_names().iter().map(|it| plain(it))),
        JsonForm::Enum(variants) if is_kind => {
            let is_a_group = |it: &JsonType| matches!(it.form(), JsonForm::Enum(inner) if inner.iter().any(|it| it.1.is_some()));
            let data = variants
                .into_iter()
                .filter_map(|it| it.1)
                .filter(|_| levels > 0);
            return data.for_each(|it| gather(&it, is_a_group(&it), levels - 1, names));
        }
        JsonForm::Enum(variants) => {
            names.extend(variants.iter().map(|it| plain(&it.0)));
            variants.into_iter().filter_map(|it| it.1).collect()
        }
        JsonForm::Optional(inner) | JsonForm::List(inner) => vec![inner],
        JsonForm::Tuple(items) => items,
        JsonForm::Struct(fields) => fields.into_iter().map(|it| it.1).collect(),
        JsonForm::Map(key, value) => vec![key, value],
        JsonForm::Scalar | JsonForm::Unknown => Vec::new(),
    };
    within
        .iter()
        .filter(|_| levels > 0)
        .for_each(|it| gather(it, false, levels - 1, names));
}

/// The names of the values that a game's records can hold, such as its items, places and directions.
fn value_names(game: &AnyGame) -> &'static BTreeSet<String> {
    static KNOWN: Mutex<BTreeMap<&str, &BTreeSet<String>>> = Mutex::new(BTreeMap::new());
    KNOWN
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(game.name())
        .or_insert_with(|| {
            let (types, mut names) = (game.json_types(), BTreeSet::new());
            gather(&types.place, false, LEVELS, &mut names);
            types
                .records
                .iter()
                .for_each(|it| gather(&it.json_type, true, LEVELS, &mut names));
            Box::leak(Box::new(names))
        })
}

/// Leaves out data as `Debug` shows it: what is in braces, square brackets or double quotes, and `Name(…)`.
fn without_data(line: &str) -> String {
    let (mut depth, mut is_quoted, mut kept) = (0u32, false, String::new());
    for character in line.chars() {
        let before = if character == '{' {
            kept.trim_end()
        } else {
            &kept
        };
        let stem = before.trim_end_matches(char::is_alphanumeric).len();
        let follows_a_name = || before[stem..].starts_with(char::is_uppercase);
        match character {
            '"' => is_quoted ^= true,
            _ if is_quoted => {}
            '(' | '{' if depth == 0 && follows_a_name() => {
                kept.truncate(stem);
                depth = 1;
            }
            '(' | ')' if depth == 0 => kept.push(character),
            '(' | '{' | '[' => depth += 1,
            ')' | '}' | ']' => depth = depth.saturating_sub(1),
            _ if depth == 0 => kept.push(character),
            _ => {}
        }
    }
    kept
}

/// Returns the words of a message's first line, without numbers, data, or the names of the game's values.
pub fn gist(game: &AnyGame, message: &str) -> String {
    let names = value_names(game);
    let is_a_name = |word: &str| {
        names.contains(&plain(word)) || word.split('_').all(|it| names.contains(&plain(it)))
    };
    let is_a_hash = |word: &str| word.len() >= 8 && word.bytes().all(|it| it.is_ascii_hexdigit());
    let is_data = |word: &&str| {
        word.is_empty()
            || word.contains(char::is_numeric)
            || is_a_hash(word)
            || is_a_name(word)
            || ["None", "true", "false"].contains(word)
    };
    let line = without_data(&cut(
        message.lines().next().unwrap_or_default().to_owned(),
        LONGEST,
    ));
    Vec::from_iter(
        line.split(|it: char| !it.is_alphanumeric() && it != '_')
            .filter(|it| !is_data(it)),
    )
    .join(" ")
}
