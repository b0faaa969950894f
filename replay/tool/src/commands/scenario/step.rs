//! One step of a scenario: what it sends, and what it expects.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use sunstone_engine::Tick;
use sunstone_plugin::describe::inline;
use sunstone_plugin::erased::{AnyStep, AnyValue, Sort, StepValues};
use sunstone_qa::differences::look_up;
use sunstone_qa::names::Names;

use super::limits::Totals;
use super::runner::Runner;

/// An input and a wait, `repeat` times over, and then the expectations to check.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScenarioStep {
    /// `input` and `refused` have the game's own types, so they are parsed separately into `values`.
    input: Option<IgnoredAny>,
    refused: Option<IgnoredAny>,
    #[serde(skip)]
    pub values: StepValues,
    wait: Option<Wait>,
    repeat: Option<std::num::NonZeroU16>,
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
    type Error = sunstone_engine::InvalidTime;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        value
            .as_str()
            .map_or_else(|| value.to_string().parse(), str::parse)
            .map(Self)
    }
}

/// A running summary of the steps played, for checking expectations without keeping every step.
struct Outcome<'a> {
    first_refusal: Option<Value>,
    /// The expected event kinds that have not happened yet, in order.
    awaited: &'a [String],
}

impl Outcome<'_> {
    fn add(&mut self, steps: &[Box<dyn AnyStep>]) -> Result<()> {
        if let Some(step) = steps
            .iter()
            .find(|it| it.is_refused() && self.first_refusal.is_none())
        {
            self.first_refusal = step.refusal()?;
        }
        for event in steps
            .iter()
            .flat_map(|step| step.records())
            .filter(|it| it.sort() == Sort::Event)
        {
            if let [next, rest @ ..] = self.awaited
                && event.json().context("an event has no JSON form")?["kind"] == **next
            {
                self.awaited = rest;
            }
        }
        Ok(())
    }
}

impl ScenarioStep {
    fn wait_ticks(&self) -> u64 {
        self.wait.map_or(0, |wait| wait.0.0)
    }

    /// Returns the repeat count. A step with no input and no wait runs once, since no limit bounds it.
    fn times(&self) -> u64 {
        let does_something = self.input.is_some() || self.wait_ticks() > 0;
        let repeat = self.repeat.filter(|_| does_something);
        repeat.map_or(1, |it| it.get().into())
    }

    /// Checks the step's fields, names and limits, without playing it.
    pub fn check(&self, names: &Names, totals: &mut Totals) -> Result<()> {
        ensure!(
            self.refused.is_none() || self.input.is_some(),
            "the step has `refused` but no `input`"
        );
        let inputs = self.input.as_ref().map_or(0, |_| self.times());
        totals.add(self.wait_ticks().saturating_mul(self.times()), inputs)?;
        for kind in &self.events {
            names.event_kinds.check_text(kind).context("`events`")?;
        }
        let expected: Vec<_> = self.expected()?.into_iter().map(|(path, _)| path).collect();
        for (key, paths) in [("expect", &expected), ("absent", &self.absent)] {
            for path in paths {
                let checked = names.check_path(path);
                checked.with_context(|| format!("`{key}` has {path}"))?;
            }
        }
        Ok(())
    }

    /// Each path of `expect`, with its value.
    fn expected(&self) -> Result<Vec<(String, Value)>> {
        let mut found = Vec::new();
        if let Some(table) = &self.expect {
            flatten("", serde_json::to_value(table)?, &mut found);
        }
        Ok(found)
    }

    /// Plays the step, and lists what was not as expected.
    pub fn play(&self, runner: &mut Runner) -> Result<Vec<String>> {
        let mut outcome = Outcome {
            first_refusal: None,
            awaited: &self.events,
        };
        for _ in 0..self.times() {
            if let Some(input) = &self.values.input {
                outcome.add(&runner.play(|game| game.send(input))?)?;
            }
            runner.wait(self.wait_ticks(), |steps| outcome.add(steps))?;
        }
        // What comes after a fault was never played, so nothing can be expected of it.
        if runner.fault.is_some() {
            return Ok(Vec::new());
        }
        let mut problems = self.check_outcome(&outcome, runner.allows_refusals)?;
        if self.expect.is_some() || !self.absent.is_empty() {
            let state = runner.session.state().json()?;
            let expected = self.expected()?;
            problems.extend(
                expected
                    .iter()
                    .filter_map(|(path, value)| compare(path, value, &state)),
            );
            problems.extend(
                self.absent
                    .iter()
                    .filter_map(|path| check_absent(path, &state)),
            );
        }
        Ok(problems)
    }

    fn check_outcome(&self, outcome: &Outcome<'_>, allows_refusals: bool) -> Result<Vec<String>> {
        let mut problems = Vec::new();
        let refusal = outcome.first_refusal.as_ref();
        let expected = self
            .values
            .refused
            .as_ref()
            .map(AnyValue::json)
            .transpose()?;
        if refusal != expected.as_ref() && !(allows_refusals && expected.is_none()) {
            let words = |refusal: Option<&Value>| {
                refusal.map_or("accepted".to_owned(), |why| {
                    format!("refused as {}", inline(why))
                })
            };
            problems.push(format!(
                "the input should be {}, and was {}",
                words(expected.as_ref()),
                words(refusal)
            ));
        }
        if let Some(missing) = outcome.awaited.first() {
            problems.push(format!(
                "{missing} should have happened, in the order listed, and did not"
            ));
        }
        Ok(problems)
    }
}

/// Flattens `expect` into dotted paths with their values, so that only the listed fields are compared.
fn flatten(path: &str, expected: Value, found: &mut Vec<(String, Value)>) {
    match expected {
        Value::Object(fields) if !fields.is_empty() || path.is_empty() => {
            for (key, value) in fields {
                flatten(
                    format!("{path}.{key}").trim_start_matches('.'),
                    value,
                    found,
                );
            }
        }
        value => found.push((path.to_owned(), value)),
    }
}

fn compare(path: &str, expected: &Value, state: &Value) -> Option<String> {
    match look_up(state, path) {
        Some(found) if found == expected => None,
        // 600 and 600.0 are the same amount.
        Some(found)
            if found.is_f64() != expected.is_f64()
                && found.is_number()
                && found.as_f64() == expected.as_f64() =>
        {
            None
        }
        found => {
            let found = found.map_or("absent".to_owned(), Value::to_string);
            Some(format!("{path} should be {expected}, and is {found}"))
        }
    }
}

fn check_absent(path: &str, state: &Value) -> Option<String> {
    let parent = path.rsplit_once('.').map_or("", |(parent, _)| parent);
    if look_up(state, parent).is_none() {
        return Some(format!("there is nothing for {path} to be absent from"));
    }
    look_up(state, path).map(|found| format!("{path} should be absent, and is {}", inline(found)))
}
