//! Commands that take many saves: their arguments, and a report on each save.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sunstone_plugin::describe::counted;
use sunstone_store::Error;

use super::junit::{Case, Junit};
use super::parallel::{Done, Job, in_order};
use crate::cache::{self, Cache};
use crate::output::{self, Output, Verdict};
use crate::sources::{Share, Sources, Wanted};

/// The arguments of a command that can take a whole store.
#[derive(clap::Args)]
pub struct Many {
    /// Save folders, .sunlog bundles, folders with any number of them in, or a server's store: its folder or s3://BUCKET/PREFIX
    #[arg(required = true, value_name = "SAVE")]
    pub saves: Vec<PathBuf>,
    /// Take only one part of the saves, such as 3/8, so that other machines can take the rest
    #[arg(long, value_name = "N/OF", display_order = 100)]
    pub share: Option<Share>,
    #[command(flatten)]
    pub cache: cache::Flags,
}

/// The result of a command for one save.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub verdict: Verdict,
    /// It is null if the save's own lines have said all.
    pub json: Value,
    /// The text that is printed after the save's name.
    pub words: String,
}

/// The error of a save that a command does not apply to, such as one of another game.
#[derive(Debug)]
pub struct PassedOver(pub String);

impl std::fmt::Display for PassedOver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.0)
    }
}

impl std::error::Error for PassedOver {}

pub struct Batch {
    pub sources: Sources,
    pub cache: Cache,
    pub doing: &'static str,
}

impl Many {
    /// `command` names its cache.
    pub fn batch(&self, (command, doing): (&str, &'static str), wanted: Wanted) -> Result<Batch> {
        let sources = Sources::find(&self.saves, (wanted, self.share), note_passed_over)?;
        Ok(Batch {
            cache: self
                .cache
                .open_if_needed(command, sources.count.is_none())?,
            sources,
            doing,
        })
    }
}

impl Batch {
    /// Finds the saves that the arguments name, and says which files it passes over. No result is kept.
    pub fn of(arguments: &[PathBuf], doing: &'static str) -> Result<Self> {
        let sources = Sources::find(arguments, (Wanted::Saves, None), note_passed_over)?;
        Ok(Self {
            sources,
            cache: Cache::default(),
            doing,
        })
    }

    pub fn for_each<T: Send + 'static>(
        self,
        out: &mut Output,
        work: impl Fn(Job<'_>) -> Result<T> + Sync,
        mut take: impl FnMut(Done<T>, &mut Output) -> Result<()>,
    ) -> Result<()> {
        in_order(
            (self.sources, &self.cache, self.doing),
            out,
            &work,
            &mut take,
        )
    }

    /// Prints a report on each save. One bad save never stops the rest, but a report that cannot be printed does, and that is an
    /// error.
    pub fn run<'a>(
        self,
        mut tally: Tally<'a>,
        out: &mut Output,
        work: impl Fn(Job<'_>) -> Result<Report> + Sync,
    ) -> Result<Tally<'a>> {
        self.for_each(out, work, |done, out| tally.add(done, out))?;
        tally.finish(out).map(|()| tally)
    }
}

impl Job<'_> {
    /// As [`cached`](Self::cached). Damage is a result like any other, but a failure to read is tried again.
    pub fn cached_report(
        &self,
        options: &str,
        make: impl FnOnce() -> Result<Report>,
    ) -> Result<Report> {
        self.cached(
            options,
            || Ok(make().unwrap_or_else(|it| failure(&it))),
            |it| it.verdict != Verdict::CouldNotRun,
        )
    }
}

/// Prints each report, and counts how many saves ended in each way.
pub struct Tally<'a> {
    /// What is counted, and the words for those that end well and in a finding. A listing has no count.
    counting: Option<[&'static str; 3]>,
    junit: Option<Junit<'a>>,
    cases: Vec<Case>,
    counts: BTreeMap<Verdict, usize>,
    passed_over: usize,
    /// That of a store's other objects, if they were checked.
    layout: Option<Verdict>,
}

