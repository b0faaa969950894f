//! `audit`: checks every byte of a save, and everything that is derived from them.

mod against;
mod findings;

use std::path::PathBuf;

use anyhow::Result;
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sunstone_plugin::describe::counted;
use sunstone_plugin::erased::AnyGame;
use sunstone_signing::Trusted;
use sunstone_store::{Audit, Error, Inspection};

use self::against::{Comparison, Found, Index};
use self::findings::Described;
pub use self::findings::{describe_problem, describe_range, finding_json, range_json};
use super::batch::{Many, Report, Tally, failure};
use super::junit;
use super::keys::TrustedFlag;
use super::manifest::{Entry, Manifest};
use super::parallel::Job;
use super::provenance::History;
use crate::games;
use crate::output::{Output, Verdict};
use crate::sources::{ObjectFlaw, Save, Wanted};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sunstone-replay audit my-save all-saves/ --json
  sunstone-replay audit s3://my-bucket/live --against june.manifest --trusted allowed_signers")]
pub struct Args {
    #[command(flatten)]
    pub many: Many,
    /// Also hold the saves against a manifest that `attest` has made
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    #[command(flatten)]
    trusted: TrustedFlag,
    #[command(flatten)]
    junit: junit::Flag,
}

#[derive(Serialize, Deserialize)]
struct Audited {
    report: Report,
    found: Option<Found>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let (trusted, mut tally) = (
        args.trusted.read()?,
        Tally::of_saves(args.junit.open("audit")?),
    );
    let manifest = args
        .against
        .as_deref()
        .map(|it| Manifest::read(it, trusted.as_ref()))
        .transpose()?;
    let index = manifest
        .as_ref()
        .map(|it| Index::of(it, args.many.share))
        .transpose()?;
    let mut comparison = index.as_ref().map(Comparison::new);
    let work = |job: Job<'_>| {
        // What a store's save is found to be is always kept, so that a new manifest needs no new audit.
        let identifies = index.is_some() || job.save.is_in_a_store();
        let options = format!("{identifies} {:?}", trusted.as_ref().map(|it| it.hash));
        let make = || {
            audit(job.save, (trusted.as_ref(), identifies), job.bar).or_else(|error| {
                Ok(Audited {
                    report: failure(&error),
                    found: None,
                })
            })
        };
        let Audited { report, found } = job.cached(&options, make, |it| {
            it.report.verdict != Verdict::CouldNotRun
        })?;
        Ok((
            report,
            index
                .as_ref()
                .filter(|_| job.save.is_a_log())
                .map(|it| it.look_up(job.save, found)),
        ))
    };
    args.many
        .batch(("audit", "auditing"), Wanted::SavesAndLayout)?
        .for_each(out, work, |done, out| {
            let (done, held) = done.split();
            match comparison.as_mut().zip(held.flatten()) {
                Some((comparison, held)) => comparison
                    .add(done, held)
                    .map_or(Ok(()), |it| tally.add(it, out)),
                None => tally.add(done, out),
            }
        })?;
    let rest = comparison.as_mut().map(Comparison::finish);
    rest.into_iter()
        .flatten()
        .try_for_each(|it| tally.add(it, out))?;
    tally.finish(out)?;
    comparison.map(|it| it.print_summary(out)).transpose()?;
    Ok(tally.worst())
}

/// Returns the save's game. If its first record is lost, nothing can be folded, so the default will
/// do.
pub fn game_of(save: &Inspection) -> Result<&'static AnyGame> {
    games::all().named_or_first(save.game())
}

fn describe_findings(findings: &[Described]) -> (String, String) {
    (
        counted(findings.len() as u64, "finding").to_uppercase(),
        findings.iter().map(|it| it.1.as_str()).collect(),
    )
}

/// For what has no log to fold: a store's other objects, or a save there that lacks one of its own.
fn report_objects(findings: Vec<Described>) -> Audited {
    let (headline, lines) = describe_findings(&findings);
    let json = json!({ "ok": findings.is_empty(), "findings": Vec::from_iter(findings.iter().map(|it| &it.0)) });
    Audited {
        report: Report {
            verdict: Verdict::ok_if(findings.is_empty()),
            json,
            words: headline + &lines,
        },
        found: None,
    }
}

fn audit(
    save: &Save,
    (trusted, identifies): (Option<&Trusted>, bool),
    bar: &ProgressBar,
) -> Result<Audited> {
    let flaws = save.object_flaws()?;
    let mut findings = Vec::from_iter(flaws.iter().map(findings::of_object));
    if !save.is_a_log() {
        return Ok(report_objects(findings));
    }
    let inspection = match save.inspect().map_err(anyhow::Error::downcast) {
        Err(Ok(Error::Damaged { problem, .. })) if save.is_in_a_store() => {
            if !flaws.iter().any(|it| problem.contains(&it.file)) {
                findings.push(findings::of_object(&ObjectFlaw {
                    is_of_a_save: true,
                    file: save.key.clone(),
                    problem,
                }));
            }
            return Ok(report_objects(findings));
        }
        other => other.map_err(|it| it.map_or_else(|other| other, Into::into))?,
    };
    bar.set_length(inspection.records());
    let audit =
        game_of(&inspection)?.audit(&inspection, &mut |mark| bar.set_position(mark.records))?;
    let log = (identifies || !audit.provenance.grants.is_empty())
        .then(|| save.open().ok())
        .flatten();
    let history = History::of(&audit.provenance, log.as_ref(), trusted);
    findings.extend(audit.findings.iter().map(findings::of_the_log));
    findings.extend(
        history
            .grants
            .iter()
            .filter(|it| it.1.is_bad())
            .map(|it| findings::of_grant(it.0, &it.1)),
    );
    let found = log.map(|log| Found {
        // Only as far as it could be folded.
        entry: Entry {
            records: audit.end.records,
            head: audit.end.head,
            ticks: audit.through,
            ..Entry::of(save, &log)
        },
        has_plain_start: !audit.origin.has_base && !audit.provenance.has_other_start,
    });
    Ok(Audited {
        report: report((&audit, inspection.game()), &history, &findings),
        found,
    })
}

fn report(
    (audit, game): (&Audit, Option<&str>),
    history: &History<'_>,
    findings: &[Described],
) -> Report {
    let (end, (mut words, lines)) = (audit.end, describe_findings(findings));
    if findings.is_empty() {
        words = format!(
            "ok: {} through {}, {}, {}",
            counted(
                end.records - audit.origin.parent.map_or(0, |it| it.records),
                "record"
            ),
            audit.through,
            counted(audit.snapshots, "stored state"),
            counted(audit.backups, "backup")
        );
    }
    if audit.is_in_use {
        words += " (it is being played, so sled was not checked)";
    }
    let mut json = json!({
        "ok": findings.is_empty(),
        "findings": Vec::from_iter(findings.iter().map(|it| &it.0)),
        "game": game, "ticks": audit.through, "records": end.records,
        "head": end.head, "snapshots": audit.snapshots, "backups": audit.backups,
        "in_use": audit.is_in_use,
    });
    history.add_json(&mut json);
    Report {
        verdict: Verdict::ok_if(findings.is_empty()),
        json,
        words: words + &history.indented() + &lines,
    }
}
