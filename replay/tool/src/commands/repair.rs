//! `repair`: all that can be recovered of a save, as a new one.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use sunstone_plugin::describe::inline;
use sunstone_store::{Archive, Inspection, Recovery};

use super::audit::{describe_problem, describe_range, finding_json, game_of, range_json};
use super::destination;
use crate::output::{self, Output, Verdict};
use crate::sources::Save;

#[derive(clap::Args)]
#[command(after_help = "Example: sunstone-replay repair my-save --out my-save-repaired")]
pub struct Args {
    /// A save folder or a .sunlog bundle, which is left as it is
    #[arg(value_parser = crate::commands::save_argument())]
    save: PathBuf,
    /// A new save folder or .sunlog bundle
    #[arg(long, value_name = "SAVE")]
    out: PathBuf,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    destination::check_outside(&args.out, &args.save)?;
    destination::check_free(&args.out)?;
    let save = Save::named(&args.save)?
        .inspect()
        .with_context(|| format!("{:?}", args.save))?;
    let recovery = repair(&save, args)?;

    let (end, through) = (recovery.archive.end(), recovery.archive.through());
    let lists = [
        ("verified", &recovery.verified),
        ("healed", &recovery.healed),
        ("lost", &recovery.lost),
    ];
    let mut result = json!({
        "ok": recovery.lost.is_empty() && recovery.was_through.is_some(),
        "kept": end.records, "ticks": through, "head": end.head,
        "was_ticks": recovery.was_through, "in_use": recovery.audit.is_in_use,
        "findings": recovery.audit.findings.iter().map(finding_json).collect::<Value>(),
    });
    let mut branches = Vec::new();
    for branch in &recovery.branches {
        let (path, shared) = (
            keep_branch(branch, &args.out)?,
            branch.last_shared(&recovery.archive)?,
        );
        branches.push(json!({
            "bundle": path.to_string_lossy(), "ticks": branch.through(),
            "records": branch.end().records, "head": branch.end().head,
            "parted": { "seq": shared.records, "tick": shared.tick, "time": shared.tick.to_string() },
        }));
    }
    let mut words = format!(
        "Wrote {:?}: {} records through {through}",
        args.out, end.records
    );
    for (name, ranges) in lists {
        result[name] = json!(total(ranges));
        result["ranges"][name] = ranges.iter().map(range_json).collect();
        let which: Vec<_> = ranges.iter().map(describe_range).collect();
        let line = format!("\n  {name:<9}{:>9}  {}", total(ranges), which.join(", "));
        words += line.trim_end();
    }
    match recovery.was_through {
        None => words += "\nNothing says where the original ended, so more may be lost.",
        Some(was) if !recovery.lost.is_empty() => {
            words += &format!("\nThe play from {through} to {was} is LOST.");
        }
        Some(_) => words += "\nNothing is lost.",
    }
    if recovery.audit.is_in_use {
        words += " The original is being played, so only its journal was read.";
    }
    for (branch, kept) in recovery.branches.iter().zip(&branches) {
        words += &format!(
            "\nIt also held a game that was played apart after {}, up to {}. That is kept as {}.",
            inline(&kept["parted"]["time"]),
            branch.through(),
            kept["bundle"]
        );
    }
    result["branches"] = branches.into();
    if !recovery.audit.findings.is_empty() {
        words += "\n\nWhat is wrong with the original:";
        words.extend(recovery.audit.findings.iter().map(describe_problem));
    }
    out.result(&result, || words)?;
    Ok(Verdict::ok_if(result["ok"] == true))
}

fn repair(save: &Inspection, args: &Args) -> Result<Recovery> {
    let bar = output::progress("repairing", save.records());
    let recovery = game_of(save)?.repair(save, &mut |mark| bar.set_position(mark.records))?;
    destination::write(&recovery.archive, &args.out)?;
    Ok(recovery)
}

/// Writes another history among a new save's backups, or beside a new bundle.
fn keep_branch(branch: &Archive, out: &Path) -> Result<PathBuf> {
    let name = format!("branch-{:.8}.sunlog", branch.end().head);
    let path = match destination::is_bundle(out) {
        true => out.with_extension(name),
        false => {
            let backups = out.join("backups");
            std::fs::create_dir_all(&backups)
                .with_context(|| format!("could not create {backups:?}"))?;
            backups.join(name)
        }
    };
    branch.export(&path)?;
    Ok(path)
}

fn total(ranges: &[Range<u64>]) -> u64 {
    ranges.iter().map(|range| range.end - range.start).sum()
}
