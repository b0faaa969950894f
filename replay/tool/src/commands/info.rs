//! `info`: a save at a glance.

use std::time::{Duration, UNIX_EPOCH};

use anyhow::Result;
use serde_json::json;
use sunstone_plugin::describe::inline;
use sunstone_signing::Trusted;
use sunstone_store::Archive;

use super::batch::{Batch, Report, Tally};
use super::keys::TrustedFlag;
use super::one_or_many::{Saves, Suited};
use super::provenance::History;
use crate::games;
use crate::output::{Output, Verdict};

/// The end of the year 9999, after which a time cannot be written.
const LAST_SECOND: u64 = 253_402_300_799;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sunstone-replay info my-save
  sunstone-replay info reports/ --json")]
pub struct Args {
    #[command(flatten)]
    saves: Saves,
    #[command(flatten)]
    trusted: TrustedFlag,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let trusted = args.trusted.read()?;
    if let Some(save) = args.saves.only() {
        let Report {
            json,
            words,
            verdict,
        } = summarise(&super::open(&save)?, trusted.as_ref())?;
        return out.result(&json, || words).map(|()| verdict);
    }
    let (batch, suited) = (
        Batch::of(&args.saves.arguments, "reading")?,
        Suited::by(|_| Ok(()))?,
    );
    let tally = batch.run(Tally::of_saves(None), out, |job| {
        let report = summarise(&suited.open(job.save)?, trusted.as_ref())?;
        Ok(Report {
            words: format!("\n  {}", report.words.replace('\n', "\n  ")),
            ..report
        })
    })?;
    Ok(tally.worst())
}

fn summarise(archive: &Archive, trusted: Option<&Trusted>) -> Result<Report> {
    let (end, through) = (archive.end(), archive.through());
    let replay = games::replay(archive)?;
    let (moment, history) = (replay.moment(through)?, replay.provenance()?);
    let saved_at = archive
        .saved_at()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let is_default = moment.state().has_default_tuning();
    let mut summary = json!({
        "game": archive.game(),
        "seed": archive.seed(),
        "schema": end.schema,
        "rules": moment.state().rules(),
        "tuning": if is_default { "default" } else { "custom" },
        "ticks": through,
        "time": through.to_string(),
        "place": moment.state().place_json(None)?,
        "records": end.records,
        "head": end.head,
        "state_hash": moment.state_hash()?,
        "saved_at": saved_at.map(|time| time.as_secs()),
        "in_use": archive.is_in_use(),
        "bookmarks": archive.bookmarks(),
        "sittings": Vec::from_iter(archive.sittings().iter().map(|it| json!({
            "from": it.from, "started_at": it.started_at, "to": it.end.map(|it| it.0), "ended_at": it.end.map(|it| it.1), "build": it.build,
        }))),
        "crash": archive.crash().map(|it| json!({ "tick": it.tick, "problem": it.problem })),
        "report": super::bug_report(archive),
    });
    let checked = History::of(&history, Some(archive), trusted);
    checked.add_json(&mut summary);
    let words = {
        let field = |name: &str| inline(&summary[name]);
        let was_custom = history.stretches.iter().any(|it| !it.has_default_tuning);
        let tuning = match is_default && was_custom {
            true => "custom tuning earlier".to_owned(),
            false => format!("{} tuning", field("tuning")),
        };
        let versions = format!(
            "schema {}, rules {}, {tuning}",
            field("schema"),
            field("rules")
        );
        let in_use = if archive.is_in_use() {
            ", and being played now"
        } else {
            ""
        };
        let rows = [
            ("game", format!("{} ({versions})", field("game"))),
            ("seed", field("seed")),
            ("played", format!("{through} ({} ticks){in_use}", through.0)),
            ("place", field("place")),
            ("records", field("records")),
            ("head", field("head")),
            ("state hash", field("state_hash")),
        ];
        let line = |(name, value): (&str, String)| {
            format!("{name:<12}{}", value.replace('\n', "\n            "))
        };
        let history = Some(checked.lines().join("\n")).filter(|it| !it.is_empty());
        let rows = rows.into_iter().chain(history.map(|it| ("history", it)));
        let lines: Vec<_> = rows.chain(extras(archive)).map(line).collect();
        lines.join("\n")
    };
    Ok(Report {
        verdict: Verdict::Ok,
        json: summary,
        words,
    })
}

fn extras(archive: &Archive) -> Vec<(&'static str, String)> {
    let mut rows = Vec::new();
    rows.extend(archive.sittings().last().map(|it| {
        let when = humantime::format_rfc3339_seconds(
            UNIX_EPOCH + Duration::from_secs(it.started_at.min(LAST_SECOND)),
        );
        (
            "sittings",
            format!(
                "{}, the last from {when} in {:?}",
                archive.sittings().len(),
                it.build
            ),
        )
    }));
    let marked = archive.bookmarks().iter();
    rows.extend(marked.map(|it| {
        (
            "bookmark",
            format!("{} (tick {}) {}", it.tick, it.tick.0, it.label),
        )
    }));
    let mut panic = archive.crash().map(|it| it.problem.clone());
    if let Some(report) = super::bug_report(archive) {
        rows.push((
            "reported",
            format!("from {} on {}", report.build, report.platform),
        ));
        rows.extend((!report.note.is_empty()).then_some(("note", report.note)));
        panic = panic.or(report.panic);
    }
    rows.extend(panic.map(|it| ("panic", it)));
    rows
}
