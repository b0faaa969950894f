//! Says how a replay parts from its log, in words that do not depend on the seed or the floor.

use anyhow::Result;
use serde_json::Value;
use sunstone_plugin::describe::{describe_record, inline};
use sunstone_plugin::erased::{AnyDivergence, AnyGame};
use sunstone_store::Reason;

use super::gist;
use crate::differences::{self, cut};

const LONGEST_DETAIL: usize = 300;

pub struct Parting {
    /// It is the same for every case of one bug.
    pub problem: String,
    pub details: Vec<String>,
}

fn kind(record: &Value) -> String {
    inline(&record["kind"])
}

/// The first field that differs, without the keys and the numbers below it.
fn first_field(game: &AnyGame, [ours, theirs]: [&Value; 2], keys: usize) -> String {
    let paths = differences::between(ours, theirs)
        .into_iter()
        .map(|it| it.path);
    let path = paths.into_iter().next().unwrap_or_default();
    let kept = path
        .split('.')
        .take(keys)
        .enumerate()
        .filter(|(index, key)| *index < 2 || !gist(game, key).is_empty());
    Vec::from_iter(
        kept.map(|it| it.1)
            .filter(|it| !it.starts_with(char::is_numeric)),
    )
    .join(".")
}

/// For two records of one kind. One wrong number may be a sum that many rules share. Any other difference is more likely the
/// choice of one rule, which a variant in the record may name, as `source={node=…}` does.
fn of_records(game: &AnyGame, [ours, theirs]: [&Value; 2]) -> String {
    let is_one_number = matches!(&differences::between(ours, theirs)[..], [only] if only.sides.iter().all(Value::is_number));
    let variant = |value: &Value| {
        value
            .as_object()
            .filter(|it| it.len() == 1)?
            .iter()
            .find(|it| !it.1.is_number())
            .map(|it| it.0.clone())
    };
    let mut fields = ours["data"]
        .as_object()
        .into_iter()
        .flatten()
        .filter(|_| !is_one_number);
    match fields.find_map(|(name, value)| {
        Some((
            name,
            variant(value).filter(|it| Some(it) == variant(&theirs["data"][name]).as_ref())?,
        ))
    }) {
        Some((name, variant)) => format!("{} differs, where its {name} is {variant}", kind(ours)),
        None => format!(
            "{}.{} differs",
            kind(ours),
            first_field(game, [ours, theirs], 2).trim_start_matches("data.")
        ),
    }
}

/// `steps` has the records of the recorded step and of the replayed one.
fn of_steps(game: &AnyGame, steps: &[Vec<Value>; 2]) -> String {
    let same = steps[0]
        .iter()
        .zip(&steps[1])
        .take_while(|(ours, theirs)| ours == theirs)
        .count();
    let [recorded, replayed] = steps
        .each_ref()
        .map(|it| Vec::from_iter(it[same..].iter().map(kind)));
    let is_refused = |side: usize| {
        steps[side]
            .get(same)
            .filter(|it| it["record"] == "refusal")
            .map(kind)
    };
    let cause = steps
        .iter()
        .find_map(|it| it.first())
        .map(kind)
        .unwrap_or_default();
    match (recorded.first(), replayed.first(), [0, 1].map(is_refused)) {
        (.., [Some(was), Some(now)]) if was != now => {
            format!("{cause} was refused as {was}, and now is as {now}")
        }
        (.., [Some(why), None]) => format!("{cause} was refused as {why}, and now is taken"),
        (.., [None, Some(why)]) => format!("{cause} was taken, and now is refused as {why}"),
        (Some(ours), Some(theirs), _) if ours == theirs => {
            of_records(game, steps.each_ref().map(|it| &it[same]))
        }
        (Some(extra), ..) if recorded.ends_with(&replayed) => {
            format!("{extra} is in the log, and not in the replay")
        }
        (_, Some(missing), _) if replayed.ends_with(&recorded) => {
            format!("{missing} is in the replay, and not in the log")
        }
        _ => match same.checked_sub(1) {
            Some(last) => format!("other events follow {}", kind(&steps[0][last])),
            None => "another timer is due".to_owned(),
        },
    }
}

pub fn describe(game: &AnyGame, divergence: &AnyDivergence) -> Result<Parting> {
    let sides = [
        ("recorded", &divergence.recorded),
        ("replayed", &divergence.replayed),
    ];
    let line = |(side, record): (&str, &Option<Value>)| {
        format!(
            "{side}: {}",
            record
                .as_ref()
                .map_or("nothing".to_owned(), describe_record)
        )
    };
    let (problem, details) = match (&divergence.reason, &divergence.states) {
        (Reason::DriftedGenerator(detail), _) => {
            ("the generator has drifted".to_owned(), vec![detail.clone()])
        }
        (reason, Some([stored, right])) => {
            let states = [&stored.json()?, &right.json()?];
            let changes = differences::between(states[0], states[1]);
            let field = first_field(
                game,
                states,
                if changes
                    .first()
                    .is_some_and(|it| it.path.starts_with("masks"))
                {
                    1
                } else {
                    2
                },
            );
            (
                format!("{reason}, in {field}"),
                changes
                    .iter()
                    .take(5)
                    .map(|it| it.describe_change())
                    .collect(),
            )
        }
        _ => (of_steps(game, &divergence.steps), sides.map(line).into()),
    };
    Ok(Parting {
        problem,
        details: details
            .into_iter()
            .map(|it| cut(it, LONGEST_DETAIL))
            .collect(),
    })
}
