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
use sunstone_store::Archive;

use super::batch::{self, Job, PassedOver};
use super::find_saves::find_saves;
use crate::cache::{self, Cache};
use crate::games;
use crate::output::{self, Output, Verdict};

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 1 if a report shows a fault or is damaged.

Examples:
  sunstone-replay triage reports/
  sunstone-replay triage reports/ --html inbox/"
)]
pub struct Args {
    /// Reports or saves, or folders with any number of them in
    #[arg(required = true, value_name = "SAVE")]
    saves: Vec<PathBuf>,
    /// Also write the inbox here as pages, with each group's reproduction
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    /// With --json, also print a line for each place that has notes, and for each file that could not be read
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    cache: cache::Flags,
}

/// The file of each report, by its id.
type Paths = BTreeMap<String, (PathBuf, Digest)>;

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let site = args.html.as_deref().map(html::Folder::claim).transpose()?;
    let (mut found, cache) = (find_saves(&args.saves), args.cache.open("triage")?);
    // The reproductions of the last run are no reports.
    let is_ours = |path: &Path| site.as_ref().is_some_and(|it| it.holds(path));
    found.saves.retain(|it| !is_ours(it));
    found
        .passed_over
        .iter()
        .filter(|it| !is_ours(&it.0))
        .for_each(|(path, why)| batch::note_passed_over(path, why));

    let (mut reports, mut paths, mut new) = (Vec::new(), Paths::new(), 0);
    batch::in_order(
        (&found.saves, "examining"),
        out,
        |job| examine(job, &cache),
        |save, (outcome, _), _| {
            let (examined, fingerprint, is_new) = match outcome {
                Err(error) if error.is::<PassedOver>() => {
                    batch::note_passed_over(save, &error.to_string());
                    return Ok(());
                }
                other => other
                    .unwrap_or_else(|error| (Examined::failed(&error), Digest::default(), true)),
            };
            let id = format!(
                "{:.16}",
                Digest::of(&[fingerprint.as_bytes(), save.as_os_str().as_encoded_bytes()])
            );
            new += usize::from(is_new);
            paths.insert(id.clone(), (save.to_owned(), fingerprint));
            reports.push(Listed {
                id,
                name: save.to_string_lossy().into_owned(),
                received_at: None,
                examined,
            });
            Ok(())
        },
    )?;
    anyhow::ensure!(
        !reports.is_empty(),
        "every one was passed over, so nothing was done"
    );

    let inbox = Inbox::of(&reports);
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
        site.write(&reports, &groups, &paths)?;
    }
    output::end_progress();
    listing::print(&inbox, &groups, (site.as_ref(), args.all), out)?;
    out.narrate(listing::summary(
        &inbox,
        [reports.len(), new],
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
fn examine(Job { save, .. }: Job<'_>, cache: &Cache) -> Result<(Examined, Digest, bool)> {
    // If it cannot be read, opening it says why.
    let fingerprint = cache::fingerprint(save)
        .or_else(|error| Archive::open(save).map_err(Into::into).and(Err(error)))?;
    let key = format!("{fingerprint}.examined");
    if let Some(examined) = cache.get(&key) {
        return Ok((examined, fingerprint, false));
    }
    let examined = match Archive::open(save) {
        Ok(log) if games::of(&log).is_err() => Err(PassedOver(format!(
            "it is of the game {:?}, which this build does not have",
            log.game()
        )))?,
        Ok(log) => triage::examine(games::all(), &log),
        Err(error) => Examined::failed(&error.into()),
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
            let log = Archive::open(&paths[&report.id].0)?;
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
