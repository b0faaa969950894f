//! `verify`: runs the rules again, and shows the first difference.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use indicatif::ProgressBar;
use serde_json::{Value, json};
use sunstone_core::Game;
use sunstone_store::{Archive, Divergence, Error, Reason, Rules};

use super::batch::{self, Report};
use crate::games::for_game;
use crate::output::{Output, Verdict};
use crate::readable::{inline, record_json, record_words};

#[derive(clap::Args)]
#[command(after_help = "Example: sunstone-replay verify my-save report.sunlog")]
pub struct Args {
    /// Save folders, .sunlog bundles, or folders with any number of them in
    #[arg(required = true, value_name = "SAVE")]
    saves: Vec<PathBuf>,
    /// Which version of the rules to run
    #[arg(long, value_enum, default_value_t = RulesVersion::Recorded)]
    rules: RulesVersion,
}

#[derive(Clone, Copy, ValueEnum)]
enum RulesVersion {
    /// The one that each stretch was played under
    Recorded,
    /// This build's
    Latest,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let rules = match args.rules {
        RulesVersion::Recorded => Rules::Recorded,
        RulesVersion::Latest => Rules::Latest,
    };
    batch::run(&args.saves, "verifying", out, |save, bar| {
        let json = verify(save, rules, bar).or_else(damage)?;
        Ok(Report {
            verdict: Verdict::well_if(json["ok"] == true),
            words: words(&json),
            json,
        })
    })
}

fn verify(save: &Path, rules: Rules, bar: &ProgressBar) -> Result<Value> {
    let archive = Archive::open(save)?;
    for_game!(archive.game(), report(&archive, rules, bar))
}

/// Damage that keeps a save from opening is a difference too.
fn damage(error: anyhow::Error) -> Result<Value> {
    let seq = match error.downcast_ref() {
        Some(&Error::Damaged { record, .. } | &Error::Lost { found: record, .. }) => record,
        _ => return Err(error),
    };
    Ok(json!({
        "ok": false, "tick": null, "seq": seq, "cause": "damaged_bytes",
        "detail": error.root_cause().to_string(), "recorded": null, "replayed": null,
    }))
}

fn report<G: Game>(archive: &Archive, rules: Rules, bar: &ProgressBar) -> Result<Value> {
    let end = archive.end();
    bar.set_length(end.records);
    let divergence = archive
        .replay::<G>()?
        .verify_with(rules, |mark| bar.set_position(mark.records))?;
    let Some(Divergence {
        tick,
        seq,
        reason,
        recorded,
        replayed,
        ..
    }) = divergence
    else {
        return Ok(
            json!({ "ok": true, "ticks": archive.through(), "records": end.records, "head": end.head }),
        );
    };
    let cause = match reason {
        Reason::DamagedBytes(_) => "damaged_bytes",
        Reason::StaleSnapshot => "stale_snapshot",
        Reason::Fault(_) => "panic",
        _ => "rules",
    };
    Ok(json!({
        "ok": false, "tick": tick, "time": tick.to_string(), "seq": seq,
        "cause": cause, "detail": reason.to_string(),
        "recorded": recorded.as_ref().map(record_json).transpose()?,
        "replayed": replayed.as_ref().map(record_json).transpose()?,
    }))
}

fn words(report: &Value) -> String {
    let field = |name: &str| inline(&report[name]);
    if report["ok"] == true {
        return format!("ok, the rules give all {} records", field("records"));
    }
    if report["tick"].is_null() {
        return format!("FAILED\n  {}", field("detail"));
    }
    let (tick, time, seq) = (field("tick"), field("time"), field("seq"));
    let mut words = format!(
        "FAILED at tick {tick} ({time}), record {seq}\n  {}",
        field("detail")
    );
    if !report["recorded"].is_null() || !report["replayed"].is_null() {
        for side in ["recorded", "replayed"] {
            let record = if report[side].is_null() {
                "nothing".to_owned()
            } else {
                record_words(&report[side])
            };
            words += &format!("\n  {side}: {record}");
        }
    }
    words
}
