//! Commands that take many saves: working on them in parallel, and reporting on them in order.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use serde_json::{Value, json};
use sunstone_plugin::describe::counted;
use sunstone_store::Error;

use super::find_saves::find_saves;
use super::junit::{Case, Junit};
use crate::output::{self, Output, Verdict};

/// How many buffers of lines a save may have ready before its turn to be printed.
const BUFFERS_AHEAD: usize = 64;

/// The result of a command for one save.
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

/// What the work on one save is given.
pub struct Job<'a> {
    pub save: &'a Path,
    pub bar: &'a ProgressBar,
    /// For lines that come before its report.
    pub out: &'a mut Output,
}

enum Message<T> {
    Lines(Vec<u8>),
    Done(Result<T>, f64),
}

/// Does `work` on every save in parallel, and gives each result to `take` in order, with the seconds that it took.
pub fn in_order<T: Send + 'static>(
    (saves, doing): (&[PathBuf], &'static str),
    out: &mut Output,
    work: impl Fn(Job<'_>) -> Result<T> + Sync,
    mut take: impl FnMut(&Path, (Result<T>, f64), &mut Output) -> Result<()>,
) -> Result<()> {
    let bar = output::progress(doing, saves.len() as u64);
    let within = if saves.len() == 1 {
        bar.clone()
    } else {
        ProgressBar::hidden()
    };
    let (turns, in_turn) = mpsc::channel::<Receiver<Message<T>>>();
    let (waiting, is_json) = (Mutex::new((saves.iter(), turns)), out.is_json());
    // A save takes its turn to be printed as it is taken up, so the earliest always has a thread.
    let take_up = || {
        let (saves, turns) = &mut *waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let (save, (sender, messages)) = (saves.next()?, mpsc::sync_channel(BUFFERS_AHEAD));
        turns.send(messages).ok().map(|()| (save, sender))
    };
    let work_on_all = || {
        while let Some((save, sender)) = take_up() {
            let (started, lines) = (Instant::now(), sender.clone());
            let mut out =
                Output::diverted(is_json, move |it| lines.send(Message::Lines(it)).is_ok());
            let outcome = sunstone_qa::panics::guard(|| {
                work(Job {
                    save,
                    bar: &within,
                    out: &mut out,
                })
            });
            _ = out.flush();
            _ = sender.send(Message::Done(outcome, started.elapsed().as_secs_f64()));
        }
    };
    std::thread::scope(|scope| {
        (0..rayon::current_num_threads().min(saves.len()))
            .for_each(|_| _ = scope.spawn(work_on_all));
        for (done, (save, messages)) in saves.iter().zip(in_turn).enumerate() {
            let print = |message| match message {
                Message::Lines(lines) => out.verbatim(&lines),
                Message::Done(outcome, seconds) => {
                    take(save, (outcome, seconds), out).and_then(|()| out.flush())
                }
            };
            messages.into_iter().try_for_each(print).with_context(|| {
                format!("stopped {doing} after {done} of {} saves", saves.len())
            })?;
            bar.inc(1);
        }
        bar.finish_and_clear();
        Ok(())
    })
}

pub struct Batch<'a> {
    pub saves: Vec<PathBuf>,
    pub doing: &'static str,
    /// What is counted, and the words for those that end well and in a finding. A listing has no count.
    pub counting: Option<[&'static str; 3]>,
    pub junit: Option<Junit<'a>>,
}

/// How many saves ended in each way.
pub struct Tally(BTreeMap<Verdict, usize>);

impl Tally {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.0.get(&verdict).copied().unwrap_or(0)
    }

    pub fn worst(&self) -> Verdict {
        self.0.keys().max().copied().unwrap_or(Verdict::Ok)
    }
}

impl Batch<'_> {
    /// Finds the saves that the arguments name, and says which files it passes over.
    pub fn of(arguments: &[PathBuf], doing: &'static str) -> Self {
        let found = find_saves(arguments);
        found
            .passed_over
            .iter()
            .for_each(|(path, why)| note_passed_over(path, why));
        Self {
            saves: found.saves,
            doing,
            counting: Some(["save", "ok", "with findings"]),
            junit: None,
        }
    }

    /// Prints a report on each save. One bad save never stops the rest, but a report that cannot be printed does, and that is an
    /// error. So is passing over every one.
    pub fn run(
        self,
        out: &mut Output,
        work: impl Fn(Job<'_>) -> Result<Report> + Sync,
    ) -> Result<Tally> {
        let (mut tally, mut passed_over, mut cases) = (Tally(BTreeMap::new()), 0, Vec::new());
        in_order(
            (&self.saves, self.doing),
            out,
            work,
            |save, (outcome, seconds), out| {
                let why = outcome
                    .as_ref()
                    .err()
                    .and_then(|it| it.downcast_ref::<PassedOver>())
                    .map(ToString::to_string);
                let report = outcome.unwrap_or_else(|error| failure(&error));
                if self.junit.is_some() {
                    let verdict = why.is_none().then_some(report.verdict);
                    cases.push(Case {
                        name: save.to_string_lossy().into_owned(),
                        verdict,
                        words: report.words.clone(),
                        seconds,
                    });
                }
                if let Some(why) = why {
                    passed_over += 1;
                    note_passed_over(save, &why);
                    return Ok(());
                }
                *tally.0.entry(report.verdict).or_default() += 1;
                print(save, report, out)
            },
        )?;
        self.junit.map(|it| it.write(&cases)).transpose()?;
        ensure!(
            passed_over < self.saves.len(),
            "every one was passed over, so nothing was done"
        );
        if let Some([noun, well, finding]) = self
            .counting
            .filter(|_| self.saves.len() > 1 && !out.is_json())
        {
            out.line(format_args!(
                "\n{}: {} {well}, {} {finding}, {} could not be done{}",
                counted(self.saves.len() as u64, noun),
                tally.count(Verdict::Ok),
                tally.count(Verdict::Finding),
                tally.count(Verdict::CouldNotRun),
                if passed_over > 0 {
                    format!(", {passed_over} passed over")
                } else {
                    String::new()
                }
            ))?;
        }
        Ok(tally)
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
