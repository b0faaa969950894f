//! `stats`: figures over many saves.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use sunstone_engine::Tick;
use sunstone_plugin::describe::counted;
use sunstone_sync::id::Id;
use sunstone_sync::seconds_now;

use super::batch::{self, Many, PassedOver};
use super::one_or_many::Suited;
use super::parallel::{Done, Job};
use crate::games;
use crate::output::{self, Output, STATS_PAGE, Verdict};
use crate::sources::{Save, Wanted};
use crate::stats::page::{self, GameTables};
use crate::stats::parquet_folder::Folder;
use crate::stats::summary::Summary;
use crate::stats::table::with_commas;
use crate::stats::totals::Totals;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sunstone-replay stats all-saves/ --html stats.html --csv tables/
  sunstone-replay stats s3://my-bucket/live --parquet parquet/")]
pub struct Args {
    #[command(flatten)]
    pub many: Many,
    /// Also draw the tables on one page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write each table here, as GAME-TABLE.csv
    #[arg(long, value_name = "DIR")]
    csv: Option<PathBuf>,
    /// Also write the saves, sittings, events and inputs here, a folder each
    #[arg(long, value_name = "DIR")]
    parquet: Option<PathBuf>,
    /// Leave out saves that have had a custom tuning or a grant, or that start at a base
    #[arg(long)]
    standard: bool,
    /// A player has stopped if their save has not been played for so many days
    #[arg(long, value_name = "DAYS", default_value_t = 7)]
    idle_days: u32,
}

/// Also returns the stamp of the save's Parquet files.
fn summarise(
    save: &Save,
    suited: &Suited,
    parquet: Option<&Folder>,
) -> Result<(Summary, Option<Id>)> {
    let (log, name) = (suited.open(save)?, save.name.to_string_lossy());
    let replay = games::replay(&log)?;
    let Some(folder) = parquet else {
        return Ok((Summary::of(&log, replay.measure(&log, None)?), None));
    };
    let mut files = folder.begin_save(&name)?;
    let measured = replay.measure(
        &log,
        Some(&mut |seq, record, place| files.add(seq, record, place)),
    )?;
    files.finish()?;
    Ok((Summary::of(&log, measured), folder.stamp(&name)))
}

/// The saves that are not in the figures.
#[derive(Default)]
struct LeftOut {
    errors: Vec<Value>,
    verdict: Option<Verdict>,
    passed_over: u64,
    not_standard: u64,
}

impl LeftOut {
    fn add(&mut self, save: &Path, error: &anyhow::Error) {
        if error.is::<PassedOver>() {
            self.passed_over += 1;
            return batch::note_passed_over(save, &error.to_string());
        }
        let report = batch::failure(error);
        output::note(format_args!("{save:?} is left out: {}", report.words));
        self.errors
            .push(json!({ "save": save.to_string_lossy(), "error": report.words }));
        self.verdict = self.verdict.max(Some(report.verdict));
    }

