//! Global flags: the progress that outlasts every expedition.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Play;
use super::place::Depth;
use crate::Misfit;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flags {
    /// The deepest floor reached, or 0 before the first.
    pub deepest: u32,
    /// The milestone floors that have been reached, whose masks are kept for good.
    pub milestones: BTreeSet<Depth>,
    /// The milestone floors whose elevators work.
    pub elevators: BTreeSet<Depth>,
    /// The floors whose hazards have been cleared.
    pub clearances: BTreeSet<Depth>,
}

/// The progression events. No other event can reach the flags.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    DepthReached { depth: Depth },
    MilestoneReached { depth: Depth },
}

impl Event {
    /// The floor that this is about.
    pub(super) fn depth(&self) -> Option<Depth> {
        match *self {
            Self::DepthReached { depth } | Self::MilestoneReached { depth } => Some(depth),
        }
    }
}

/// Records whatever is new about arriving at `depth`.
pub(super) fn note_arrival(game: &mut Play<'_>, depth: Depth) {
    if depth.get() > game.state().flags().deepest {
        game.emit(Event::DepthReached { depth });
    }
    if depth.is_milestone() && !game.state().flags().milestones.contains(&depth) {
        game.emit(Event::MilestoneReached { depth });
    }
}

impl Flags {
    pub(super) fn apply(&mut self, event: &Event) -> Result<(), Misfit> {
        match *event {
            Event::DepthReached { depth } => {
                Misfit::unless(depth.get() > self.deepest, "that depth was reached before")?;
                self.deepest = depth.get();
                Ok(())
            }
            Event::MilestoneReached { depth } => {
                let is_new = depth.is_milestone() && self.milestones.insert(depth);
                Misfit::unless(is_new, "that is no new milestone")
            }
        }
    }
}
