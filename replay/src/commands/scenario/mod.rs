//! `run`: plays a TOML scenario, and checks what it expects.

mod beat;
mod limits;
mod stage;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde_json::{Value, json};
use sunstone::qa::readable::inline;
use sunstone_core::{Seed, parse_toml};
use sunstone_store::{Archive, Session};
use toml::Spanned;

use self::beat::Beat;
use self::limits::Totals;
use self::stage::Stage;
use super::{RulesVersion, destination};
use crate::games::{Playable, for_game, read_tuning};
use crate::names::Names;
use crate::output::{self, Output, Verdict};

#[derive(clap::Args)]
#[command(
    after_help = "A scenario fails on a panic, a broken invariant or an unmet expectation.

Examples:
  sunstone-replay run fixtures/scenarios/first-dig.toml --out dig.sunlog
  git bisect run sh -c 'cargo build -p sunstone-replay || exit 125
                        target/debug/sunstone-replay run /tmp/bug.toml --bisect'"
)]
pub struct Args {
    /// The scenario
    script: PathBuf,
    /// Keep what was played, in a new save folder or .sunlog bundle
    #[arg(long, value_name = "SAVE")]
    out: Option<PathBuf>,
    /// For a scenario with a base: which version of the rules to run
    #[arg(long, value_enum, default_value_t = RulesVersion::Latest)]
    rules: RulesVersion,
    /// Exit with 125 in place of 2, so that `git bisect run` skips a build that cannot run it
    #[arg(long)]
    pub bisect: bool,
}

/// Read first, to learn what the inputs in the rest of the file are inputs of.
#[derive(Deserialize)]
struct Header {
    game: Option<String>,
}

/// Files are found from the scenario's own folder.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "")]
struct Script<G: Playable> {
    #[serde(rename = "game")]
    _game: Option<String>,
    seed: Option<Seed>,
    tuning: Option<PathBuf>,
    setup: Option<Spanned<G::Setup>>,
    /// A log to start where it starts.
    base: Option<PathBuf>,
    /// A condition.
    never: Option<String>,
    #[serde(default)]
    allow_refusals: bool,
    #[serde(rename = "step", default)]
    steps: Vec<Spanned<Beat<G>>>,
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let text = std::fs::File::open(&args.script)
        .and_then(sunstone_core::read_text)
        .with_context(|| about(&args.script))?;
    let text = text.trim_start_matches('\u{feff}');
    let header: Header = parse_toml(text, "").with_context(|| about(&args.script))?;
    args.out
        .as_deref()
        .map(destination::check_free)
        .transpose()?;
    for_game!(
        header.game.as_deref().unwrap_or("mine"),
        run_game(text, args, out)
    )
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

impl<G: Playable> Script<G> {
    fn read(text: &str, lines: &Lines) -> Result<Self> {
        let script: Self = parse_toml(text, "")?;
        let names = Names::of::<G>();
        let mut totals = Totals::default();
        for beat in &script.steps {
            let checked = beat.get_ref().check(&names, &mut totals);
            checked.with_context(|| format!("line {}", lines.of(beat)))?;
        }
        if script.steps.is_empty() && script.setup.is_none() {
            bail!("it has no [[step]] and no [setup], so there is nothing to play");
        }
        Ok(script)
    }

