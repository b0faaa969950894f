//! Paths into a value, and the fields in which two values differ.

use serde_json::{Value, json};
use sunstone_plugin::describe::inline;

/// A value that is longer than this is cut short for a person.
const LONGEST: usize = 70;

/// Follows a path such as `live.backpack.iron` or `masks.L1.dug.0`.
pub fn look_up<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    let mut keys = path.split('.').filter(|_| !path.is_empty());
    let found = keys.try_fold(value, |value, key| match value {
        Value::Array(items) => items.get(key.parse::<usize>().ok()?),
        other => other.get(key),
    });
    found.filter(|value| !value.is_null())
}

pub struct Difference {
    pub path: String,
    pub sides: [Value; 2],
    /// The two are lists, and each side has just the items that the other lacks.
    pub is_partial: bool,
}

pub fn between(first: &Value, second: &Value) -> Vec<Difference> {
    let mut found = Vec::new();
    gather("", [first, second], &mut found);
    found
}

fn gather(path: &str, [first, second]: [&Value; 2], found: &mut Vec<Difference>) {
    let within = |key: &str| format!("{path}.{key}").trim_start_matches('.').to_owned();
    let is_point = |items: &[Value]| items.len() == 2 && items.iter().all(Value::is_number);
    let (mut sides, mut is_partial) = ([first.clone(), second.clone()], false);
    match (first, second) {
        _ if first == second => return,
        (Value::Object(ours), Value::Object(theirs)) => {
            let only_theirs = theirs.keys().filter(|key| !ours.contains_key(*key));
            for key in ours.keys().chain(only_theirs) {
                gather(&within(key), [&first[key], &second[key]], found);
            }
            return;
        }
        (Value::Array(ours), Value::Array(theirs)) if is_point(ours) && is_point(theirs) => {}
        (Value::Array(ours), Value::Array(theirs)) => {
            if ours.len() == theirs.len() && ours.iter().all(Value::is_object) {
                for (index, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
                    gather(&within(&index.to_string()), [ours, theirs], found);
                }
                return;
            }
            let only = |items: &[Value], other: &[Value]| -> Vec<Value> {
                items
                    .iter()
                    .filter(|it| !other.contains(it))
                    .cloned()
                    .collect()
            };
            let unshared = [only(ours, theirs), only(theirs, ours)];
            if unshared.iter().any(|it| !it.is_empty()) {
                (sides, is_partial) = (unshared.map(Value::from), true);
            }
        }
        _ => {}
    }
    let path = path.to_owned();
    found.push(Difference {
        path,
        sides,
        is_partial,
    });
}

pub fn brief(value: &Value) -> String {
    cut(inline(value), LONGEST)
}

pub fn cut(words: String, longest: usize) -> String {
    match words.char_indices().nth(longest) {
        Some((end, _)) => format!("{}...", &words[..end]),
        None => words,
    }
}

impl Difference {
    pub fn json(&self, names: [&str; 2]) -> Value {
        let [first, second] = &self.sides;
        json!({ "path": self.path, names[0]: first, names[1]: second, "partial": self.is_partial })
    }

    /// How the first side became the second.
    pub fn describe_change(&self) -> String {
        let [before, after] = &self.sides;
        let listed =
            |sign, items: &Value| (*items != json!([])).then(|| format!("{sign}{}", brief(items)));
        let change = match self.is_partial {
            true => [listed('-', before), listed('+', after)]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" "),
            false => format!("{} -> {}", brief(before), brief(after)),
        };
        format!("{} {change}", self.path).trim_start().to_owned()
    }
}

/// A row for each difference, under the names of the sides, with every line indented.
pub fn table(differences: &[Difference], names: [&str; 2], most: usize) -> String {
    let row = |it: &Difference| {
        let [first, second] = it.sides.each_ref().map(|side| match side {
            _ if !it.is_partial => brief(side),
            Value::Array(items) if items.is_empty() => "-".to_owned(),
            _ => format!("also {}", brief(side)),
        });
        [it.path.clone(), first, second]
    };
    let heading = ["field", names[0], names[1]].map(str::to_owned);
    let rows: Vec<_> = [heading]
        .into_iter()
        .chain(differences.iter().take(most).map(row))
        .collect();
    let width = |column: usize| {
        rows.iter()
            .map(|it| it[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let (paths, firsts) = (width(0), width(1).min(LONGEST / 2));
    let line = |[path, first, second]: &[String; 3]| match first.chars().count() > firsts {
        true => format!(
            "\n    {path:<paths$}  {first}\n    {:<paths$}  {:<firsts$}  {second}",
            "", ""
        ),
        false => format!("\n    {path:<paths$}  {first:<firsts$}  {second}"),
    };
    let mut words: String = rows.iter().map(line).collect();
    if differences.len() > most {
        words += &format!("\n    and {} more", differences.len() - most);
    }
    words
}
