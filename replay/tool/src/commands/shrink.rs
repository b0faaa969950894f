//! `shrink`: a long recording becomes a base and a few inputs, as a bundle and as a scenario.

use std::cell::OnceCell;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sunstone_engine::Tick;
use sunstone_plugin::describe::{counted, describe_record, record_json};
use sunstone_plugin::erased::Sort;
use sunstone_qa::condition;
use sunstone_qa::records::with_tick_and_seq;
use sunstone_qa::shrinker::{MOST_STEPS, Shrinker, Shrunk, Wanted};
use sunstone_store::{Archive, Error, Rules};

use super::destination;
use crate::games;
use crate::output::{self, Output, Verdict};

const INPUTS_SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(after_help = format!("{}
The inputs are played again by this build. The exit status is 1 if they show no fault.

Examples:
  sunstone-replay shrink crash.sunlog --out bug
  sunstone-replay shrink my-save --when '.live.FIELD > 1000' --out bug", condition::HELP))]
pub struct Args {
    /// A save folder or a .sunlog bundle
    #[arg(value_parser = crate::commands::save_argument())]
    save: PathBuf,
    /// The fault [default: the first panic or broken invariant]
    #[arg(long, value_name = "CONDITION")]
    when: Option<String>,
    /// The name for the two files that are made, FILE.sunlog and FILE.toml
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Put the base here, for a fault whose cause is long before it shows [default: as late as it can be]
    #[arg(long, value_name = "TIME")]
    from: Option<Tick>,
}

/// Returns the paths of the bundle and the scenario. Fails if either exists.
fn files(out: &Path) -> Result<[PathBuf; 2]> {
    let is_ours = |it: &std::ffi::OsStr| {
        ["sunlog", "toml"]
            .iter()
            .any(|ours| it.eq_ignore_ascii_case(ours))
    };
    let stem = if out.extension().is_some_and(is_ours) {
        out.file_stem()
    } else {
        out.file_name()
    };
    let stem = stem
        .and_then(|it| it.to_str())
        .context("--out needs a name, in UTF-8")?;
    let files =
        ["sunlog", "toml"].map(|extension| out.with_file_name(format!("{stem}.{extension}")));
    destination::check_free(&files[0])?;
    for file in &files {
        ensure!(
            file.symlink_metadata().is_err(),
            Error::AlreadyExists(file.clone())
        );
    }
    Ok(files)
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let files = files(&args.out)?;
    let archive = super::open(&args.save)?;
    shrink(&archive, args, &files, out)
}

fn shrink(
    log: &Archive,
    args: &Args,
    [bundle, scenario]: &[PathBuf; 2],
    out: &mut Output,
) -> Result<Verdict> {
    let game = games::of(log)?;
    let mut shrinker = Shrinker::new(
        game,
        games::replay(log)?.genesis_state(),
        args.when
            .as_deref()
            .map_or(Wanted::PanicOrInvariant, Wanted::Condition),
    )?;
    let bar = OnceCell::new();
    let progress = |steps| {
        bar.get_or_init(|| output::progress("shrinking", MOST_STEPS))
            .set_position(steps)
    };
    let Some(shrunk) = shrinker.shrink(log, args.from, &progress)? else {
        shrinker
            .detector
            .condition
            .iter()
            .try_for_each(super::check_meaningful)?;
        if let Some(parting) = games::replay(log)?.verify(1, Rules::Recorded, &|_| {})? {
            output::note(format_args!(
                "this build parts from the recording at tick {}, so it may not have the bug; see `verify`",
                parting.tick.0
            ));
        }
        out.result(&json!({ "found": false }), || match args.when {
            Some(_) => "Played by this build, the inputs never make the condition hold.".to_owned(),
            None => "Played by this build, the inputs meet no panic and break no invariant. Name the fault with --when.".to_owned(),
        })?;
        return Ok(Verdict::Finding);
    };
    let text = shrunk.scenario(
        game,
        &bundle.file_name().unwrap_or_default().to_string_lossy(),
    )?;
    shrunk.record(game)?.export(bundle)?;
    let written =
        std::fs::File::create_new(scenario).and_then(|mut it| it.write_all(text.as_bytes()));
    written.with_context(|| format!("could not write {scenario:?}"))?;

    let Shrunk {
        base,
        fault,
        original: (original, played),
        ..
    } = &shrunk;
    let inputs = shrunk.inputs.iter().map(|(tick, input)| {
        let mut line = with_tick_and_seq(*tick, 0, record_json(Sort::Input, input.json()?));
        line.as_object_mut().map(|it| it.shift_remove("seq"));
        Ok(line)
    });
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let result = json!({
        "found": true, "fault": fault.kind, "problem": fault.problem(), "tick": fault.tick,
        "original": { "tick": original.tick, "inputs": played }, "base": base.tick,
        "count": inputs.len(), "inputs": inputs, "minimal": shrunk.is_minimal,
        "bundle": bundle.to_string_lossy(), "scenario": scenario.to_string_lossy(),
    });
    out.result(&result, || {
        let mut words = format!(
            "After {}, {original}\nFrom a base at tick {}, it takes {}:",
            counted(*played as u64, "input"),
            base.tick.0,
            counted(inputs.len() as u64, "input"),
        );
        for input in inputs.iter().take(INPUTS_SHOWN) {
            words += &format!(
                "\n  tick {:<8} {}",
                input["tick"].to_string(),
                describe_record(input)
            );
        }
        words.extend((inputs.len() > INPUTS_SHOWN).then_some("\n  and so on"));
        words += &format!("\n  tick {:<8} the fault", fault.tick.0);
        words.extend(
            (!shrunk.is_minimal)
                .then_some("\nThe work ran out, and fewer may do. A later --from helps."),
        );
        words + &format!("\nWrote {bundle:?} to watch, and {scenario:?} to run.")
    })?;
    Ok(Verdict::Ok)
}