    /// Gives too whether the game is behind this build, and is to be brought up to it.
    fn begin(&self, lines: &Lines, args: &Args) -> Result<(Session<G>, bool)> {
        let beside = |name: &PathBuf| args.script.parent().unwrap_or(Path::new("")).join(name);
        let seed = match (&self.base, self.seed, &self.tuning, &self.setup) {
            (Some(base), None, None, None) => {
                // Whatever is wrong with it, that is no verdict on the rules.
                let opened = Self::at_base(&beside(base), args.rules);
                return opened.map_err(|error| anyhow!("its base {base:?}: {error:#}"));
            }
            (Some(_), ..) => {
                bail!("a `base` has its own seed, tuning and state, so leave those out")
            }
            (None, None, ..) => bail!("it needs a `seed`, or a `base`"),
            (None, Some(seed), ..) => seed,
        };
        let tuning =
            read_tuning::<G>(self.tuning.as_ref().map(beside).as_deref())?.unwrap_or_default();
        let Some(setup) = &self.setup else {
            return Ok((Session::in_memory(seed, tuning)?, false));
        };
        let state = G::arrange(setup.get_ref(), seed, tuning)
            .with_context(|| format!("line {}: the setup cannot be", lines.of(setup)))?;
        Ok((Session::from_state(state, Default::default())?, false))
    }

    fn at_base(path: &Path, rules: RulesVersion) -> Result<(Session<G>, bool)> {
        let log = Archive::open(path)?;
        let (replay, origin) = (log.replay::<G>()?, log.origin());
        let state = match origin.parent {
            Some(_) => replay.state_at(origin.tick)?,
            None => replay.genesis_state().clone(),
        };
        let is_old = state.rules() != G::RULES || log.end().schema < G::SCHEMA;
        if rules == RulesVersion::Recorded && state.rules() > G::RULES {
            bail!(
                "it has rules version {}, and this build has {}",
                state.rules(),
                G::RULES
            );
        }
        Ok((
            Session::from_state(state, origin.tick)?,
            is_old && rules == RulesVersion::Latest,
        ))
    }
}

fn run_game<G: Playable>(text: &str, args: &Args, out: &mut Output) -> Result<Verdict> {
    let lines = Lines::new(text);
    let prepare = || {
        let script = Script::<G>::read(text, &lines)?;
        let (session, is_old) = script.begin(&lines, args)?;
        let stage = Stage::new(session, script.never.as_deref(), script.allow_refusals)?;
        Ok::<_, anyhow::Error>((script, stage, is_old))
    };
    let (script, mut stage, is_old) = prepare().with_context(|| about(&args.script))?;
    if is_old {
        stage.play(|game| game.upgrade(G::Tuning::clone(game.view().state.tuning())))?;
    }
    stage.play(|game| game.advance_to(game.now()))?;

    let (mut failures, mut line) = (Vec::new(), 1);
    let bar = output::progress("playing", script.steps.len() as u64);
    for beat in bar.wrap_iter(script.steps.iter()) {
        if stage.fault.is_some() {
            break;
        }
        line = lines.of(beat);
        for problem in beat.get_ref().play(&mut stage)? {
            let tick = stage.session.now();
            failures.push(
                json!({ "line": line, "tick": tick, "kind": "expectation", "problem": problem }),
            );
        }
    }
    match (&stage.fault, &stage.lookout.condition) {
        (Some(fault), _) => failures.push(json!({
            "line": line, "tick": fault.tick, "kind": fault.kind, "problem": fault.to_string(),
        })),
        (None, Some(never)) => never.check_meaningful()?,
        (None, None) => {}
    }
    let log = stage.session.into_archive()?;
    (args
        .out
        .as_deref()
        .map(|out| destination::write::<G>(&log, out)))
    .transpose()?;
    report(&log, &failures, args, out)
}

fn report(log: &Archive, failures: &[Value], args: &Args, out: &mut Output) -> Result<Verdict> {
    let (ok, end, now) = (failures.is_empty(), log.end(), log.through());
    let report = json!({
        "ok": ok, "ticks": now, "records": end.records, "head": end.head, "failures": failures,
        "synthetic": log.origin().is_synthetic,
    });
    out.result(&report, || {
        let verdict = if ok { "ok" } else { "FAILED" };
        let mut words = format!("{:?}: {verdict}, played through {now}", args.script);
        for failure in failures {
            words += &format!(
                "\n  the step at line {}: {}",
                failure["line"],
                inline(&failure["problem"])
            );
        }
        words
    })?;
    Ok(Verdict::well_if(ok))
}
