//! Writes what a hunt finds, and describes it as JSON.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use sunstone_plugin::erased::AnyGame;
use sunstone_qa::faults::{Fault, Kind};
use sunstone_qa::shrinker::{Base, Shrunk, Wanted};
use sunstone_qa::triage::shrink_near;
use sunstone_store::{Archive, is_save_folder};

use crate::hunt::maximise::{LAPS, Loop};
use crate::hunt::trail::{Point, Start, Trail};

pub struct Folder<'a> {
    path: &'a Path,
    game: &'static AnyGame,
}

/// A whole number is written as one.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 {
        json!(value as i64)
    } else {
        json!(value)
    }
}

impl<'a> Folder<'a> {
    pub fn open(path: &'a Path, game: &'static AnyGame) -> Result<Self> {
        ensure!(
            !is_save_folder(path),
            "{path:?} is a save; give another folder for what is found"
        );
        fs::create_dir_all(path).with_context(|| format!("could not make the folder {path:?}"))?;
        Ok(Self { path, game })
    }

    /// Returns the files of the first number that has none of them yet.
    fn free<const N: usize>(&self, stem: &str, endings: [&str; N]) -> [PathBuf; N] {
        let mut all = (1..)
            .map(|number| endings.map(|ending| self.path.join(format!("{stem}-{number}{ending}"))));
        all.find(|files| files.iter().all(|it| it.symlink_metadata().is_err()))
            .expect("the numbers do not end")
    }

    fn write(&self, shrunk: &Shrunk, (trail, whole): (&Trail, &Archive)) -> Result<Value> {
        let [scenario, bundle, all] = self.free("fault", [".toml", ".sunlog", "-whole.sunlog"]);
        let text = shrunk.scenario(
            self.game,
            &bundle.file_name().unwrap_or_default().to_string_lossy(),
        )?;
        whole.export(&all)?;
        shrunk.record(self.game)?.export(&bundle)?;
        File::create_new(&scenario)
            .and_then(|mut it| it.write_all(text.as_bytes()))
            .with_context(|| format!("could not write {scenario:?}"))?;
        Ok(json!({
            "fault": shrunk.fault.kind,
            "problem": shrunk.fault.problem(),
            "description": shrunk.fault.to_string(),
            "tick": shrunk.fault.tick,
            "count": shrunk.inputs.len(),
            "scenario": scenario.to_string_lossy(),
            "bundle": bundle.to_string_lossy(),
            "whole": all.to_string_lossy(),
            "save": match &*trail.start {
                Start::Save(path, _) => Some(path.to_string_lossy()),
                Start::NewGame(_) => None,
            },
        }))
    }

    pub fn write_fault(
        &self,
        fault: &Fault,
        trail: &Trail,
        condition: Option<&str>,
    ) -> Result<Value> {
        let whole = trail.record(self.game, fault.tick)?;
        let wanted = match (fault.kind, condition) {
            (Kind::Condition, Some(text)) => Wanted::Condition(text),
            (Kind::Panic, _) => Wanted::Panic,
            _ => Wanted::PanicOrInvariant,
        };
        let shrunk = shrink_near(self.game, &whole, whole.through(), wanted)?.map(|it| it.1);
        let shrunk = shrunk.with_context(|| format!("{fault}, but not when the same inputs are played again; do the rules read anything but the state?"))?;
        self.write(&shrunk, (trail, &whole))
    }

    /// It is not shrunk, since selling what one has would reach the same value with fewer inputs, and is no bug.
    pub fn write_loop(
        &self,
        Loop {
            start,
            inputs,
            end,
            values,
        }: Loop,
        path: &str,
    ) -> Result<Value> {
        let key = |it: &str| {
            it.parse::<usize>()
                .map_or(format!("[{}]", json!(it)), |it| format!("[{it}]"))
        };
        let is_plain = |it: &str| {
            it.starts_with(char::is_alphabetic)
                && it.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
        };
        let in_jq: String = path
            .split('.')
            .map(|it| {
                if is_plain(it) {
                    format!(".{it}")
                } else {
                    key(it)
                }
            })
            .collect();
        let (fault, mut trail) = (
            Fault::new(
                Kind::Condition,
                end,
                format!("{in_jq} >= {}", number(values[1])),
            ),
            start.trail,
        );
        inputs
            .iter()
            .for_each(|(tick, input)| trail.push(*tick, input.clone()));
        let problem = format!(
            "{path} can be raised for ever: {LAPS} laps of {} take it from {} to {}, and cost nothing",
            sunstone_plugin::describe::counted((inputs.len() / LAPS) as u64, "input"),
            number(values[0]),
            number(values[1])
        );
        let shrunk = Shrunk {
            base: Base {
                state: start.state,
                tick: start.tick,
            },
            original: (fault.clone(), inputs.len()),
            inputs,
            fault,
            is_minimal: false,
        };
        let mut found = self.write(&shrunk, (&trail, &trail.record(self.game, end)?))?;
        (found["fault"], found["problem"], found["description"]) =
            (json!("endless"), json!(problem), json!(problem));
        Ok(found)
    }

    pub fn write_highest(&self, (value, point): &(f64, Point), path: &str) -> Result<Value> {
        let [log] = self.free("highest", [".sunlog"]);
        point.trail.record(self.game, point.tick)?.export(&log)?;
        Ok(
            json!({ "path": path, "value": number(*value), "tick": point.tick, "time": point.tick.to_string(), "log": log.to_string_lossy() }),
        )
    }
}
