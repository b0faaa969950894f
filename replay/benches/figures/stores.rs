//! The commands on a whole store, and `stats` on one long save.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::many_saves::{self, ManySaves};
use crate::timing::{Times, report, timed};
use crate::tool::{self, TOOL};
use crate::workloads::Workloads;

/// Returns the seconds that a command takes on a store, and its peak megabytes.
fn measure(words: &str, store: &Path, threads: usize) -> Result<(f64, f64)> {
    let mut watcher = Command::new(std::env::current_exe()?);
    watcher
        .args([tool::WATCH, words])
        .arg(store)
        .current_dir(store.join(".."))
        .env("RAYON_NUM_THREADS", threads.to_string());
    let (output, seconds) = timed(|| watcher.output())?;
    ensure!(
        output.status.success(),
        "{words}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok((
        seconds,
        String::from_utf8(output.stdout)?.parse::<f64>()? / 1e6,
    ))
}

pub fn whole_store(workloads: &Workloads) -> Result<()> {
    let scratch = workloads.scratch.path();
    let (saves, small, large) = (
        ManySaves::play(scratch)?,
        scratch.join("1000"),
        scratch.join("10000"),
    );
    saves.write_store(&small, 1_000)?;
    saves.write_store(&large, 10_000)?;
    for (command, changed_from) in ["audit", "verify", "stats"].into_iter().zip(0..) {
        let run = |store, cache: &str, threads| {
            measure(&format!("{command} --cache cache-{cache}"), store, threads)
        };
        let (alone, few, many) = (
            run(&small, "alone", 1)?,
            run(&small, "few", 2)?,
            run(&large, "many", 2)?,
        );
        for number in (changed_from..10_000).step_by(100) {
            many_saves::write(&large, number, saves.log(number / 100))?;
        }
        let again = run(&large, "many", 2)?;
        report(
            format_args!("{command}, 1,000 saves on two cores"),
            format_args!("{:.2} s, {:.2}× as fast as one", few.0, alone.0 / few.0),
        );
        report(
            "  10,000 saves",
            format_args!(
                "{:.1} s, {:.1}×; {:.1} MB, {:.2}× the {:.1} MB",
                many.0,
                many.0 / few.0,
                many.1,
                many.1 / few.1,
                few.1
            ),
        );
        report(
            "  again, with 1% changed",
            format_args!("{:.2} s, {:.1}%", again.0, 100.0 * again.0 / many.0),
        );
    }
    Ok(())
}

/// `flags` folds all of a bundle, which has no snapshots. All are on one core.
pub fn stats(workloads: &Workloads) -> Result<()> {
    for (what, bundle) in [
        ("100 h", workloads.bundle(100)),
        ("10 h", workloads.bundle(10)),
    ] {
        let time = |words: &str| {
            let mut command = Command::new(TOOL);
            command
                .args(words.split(' '))
                .arg(&bundle)
                .current_dir(&workloads.scratch)
                .env("RAYON_NUM_THREADS", "1")
                .stdout(Stdio::null());
            anyhow::Ok(
                Times::of(5, |_| {
                    ensure!(command.status()?.success(), "{words} failed");
                    Ok(())
                })?
                .median(),
            )
        };
        let fold = time("flags")?;
        for words in ["stats", "stats --parquet tables"] {
            let seconds = time(words)?;
            report(
                format_args!("{words}, on {what}"),
                format_args!(
                    "{seconds:.2} s, {:.2}× the {fold:.2} s of a fold",
                    seconds / fold
                ),
            );
        }
    }
    Ok(())
}
