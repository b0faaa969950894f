//! A finding as JSON and as text: one of the store's, or one of an object or a grant.

use std::ops::Range;

use serde_json::{Value, json};
use sunstone_engine::TakenGrant;
use sunstone_plugin::describe::inline;
use sunstone_signing::grants::Checked;
use sunstone_store::Finding;

use crate::sources::ObjectFlaw;

/// A finding's JSON, and its text.
pub type Described = (Value, String);

pub fn of_the_log(finding: &Finding) -> Described {
    (
        finding_json(finding),
        format!("{}\n    {}", describe_problem(finding), finding.remedy),
    )
}

fn without_records([kind, file, problem]: [&str; 3], [remedy, advice]: [&str; 2]) -> Described {
    let json = json!({ "kind": kind, "file": file, "records": null, "ticks": null, "time": null, "problem": problem, "remedy": remedy, "advice": advice });
    (
        json,
        format!(
            "\n  {kind}: {}\n    {problem}\n    {advice}",
            file.escape_debug()
        ),
    )
}

pub fn of_object(
    ObjectFlaw {
        is_of_a_save,
        file,
        problem,
    }: &ObjectFlaw,
) -> Described {
    match is_of_a_save {
        true => without_records(
            ["object", file, problem],
            [
                "sync_check",
                "`sync --check`, or Sync and check now, mends it from a device that has the save.",
            ],
        ),
        false => without_records(
            ["layout", file, problem],
            [
                "look_at_it",
                "Restore it from a backup of the store, or move it out if it does not belong.",
            ],
        ),
    }
}

pub fn of_grant(taken: &TakenGrant, checked: &Checked) -> Described {
    let problem = format!("the grant at {} is {}", taken.tick, checked.describe());
    let (mut json, words) = without_records(
        ["grant", &taken.grant.id, &problem],
        [
            "look_at_it",
            "Ask support whether they made it. If not, the player gave it to themselves.",
        ],
    );
    (json["ticks"], json["time"]) = (
        json!([taken.tick, taken.tick]),
        json!([taken.tick.to_string(), taken.tick.to_string()]),
    );
    (json, words)
}

/// Returns a range as `[first, last]`, inclusive, like every range in the JSON output.
pub fn range_json(records: &Range<u64>) -> Value {
    json!([
        records.start,
        records.end.saturating_sub(1).max(records.start)
    ])
}

pub fn describe_range(records: &Range<u64>) -> String {
    match records.end.saturating_sub(1) {
        last if last <= records.start => format!("record {}", records.start),
        last => format!("records {} to {last}", records.start),
    }
}

pub fn finding_json(finding: &Finding) -> Value {
    let ticks = [finding.ticks.start(), finding.ticks.end()];
    json!({
        "kind": finding.kind, "file": finding.file, "records": range_json(&finding.records),
        "ticks": ticks, "time": ticks.map(ToString::to_string), "problem": finding.problem,
        "remedy": finding.remedy, "advice": finding.remedy.to_string(),
    })
}

/// Formats a finding's location and problem, each on a new line.
pub fn describe_problem(finding: &Finding) -> String {
    let time = match [finding.ticks.start(), finding.ticks.end()].map(ToString::to_string) {
        [from, to] if from == to => from,
        [from, to] => format!("{from} to {to}"),
    };
    format!(
        "\n  {}: {}, {}, {time}\n    {}",
        inline(&json!(finding.kind)),
        finding.file.escape_debug(),
        describe_range(&finding.records),
        finding.problem
    )
}