    fn describe(&self) -> String {
        let counts = [
            (self.errors.len() as u64, "that could not be read"),
            (self.passed_over, "of other games"),
            (self.not_standard, "not standard"),
        ];
        let parts = Vec::from_iter(
            counts
                .iter()
                .filter(|it| it.0 > 0)
                .map(|(count, why)| format!("{} {why}", counted(*count, "save"))),
        );
        if parts.is_empty() {
            String::new()
        } else {
            format!("Left out: {}.", parts.join(", "))
        }
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    args.html
        .as_deref()
        .map(|it| STATS_PAGE.check(it))
        .transpose()?;
    args.csv.iter().try_for_each(|it| {
        fs::create_dir_all(it).with_context(|| format!("could not make {it:?}"))
    })?;
    let (batch, suited) = (
        args.many.batch(("stats", "measuring"), Wanted::Saves)?,
        Suited::by(|_| Ok(()))?,
    );
    let parquet = args
        .parquet
        .as_deref()
        .map(|it| Folder::create(it, args.many.share))
        .transpose()?;
    let mut save_files = parquet.as_ref().map(Folder::begin).transpose()?;
    let (mut all, mut left_out) = (BTreeMap::<String, Totals>::new(), LeftOut::default());
    let playing_since = (seconds_now() + 1).saturating_sub(u64::from(args.idle_days) * 24 * 3600);
    let work = |job: Job<'_>| {
        let has_its_files = |it: &(Summary, Option<Id>)| {
            parquet.as_ref().is_none_or(|folder| {
                it.1.is_some() && it.1 == folder.stamp(&job.save.name.to_string_lossy())
            })
        };
        Ok(job
            .cached(
                "",
                || summarise(job.save, &suited, parquet.as_ref()),
                has_its_files,
            )?
            .0)
    };
    batch.for_each(out, work, |Done { name, outcome, .. }, _| {
        match outcome {
            Err(error) => left_out.add(&name, &error),
            Ok(save) if args.standard && !save.is_standard => left_out.not_standard += 1,
            Ok(save) => {
                save_files
                    .iter_mut()
                    .try_for_each(|it| it.add(&name.to_string_lossy(), &save))?;
                all.entry(save.game.clone())
                    .or_default()
                    .add(save, playing_since);
            }
        }
        Ok(())
    })?;
    let is_all_left_out = all.is_empty() && !left_out.describe().is_empty();
    ensure!(
        !is_all_left_out || args.many.share.is_some() || left_out.verdict == Some(Verdict::Finding),
        "there is nothing to count. {}",
        left_out.describe()
    );
    parquet
        .zip(save_files)
        .map(|(folder, files)| folder.finish(files))
        .transpose()?;

    let in_order = games::all()
        .iter()
        .filter_map(|it| all.get_key_value(it.name()));
    let games = Vec::from_iter(in_order.map(|(game, totals)| GameTables {
        game,
        totals,
        tables: totals.tables(),
    }));
    args.csv.iter().try_for_each(|it| write_csv(it, &games))?;
    args.html.iter().try_for_each(|it| {
        STATS_PAGE.write(
            it,
            page::render(&games, args.idle_days, &left_out.describe())
                .into_string()
                .as_bytes(),
        )
    })?;
    out.result(&json(&games, &left_out), || text(&games, &left_out))?;
    Ok(left_out.verdict.unwrap_or(Verdict::Ok))
}

fn write_csv(folder: &Path, games: &[GameTables<'_>]) -> Result<()> {
    for (game, table) in games
        .iter()
        .flat_map(|it| it.tables.iter().map(move |table| (it.game, table)))
    {
        let path = folder.join(format!("{game}-{}.csv", table.name).replace(['/', '\\'], "_"));
        fs::write(&path, table.csv()?).with_context(|| format!("could not write {path:?}"))?;
    }
    Ok(())
}

fn json(games: &[GameTables<'_>], left_out: &LeftOut) -> Value {
    let sum = |of: fn(&Totals) -> u64| games.iter().map(|it| of(it.totals)).sum::<u64>();
    let game = |GameTables {
                    game,
                    totals,
                    tables,
                }: &GameTables<'_>| {
        let tables = Map::from_iter(tables.iter().map(|it| (it.name.clone(), it.json())));
        (
            (*game).to_owned(),
            json!({ "saves": totals.saves, "ticks": totals.ticks, "events": totals.events, "sittings": totals.sittings, "tables": tables }),
        )
    };
    json!({
        "ok": left_out.errors.is_empty(), "saves": sum(|it| it.saves), "ticks": sum(|it| it.ticks), "events": sum(|it| it.events),
        "sittings": sum(|it| it.sittings), "games": Map::from_iter(games.iter().map(game)), "left_out": left_out.errors,
    })
}

fn text(games: &[GameTables<'_>], left_out: &LeftOut) -> String {
    let mut parts = Vec::new();
    for GameTables {
        game,
        totals,
        tables,
    } in games
    {
        parts.push(format!(
            "== {game}: {}, {} played, {} events ==",
            counted(totals.saves, "save"),
            Tick(totals.ticks),
            with_commas(totals.events)
        ));
        parts.extend(tables.iter().map(|it| it.text()));
    }
    parts.extend(
        games
            .is_empty()
            .then(|| "There is no save to count.".to_owned()),
    );
    parts.extend(Some(left_out.describe()).filter(|it| !it.is_empty()));
    parts.join("\n\n")
}
