//! `export`: a save as one file.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::destination;
use crate::output::{Output, Verdict};

#[derive(clap::Args)]
#[command(after_help = "Example: sunstone-replay export my-save --out my-save.sunlog")]
pub struct Args {
    /// A save folder or a .sunlog bundle
    save: PathBuf,
    /// The bundle to make. It must not exist yet
    #[arg(long, value_name = "FILE.sunlog")]
    out: PathBuf,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    ensure!(
        destination::is_bundle(&args.out),
        "a bundle's name ends in .sunlog, and {:?} does not",
        args.out
    );
    let archive = super::open(&args.save)?;
    archive.export(&args.out)?;
    let (end, bytes) = (archive.end(), std::fs::metadata(&args.out)?.len());
    let result = json!({ "bytes": bytes, "ticks": archive.through(), "records": end.records, "head": end.head });
    out.result(&result, || {
        format!(
            "Wrote {:?}: {} records in {bytes} bytes",
            args.out, end.records
        )
    })?;
    Ok(Verdict::Well)
}
