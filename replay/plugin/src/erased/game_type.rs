//! The type-erased operations that need only a game's `Game` implementation.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;
use sunstone_engine::{Data, Game, Seed, Simulation, State, Tick, parse_toml};
use sunstone_store::OpenedSave;
use sunstone_store::{
    Archive, Audit, Crash, Error, Inspection, JsonType, Mark, Recovery, SeekIndex, Session,
    sample_variant,
};

use super::Resume;
use super::{
    AnyBot, AnyReceipt, AnyReplay, AnySeekIndex, AnySession, AnySimulation, AnyState, AnyStep,
    AnyValue, BotOf, Sort, typed,
};
use crate::random_bot::RandomBot;

/// A callback for each step, with the state after it.
type VisitStep<'a> = &'a mut dyn FnMut(&dyn AnyStep, &dyn AnyState) -> ControlFlow<()>;

pub struct JsonTypes {
    pub live: JsonType,
    pub flags: JsonType,
    pub mask: JsonType,
    pub place: JsonType,
    /// Events, inputs, timers and refusals.
    pub records: [RecordType; 4],
}

pub struct RecordType {
    pub sort: Sort,
    pub json_type: JsonType,
    /// Returns a sample value of the variant with this index, as JSON.
    pub sample: fn(usize) -> Option<Value>,
}

fn resume<G: Game>(save: OpenedSave<G>) -> Resume {
    Box::new(|| Ok(Box::new(save.resume()?)))
}

fn record_type<T: Data>(sort: Sort) -> RecordType {
    RecordType {
        sort,
        json_type: JsonType::of::<T>(),
        sample: |index| serde_json::to_value(sample_variant::<T>(index)?).ok(),
    }
}

/// The game's own values in one step of a scenario.
#[derive(Default)]
pub struct StepValues {
    pub input: Option<AnyValue>,
    pub refused: Option<AnyValue>,
}

#[derive(Deserialize)]
#[serde(bound = "")]
struct Scenario<G: Game> {
    #[serde(default)]
    step: Vec<ScenarioStep<G>>,
}

#[derive(Deserialize)]
#[serde(bound = "")]
struct ScenarioStep<G: Game> {
    input: Option<G::Input>,
    refused: Option<G::Refusal>,
}

pub trait GameType: Sync {
    fn name(&self) -> &'static str;
    fn schema(&self) -> u32;
    fn rules(&self) -> u32;
    fn default_tuning(&self) -> AnyValue;
    fn json_types(&self) -> JsonTypes;
    fn place_from_json(&self, json: Value) -> serde_json::Result<AnyValue>;
    fn input_toml(&self, input: &AnyValue) -> Result<toml::Value>;
    /// An input's stored bytes, and back. What follows an input in the bytes is ignored.
    fn encode_input(&self, input: &AnyValue) -> Vec<u8>;
    fn decode_input(&self, bytes: &[u8]) -> Option<AnyValue>;
    fn step_values(&self, scenario: &str) -> Result<Vec<StepValues>>;
    fn crash_input(&self, crash: &Crash) -> Result<Option<AnyValue>, Error>;
    fn replay<'a>(&self, log: &'a Archive) -> Result<Box<dyn AnyReplay<'a> + 'a>, Error>;
    fn seek_index(
        &self,
        log: Archive,
        visit: VisitStep<'_>,
    ) -> Result<Box<dyn AnySeekIndex>, Error>;
    fn audit(&self, save: &Inspection, progress: &mut dyn FnMut(&Mark)) -> Result<Audit, Error>;
    fn repair(&self, save: &Inspection, progress: &mut dyn FnMut(&Mark))
    -> Result<Recovery, Error>;
    fn migrate(&self, save: &Path) -> Result<AnyReceipt, Error>;
    fn in_memory(&self, seed: Seed, tuning: &AnyValue) -> Result<Box<dyn AnySession>, Error>;
    fn at_base(&self, state: &dyn AnyState, now: Tick) -> Result<Box<dyn AnySession>, Error>;
    fn create(&self, folder: &Path, seed: Seed, tuning: &AnyValue) -> Result<Resume, Error>;
    fn open(&self, folder: &Path) -> Result<Resume, Error>;
    fn simulation(&self, state: &dyn AnyState) -> Box<dyn AnySimulation>;
    fn random_bot(&self) -> Box<dyn AnyBot>;
}

pub struct TypeOf<G>(pub PhantomData<G>);

