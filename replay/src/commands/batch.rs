//! Commands that take many saves: finding them in folders, and working on them in parallel.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::{Value, json};
use sunstone_store::{Error, is_save_folder};

use super::destination::is_bundle;
use crate::output::{self, Output, Verdict};

/// What there is to say of one save.
pub struct Report {
    pub verdict: Verdict,
    pub json: Value,
    /// They follow the save's name.
    pub words: String,
}

/// The saves that the arguments name, each once. A folder that is not a save is searched for saves.
fn find(arguments: &[PathBuf]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for argument in arguments {
        let before = found.len();
        if argument.is_dir() && !is_save_folder(argument) {
            search(argument, &mut found, &mut BTreeSet::new());
        }
        // Whatever is wrong with it will be said when it is opened.
        if found.len() == before {
            found.push(argument.clone());
        }
    }
    let mut met = BTreeSet::new();
    found.retain(|save| met.insert(save.canonicalize().unwrap_or_else(|_| save.clone())));
    found
}

fn search(folder: &Path, found: &mut Vec<PathBuf>, searched: &mut BTreeSet<PathBuf>) {
    // Links can lead in a circle.
    if folder.canonicalize().is_ok_and(|it| !searched.insert(it)) {
        return;
    }
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let Ok::<BTreeSet<PathBuf>, _>(paths) = entries else {
        return found.push(folder.to_owned());
    };
    for path in paths {
        // A save that was never finished, or what macOS leaves beside a file.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if (name.starts_with(".sunstone-") && name.ends_with(".unfinished"))
            || name.starts_with("._")
        {
            continue;
        }
        // A link to nowhere, or a folder with only its lock left, may have been a save.
        let is_remnant = !path.exists() || is_only_a_lock(&path);
        if is_bundle(&path) || is_remnant || (path.is_dir() && is_save_folder(&path)) {
            found.push(path);
        } else if path.is_dir() {
            search(&path, found, searched);
        }
    }
}

fn is_only_a_lock(folder: &Path) -> bool {
    folder.join("lock").is_file() && folder.read_dir().is_ok_and(|names| names.count() == 1)
}

/// Does `work` on every save, and prints the reports in order. One bad save never stops the rest.
/// `work` may show its own progress on the bar that it is given.
pub fn run(
    arguments: &[PathBuf],
    doing: &'static str,
    out: &mut Output,
    work: impl Fn(&Path, &ProgressBar) -> Result<Report> + Sync,
) -> Result<Verdict> {
    let saves = find(arguments);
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
                // A reader that has gone away does not turn a finding into a pass.
                if print(&saves[next], report, out).is_err() {
                    return;
                }
                next += 1;
            }
        }
    });
    bar.finish_and_clear();
    if saves.len() > 1 {
        let count = |verdict| counts.get(&verdict).copied().unwrap_or(0);
        _ = out.narrate(format_args!(
            "\n{} saves: {} ok, {} with findings, {} could not be done",
            saves.len(),
            count(Verdict::Well),
            count(Verdict::Finding),
            count(Verdict::CouldNotRun)
        ));
    }
    Ok(counts.into_keys().max().unwrap_or(Verdict::Well))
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
