//! `audit`: checks every byte of a save, and everything that is derived from them.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::ProgressBar;
use serde_json::{Value, json};
use sunstone_plugin::describe::{counted, inline};
use sunstone_plugin::erased::AnyGame;
use sunstone_store::{Finding, Inspection};

use super::batch::{Batch, Report};
use super::junit;
use super::provenance;
use crate::games;
use crate::output::{Output, Verdict};

#[derive(clap::Args)]
#[command(after_help = "Example: sunstone-replay audit my-save all-saves/ --json")]
pub struct Args {
    /// Save folders, .sunlog bundles, or folders with any number of them in
    #[arg(required = true, value_name = "SAVE")]
    saves: Vec<PathBuf>,
    #[command(flatten)]
    junit: junit::Flag,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let batch = Batch {
        junit: args.junit.open("audit")?,
        ..Batch::of(&args.saves, "auditing")
    };
    Ok(batch.run(out, |job| report(job.save, job.bar))?.worst())
}

/// Returns the save's game. If its first record is lost, nothing can be folded, so the default will
/// do.
pub fn game_of(save: &Inspection) -> Result<&'static AnyGame> {
    games::all().named_or_first(save.game())
}

fn report(save: &Path, bar: &ProgressBar) -> Result<Report> {
    let inspection = Inspection::open(save)?;
    bar.set_length(inspection.records());
    let audit =
        game_of(&inspection)?.audit(&inspection, &mut |mark| bar.set_position(mark.records))?;
    let (findings, end) = (&audit.findings, audit.end);
    let mut words = match findings.len() {
        0 => format!(
            "ok: {} through {}, {}, {}",
            counted(
                end.records - audit.origin.parent.map_or(0, |it| it.records),
                "record"
            ),
            audit.through,
            counted(audit.snapshots, "stored state"),
            counted(audit.backups, "backup")
        ),
        count => counted(count as u64, "finding").to_uppercase(),
    };
    if audit.is_in_use {
        words += " (it is being played, so sled was not checked)";
    }
    words += &provenance::indented(&audit.provenance);
    words.extend(findings.iter().map(describe_finding));
    let mut json = json!({
        "ok": findings.is_empty(),
        "findings": findings.iter().map(finding_json).collect::<Value>(),
        "game": inspection.game(), "ticks": audit.through, "records": end.records,
        "head": end.head, "snapshots": audit.snapshots, "backups": audit.backups,
        "in_use": audit.is_in_use,
    });
    provenance::add_json(&mut json, &audit.provenance);
    Ok(Report {
        verdict: Verdict::ok_if(findings.is_empty()),
        json,
        words,
    })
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

fn describe_finding(finding: &Finding) -> String {
    format!("{}\n    {}", describe_problem(finding), finding.remedy)
}
