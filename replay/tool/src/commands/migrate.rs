//! `migrate`: brings saves up to this build, with a receipt for each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Map, Value, json};
use sunstone_engine::Digest;
use sunstone_plugin::describe::inline;
use sunstone_plugin::erased::{AnyState, Part};
use sunstone_store::Archive;

use super::batch::{Batch, Job, Report};
use crate::games;
use crate::output::{Output, Verdict};

#[derive(clap::Args)]
#[command(after_help = "Example: sunstone-replay migrate all-saves/ --dry-run")]
pub struct Args {
    /// Save folders, .sunlog bundles, or folders with any number of them in
    #[arg(required = true, value_name = "SAVE")]
    saves: Vec<PathBuf>,
    /// Print the receipts, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let tally = Batch::of(&args.saves, "migrating").run(out, |Job { save, .. }| {
        let log = Archive::open(save)?;
        super::note_troubles(save, &log);
        report(log, save, args.dry_run)
    });
    Ok(tally?.worst())
}

fn report(log: Archive, save: &Path, is_dry_run: bool) -> Result<Report> {
    let game = games::of(&log)?;
    let receipt = if is_dry_run {
        game.replay(&log)?.plan_migration()?
    } else {
        drop(log);
        game.migrate(save)?
    };
    let (from, to) = (receipt.from, receipt.to);
    let (before, after) = (contents(&*receipt.before)?, contents(&*receipt.after)?);
    let is_unchecked = receipt.unchecked.is_some() && from != to;
    let ok = receipt.stored_agrees != Some(false) && !is_unchecked;

    let versions = format!(
        "schema {} to {}, rules {} to {}",
        from.schema, to.schema, from.rules, to.rules
    );
    let mut words = match &receipt.backup {
        Some(backup) => format!("migrated, {versions}\n  the backup is {backup:?}"),
        None if from != to => format!("would be migrated, {versions}"),
        None => format!("up to date at schema {}, rules {}", to.schema, to.rules),
    };
    words += &match (receipt.stored_agrees, receipt.unchecked) {
        (Some(true), _) => String::new(),
        (Some(false), _) => {
            "\n  WARNING: the stored state (before) is not what the log folds to (after)".to_owned()
        }
        (None, Some(why)) => format!("\n  NOT CHECKED against the stored state, since {why}"),
        (None, None) => "\n  no state is stored, so before is the fold of the log too".to_owned(),
    };
    words.extend(receipt.notices.iter().map(|it| format!("\n  {it}")));
    words += &row("records", &json!(from.records), &json!(to.records));
    let is_unused = |name| {
        [&before, &after]
            .iter()
            .all(|it| it[name].is_null() || it[name] == json!({}))
    };
    if !is_unused("coins") {
        words += &row("coins", &before["coins"], &after["coins"]);
    }
    for (group, each) in [("items", "item"), ("flags", "flag"), ("masks", "mask")] {
        if !is_unused(group) {
            words += &rows(group, each, &before[group], &after[group]);
        }
    }
    Ok(Report {
        verdict: Verdict::ok_if(ok),
        json: json!({
            "ok": ok, "from": from.schema, "to": to.schema,
            "rules": { "from": from.rules, "to": to.rules },
            "records": { "from": from.records, "to": to.records },
            "head": { "from": from.head, "to": to.head },
            "up_to_date": from == to, "migrated": receipt.backup.is_some(),
            "backup": receipt.backup.map(|path| path.to_string_lossy().into_owned()),
            "notices": receipt.notices.iter().map(ToString::to_string).collect::<Value>(),
            "stored_agrees": receipt.stored_agrees, "unchecked": receipt.unchecked,
            "before": before, "after": after,
        }),
        words,
    })
}

/// Returns a state's coins, items, flags and a hash of each mask, for the receipt.
fn contents(state: &dyn AnyState) -> Result<Value> {
    let mut items = state.holdings();
    let coins = items.remove("coins");
    let mut masks = Map::new();
    for (index, place) in state.mask_places().iter().enumerate() {
        let hash = Digest::of(&[state.part_json(Part::Mask(index))?.to_string().as_bytes()]);
        masks.insert(place.text(), json!(format!("{hash:.16}")));
    }
    let flags = state.part_json(Part::Flags)?;
    Ok(json!({ "coins": coins, "items": items, "flags": flags, "masks": masks }))
}

fn row(name: &str, before: &Value, after: &Value) -> String {
    let words = |value: &Value| match value {
        Value::Null => "none".to_owned(),
        other => inline(other),
    };
    match before == after {
        true => format!("\n  {name:<8} {}, the same", words(after)),
        false => format!("\n  {name:<8} {} -> {}", words(before), words(after)),
    }
}

/// One row for all of a group that stays the same, and one for each thing in it that changes.
fn rows(group: &str, each: &str, before: &Value, after: &Value) -> String {
    let (Some(old), Some(new)) = (before.as_object(), after.as_object()) else {
        return row(group, before, after);
    };
    let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let (same, changed): (Vec<_>, Vec<_>) = names
        .into_iter()
        .partition(|name| old.get(*name) == new.get(*name));
    let listed: Vec<_> = (same.into_iter())
        .map(|name| match group {
            "masks" => name.clone(),
            _ => format!("{name} {}", inline(&after[name])),
        })
        .collect();
    let listed = json!((!listed.is_empty()).then(|| listed.join(", ")));
    let changes = (changed.into_iter())
        .map(|name| row(&format!("{each:<8} {name}"), &before[name], &after[name]));
    row(group, &listed, &listed) + &changes.collect::<String>()
}
