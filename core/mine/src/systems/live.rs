//! The mine's state, apart from its flags and masks.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sunstone_engine::{Masks, Misfit, State, Tick};

use super::floor::finds::Finds;
use super::floor::mask::Mask;
use super::input::Refusal;
use super::journal::needs::Guide;
use super::journal::trip::Trips;
use super::kit::Kit;
use super::light::crystal::Crystal;
use super::light::sunstone::Sunstones;
use super::light::survey::Survey;
use super::miner::goods::Ledger;
use super::miner::movement::Body;
use super::miner::pickaxe::Swing;
use super::miner::task::Task;
use super::miner::tools::{Pickaxe, Upgrades};
use super::town::shop::Orders;
use super::travel::Expedition;
use super::travel::channel::Channel;
use super::wilds::Wilds;
use super::wilds::venture::Venture;
use super::{Mine, town};
use crate::content::tuning::Tuning;
use crate::values::geometry::TilePos;
use crate::values::item::Pile;
use crate::values::place::{Depth, Place};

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
    /// The workshop's storage, which includes dumbwaiter deliveries.
    pub storage: Pile,
    pub ledger: Ledger,
    pub finds: Finds,
    /// Purged floors that were mined recently: when each recovers, and which of its tiles yield less until then.
    pub fallow: BTreeMap<Depth, (Tick, BTreeSet<TilePos>)>,
    pub orders: Orders,
    pub wilds: Wilds,
    pub kit: Kit,
    pub trips: Trips,
    pub guide: Guide,
    pub venture: Venture,
}

impl Live {
    pub(crate) fn new(tuning: &Tuning) -> Self {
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
            kit: Kit::default(),
            trips: Trips::default(),
            guide: Guide::default(),
            venture: Venture::default(),
        }
    }

    /// Whether the miner cannot act or turn, because of a swing, a task, a jump or a fall.
    pub fn is_locked(&self) -> bool {
        self.swing.is_some()
            || self.task.is_some()
            || self.venture.lands.is_some()
            || self.has_fallen()
    }

    pub fn has_fallen(&self) -> bool {
        self.wilds.vigour.fell.is_some()
    }

    /// Refuses if the miner is in town.
    pub(crate) fn afield(&self) -> Result<(), Refusal> {
        super::input::require(self.place != Place::Base, Refusal::NotUnderground)
    }

    /// Returns the miner's depth, or refuses if they are not in the mine.
    pub(crate) fn underground(&self) -> Result<Depth, Refusal> {
        self.place.depth().ok_or(Refusal::NotUnderground)
    }

    /// The mask of the floor that the miner is on, for an event to write to.
    pub(crate) fn mask<'a>(&self, masks: &'a mut Masks<Mine>) -> Result<&'a mut Mask, Misfit> {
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
