//! Any game's values, as JSON for scripts and as text for people.

use serde::Serialize;
use serde_json::{Result, Value, json};
use sunstone_engine::Grant;

use crate::erased::Sort;

/// A value that is longer than this on one line is laid out over several.
const LONGEST_INLINE: usize = 80;

/// Splits an enum's JSON into its variant name and its data. Any other value is returned whole,
/// with the kind `fallback`.
pub fn kind_and_data(value: Value, fallback: &str) -> (String, Value) {
    match value {
        Value::String(kind) => (kind, Value::Null),
        Value::Object(fields) if fields.len() == 1 => fields.into_iter().next().unwrap_or_default(),
        data => (fallback.to_owned(), data),
    }
}

impl Sort {
    pub fn name(self) -> &'static str {
        ["input", "timer", "upgrade", "event", "refusal", "grant"][self as usize]
    }
}

/// Returns a record as JSON, with the fields `record` (`"event"`, `"input"` and so on), `kind` and
/// `data`.
pub fn record_json(sort: Sort, payload: Value) -> Value {
    let (kind, data) = match sort {
        Sort::Upgrade | Sort::Grant => (sort.name().to_owned(), payload),
        _ => kind_and_data(payload, sort.name()),
    };
    let mut record = json!({ "record": sort.name(), "kind": kind });
    record["data"] = data;
    record
}

/// The `data` of a grant's record.
pub fn grant_data(grant: &Grant) -> Value {
    json!({
        "id": grant.id, "items": grant.gift.items, "brings_home": grant.gift.brings_home,
        "by": grant.by, "reason": grant.reason, "ticket": grant.ticket,
    })
}

/// Formats the output of [`record_json`] on one line.
pub fn describe_record(record: &Value) -> String {
    let details = details(&record["data"]);
    match record["record"].as_str() {
        Some("event" | "upgrade" | "grant") | None => {
            format!("{}{details}", inline(&record["kind"]))
        }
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

/// Any of a game's values, on one line.
pub fn to_text(value: &impl Serialize) -> String {
    text_of(serde_json::to_value(value))
}

pub(crate) fn text_of(json: Result<Value>) -> String {
    json.map_or_else(|error| error.to_string(), |value| inline(&value))
}

/// Returns the kind and the data from the output of [`record_json`], each on one line.
pub fn kind_and_details(record: &Value) -> (String, String) {
    (
        inline(&record["kind"]),
        details(&record["data"]).trim_start().to_owned(),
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

/// Escapes control characters and bidirectional overrides, which a terminal would obey. Text from a
/// file or a file name can contain them.
pub fn escape_controls(text: &str) -> String {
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
