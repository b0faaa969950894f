//! One step of a scenario: what it sends, and what it expects.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use sunstone::qa::readable::{inline, kind_and_data, state_json};
use sunstone_core::{Game, Step, Tick};

use super::limits::Totals;
use super::stage::Stage;
use crate::differences::look_up;
use crate::names::Names;

/// An input and a wait, `repeat` times over, and then what must be so.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "")]
pub struct Beat<G: Game> {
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

/// What a beat's expectations need of the steps that it has played, which are too many to keep.
struct Outcome<'a, G: Game> {
    first_refusal: Option<G::Refusal>,
    /// The kinds that are still to happen, in order.
    awaited: &'a [String],
}

impl<G: Game> Outcome<'_, G> {
    fn add(&mut self, steps: &[Step<G>]) -> Result<()> {
        if self.first_refusal.is_none() {
            self.first_refusal = steps.iter().find_map(|step| step.refusal.clone());
        }
        for event in steps.iter().flat_map(|step| &step.events) {
            if let [next, rest @ ..] = self.awaited
                && kind_and_data(event, "event")
                    .context("an event has no JSON form")?
                    .0
                    == *next
            {
                self.awaited = rest;
            }
        }
        Ok(())
    }
}

impl<G: Game> Beat<G> {
    fn wait_ticks(&self) -> u64 {
        self.wait.map_or(0, |wait| wait.0.0)
    }

    /// To do nothing once is as good as many times, and no limit counts those.
    fn times(&self) -> u64 {
        let does_something = self.input.is_some() || self.wait_ticks() > 0;
        let repeat = self.repeat.filter(|_| does_something);
        repeat.map_or(1, |it| it.get().into())
    }

    /// Finds the mistakes that show without playing it.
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

    /// Plays the beat, and lists what was not as expected.
    pub fn play(&self, stage: &mut Stage<G>) -> Result<Vec<String>> {
        let mut outcome = Outcome {
            first_refusal: None,
            awaited: &self.events,
        };
        for _ in 0..self.times() {
            if let Some(input) = &self.input {
                outcome.add(&stage.play(|game| game.send(input.clone()))?)?;
            }
            stage.wait(self.wait_ticks(), |steps| outcome.add(steps))?;
        }
        // What comes after a fault was never played, so nothing can be expected of it.
        if stage.fault.is_some() {
            return Ok(Vec::new());
        }
        let mut problems = self.check_outcome(&outcome, stage.allows_refusals)?;
        if self.expect.is_some() || !self.absent.is_empty() {
            let state = state_json(stage.session.view().state)?;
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

    fn check_outcome(
        &self,
        outcome: &Outcome<'_, G>,
        allows_refusals: bool,
    ) -> Result<Vec<String>> {
        let mut problems = Vec::new();
        let refusal = outcome.first_refusal.as_ref();
        if refusal != self.refused.as_ref() && !(allows_refusals && self.refused.is_none()) {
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
        if let Some(missing) = outcome.awaited.first() {
            problems.push(format!(
                "{missing} should have happened, in the order listed, and did not"
            ));
        }
        Ok(problems)
    }
}

/// A table names only the fields that it cares about. Anything else must be equal.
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
