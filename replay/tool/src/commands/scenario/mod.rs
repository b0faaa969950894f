//! `run`: plays a TOML scenario, and checks what it expects.

mod find_scripts;
mod limits;
mod runner;
mod step;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::ProgressBar;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use sunstone_engine::{Seed, parse_toml};
use sunstone_plugin::describe::inline;
use sunstone_plugin::erased::{AnyGame, AnySession};
use sunstone_qa::names::Names;
use sunstone_store::{Archive, is_save_folder};
use toml::Spanned;

use self::limits::Totals;
use self::runner::Runner;
use self::step::ScenarioStep;
use super::batch::{Batch, PassedOver, Report, Tally};
use super::junit::{self, Case};
use super::{RulesVersion, destination};
use crate::games;
use crate::output::{self, Output, Verdict};
use crate::sources::{Save, Sources};

#[derive(clap::Args)]
#[command(
    after_help = "A scenario fails on a panic, a broken invariant or an unmet expectation.

Examples:
  sunstone-replay run bug.toml --out bug.sunlog
  sunstone-replay run scenarios/ --junit results.xml
  git bisect run sh -c 'cargo build -p sunstone-replay || exit 125
                        target/debug/sunstone-replay run /tmp/bug.toml --bisect'"
)]
pub struct Args {
    /// Scenarios, or folders with any number of them in
    #[arg(required = true, value_name = "SCRIPT")]
    scripts: Vec<PathBuf>,
    /// Keep what was played, in a new save folder or .sunlog bundle
    #[arg(long, value_name = "SAVE")]
    out: Option<PathBuf>,
    /// For a scenario with a base: which version of the rules to run
    #[arg(long, value_enum, default_value_t = RulesVersion::Latest)]
    rules: RulesVersion,
    /// Exit with 125 in place of 2, so that `git bisect run` skips a build that cannot run it
    #[arg(long)]
    pub bisect: bool,
    #[command(flatten)]
    junit: junit::Flag,
}

/// The scenario's `game`, which is read first because the types of the inputs depend on it.
#[derive(Deserialize)]
struct Header {
    game: Option<String>,
}

/// A scenario file. Its paths are relative to its own folder.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Script {
    #[serde(rename = "game")]
    _game: Option<String>,
    seed: Option<Seed>,
    /// The version of the generator. The default is 1.
    generator: Option<u32>,
    tuning: Option<PathBuf>,
    setup: Option<Spanned<IgnoredAny>>,
    /// A log whose start state the scenario starts from.
    base: Option<PathBuf>,
    /// A condition that must never hold.
    never: Option<String>,
    #[serde(default)]
    allow_refusals: bool,
    #[serde(rename = "step", default)]
    steps: Vec<Spanned<ScenarioStep>>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let junit = args.junit.open("run")?;
    if let [script] = &args.scripts[..]
        && (!script.is_dir() || is_save_folder(script))
    {
        let started = Instant::now();
        let outcome = run_one((script, false), args, &output::progress("playing", 0));
        let (verdict, words) = outcome.as_ref().map_or_else(
            |it| (Verdict::of(it), format!("{it:#}")),
            |it| (it.verdict, it.words.clone()),
        );
        let case = Case {
            name: script.to_string_lossy().into_owned(),
            verdict: Some(verdict),
            words,
            seconds: started.elapsed().as_secs_f64(),
        };
        junit.map(|it| it.write(&[case])).transpose()?;
        let report = outcome?;
        return out
            .result(&report.json, || format!("{script:?}: {}", report.words))
            .map(|()| verdict);
    }
    let scripts = find_scripts::within(&args.scripts)?;
    ensure!(args.out.is_none(), "--out takes one scenario");
    let batch = Batch {
        sources: Sources::of(scripts.into_iter().map(Save::on_disk).collect()),
        cache: Default::default(),
        doing: "playing",
    };
    Ok(batch
        .run(
            Tally::new(Some(["scenario", "ok", "failed"]), junit),
            out,
            |job| run_one((&job.save.name, true), args, job.bar),
        )?
        .worst())
}

fn run_one(
    (path, is_one_of_many): (&Path, bool),
    args: &Args,
    bar: &ProgressBar,
) -> Result<Report> {
    let text = games::read_toml(path).with_context(|| about(path))?;
    let header: Header = parse_toml(&text, "").with_context(|| about(path))?;
    args.out
        .as_deref()
        .map(destination::check_free)
        .transpose()?;
    let game = match games::all().named_or_first(header.game.as_deref()) {
        Err(error) if is_one_of_many => Err(PassedOver(error.to_string()))?,
        other => other?,
    };
    run_game(game, (path, &text), args, bar)
}

fn about(script: &Path) -> String {
    format!("the scenario {script:?}")
}

/// Where each line of a text ends, so that the text is not read again for every step.
struct Lines(Vec<usize>);

impl Lines {
    fn new(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(end, _)| end).collect())
    }

    fn of<T>(&self, part: &Spanned<T>) -> usize {
        1 + self.0.partition_point(|&end| end < part.span().start)
    }
}

