//! The state of all in the Wilds that a classic game lacks. Each system's own file changes its part.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sunstone_engine::Tick;

use super::offering::Favour;
use super::puzzle::Attempt;
use super::settlement::Stance;
use super::weather::Sky;
use crate::values::context::Lair;
use crate::values::geometry::TilePos;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Venture {
    /// When the miner comes down from a jump.
    pub lands: Option<Tick>,
    pub attempt: Attempt,
    pub favours: BTreeMap<Lair, Favour>,
    /// By glade: how the miner has treated its settlement, and when its meteor will fall.
    pub stances: BTreeMap<u8, Stance>,
    pub meteors: BTreeMap<u8, Tick>,
    /// Brambles that have been cut, each with when it grows back.
    pub cut: Vec<(TilePos, Tick)>,
    pub sky: Sky,
}
