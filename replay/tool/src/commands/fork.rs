//! `fork`: a new save that branches from any moment of another.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::At;
use super::destination::{self, write};
use crate::output::{Output, Verdict};

#[derive(clap::Args)]
#[command(after_help = "Example: sunstone-replay fork my-save --at 1:30:00 --out second-try")]
pub struct Args {
    #[command(flatten)]
    from: At,
    /// A new save folder or .sunlog bundle
    #[arg(long, value_name = "SAVE")]
    out: PathBuf,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    destination::check_outside(&args.out, &args.from.save)?;
    destination::check_free(&args.out)?;
    let (archive, tick) = args.from.open()?;
    let branch = archive.until(tick)?;
    write(&branch, &args.out)?;
    let end = branch.end();
    let result = json!({ "ticks": tick, "records": end.records, "head": end.head });
    out.result(&result, || {
        format!(
            "Wrote {:?}: the first {} records, through {tick} (tick {})",
            args.out, end.records, tick.0
        )
    })?;
    Ok(Verdict::Ok)
}
