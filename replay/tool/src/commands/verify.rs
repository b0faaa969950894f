//! `verify`: runs the rules again, and shows the first difference.

use anyhow::Result;
use indicatif::ProgressBar;
use serde_json::{Value, json};
use sunstone_plugin::describe::{describe_record, inline};
use sunstone_plugin::erased::AnyDivergence;
use sunstone_qa::differences::{self, Difference};
use sunstone_qa::panics;
use sunstone_qa::records::{describe_line, with_tick_and_seq};
use sunstone_signing::Trusted;
use sunstone_store::{Archive, Error, Provenance, Reason, Rules};

use super::RulesVersion;
use super::batch::{Many, Report, Tally};
use super::junit;
use super::keys::TrustedFlag;
use super::parallel::Job;
use super::provenance::History;
use crate::games;
use crate::output::{Output, Verdict};
use crate::sources::{Save, Wanted};

const SIDES: [&str; 2] = ["recorded", "replayed"];
const FIELDS_SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sunstone-replay verify my-save report.sunlog
  sunstone-replay verify s3://my-bucket/live --rules latest")]
pub struct Args {
    #[command(flatten)]
    pub many: Many,
    /// Which version of the rules to run
    #[arg(long, value_enum, default_value_t = RulesVersion::Recorded)]
    rules: RulesVersion,
    #[command(flatten)]
    trusted: TrustedFlag,
    #[command(flatten)]
    junit: junit::Flag,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let rules = match args.rules {
        RulesVersion::Recorded => Rules::Recorded,
        RulesVersion::Latest => Rules::Latest,
    };
    let (trusted, tally) = (
        args.trusted.read()?,
        Tally::of_saves(args.junit.open("verify")?),
    );
    let options = format!("{rules:?} {:?}", trusted.as_ref().map(|it| it.hash));
    let work = |job: Job<'_>| {
        job.cached_report(&options, || {
            verify(job.save, (rules, trusted.as_ref()), job.bar)
        })
    };
    Ok(args
        .many
        .batch(("verify", "verifying"), Wanted::Saves)?
        .run(tally, out, work)?
        .worst())
}

/// Verifies one save. Damage that keeps it from opening is reported as a finding too.
pub fn verify(
    save: &Save,
    (rules, trusted): (Rules, Option<&Trusted>),
    bar: &ProgressBar,
) -> Result<Report> {
    let error = match save.open() {
        Ok(archive) => {
            super::note_troubles(&save.name, &archive);
            return report(&archive, (rules, trusted), bar);
        }
        Err(error) => error,
    };
    let Some(Error::Damaged { record: seq, .. } | Error::Lost { found: seq, .. }) =
        error.downcast_ref()
    else {
        return Err(error);
    };
    Ok(Report {
        verdict: Verdict::Finding,
        json: json!({
            "ok": false, "tick": null, "seq": seq, "cause": "damaged_bytes", "detail": error.to_string(),
            "recorded": null, "replayed": null, "fields": [], "inputs": [],
            "base": null, "synthetic": null, "standard": false, "editions": [], "grants": [],
        }),
        words: format!(
            "FAILED\n  cause: {error}\n  {}",
            advice("damaged_bytes", rules)
        ),
    })
}

fn report(
    archive: &Archive,
    (rules, trusted): (Rules, Option<&Trusted>),
    bar: &ProgressBar,
) -> Result<Report> {
    bar.set_length(archive.end().records);
    let (replay, threads) = (games::replay(archive)?, rayon::current_num_threads());
    // Finding a bundle's provenance reads all of it again, so do that in parallel.
    // The rules run on this thread, which is then the one that knows where they panicked.
    let mut history = Ok(Provenance::default());
    let divergence = rayon::in_place_scope(|scope| {
        scope.spawn(|_| history = replay.provenance());
        replay.verify(threads, rules, &|records| bar.set_position(records))
    });
    let (mut report, history) = match (divergence?, history) {
        (None, history) => (success(archive), history?),
        (Some(divergence), Ok(history)) => (failure(&divergence, rules)?, history),
        // A history that cannot be read to its end is not standard.
        (Some(divergence), Err(_)) => {
            let mut unknown = Provenance::default();
            unknown.origin = archive.origin();
            (failure(&divergence, rules)?, unknown)
        }
    };
    let history = History::of(&history, Some(archive), trusted);
    history.add_json(&mut report.json);
    report.words += &history.indented();
    Ok(report)
}

