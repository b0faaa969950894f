//! `export`: a save as one file.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;
use sunstone_engine::Tick;

use super::destination;
use crate::games;
use crate::output::{Output, Verdict};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sunstone-replay export my-save --out my-save.sunlog
  sunstone-replay export my-save --from 9:58:00 --out last-minutes.sunlog")]
pub struct Args {
    /// A save folder or a .sunlog bundle
    #[arg(value_parser = crate::commands::save_argument())]
    save: PathBuf,
    /// The bundle to make. It must not exist yet
    #[arg(long, value_name = "FILE.sunlog")]
    out: PathBuf,
    /// Start at this time, with a base in place of all that came before
    #[arg(long, value_name = "TIME")]
    from: Option<Tick>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    ensure!(
        destination::is_bundle(&args.out),
        "a bundle's name ends in .sunlog, and {:?} does not",
        args.out
    );
    destination::check_free(&args.out)?;
    let mut archive = super::open(&args.save)?;
    if let Some(from) = args.from {
        let trimmed = games::replay(&archive)?.trim(from)?;
        archive = trimmed;
    }
    archive.export(&args.out)?;
    let (end, bytes) = (archive.end(), std::fs::metadata(&args.out)?.len());
    let result = json!({
        "bytes": bytes, "ticks": archive.through(), "records": end.records, "head": end.head,
        "base": super::provenance::base_json(archive.origin()),
    });
    out.result(&result, || {
        let records = match archive.origin().parent {
            Some(parent) => format!(
                "a base at {} and {} more",
                archive.origin().tick,
                end.records - parent.records
            ),
            None => end.records.to_string(),
        };
        format!("Wrote {:?}: {records} records in {bytes} bytes", args.out)
    })?;
    Ok(Verdict::Ok)
}
