//! `sunstone-replay` as a process: how much memory it takes, and how soon it answers.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::timing::{Times, report};
use crate::workloads::Workloads;

pub const TOOL: &str = env!("CARGO_BIN_EXE_sunstone-replay");
/// The flag that makes this program run the tool and print its peak memory. A child's peak starts
/// at its parent's, so a fresh, small process must be the parent.
pub const WATCH: &str = "--watch-memory";

pub fn run(words: &str, paths: &[&Path]) -> Result<()> {
    let status = Command::new(TOOL)
        .args(words.split(' '))
        .args(paths)
        .stdout(Stdio::null())
        .status()?;
    ensure!(status.success(), "{words} ended with {status}");
    Ok(())
}

#[cfg(unix)]
pub fn watch(arguments: &[String]) -> Result<()> {
    use nix::sys::resource::{UsageWho, getrusage};
    let paths: Vec<_> = arguments[1..].iter().map(Path::new).collect();
    run(&arguments[0], &paths)?;
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    print!("{}", getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() * unit);
    Ok(())
}

#[cfg(not(unix))]
pub fn watch(_: &[String]) -> Result<()> {
    anyhow::bail!("peak memory is measured only on Unix")
}

pub fn memory(workloads: &Workloads) -> Result<()> {
    for command in ["audit", "verify", "export"] {
        let peak = |hours| {
            let mut watcher = Command::new(std::env::current_exe()?);
            watcher
                .args([WATCH, command])
                .arg(workloads.save(hours))
                .stderr(Stdio::inherit());
            if command == "export" {
                watcher.arg("--out").arg(
                    workloads
                        .scratch
                        .path()
                        .join(format!("export-{hours}.sunlog")),
                );
            }
            anyhow::Ok(String::from_utf8(watcher.output()?.stdout)?.parse::<f64>()? / 1e6)
        };
        let (short, long) = (peak(10)?, peak(100)?);
        report(
            command,
            format!(
                "{long:.0} MB at 100 h, {:.2}× the {short:.0} MB at 10 h",
                long / short
            ),
        );
    }
    Ok(())
}

pub fn questions(workloads: &Workloads) -> Result<()> {
    let save = workloads.save(100);
    let verify = Times::of(3, |_| run("verify", &[&save]))?.median();
    for (command, arguments, status) in [
        ("find", "--when=.live.coins<0", 1),
        ("blame", "coins", 0),
        ("blame", "--item=silver", 0),
    ] {
        let ask = |_| {
            let ended = Command::new(TOOL)
                .arg(command)
                .arg(&save)
                .arg(arguments)
                .stdout(Stdio::null())
                .status()?;
            ensure!(ended.code() == Some(status), "{command} ended with {ended}");
            Ok(())
        };
        let seconds = Times::of(3, ask)?.median();
        report(
            format!("{command} {arguments}, on 100 h"),
            format!(
                "{seconds:.2} s, {:.2}× the {verify:.1} s of verify",
                seconds / verify
            ),
        );
    }
    Ok(())
}

/// Checks that `run` takes linear time: four times the steps should take four times as long.
pub fn scenarios(workloads: &Workloads) -> Result<()> {
    let seconds = |steps: usize| {
        let script = workloads.scratch.path().join(format!("{steps}.toml"));
        let text = format!("seed = 1\n{}", "[[step]]\nwait = 1\n".repeat(steps));
        std::fs::write(&script, text)?;
        anyhow::Ok(Times::of(3, |_| run("run", &[&script]))?.median())
    };
    let short = seconds(20_000)?;
    let long = seconds(80_000)?;
    report(
        "run, 80,000 steps",
        format!(
            "{long:.2} s, {:.2}× the {short:.2} s of 20,000",
            long / short
        ),
    );
    Ok(())
}