fn success(archive: &Archive) -> Report {
    let end = archive.end();
    let mut words = match archive.origin() {
        origin if origin.has_base => format!(
            "ok, the rules give every record after the base at {}",
            origin.tick
        ),
        _ => format!("ok, the rules give all {} records", end.records),
    };
    if let Some(crash) = archive.crash() {
        words += &format!(
            "\n  The panic that it ends with does not happen in this build: {}",
            crash.problem
        );
    }
    Report {
        verdict: Verdict::Ok,
        json: json!({ "ok": true, "ticks": archive.through(), "records": end.records, "head": end.head }),
        words,
    }
}

fn failure(divergence: &AnyDivergence, rules: Rules) -> Result<Report> {
    let AnyDivergence {
        tick, seq, reason, ..
    } = divergence;
    let (cause, detail, location) = match reason {
        Reason::DamagedBytes(_) => ("damaged_bytes", reason.to_string(), None),
        Reason::StaleSnapshot => ("stale_snapshot", reason.to_string(), None),
        Reason::ChangedStart => ("changed_start", reason.to_string(), None),
        Reason::DriftedGenerator(_) => ("drifted_generator", reason.to_string(), None),
        Reason::Fault(fault) => {
            let detail = format!("the rules panic: {}", panics::located(&fault.problem));
            ("panic", detail, panics::location(&fault.problem))
        }
        _ => ("rules", reason.to_string(), None),
    };
    let (recorded, replayed) = (&divergence.recorded, &divergence.replayed);
    let fields = match (&divergence.states, recorded, replayed) {
        (Some(states), ..) => differences::between(&states[0].json()?, &states[1].json()?),
        (_, Some(ours), Some(theirs)) if ours["kind"] == theirs["kind"] => {
            differences::between(ours, theirs)
        }
        _ => Vec::new(),
    };
    let mut inputs = Vec::new();
    for entry in &divergence.inputs {
        for record in entry.step.records().take(1) {
            let mut line = with_tick_and_seq(entry.step.tick(), entry.seq, record.json()?);
            line["refused"] = json!(entry.step.refusal()?.as_ref().map(inline));
            inputs.push(line);
        }
    }
    let json = json!({
        "ok": false, "tick": tick, "time": tick.to_string(), "seq": seq, "cause": cause,
        "detail": detail, "location": location, "recorded": recorded, "replayed": replayed,
        "fields": fields.iter().map(|it| it.json(SIDES)).collect::<Value>(), "inputs": inputs,
    });
    Ok(Report {
        verdict: Verdict::Finding,
        words: format!(
            "{}\n  {}",
            describe_failure(&json, &fields),
            advice(cause, rules)
        ),
        json,
    })
}

fn describe_failure(report: &Value, fields: &[Difference]) -> String {
    let field = |name: &str| inline(&report[name]);
    let (tick, time, seq, detail) = (field("tick"), field("time"), field("seq"), field("detail"));
    let mut words = format!("FAILED at tick {tick} ({time}), record {seq}\n  cause: {detail}");
    let inputs = report["inputs"].as_array().map_or(&[][..], Vec::as_slice);
    words.extend((!inputs.is_empty()).then_some("\n  the inputs up to there:"));
    for input in inputs {
        words += &format!("\n    {}", describe_line(input));
        words.extend(
            input["refused"]
                .as_str()
                .map(|why| format!(" (refused: {why})")),
        );
    }
    let record = |side: &str| match &report[side] {
        Value::Null => "nothing".to_owned(),
        record => describe_record(record),
    };
    if report["cause"] == "panic" {
        words.extend(
            (!report["recorded"].is_null())
                .then(|| format!("\n  set off by: {}", record("recorded"))),
        );
    } else if SIDES.iter().any(|side| !report[side].is_null()) {
        words.extend(SIDES.map(|side| format!("\n  {side}: {}", record(side))));
    }
    words.extend((!fields.is_empty()).then(|| differences::table(fields, SIDES, FIELDS_SHOWN)));
    words
}

fn advice(cause: &str, rules: Rules) -> &'static str {
    match cause {
        "damaged_bytes" => {
            "This is damage, and no bug in the rules. `audit` places it, and `repair` recovers the rest."
        }
        "stale_snapshot" => {
            "The log is right. `repair` makes a save whose stored states agree with it."
        }
        "changed_start" => {
            "Either `start` has changed without a new version of the rules, or that state was forged."
        }
        "panic" => "`shrink` cuts this down to a regression test.",
        _ if rules == Rules::Latest => {
            "This is where today's rules first part from the log. What comes after is not checked."
        }
        "drifted_generator" => {
            "The generator's output has changed without a new version beside it."
        }
        _ => "Either the rules have changed without a new version, or the log was forged.",
    }
}
