//! Global flags: the progress that outlasts every expedition.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sunstone_engine::Misfit;

use super::Play;
use super::journal::{Entry, Journal};
use super::travel::hazard::{self, Hazard};
use crate::values::context::{Context, Lair, Meteor};
use crate::values::item::Tier;
use crate::values::place::Depth;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flags {
    /// The deepest floor reached, or 0 before the first.
    pub deepest: u32,
    /// The milestone floors that have been reached, whose masks are never purged.
    pub milestones: BTreeSet<Depth>,
    /// The milestone floors whose elevators work.
    pub elevators: BTreeSet<Depth>,
    /// The hazards that are still open.
    pub hazards: BTreeMap<Depth, Hazard>,
    /// The floors whose hazards have been cleared.
    pub clearances: BTreeSet<Depth>,
    /// New floors since the last hazard. Revisiting a floor or going home does not change it.
    pub floors_since_hazard: u32,
    /// The blueprints that have been found. The first tier needs none.
    pub blueprints: BTreeSet<Tier>,
    /// The current invasion. Its floor is also in `hazards`.
    pub invasion: Option<Invasion>,
    /// How many monsters of each context have been beaten or appeased.
    pub victories: BTreeMap<Context, u32>,
    /// The meteors whose gifts have been given.
    pub gifts: BTreeSet<Meteor>,
    pub journal: Journal,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invasion {
    pub depth: Depth,
    pub dungeon: Lair,
}

/// The progression events. No other event can change the flags.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    DepthReached {
        depth: Depth,
    },
    MilestoneReached {
        depth: Depth,
    },
    ElevatorRepaired {
        depth: Depth,
    },
    FloorFoundSafe {
        depth: Depth,
    },
    HazardFound {
        depth: Depth,
        hazard: Hazard,
    },
    HazardCleared {
        depth: Depth,
        hazard: Hazard,
        party: u8,
    },
    BlueprintLearned {
        tier: Tier,
    },
    FloorInvaded {
        depth: Depth,
        dungeon: Lair,
    },
    /// The invasion ended because its dungeon's monster fell. A contract can also clear it, like any hazard.
    InvasionLifted {
        depth: Depth,
    },
    MonsterDefeated {
        dungeon: Lair,
        was_appeased: bool,
    },
    GiftGiven {
        meteor: Meteor,
    },
    Discovered(Entry),
}

impl Event {
    /// Returns the floor that this event is about.
    pub(crate) fn depth(&self) -> Option<Depth> {
        match *self {
            Self::DepthReached { depth }
            | Self::MilestoneReached { depth }
            | Self::ElevatorRepaired { depth }
            | Self::FloorFoundSafe { depth }
            | Self::HazardFound { depth, .. }
            | Self::HazardCleared { depth, .. }
            | Self::FloorInvaded { depth, .. }
            | Self::InvasionLifted { depth } => Some(depth),
            Self::BlueprintLearned { .. }
            | Self::MonsterDefeated { .. }
            | Self::GiftGiven { .. }
            | Self::Discovered(_) => None,
        }
    }
}

/// Records whatever is new about arriving at `depth`.
pub(crate) fn note_arrival(game: &mut Play<'_>, depth: Depth) {
    if depth.get() > game.state().flags().deepest {
        game.emit(Event::DepthReached { depth });
        hazard::roll_below(game, depth);
    }
    if depth.is_milestone() && !game.state().flags().milestones.contains(&depth) {
        game.emit(Event::MilestoneReached { depth });
    }
}

impl Flags {
    pub fn knows(&self, tier: Tier) -> bool {
        tier == Tier::FIRST || self.blueprints.contains(&tier)
    }

    /// The shallowest hazard that is still open.
    pub fn open_hazard(&self) -> Option<(Depth, Hazard)> {
        self.hazards
            .first_key_value()
            .map(|(&depth, &hazard)| (depth, hazard))
    }

    fn clear(&mut self, depth: Depth, hazard: Hazard) -> bool {
        self.invasion.take_if(|it| it.depth == depth);
        self.hazards.remove(&depth) == Some(hazard) && self.clearances.insert(depth)
    }

    pub(crate) fn apply(&mut self, event: &Event) -> Result<(), Misfit> {
        let fits = match *event {
            Event::DepthReached { depth } => {
                std::mem::replace(&mut self.deepest, depth.get()) < depth.get()
            }
            Event::MilestoneReached { depth } => {
                depth.is_milestone() && self.milestones.insert(depth)
            }
            Event::ElevatorRepaired { depth } => {
                self.milestones.contains(&depth) && self.elevators.insert(depth)
            }
            Event::FloorFoundSafe { depth } => {
                self.floors_since_hazard = self.floors_since_hazard.saturating_add(1);
                depth.get() > self.deepest
            }
            Event::HazardFound { depth, hazard } => {
                self.floors_since_hazard = 0;
                self.hazards.insert(depth, hazard).is_none()
            }
            Event::HazardCleared { depth, hazard, .. } => self.clear(depth, hazard),
            Event::FloorInvaded { depth, dungeon } => {
                self.invasion.replace(Invasion { depth, dungeon }).is_none()
                    && !self.clearances.contains(&depth)
                    && self.hazards.insert(depth, Hazard::Dermin).is_none()
            }
            Event::InvasionLifted { depth } => {
                self.invasion.is_some_and(|it| it.depth == depth)
                    && self.clear(depth, Hazard::Dermin)
            }
            Event::MonsterDefeated { dungeon, .. } => {
                let count = self.victories.entry(dungeon.context).or_default();
                *count = count.saturating_add(1);
                true
            }
            Event::GiftGiven { meteor } => self.gifts.insert(meteor),
            Event::Discovered(entry) => {
                let is_new = !self.journal.has(entry.what);
                self.journal.0.push(entry);
                is_new
            }
            Event::BlueprintLearned { tier } => self.blueprints.insert(tier),
        };
        Misfit::unless(fits, "that progress does not follow from the flags")
    }
}