impl<'a> Tally<'a> {
    pub fn new(counting: Option<[&'static str; 3]>, junit: Option<Junit<'a>>) -> Self {
        Self {
            counting,
            junit,
            cases: Vec::new(),
            counts: BTreeMap::new(),
            passed_over: 0,
            layout: None,
        }
    }

    pub fn of_saves(junit: Option<Junit<'a>>) -> Self {
        Self::new(Some(["save", "ok", "with findings"]), junit)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.counts.get(&verdict).copied().unwrap_or(0)
    }

    pub fn worst(&self) -> Verdict {
        self.counts
            .keys()
            .copied()
            .chain(self.layout)
            .max()
            .unwrap_or(Verdict::Ok)
    }

    pub fn add(&mut self, done: Done<Report>, out: &mut Output) -> Result<()> {
        let why = done
            .outcome
            .as_ref()
            .err()
            .and_then(|it| it.downcast_ref::<PassedOver>())
            .map(ToString::to_string);
        let report = done.outcome.unwrap_or_else(|error| failure(&error));
        if !done.is_a_log {
            self.layout = self.layout.max(Some(report.verdict));
            if report.verdict == Verdict::Ok {
                return Ok(());
            }
        }
        if self.junit.is_some() {
            self.cases.push(Case {
                name: done.name.to_string_lossy().into_owned(),
                verdict: why.is_none().then_some(report.verdict),
                words: report.words.clone(),
                seconds: done.seconds,
            });
        }
        if let Some(why) = why {
            self.passed_over += 1;
            note_passed_over(&done.name, &why);
            return Ok(());
        } else if done.is_a_log {
            *self.counts.entry(report.verdict).or_default() += 1;
        }
        print(&done.name, report, out)
    }

    /// It is an error if every save was passed over.
    pub fn finish(&mut self, out: &mut Output) -> Result<()> {
        self.junit
            .take()
            .map(|it| it.write(&self.cases))
            .transpose()?;
        ensure!(
            self.passed_over == 0 || !self.counts.is_empty(),
            "every one was passed over, so nothing was done"
        );
        let all = self.counts.values().sum::<usize>() + self.passed_over;
        let Some([noun, well, finding]) = self
            .counting
            .filter(|_| (all != 1 || self.layout.is_some()) && !out.is_json())
        else {
            return Ok(());
        };
        let passed_over = Some(self.passed_over)
            .filter(|it| *it > 0)
            .map(|it| format!(", {it} passed over"));
        let layout = match self.layout {
            None => "",
            Some(Verdict::Ok) => "\nThe store's other objects are all whole, and in their places.",
            Some(Verdict::Finding) => "\nThe store's other objects have findings too.",
            Some(Verdict::CouldNotRun) => {
                "\nNot all of the store's other objects could be checked."
            }
        };
        out.line(format_args!(
            "\n{}: {} {well}, {} {finding}, {} could not be done{}{layout}",
            counted(all as u64, noun),
            self.count(Verdict::Ok),
            self.count(Verdict::Finding),
            self.count(Verdict::CouldNotRun),
            passed_over.unwrap_or_default()
        ))
    }
}

pub fn note_passed_over(path: &Path, why: &str) {
    output::note(format_args!("passed over {path:?}: {why}"));
}

pub fn failure(error: &anyhow::Error) -> Report {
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
    if report.json.is_null() {
        return Ok(());
    }
    let words = format!(
        "{save:?}:{}{}",
        if report.words.starts_with('\n') {
            ""
        } else {
            " "
        },
        report.words
    );
    report.json["save"] = json!(save.to_string_lossy());
    let is_message = report.json.get("error").is_some();
    if is_message {
        output::note(&words);
    }
    if out.is_json() || !is_message {
        out.result(&report.json, || words)?;
    }
    Ok(())
}
