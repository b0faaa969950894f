//! `triage`: groups many reports by their fault.

mod html;
mod listing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use sunstone_engine::Digest;
use sunstone_qa::pages::GroupView;
use sunstone_qa::triage::{self, Examined, Group, Inbox, Listed, Outcome, Reproduction};

use super::batch::{self, Many, PassedOver};
use super::parallel::{Done, Job, in_order};
use crate::cache::Cache;
use crate::games;
use crate::output::{self, Output, Verdict};
use crate::sources::{Save, Sources, Wanted};

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 if a report shows a fault or is damaged.

Examples:
  sunstone-replay triage reports/
  sunstone-replay triage s3://my-bucket/live/reports --html inbox/"
)]
pub struct Args {
    #[command(flatten)]
    pub many: Many,
    /// Also write the inbox here as pages, with each group's reproduction
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    /// With --json, also print a line for each place that has notes, and for each file that could not be read
    #[arg(long)]
    all: bool,
}

/// The file of each report, by its id.
type Paths = BTreeMap<String, (PathBuf, Digest)>;

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let site = args.html.as_deref().map(html::Folder::claim).transpose()?;
    // The reproductions of the last run are no reports.
    let is_ours = |path: &Path| site.as_ref().is_some_and(|it| it.holds(path));
    let passed_over = |path: &Path, why: &str| {
        if !is_ours(path) {
            batch::note_passed_over(path, why);
        }
    };
    let sources = Sources::find(
        &args.many.saves,
        (Wanted::SavesAndReports, args.many.share),
        passed_over,
    )?;
    let (cache, may_be_empty) = (
        args.many.cache.open("triage")?,
        sources.count.is_none_or(|it| it == 0),
    );

    let (mut reports, mut paths, mut healthy, mut new) = (Vec::new(), Paths::new(), 0, 0);
    let work = |job: Job<'_>| {
        (!is_ours(&job.save.name))
            .then(|| examine(job.save, &cache))
            .transpose()
    };
    in_order(
        (sources, &cache, "examining"),
        out,
        &work,
        &mut |Done {
                  name: save,
                  outcome,
                  ..
              },
              _| {
            let (examined, fingerprint, is_new) = match outcome.transpose() {
                None => return Ok(()),
                Some(Err(error)) if error.is::<PassedOver>() => {
                    batch::note_passed_over(&save, &error.to_string());
                    return Ok(());
                }
                Some(other) => other
                    .unwrap_or_else(|error| (Examined::failed(&error), Digest::default(), true)),
            };
            new += usize::from(is_new);
            // Most of a store's saves are these, and are only counted.
            if matches!(examined.outcome, Outcome::Healthy) && !examined.is_a_report {
                healthy += 1;
                return Ok(());
            }
            let id = format!(
                "{:.16}",
                Digest::of(&[fingerprint.as_bytes(), save.as_os_str().as_encoded_bytes()])
            );
            reports.push(Listed {
                id: id.clone(),
                name: save.to_string_lossy().into_owned(),
                received_at: None,
                examined,
            });
            paths.insert(id, (save, fingerprint));
            Ok(())
        },
    )?;
    anyhow::ensure!(
        may_be_empty || reports.len() + healthy > 0,
        "every one was passed over, so nothing was done"
    );

    let inbox = Inbox {
        healthy,
        ..Inbox::of(&reports)
    };
    let bar = output::progress("reproducing", inbox.groups.len() as u64);
    let reproductions: Vec<_> = inbox
        .groups
        .par_iter()
        .map(|it| reproduce(it, &paths, &cache))
        .inspect(|_| bar.inc(1))
        .collect();
    let groups =
        Vec::from_iter(
            inbox
                .groups
                .iter()
                .zip(&reproductions)
                .map(|(group, it)| GroupView {
                    group,
                    reproduction: it.as_ref(),
                    status: None,
                }),
        );
    if let Some(site) = &site {
        site.write((&reports, healthy), &groups, &paths)?;
    }
    output::end_progress();
    listing::print(&inbox, &groups, (site.as_ref(), args.all), out)?;
    out.narrate(listing::summary(
        &inbox,
        [reports.len() + healthy, new],
        site.as_ref(),
    ))?;
    let verdict = |report: &Listed| match report.examined.outcome {
        Outcome::Healthy => Verdict::Ok,
        Outcome::Fault(_) | Outcome::Damaged(_) => Verdict::Finding,
        Outcome::Unexamined(_) => Verdict::CouldNotRun,
    };
    Ok(reports.iter().map(verdict).max().unwrap_or(Verdict::Ok))
}

/// Also returns the save's fingerprint, and whether the work was done now.
fn examine(save: &Save, cache: &Cache) -> Result<(Examined, Digest, bool)> {
    // If it cannot be read, opening it says why.
    let fingerprint = save
        .fingerprint()
        .or_else(|error| save.open().and(Err(error)))?;
    let key = format!("{fingerprint}.examined");
    if let Some(examined) = cache.get(&key) {
        return Ok((examined, fingerprint, false));
    }
    let examined = match save.open() {
        Ok(log) if games::of(&log).is_err() => Err(PassedOver(format!(
            "it is of the game {:?}, which this build does not have",
            log.game()
        )))?,
        Ok(log) => triage::examine(games::all(), &log),
        Err(error) => Examined::failed(&error),
    };
    if !matches!(examined.outcome, Outcome::Unexamined(_)) {
        cache.put(&key, &examined);
    }
    Ok((examined, fingerprint, true))
}

/// Tries a group's reports until one shows that this build has the fault.
fn reproduce(group: &Group<'_>, paths: &Paths, cache: &Cache) -> Option<Reproduction> {
    let key = |report: &Listed| format!("{}.reproduction", paths[&report.id].1);
    let mut made: Vec<Reproduction> = group
        .reports
        .iter()
        .filter_map(|it| cache.get(&key(it)))
        .collect();
    for report in group.candidates() {
        if made.iter().any(|it| it.still == Some(true))
            || cache.get::<Reproduction>(&key(report)).is_some()
        {
            continue;
        }
        let make = || {
            let log = Save::named(&paths[&report.id].0)?.open()?;
            triage::reproduce(games::of(&log)?, &log, &report.examined)
        };
        match sunstone_qa::panics::guard(make) {
            Ok(reproduction) => {
                cache.put(&key(report), &reproduction);
                made.push(reproduction);
            }
            Err(error) => output::note(format_args!(
                "{:?} could not be reproduced: {error:#}",
                report.name
            )),
        }
    }
    made.into_iter().min_by_key(Reproduction::rank)
}
