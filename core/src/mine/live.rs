//! The mine's state, apart from its flags and masks.

use serde::{Deserialize, Serialize};

use super::channel::Channel;
use super::floor::mask::Mask;
use super::geometry::TilePos;
use super::item::Pile;
use super::light::sunstone::Sunstone;
use super::light::survey::Survey;
use super::movement::Body;
use super::pickaxe::{Pickaxe, Swing};
use super::place::Place;
use super::travel::Expedition;
use super::tuning::Tuning;
use super::{Mine, base};
use crate::{Masks, Misfit, Tick, View};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Live {
    pub place: Place,
    /// How many expeditions have begun.
    pub expeditions: u32,
    pub expedition: Option<Expedition>,
    pub body: Body,
    pub swing: Option<Swing>,
    pub channel: Channel,
    pub survey: Survey,
    pub sunstone: Sunstone,
    pub pickaxe: Pickaxe,
    pub backpack: Pile,
    /// What the chest at the base holds.
    pub storage: Pile,
    /// How many finds have been rolled. It keys the next roll.
    pub finds: u64,
}

impl Live {
    pub(super) fn new(tuning: &Tuning) -> Self {
        Self {
            place: Place::Base,
            expeditions: 0,
            expedition: None,
            body: Body::standing(base::map().entry, Tick(0)),
            swing: None,
            channel: Channel::Ready,
            survey: Survey::default(),
            sunstone: Sunstone::full(&tuning.sunstone),
            pickaxe: Pickaxe::first(tuning),
            backpack: Pile::default(),
            storage: Pile::default(),
            finds: 0,
        }
    }

    /// Whether an action holds the miner still.
    pub fn is_locked(&self) -> bool {
        self.swing.is_some()
    }

    /// The mask of the floor that the miner is on, for an event to write to.
    pub(super) fn mask<'a>(&self, masks: &'a mut Masks<Mine>) -> Result<&'a mut Mask, Misfit> {
        masks
            .get_mut(&self.place)
            .ok_or_else(|| Misfit::new("the miner is not underground"))
    }
}

/// Whether the miner is close enough to a tile to use what is on it.
pub fn in_reach(view: View<'_, Mine>, at: TilePos) -> bool {
    let miner = view.state.live().body.position(view.now);
    miner.is_within(view.state.tuning().miner.reach_tiles.get(), at.centre())
}

/// The nearest of `tiles`, if any is in reach.
pub fn nearest_in_reach(
    view: View<'_, Mine>,
    tiles: impl IntoIterator<Item = TilePos>,
) -> Option<TilePos> {
    let miner = view.state.live().body.position(view.now);
    let near = tiles.into_iter().filter(|&at| in_reach(view, at));
    near.min_by_key(|at| miner.distance_squared(at.centre()))
}
