//! The limits on how much a scenario plays. Its log is kept in memory, and these bound that.

use anyhow::{Result, ensure};
use sunstone_engine::Tick;

const HOURS: u64 = 1_000;
const TICKS: u64 = HOURS * 3600 * Tick::PER_SECOND as u64;
/// The bot sends about ten thousand in an hour.
const INPUTS: u64 = 10_000_000;

/// What the steps so far add up to.
#[derive(Default)]
pub struct Totals {
    ticks: u64,
    inputs: u64,
}

impl Totals {
    /// Adds to the totals, and fails if one is then past its limit.
    pub fn add(&mut self, ticks: u64, inputs: u64) -> Result<()> {
        self.ticks = self.ticks.saturating_add(ticks);
        self.inputs = self.inputs.saturating_add(inputs);
        ensure!(
            self.ticks <= TICKS,
            "the waits up to here are past a scenario's limit of {TICKS} ticks ({HOURS} hours)"
        );
        ensure!(
            self.inputs <= INPUTS,
            "the steps up to here are past a scenario's limit of {INPUTS} inputs"
        );
        Ok(())
    }
}