impl<G: Game> GameType for TypeOf<G> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn schema(&self) -> u32 {
        G::SCHEMA
    }

    fn rules(&self) -> u32 {
        G::RULES
    }

    fn default_tuning(&self) -> AnyValue {
        AnyValue::new(G::Tuning::default())
    }

    fn json_types(&self) -> JsonTypes {
        JsonTypes {
            live: JsonType::of::<G::Live>(),
            flags: JsonType::of::<G::Flags>(),
            mask: JsonType::of::<G::Mask>(),
            place: JsonType::of::<G::Place>(),
            records: [
                record_type::<G::Event>(Sort::Event),
                record_type::<G::Input>(Sort::Input),
                record_type::<G::Timer>(Sort::Timer),
                record_type::<G::Refusal>(Sort::Refusal),
            ],
        }
    }

    fn place_from_json(&self, json: Value) -> serde_json::Result<AnyValue> {
        serde_json::from_value::<G::Place>(json).map(AnyValue::new)
    }

    fn input_toml(&self, input: &AnyValue) -> Result<toml::Value> {
        Ok(toml::Value::try_from(input.get::<G::Input>())?)
    }

    fn encode_input(&self, input: &AnyValue) -> Vec<u8> {
        postcard::to_stdvec(input.get::<G::Input>()).unwrap_or_default()
    }

    fn decode_input(&self, bytes: &[u8]) -> Option<AnyValue> {
        postcard::from_bytes::<G::Input>(bytes)
            .ok()
            .map(AnyValue::new)
    }

    fn step_values(&self, scenario: &str) -> Result<Vec<StepValues>> {
        let Scenario::<G> { step } = parse_toml(scenario, "")?;
        let erase = |it: ScenarioStep<G>| StepValues {
            input: it.input.map(AnyValue::new),
            refused: it.refused.map(AnyValue::new),
        };
        Ok(step.into_iter().map(erase).collect())
    }

    fn crash_input(&self, crash: &Crash) -> Result<Option<AnyValue>, Error> {
        Ok(crash.input::<G>()?.map(AnyValue::new))
    }

    fn replay<'a>(&self, log: &'a Archive) -> Result<Box<dyn AnyReplay<'a> + 'a>, Error> {
        Ok(Box::new(log.replay::<G>()?))
    }

    fn seek_index(
        &self,
        log: Archive,
        visit: VisitStep<'_>,
    ) -> Result<Box<dyn AnySeekIndex>, Error> {
        Ok(Box::new(SeekIndex::<G>::new(log, |entry, state| {
            visit(&entry.step, state)
        })?))
    }

    fn audit(&self, save: &Inspection, progress: &mut dyn FnMut(&Mark)) -> Result<Audit, Error> {
        save.audit::<G>(progress)
    }

    fn repair(
        &self,
        save: &Inspection,
        progress: &mut dyn FnMut(&Mark),
    ) -> Result<Recovery, Error> {
        save.repair::<G>(progress)
    }

    fn migrate(&self, save: &Path) -> Result<AnyReceipt, Error> {
        sunstone_store::migrate::<G>(save).map(AnyReceipt::from)
    }

    fn in_memory(&self, seed: Seed, tuning: &AnyValue) -> Result<Box<dyn AnySession>, Error> {
        Ok(Box::new(Session::<G>::in_memory(
            seed,
            tuning.get::<G::Tuning>().clone(),
        )?))
    }

    fn at_base(&self, state: &dyn AnyState, now: Tick) -> Result<Box<dyn AnySession>, Error> {
        Ok(Box::new(Session::from_state(
            typed::<State<G>>(state).clone(),
            now,
        )?))
    }

    fn create(&self, folder: &Path, seed: Seed, tuning: &AnyValue) -> Result<Resume, Error> {
        OpenedSave::<G>::create(folder, seed, tuning.get::<G::Tuning>().clone()).map(resume)
    }

    fn open(&self, folder: &Path) -> Result<Resume, Error> {
        OpenedSave::<G>::open(folder).map(resume)
    }

    fn simulation(&self, state: &dyn AnyState) -> Box<dyn AnySimulation> {
        Box::new(Simulation::new(typed::<State<G>>(state).clone(), Tick(0)))
    }

    fn random_bot(&self) -> Box<dyn AnyBot> {
        Box::new(BotOf::<G, _>(RandomBot, PhantomData))
    }
}
