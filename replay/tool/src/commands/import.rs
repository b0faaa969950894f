//! `import`: makes a new save from a bundle, fast-forwards a save, or keeps both if they diverge.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sunstone_signing::grants::looks_like_grant;
use sunstone_store::{Archive, Arrival, Import};

use super::destination;
use crate::games;
use crate::output::{self, Output, Verdict};

#[derive(clap::Args)]
#[command(after_help = "Example: sunstone-replay import from-laptop.sunlog --out my-save")]
pub struct Args {
    /// A .sunlog bundle, or another save folder
    #[arg(value_name = "FILE.sunlog", value_parser = super::save_argument())]
    bundle: PathBuf,
    /// A save folder: a new one, or the one that the bundle came from
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let folder = &args.out;
    ensure!(
        !destination::is_bundle(folder),
        "--out names a save folder here, and {folder:?} would be a bundle"
    );
    ensure!(
        !looks_like_grant(&args.bundle),
        "{:?} is a grant, which `redeem` takes",
        args.bundle
    );
    let log = super::open(&args.bundle)?;
    let import = import(&log, folder)?;
    import.notices.iter().for_each(output::note);

    let (end, shared, save) = (log.end(), import.shared, &import.save);
    let reach = format!("{} records through {}", end.records, log.through());
    let mut result = json!({
        "save": save.to_string_lossy(), "ticks": log.through(), "records": end.records,
        "head": end.head,
    });
    let (outcome, words) = match import.arrival {
        Arrival::Created => ("created", format!("Made the save {save:?}: {reach}")),
        Arrival::FastForwarded => {
            let more = end.records - shared.records;
            let words = format!("Fast-forwarded {save:?} by {more} records, to {reach}");
            ("fast_forwarded", words)
        }
        Arrival::AlreadyThere => {
            let words = format!("{save:?} already has all of the bundle's {reach}");
            ("already_there", words)
        }
        _ => {
            result["parted"] = json!({
                "seq": shared.records, "tick": shared.tick, "time": shared.tick.to_string(),
            });
            let parting = match shared.records {
                0 => "are different games from the start".to_owned(),
                seq => format!(
                    "were played apart after {} (tick {}), from record {seq} on",
                    shared.tick, shared.tick.0
                ),
            };
            let words = format!(
                "The save and the bundle {parting}. Both are kept:\n  \
                 {folder:?} is as it was\n  {save:?} has the bundle's {reach}"
            );
            ("kept_both", words)
        }
    };
    result["outcome"] = json!(outcome);
    out.result(&result, || words)?;
    Ok(Verdict::ok_if(import.arrival != Arrival::KeptBoth))
}

fn import(log: &Archive, folder: &Path) -> Result<Import> {
    let import = games::replay(log)?.import(folder);
    import.with_context(|| format!("cannot import into {folder:?}"))
}
