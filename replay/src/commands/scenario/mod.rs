//! `run`: plays a TOML scenario, and checks what it expects.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde_json::{Value, json};
use sunstone_core::{Game, Seed, Step, Tick, parse_toml};
use sunstone_store::Session;
use toml::Spanned;

use super::destination;
use crate::games::{Playable, for_game, read_tuning};
use crate::output::{Output, Verdict};
use crate::readable::{inline, kind_and_data, state_json};

#[derive(clap::Args)]
#[command(
    after_help = "Example: sunstone-replay run fixtures/scenarios/first-dig.toml --out dig.sunlog"
)]
pub struct Args {
    /// The scenario
    script: PathBuf,
    /// Keep what was played, in a new save folder or .sunlog bundle
    #[arg(long, value_name = "SAVE")]
    out: Option<PathBuf>,
}

/// Read first, to learn what the inputs in the rest of the file are inputs of.
#[derive(Deserialize)]
struct Header {
    game: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "")]
struct Script<G: Game> {
    #[serde(rename = "game")]
    _game: Option<String>,
    seed: Seed,
    /// A tuning file, found from the scenario's own folder.
    tuning: Option<PathBuf>,
    #[serde(rename = "step")]
    steps: Vec<Spanned<Beat<G>>>,
}

/// An input and a wait, `repeat` times over, and then what must be so.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "")]
struct Beat<G: Game> {
    input: Option<G::Input>,
    wait: Option<Wait>,
    repeat: Option<std::num::NonZeroU16>,
    refused: Option<G::Refusal>,
    #[serde(default)]
    events: Vec<String>,
    expect: Option<toml::Table>,
    #[serde(default)]
    absent: Vec<String>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(try_from = "toml::Value")]
struct Wait(Tick);

impl TryFrom<toml::Value> for Wait {
    type Error = sunstone_core::InvalidTime;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        value
            .as_str()
            .map_or_else(|| value.to_string().parse(), str::parse)
            .map(Self)
    }
}

pub fn run(args: &Args, out: &mut Output) -> Result<Verdict> {
    let text = std::fs::File::open(&args.script)
        .and_then(sunstone_core::read_text)
        .with_context(|| about(&args.script))?;
    let text = text.trim_start_matches('\u{feff}');
    let header: Header = parse_toml(text, "").with_context(|| about(&args.script))?;
    for_game!(
        header.game.as_deref().unwrap_or("mine"),
        run_game(text, args, out)
    )
}

fn about(script: &Path) -> String {
    format!("the scenario {script:?}")
}

