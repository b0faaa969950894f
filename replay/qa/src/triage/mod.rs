//! Sorts bug reports by their fault. Each is examined by itself and given a signature, so that the work can be kept and shared out.

mod difference;
mod examine;
mod gist;
mod groups;
mod reproduce;

use serde::{Deserialize, Serialize};
use sunstone_engine::Tick;

pub use self::examine::examine;
pub use self::gist::gist;
pub use self::groups::{Group, Inbox, Listed};
pub use self::reproduce::{Reproduction, reproduce, shrink_near};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Panic,
    Invariant,
    /// The rules that it was played under do not give it.
    Divergence,
    /// They do, and today's rules do otherwise.
    RulesChanged,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["panic", "invariant", "divergence", "changed"][self as usize]
    }

    pub fn describe(self) -> &'static str {
        [
            "Panic",
            "Broken invariant",
            "Divergence",
            "Today's rules differ",
        ][self as usize]
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Finding {
    /// The kind's name and twelve hex digits.
    pub signature: String,
    pub kind: Kind,
    pub problem: String,
    /// More about this one case, a line each.
    pub details: Vec<String>,
    /// The record that shows it, if one does.
    pub seq: Option<u64>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It replays exactly, and every invariant holds.
    #[default]
    Healthy,
    Fault(Finding),
    Damaged(String),
    /// It is of another game or a newer build, or the work failed.
    Unexamined(String),
}

/// All that triage knows of one report.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Examined {
    pub outcome: Outcome,
    pub game: String,
    pub seed: String,
    pub rules: u32,
    pub records: u64,
    pub start: Tick,
    pub end: Tick,
    /// The tick of the fault, or else the last, and where the player was then.
    pub tick: Tick,
    pub place: Option<String>,
    /// Whether a game wrote it as a report. Otherwise it is a plain save, and the rest is empty.
    pub is_a_report: bool,
    pub note: String,
    pub build: String,
    pub platform: String,
    pub has_screenshot: bool,
}

impl Examined {
    /// For a file that could not even be opened.
    pub fn failed(error: &anyhow::Error) -> Self {
        Self {
            outcome: Outcome::of_error(error),
            ..Self::default()
        }
    }

    pub fn finding(&self) -> Option<&Finding> {
        match &self.outcome {
            Outcome::Fault(finding) => Some(finding),
            _ => None,
        }
    }
}

impl Outcome {
    fn of_error(error: &anyhow::Error) -> Self {
        match error.downcast_ref::<sunstone_store::Error>() {
            Some(damage) if damage.is_damage() => Self::Damaged(damage.to_string()),
            _ => Self::Unexamined(format!("{error:#}")),
        }
    }
}
