//! The mine's state, apart from its flags and masks.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Mine;
use super::channel::Channel;
use super::crystal::Crystal;
use super::finds::Finds;
use super::floor::mask::Mask;
use super::geometry::TilePos;
use super::goods::Ledger;
use super::input::Refusal;
use super::item::Pile;
use super::light::sunstone::Sunstones;
use super::light::survey::Survey;
use super::movement::Body;
use super::pickaxe::Swing;
use super::place::{Depth, Place};
use super::task::Task;
use super::tools::{Pickaxe, Upgrades};
use super::town::{self, shop::Orders};
use super::travel::Expedition;
use super::tuning::Tuning;
use super::wilds::Wilds;
use crate::{Masks, Misfit, State, Tick};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Live {
    pub place: Place,
    /// When the miner came to this place.
    pub arrived: Tick,
    /// How many expeditions have begun.
    pub expeditions: u32,
    pub expedition: Option<Expedition>,
    pub body: Body,
    pub swing: Option<Swing>,
    pub task: Option<Task>,
    pub channel: Channel,
    pub survey: Survey,
    pub sunstones: Sunstones,
    pub marker_ready: Tick,
    pub crystal: Crystal,
    pub pickaxe: Pickaxe,
    pub upgrades: Upgrades,
    pub coins: u64,
    /// Torches are listed here too, though they take no slot.
    pub backpack: Pile,
    /// What the workshop keeps, deliveries included.
    pub storage: Pile,
    pub ledger: Ledger,
    pub finds: Finds,
    /// Forgotten floors that were worked lately: when each will have recovered, and which of its
    /// tiles are picked over until then.
    pub fallow: BTreeMap<Depth, (Tick, BTreeSet<TilePos>)>,
    pub orders: Orders,
    pub wilds: Wilds,
}

impl Live {
    pub(super) fn new(tuning: &Tuning) -> Self {
        Self {
            place: Place::Base,
            arrived: Tick(0),
            expeditions: 0,
            expedition: None,
            body: Body::standing(town::map().entry, Tick(0)),
            swing: None,
            task: None,
            channel: Channel::Ready,
            survey: Survey::default(),
            sunstones: Sunstones::first(&tuning.sunstone),
            marker_ready: Tick(0),
            crystal: Crystal::default(),
            pickaxe: Pickaxe::first(tuning),
            upgrades: Upgrades::default(),
            coins: 0,
            backpack: Pile::default(),
            storage: Pile::default(),
            ledger: Ledger::default(),
            finds: Finds::default(),
            fallow: BTreeMap::new(),
            orders: Orders::default(),
            wilds: Wilds::default(),
        }
    }

    /// Whether an action, or a fall, holds the miner still.
    pub fn is_locked(&self) -> bool {
        self.swing.is_some() || self.task.is_some() || self.has_fallen()
    }

    pub fn has_fallen(&self) -> bool {
        self.wilds.vigour.fell.is_some()
    }

    /// For a rule that works anywhere but in town.
    pub(super) fn afield(&self) -> Result<(), Refusal> {
        super::input::require(self.place != Place::Base, Refusal::NotUnderground)
    }

    /// The floor that the miner is on, for a rule that works only underground.
    pub(super) fn underground(&self) -> Result<Depth, Refusal> {
        self.place.depth().ok_or(Refusal::NotUnderground)
    }

    /// The mask of the floor that the miner is on, for an event to write to.
    pub(super) fn mask<'a>(&self, masks: &'a mut Masks<Mine>) -> Result<&'a mut Mask, Misfit> {
        masks
            .get_mut(&self.place)
            .ok_or_else(|| Misfit::new("the miner is not underground"))
    }
}

/// The clock of the floor that the miner is on, which runs only while they are there.
pub fn floor_time(state: &State<Mine>, now: Tick) -> u64 {
    let live = state.live();
    let before = state
        .masks()
        .get(&live.place)
        .map_or(0, |mask| mask.ticks_here);
    before.saturating_add(now.0.saturating_sub(live.arrived.0))
}
