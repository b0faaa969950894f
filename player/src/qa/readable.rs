//! Any game's values, as JSON for scripts and as text for people.

use serde::Serialize;
use serde_json::{Result, Value, json};
use sunstone_core::{Game, Record, State};

/// A value that is longer than this on one line is laid out over several.
const LONGEST_INLINE: usize = 80;

/// An enum's variant and what it holds. A type that is no enum is all data, of kind `fallback`.
pub fn kind_and_data(value: &impl Serialize, fallback: &str) -> Result<(String, Value)> {
    Ok(match serde_json::to_value(value)? {
        Value::String(kind) => (kind, Value::Null),
        Value::Object(fields) if fields.len() == 1 => fields.into_iter().next().unwrap_or_default(),
        data => (fallback.to_owned(), data),
    })
}

/// `record`, which is `"event"`, `"input"` and so on, then `kind` and `data`.
pub fn record_json<G: Game>(record: &Record<G>) -> Result<Value> {
    let (sort, inner) = kind_and_data(record, "record")?;
    let (kind, data) = match record {
        Record::Upgrade(edition) => (sort.clone(), json!({ "rules": edition.rules })),
        _ => kind_and_data(&inner, &sort)?,
    };
    Ok(json!({ "record": sort, "kind": kind, "data": data }))
}

/// What [`record_json`] gives, on one line.
pub fn record_words(record: &Value) -> String {
    let details = details(&record["data"]);
    match record["record"].as_str() {
        Some("event" | "upgrade") | None => format!("{}{details}", inline(&record["kind"])),
        Some(sort) => format!("[{sort}] {}{details}", inline(&record["kind"])),
    }
}

fn details(data: &Value) -> String {
    match data {
        Value::Null => String::new(),
        Value::Object(fields) => fields
            .iter()
            .map(|(name, value)| format!(" {name}={}", inline(value)))
            .collect(),
        other => format!(" {}", inline(other)),
    }
}

pub fn state_json<G: Game>(state: &State<G>) -> Result<Value> {
    let mut masks = serde_json::Map::new();
    for (place, mask) in state.masks().iter() {
        masks.insert(words(place), serde_json::to_value(mask)?);
    }
    Ok(json!({
        "seed": state.seed(),
        "rules": state.rules(),
        "live": serde_json::to_value(state.live())?,
        "flags": serde_json::to_value(state.flags())?,
        "masks": masks,
    }))
}

/// Any of a game's values, on one line.
pub fn words(value: &impl Serialize) -> String {
    serde_json::to_value(value).map_or_else(|error| error.to_string(), |value| inline(&value))
}

/// A record's kind and what it holds, each on one line.
pub fn kind_and_details<G: Game>(record: &Record<G>) -> (String, String) {
    record_json(record).map_or_else(
        |error| ("?".to_owned(), error.to_string()),
        |json| {
            (
                inline(&json["kind"]),
                details(&json["data"]).trim_start().to_owned(),
            )
        },
    )
}

/// A value on one line, without JSON's quotes.
pub fn inline(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(inline).collect::<Vec<_>>().join(",")
        ),
        Value::Object(fields) => {
            let fields: Vec<_> = fields
                .iter()
                .map(|(name, value)| format!("{name}={}", inline(value)))
                .collect();
            format!("{{{}}}", fields.join(" "))
        }
        other => other.to_string(),
    }
}

/// A value as an indented outline, a field a line.
pub fn outline(value: &Value) -> String {
    let Value::Object(fields) = value else {
        return inline(value);
    };
    let line = |(name, value): (&String, &Value)| match inline(value) {
        long if long.len() > LONGEST_INLINE && value.is_object() => {
            format!("{name}:\n  {}", outline(value).replace('\n', "\n  "))
        }
        short => format!("{name}: {short}"),
    };
    fields.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A number with its noun, such as "1 record" or "2 records".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text from a file or a name can hold escapes that a terminal would obey, or marks that turn the
/// rest of a line round. They are spelt out.
pub fn harmless(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let turns = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if turns || (character.is_control() && character != '\n') {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}
