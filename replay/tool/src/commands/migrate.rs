//! `migrate`: brings saves up to this build, with a receipt for each.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use sunstone_engine::Digest;
use sunstone_plugin::describe::inline;
use sunstone_plugin::erased::{AnyState, Part};
use sunstone_signing::{Purpose, SigningKey};
use sunstone_store::{Archive, transfer};

use super::batch::{Many, Report, Tally, failure};
use super::parallel::{Done, Job};
use super::{destination, keys};
use crate::games;
use crate::output::{Output, Verdict};
use crate::sources::Wanted;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sunstone-replay migrate all-saves/ --dry-run
  sunstone-replay migrate all-saves/ --receipts receipts.jsonl --key ~/.ssh/id_ed25519")]
pub struct Args {
    #[command(flatten)]
    pub many: Many,
    /// Print the receipts, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Also write the receipts here, a line of JSON each
    #[arg(long, value_name = "FILE")]
    receipts: Option<PathBuf>,
    /// Sign that file with this private SSH key, as FILE.sig
    #[arg(long, value_name = "SSH_KEY", requires = "receipts")]
    key: Option<PathBuf>,
}

/// The file of receipts. Each is written as soon as its save is done, so that none is lost if the run is stopped.
struct Receipts<'a> {
    path: &'a Path,
    file: File,
    key: Option<SigningKey>,
}

impl<'a> Receipts<'a> {
    fn create(path: &'a Path, key: Option<&Path>) -> Result<Self> {
        let key = key.map(keys::read_private).transpose()?;
        [path, &keys::signature_of(path)]
            .into_iter()
            .try_for_each(destination::check_file_is_free)?;
        let file = File::create_new(path).with_context(|| format!("could not write {path:?}"))?;
        Ok(Self { path, file, key })
    }

    fn add(&mut self, done: &Done<Report>) -> Result<()> {
        let mut line = done
            .outcome
            .as_ref()
            .map_or_else(|it| failure(it).json, |it| it.json.clone());
        line["save"] = done.name.to_string_lossy().into();
        self.file
            .write_all(format!("{line}\n").as_bytes())
            .with_context(|| format!("could not write {:?}", self.path))
    }

    fn sign(self) -> Result<()> {
        self.file.sync_all()?;
        let Some(key) = self.key else { return Ok(()) };
        let signature = key.sign(&std::fs::read(self.path)?, Purpose::Attestation)?;
        Ok(transfer::write_file(
            &keys::signature_of(self.path),
            signature.as_bytes(),
            false,
        )?)
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let batch = args.many.batch(("migrate", "migrating"), Wanted::Saves)?;
    ensure!(
        args.dry_run || batch.sources.count.is_some(),
        "a store's saves are copies, which each player's game migrates; give --dry-run to see what that will do"
    );
    let mut receipts = args
        .receipts
        .as_deref()
        .map(|it| Receipts::create(it, args.key.as_deref()))
        .transpose()?;
    let mut tally = Tally::of_saves(None);
    let work = |job: Job<'_>| {
        let make = || {
            let log = job.save.open()?;
            super::note_troubles(&job.save.name, &log);
            report(log, &job.save.name, args.dry_run)
        };
        if args.dry_run {
            job.cached_report("", make)
        } else {
            make()
        }
    };
    batch.for_each(out, work, |done, out| {
        receipts.iter_mut().try_for_each(|it| it.add(&done))?;
        tally.add(done, out)
    })?;
    receipts.map(Receipts::sign).transpose()?;
    tally.finish(out).map(|()| tally.worst())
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
