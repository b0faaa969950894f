//! The JSON of the server's API, which both sides use.

use serde::{Deserialize, Serialize};
use sunstone_engine::Tick;

use crate::id::Id;

pub const LARGEST_REPORT_BYTES: usize = 32 << 20;
/// A larger body is sent only once the server has said that it wants it.
pub const SMALL_BODY_BYTES: usize = 64 << 10;
pub const MOST_REMOVALS: usize = 400;

#[derive(Serialize, Deserialize)]
pub struct Refusal {
    pub error: String,
    pub message: String,
}

#[derive(Serialize, Deserialize)]
pub struct NewDevice {
    #[serde(default)]
    pub name: String,
    /// A recovery code or a join code, to join an account.
    #[serde(default)]
    pub code: String,
}

#[derive(Serialize, Deserialize)]
pub struct Linked {
    pub token: String,
    /// A new account's recovery code.
    pub code: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Code {
    pub code: String,
    pub expires_in_seconds: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Device {
    pub id: Id,
    pub name: String,
    pub linked_at: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Account {
    pub account: Id,
    /// The device that asked.
    pub device: Id,
    pub devices: Vec<Device>,
    pub used_bytes: u64,
    pub limit_bytes: u64,
    #[serde(default)]
    pub support_code: String,
}

#[derive(Serialize, Deserialize)]
pub struct Object {
    pub key: String,
    pub size: u64,
    pub stamp: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Removals {
    pub keys: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Received {
    pub report: Id,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    /// It has not been replayed yet.
    Pending,
    Verified,
    /// The rules do not produce it.
    Failed,
    /// The rules took too long or too much memory, or ended their process.
    OverBudget,
    /// It is of another game or a newer build.
    Unsupported,
    /// A later server's word.
    #[serde(other)]
    Other,
}

impl Finding {
    pub fn name(self) -> &'static str {
        [
            "pending",
            "verified",
            "failed",
            "over_budget",
            "unsupported",
            "other",
        ][self as usize]
    }
}

/// What came of replaying one history.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Verdict {
    pub save: Id,
    pub tip: String,
    pub records: u64,
    pub verdict: Finding,
    /// Where a failure is, and what.
    pub tick: Option<Tick>,
    pub seq: Option<u64>,
    pub problem: Option<String>,
    /// Whether the log starts from a state that is taken on trust.
    pub base: bool,
}
