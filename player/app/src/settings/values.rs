//! The settings as the keys and values of their file.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use sunstone_canvas::scaling::Scaling;
use toml_edit::Value;
use winit::keyboard::KeyCode;

use super::{LARGEST_SCALE, Settings};
use crate::App;

/// A key's path in the file, and its new value.
pub type Change = (Vec<String>, Value);

const SCALINGS: [(&str, Scaling); 2] = [("fill", Scaling::Fill), ("whole", Scaling::Whole)];

fn number(value: &Value, most: u32) -> Result<u32, String> {
    let number = value.as_integer().and_then(|it| u32::try_from(it).ok());
    number
        .filter(|&it| it <= most)
        .ok_or(format!("must be a whole number from 0 to {most}"))
}

fn switch(value: &Value) -> Result<bool, String> {
    value
        .as_bool()
        .ok_or("must be true or false, in lower case and with no quotes".to_owned())
}

fn one_of<T>(value: &Value, names: &[(&str, T)]) -> Result<usize, String> {
    let written = value.as_str().unwrap_or_default().trim();
    names
        .iter()
        .position(|it| it.0.eq_ignore_ascii_case(written))
        .ok_or_else(|| {
            let quoted: Vec<_> = names.iter().map(|it| format!("{:?}", it.0)).collect();
            format!("must be {}, in straight quotes", quoted.join(" or "))
        })
}

/// Takes winit's name for a key, such as `KeyT`, `Digit1` or `Space`, and also `t`, `1` or `space`.
fn key_code(name: &str) -> Result<KeyCode, String> {
    let mut capitalised = name.trim().to_lowercase();
    if let Some(first) = capitalised.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    let spellings = ["", "Key", "Digit", "Arrow"].map(|start| format!("{start}{capitalised}"));
    ([name].into_iter().chain(spellings.iter().map(String::as_str)))
        .find_map(|it| KeyCode::deserialize(StrDeserializer::<Error>::new(it)).ok())
        .ok_or(format!("names the key {name:?}, and there is none; keys have names such as \"T\", \"Space\" and \"ShiftLeft\""))
}

impl Settings {
    /// Applies one value of the file. The error finishes a sentence that starts with the key's name.
    pub(super) fn set(&mut self, path: &[String], value: &Value, app: &App) -> Result<(), String> {
        let path: Vec<_> = path.iter().map(String::as_str).collect();
        let unknown = || {
            let (known, written) = (
                Self::default().values(&Self::default(), app),
                path.join("."),
            );
            let near = known
                .iter()
                .filter(|it| strsim::osa_distance(&it.0.join("."), &written) <= 2)
                .find_map(|it| it.0.last());
            "is not a setting of this version".to_owned()
                + &near
                    .map(|it| format!("; did you mean `{it}`?"))
                    .unwrap_or_default()
        };
        match path[..] {
            ["effects"] => self.effects = number(value, 100)?,
            ["ambience"] => self.ambience = number(value, 100)?,
            ["music"] => self.music = number(value, 100)?,
            ["fullscreen"] => self.fullscreen = switch(value)?,
            ["scale"] => self.scale = number(value, LARGEST_SCALE)?,
            ["scaling"] => self.scaling = SCALINGS[one_of(value, &SCALINGS)?].1,
            ["reduced_flicker"] => self.reduced_flicker = switch(value)?,
            ["reduced_shake"] => self.reduced_shake = switch(value)?,
            ["hints"] => self.hints = switch(value)?,
            [name] => {
                let choice = app
                    .choices()
                    .find(|it| it.name == name)
                    .ok_or_else(unknown)?;
                self.choose(choice, one_of(value, choice.values)?);
            }
            ["keys", "bound", name]
                if app
                    .key_table()
                    .iter()
                    .any(|it| it.name() == name && !value.is_bool()) =>
            {
                return self.bind(name, value, app);
            }
            [_, .., name]
                if Self::default()
                    .values(self, app)
                    .iter()
                    .any(|it| it.0 == [name]) =>
            {
                return Err("is under a [heading], and belongs above the first of those".to_owned());
            }
            ["keys", "labels", name] if value.is_str() => {
                self.keys.set_label(
                    key_code(name)?,
                    value.as_str().unwrap_or_default().to_owned(),
                );
            }
            _ => return Err(unknown()),
        }
        Ok(())
    }

    /// Binds an action to a key or a list of them. A bad name in a list costs only that key.
    fn bind(&mut self, name: &str, value: &Value, app: &App) -> Result<(), String> {
        let names: Vec<_> = value
            .as_array()
            .map_or(vec![value], |it| it.iter().collect());
        let read = |name: &Value| {
            key_code(
                name.as_str()
                    .ok_or("must be a list of keys in quotes, such as [\"T\"]")?,
            )
        };
        let codes: Vec<_> = names.into_iter().map(read).collect();
        let good: Vec<_> = codes.iter().flatten().copied().collect();
        let action = app.key_table().into_iter().find(|it| it.name() == name);
        if let Some(action) = action.filter(|_| codes.is_empty() || !good.is_empty()) {
            self.keys.set(action, good);
        }
        codes.into_iter().try_for_each(|it| it.map(drop))
    }

    /// Returns every value, with the labels of the keys that either these settings or `other` have learnt.
    fn values(&self, other: &Self, app: &App) -> Vec<Change> {
        let scaling = SCALINGS
            .iter()
            .find(|it| it.1 == self.scaling)
            .map_or("", |it| it.0);
        let plain: [(&str, Value); 9] = [
            ("effects", i64::from(self.effects).into()),
            ("ambience", i64::from(self.ambience).into()),
            ("music", i64::from(self.music).into()),
            ("fullscreen", self.fullscreen.into()),
            ("scale", i64::from(self.scale).into()),
            ("scaling", scaling.into()),
            ("reduced_flicker", self.reduced_flicker.into()),
            ("reduced_shake", self.reduced_shake.into()),
            ("hints", self.hints.into()),
        ];
        let choices = app
            .choices()
            .map(|it| (it.name, it.values[self.chosen(it)].0.into()));
        let at_top = plain
            .into_iter()
            .chain(choices)
            .map(|(name, value)| (vec![name.to_owned()], value));
        let under = |table: &str, name: &str| ["keys", table, name].map(str::to_owned).to_vec();
        let bound = app.key_table().into_iter().map(|action| {
            let names = self.keys.of(action).iter().map(|code| format!("{code:?}"));
            (under("bound", action.name()), names.collect())
        });
        let learnt: BTreeSet<_> = self
            .keys
            .labels
            .keys()
            .chain(other.keys.labels.keys())
            .collect();
        let labels = learnt.into_iter().map(|&code| {
            (
                under("labels", &format!("{code:?}")),
                self.keys.label_of(code).into(),
            )
        });
        at_top.chain(bound).chain(labels).collect()
    }

    /// Returns the values that differ from those of `before`.
    pub(super) fn changes_since(&self, before: &Self, app: &App) -> Vec<Change> {
        let pairs = self
            .values(before, app)
            .into_iter()
            .zip(before.values(self, app));
        pairs
            .filter(|(new, old)| new.1.to_string() != old.1.to_string())
            .map(|it| it.0)
            .collect()
    }
}