fn run_game<G: Playable>(text: &str, args: &Args, out: &mut Output) -> Result<Verdict> {
    let script: Script<G> = parse_toml(text, "").with_context(|| about(&args.script))?;
    let tuning = script
        .tuning
        .map(|name| args.script.parent().unwrap_or(Path::new("")).join(name));
    let tuning = read_tuning::<G>(tuning.as_deref())?.unwrap_or_default();
    let line_of = |beat: &Spanned<Beat<G>>| 1 + text[..beat.span().start].matches('\n').count();
    let has_nothing_to_refuse = |beat: &&Spanned<Beat<G>>| {
        beat.get_ref().refused.is_some() && beat.get_ref().input.is_none()
    };
    if let Some(beat) = script.steps.iter().find(has_nothing_to_refuse) {
        bail!(
            "{}: line {}: the step has `refused` but no `input`",
            about(&args.script),
            line_of(beat)
        );
    }
    let mut session = destination::begin::<G>(args.out.as_deref(), script.seed, tuning)?;

    let mut failures = Vec::new();
    let played = script.steps.iter().try_for_each(|beat| {
        let line = line_of(beat);
        let problems = beat.get_ref().play(&mut session)?;
        let tick = session.now();
        failures.extend(
            problems
                .into_iter()
                .map(|problem| json!({ "line": line, "tick": tick, "problem": problem })),
        );
        Ok::<_, anyhow::Error>(())
    });
    let (end, now) = (session.end(), session.now());
    destination::finish(args.out.as_deref(), session)?;
    played?;

    let ok = failures.is_empty();
    let report = json!({ "ok": ok, "ticks": now, "records": end.records, "head": end.head, "failures": failures });
    out.result(&report, || {
        let verdict = if ok { "ok" } else { "FAILED" };
        let mut words = format!("{:?}: {verdict}, played through {now}", args.script);
        for failure in &failures {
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

impl<G: Game> Beat<G> {
    /// Plays the beat, and lists what was not as expected.
    fn play(&self, session: &mut Session<G>) -> Result<Vec<String>> {
        let mut steps = Vec::new();
        for _ in 0..self.repeat.map_or(1, std::num::NonZeroU16::get) {
            if let Some(input) = &self.input {
                steps.extend(session.send(input.clone())?);
            }
            steps.extend(
                session.advance_to(session.now().after(self.wait.map_or(0, |wait| wait.0.0)))?,
            );
        }
        let mut problems = self.check_steps(&steps)?;
        let state = state_json(session.view().state)?;
        if let Some(expected) = &self.expect {
            compare("", &serde_json::to_value(expected)?, &state, &mut problems);
        }
        for path in &self.absent {
            let parent = path
                .rsplit_once('.')
                .map_or(Some(&state), |(parent, _)| look_up(&state, parent));
            // A name in the wrong case is absent from any state, and would check nothing.
            let name = path.rsplit('.').next().unwrap_or(path);
            let in_any_case = parent.and_then(Value::as_object).and_then(|fields| {
                fields
                    .iter()
                    .find(|(key, value)| key.eq_ignore_ascii_case(name) && !value.is_null())
            });
            match (
                parent,
                look_up(&state, path).or(in_any_case.map(|(_, value)| value)),
            ) {
                (None, _) => {
                    problems.push(format!("there is nothing for {path} to be absent from"))
                }
                (_, Some(found)) => {
                    problems.push(format!("{path} should be absent, and is {}", inline(found)))
                }
                (Some(_), None) => {}
            }
        }
        Ok(problems)
    }

    fn check_steps(&self, steps: &[Step<G>]) -> Result<Vec<String>> {
        let mut problems = Vec::new();
        let refusal = steps.iter().find_map(|step| step.refusal.as_ref());
        if refusal != self.refused.as_ref() {
            let words = |refusal: Option<&G::Refusal>| match refusal {
                Some(reason) => {
                    serde_json::to_value(reason).map(|why| format!("refused as {}", inline(&why)))
                }
                None => Ok("accepted".to_owned()),
            };
            problems.push(format!(
                "the input should be {}, and was {}",
                words(self.refused.as_ref())?,
                words(refusal)?
            ));
        }
        let events = steps.iter().flat_map(|step| &step.events);
        let kinds = events
            .map(|event| Ok(kind_and_data(event, "event")?.0))
            .collect::<Result<Vec<_>>>();
        let mut happened = kinds
            .map_err(|error| anyhow!("an event has no JSON form: {error}"))?
            .into_iter();
        if let Some(missing) = self
            .events
            .iter()
            .find(|wanted| !happened.any(|kind| kind == **wanted))
        {
            problems.push(format!(
                "{missing} should have happened, in the order listed, and did not"
            ));
        }
        Ok(problems)
    }
}

/// Follows a path such as `live.backpack.iron` or `masks.L1.dug.0`.
fn look_up<'a>(state: &'a Value, path: &str) -> Option<&'a Value> {
    let found = path.split('.').try_fold(state, |value, key| match value {
        Value::Array(items) => items.get(key.parse::<usize>().ok()?),
        other => other.get(key),
    });
    found.filter(|value| !value.is_null())
}

/// A table names only the fields that it cares about. Anything else must be equal.
fn compare(path: &str, expected: &Value, state: &Value, problems: &mut Vec<String>) {
    match (expected, look_up(state, path)) {
        (Value::Object(fields), _) if !fields.is_empty() || path.is_empty() => {
            for (key, value) in fields {
                compare(
                    format!("{path}.{key}").trim_start_matches('.'),
                    value,
                    state,
                    problems,
                );
            }
        }
        (_, Some(found)) if found == expected => {}
        // 600 and 600.0 are the same amount.
        (_, Some(found))
            if found.is_f64() != expected.is_f64()
                && found.is_number()
                && found.as_f64() == expected.as_f64() => {}
        (_, found) => {
            let found = found.map_or("absent".to_owned(), Value::to_string);
            problems.push(format!("{path} should be {expected}, and is {found}"));
        }
    }
}