impl Script {
    fn read(game: &'static AnyGame, text: &str, lines: &Lines) -> Result<Self> {
        let mut script: Self = parse_toml(text, "")?;
        for (step, values) in script.steps.iter_mut().zip(game.step_values(text)?) {
            step.get_mut().values = values;
        }
        let names = Names::of(game);
        let mut totals = Totals::default();
        for step in &script.steps {
            let checked = step.get_ref().check(&names, &mut totals);
            checked.with_context(|| format!("line {}", lines.of(step)))?;
        }
        if script.steps.is_empty() && script.setup.is_none() {
            bail!("it has no [[step]] and no [setup], so there is nothing to play");
        }
        Ok(script)
    }

    /// Starts the session. Also returns whether it needs an upgrade to this build's rules.
    fn begin(
        &self,
        game: &AnyGame,
        (path, text, lines): (&Path, &str, &Lines),
        args: &Args,
    ) -> Result<(Box<dyn AnySession>, bool)> {
        let beside = |name: &PathBuf| path.parent().unwrap_or(Path::new("")).join(name);
        let seed = match (&self.base, self.seed, &self.tuning, &self.setup) {
            (Some(base), None, None, None) if self.generator.is_none() => {
                // Flatten the error to text, so that a damaged base exits with 2 and is not a finding.
                let opened = Self::at_base(game, &beside(base), args.rules);
                return opened.map_err(|error| anyhow!("its base {base:?}: {error:#}"));
            }
            (Some(_), ..) => {
                bail!("a `base` has its own seed, generator, tuning and state, so leave those out")
            }
            (None, None, ..) => bail!("it needs a `seed`, or a `base`"),
            (None, Some(seed), ..) => seed,
        };
        let default = game.scenario_tuning(self.generator, None)?;
        let parse = |text: &str| game.scenario_tuning(self.generator, Some(text));
        let tuning = games::read_tuning(self.tuning.as_ref().map(beside).as_deref(), parse)?
            .unwrap_or(default);
        let Some(setup) = &self.setup else {
            return Ok((game.in_memory(seed, &tuning)?, false));
        };
        let line = lines.of(setup);
        let arrange = (game.arrange.as_ref())
            .with_context(|| format!("line {line}: the game {:?} takes no [setup]", game.name()))?;
        let state = arrange(text, seed, &tuning)?
            .with_context(|| format!("line {line}: the setup cannot be"))?;
        Ok((game.at_base(&*state, Default::default())?, false))
    }

    fn at_base(
        game: &AnyGame,
        path: &Path,
        rules: RulesVersion,
    ) -> Result<(Box<dyn AnySession>, bool)> {
        let log = Archive::open(path)?;
        let (replay, origin) = (game.replay(&log)?, log.origin());
        let state = match origin.parent {
            Some(_) => replay.state_at(origin.tick)?,
            None => replay.genesis_state().clone_box(),
        };
        let is_old = state.rules() != game.rules() || log.end().schema < game.schema();
        if rules == RulesVersion::Recorded && state.rules() > game.rules() {
            bail!(
                "it has rules version {}, and this build has {}",
                state.rules(),
                game.rules()
            );
        }
        Ok((
            game.at_base(&*state, origin.tick)?,
            is_old && rules == RulesVersion::Latest,
        ))
    }
}

fn run_game(
    game: &'static AnyGame,
    (path, text): (&Path, &str),
    args: &Args,
    bar: &ProgressBar,
) -> Result<Report> {
    let lines = Lines::new(text);
    let prepare = || {
        let script = Script::read(game, text, &lines)?;
        let (session, is_old) = script.begin(game, (path, text, &lines), args)?;
        let runner = Runner::new(
            game,
            session,
            script.never.as_deref(),
            script.allow_refusals,
        )?;
        Ok::<_, anyhow::Error>((script, runner, is_old))
    };
    let (script, mut runner, is_old) = prepare().with_context(|| about(path))?;
    if is_old {
        runner.play(|game| game.upgrade())?;
    }
    runner.play(|game| game.advance_to(game.now()))?;

    let (mut failures, mut line) = (Vec::new(), 1);
    bar.set_length(script.steps.len() as u64);
    for step in bar.wrap_iter(script.steps.iter()) {
        if runner.fault.is_some() {
            break;
        }
        line = lines.of(step);
        for problem in step.get_ref().play(&mut runner)? {
            let tick = runner.session.now();
            failures.push(
                json!({ "line": line, "tick": tick, "kind": "expectation", "problem": problem }),
            );
        }
    }
    match (&runner.fault, &runner.detector.condition) {
        (Some(fault), _) => failures.push(json!({
            "line": line, "tick": fault.tick, "kind": fault.kind, "problem": fault.to_string(),
        })),
        (None, Some(never)) => super::check_meaningful(never)?,
        (None, None) => {}
    }
    let log = runner.session.into_archive()?;
    (args.out.as_deref().map(|out| destination::write(&log, out))).transpose()?;
    Ok(report(&log, &failures))
}

fn report(log: &Archive, failures: &[Value]) -> Report {
    let (ok, end, now) = (failures.is_empty(), log.end(), log.through());
    let json = json!({
        "ok": ok, "ticks": now, "records": end.records, "head": end.head, "failures": failures,
        "synthetic": log.origin().is_synthetic,
    });
    let mut words = format!("{}, played through {now}", if ok { "ok" } else { "FAILED" });
    for failure in failures {
        words += &format!(
            "\n  the step at line {}: {}",
            failure["line"],
            inline(&failure["problem"])
        );
    }
    Report {
        verdict: Verdict::ok_if(ok),
        json,
        words,
    }
}
