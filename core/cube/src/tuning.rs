//! The Mini-World's timings. `assets/tuning.toml` gives the defaults and says what each means.

use std::str::FromStr;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use sunstone_engine::{Bounded, TextError, parse_toml};

const DEFAULT_TEXT: &str = include_str!("../assets/tuning.toml");

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    pub tip_ticks: Bounded<1, 120>,
    pub fall_ticks: Bounded<1, 120>,
    pub teeter_ticks: Bounded<1, 120>,
    pub wading_percent: Bounded<100, 1000>,
    pub breath_ticks: Bounded<1, 3600>,
    pub call_ticks: Bounded<1, 3600>,
    pub triplet_far_percent: Bounded<1, 400>,
    pub triplet_near_percent: Bounded<1, 400>,
    pub hiding_ticks: Bounded<1, 36_000>,
    pub map: Bounded<1, 2>,
}

impl Tuning {
    /// Reads a tuning file over the default tuning that went with a version of the map.
    pub fn for_map(map: u32, text: &str) -> Result<Self, TextError> {
        match map {
            1 => parse_toml(text, include_str!("frozen/tuning_1.toml")),
            2 => text.parse(),
            _ => Err(TextError {
                line: None,
                problem: format!("there is no generator {map}: this build's newest is 2"),
            }),
        }
    }
}

impl Default for Tuning {
    fn default() -> Self {
        static PARSED: LazyLock<Tuning> =
            LazyLock::new(|| parse_toml(DEFAULT_TEXT, "").expect("the embedded tuning is valid"));
        PARSED.clone()
    }
}

/// Reads a tuning file. It need only hold the keys that differ from the defaults.
impl FromStr for Tuning {
    type Err = TextError;

    fn from_str(text: &str) -> Result<Self, TextError> {
        parse_toml(text, DEFAULT_TEXT)
    }
}
