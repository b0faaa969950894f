//! One step of a scenario: what it sends, and what it expects.

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde_json::Value;
use sunstone::qa::readable::{inline, kind_and_data, state_json};
use sunstone_core::{Game, Step, Tick};

use super::stage::Stage;
use crate::differences::look_up;

/// An input and a wait, `repeat` times over, and then what must be so.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "")]
pub struct Beat<G: Game> {
    pub input: Option<G::Input>,
    wait: Option<Wait>,
    repeat: Option<std::num::NonZeroU16>,
    pub refused: Option<G::Refusal>,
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

impl<G: Game> Beat<G> {
    /// Plays the beat, and lists what was not as expected.
    pub fn play(&self, stage: &mut Stage<G>) -> Result<Vec<String>> {
        let mut steps = Vec::new();
        for _ in 0..self.repeat.map_or(1, std::num::NonZeroU16::get) {
            if let Some(input) = &self.input {
                steps.extend(stage.play(|game| game.send(input.clone()))?);
            }
            let wait = self.wait.map_or(0, |wait| wait.0.0);
            steps.extend(stage.play(|game| game.advance_to(game.now().after(wait)))?);
        }
        // What comes after a fault was never played, so nothing can be expected of it.
        if stage.fault.is_some() {
            return Ok(Vec::new());
        }
        let mut problems = self.check_steps(&steps, stage.allows_refusals)?;
        let state = state_json(stage.session.view().state)?;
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

    fn check_steps(&self, steps: &[Step<G>], allows_refusals: bool) -> Result<Vec<String>> {
        let mut problems = Vec::new();
        let refusal = steps.iter().find_map(|step| step.refusal.as_ref());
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
