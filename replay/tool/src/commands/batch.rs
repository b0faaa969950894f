//! Commands that take many saves: working on them in parallel, and reporting on them in order.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::{Value, json};
use sunstone_store::Error;

use super::find_saves::{Found, find_saves};
use crate::output::{self, Output, Verdict};

/// The result of a command for one save.
pub struct Report {
    pub verdict: Verdict,
    pub json: Value,
    /// The text that is printed after the save's name.
    pub words: String,
}

/// Does `work` on every save, and prints the reports in order. One bad save never stops the rest,
/// but a report that cannot be printed does, and that is an error.
/// `work` may show its own progress on the bar that it is given.
pub fn run(
    arguments: &[PathBuf],
    doing: &'static str,
    out: &mut Output,
    work: impl Fn(&Path, &ProgressBar) -> Result<Report> + Sync,
) -> Result<Verdict> {
    let Found {
        saves, passed_over, ..
    } = find_saves(arguments);
    for (path, why) in passed_over {
        output::note(format_args!("passed over {path:?}: {why}"));
    }
    let bar = output::progress(doing, saves.len() as u64);
    let within = match saves.len() {
        1 => bar.clone(),
        _ => ProgressBar::hidden(),
    };
    let attempt = |save: &Path| {
        crate::panics::guard(|| work(save, &within)).unwrap_or_else(|error| failure(&error))
    };

    let mut counts = BTreeMap::<Verdict, usize>::new();
    std::thread::scope(|scope| {
        let (sender, reports) = mpsc::channel();
        let numbered = saves.iter().enumerate().par_bridge();
        scope.spawn(|| {
            numbered.try_for_each_with(sender, |to, (index, save)| {
                to.send((index, attempt(save))).ok()
            })
        });
        let (mut early, mut next) = (BTreeMap::new(), 0);
        for (index, report) in reports {
            bar.inc(1);
            *counts.entry(report.verdict).or_default() += 1;
            early.insert(index, report);
            while let Some(report) = early.remove(&next) {
                print(&saves[next], report, out).with_context(|| {
                    format!("stopped {doing} after {next} of {} saves", saves.len())
                })?;
                next += 1;
            }
        }
        Ok::<_, anyhow::Error>(())
    })?;
    bar.finish_and_clear();
    if saves.len() > 1 && !out.is_json() {
        let count = |verdict| counts.get(&verdict).copied().unwrap_or(0);
        out.line(format_args!(
            "\n{} saves: {} ok, {} with findings, {} could not be done",
            saves.len(),
            count(Verdict::Ok),
            count(Verdict::Finding),
            count(Verdict::CouldNotRun)
        ))?;
    }
    Ok(counts.into_keys().max().unwrap_or(Verdict::Ok))
}

fn failure(error: &anyhow::Error) -> Report {
    // The report starts with the save's name already.
    let cause = match error.downcast_ref::<Error>() {
        Some(cause) => cause.to_string(),
        None => format!("{error:#}"),
    };
    Report {
        verdict: Verdict::of(error),
        json: json!({ "ok": false, "error": cause }),
        words: cause,
    }
}

fn print(save: &Path, mut report: Report, out: &mut Output) -> Result<()> {
    let words = format!("{save:?}: {}", report.words);
    report.json["save"] = json!(save.to_string_lossy());
    let is_message = report.json.get("error").is_some();
    if is_message {
        output::note(&words);
    }
    if out.is_json() || !is_message {
        out.result(&report.json, || words)?;
    }
    out.flush()
}
