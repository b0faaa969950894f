//! What the miner could be working toward, what each costs, and the one that is pinned on the screen.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Misfit, State};

use crate::content::building::Building;
use crate::content::kit::{Charm, Tool};
use crate::content::request::Request;
use crate::systems::input::{Refusal, require};
use crate::systems::kit::{self, charms};
use crate::systems::live::Live;
use crate::systems::miner::goods::Cost;
use crate::systems::miner::tools::{self, Upgrade};
use crate::systems::town::{buildings, guild, requests, workshop};
use crate::systems::travel::elevator;
use crate::systems::{Mine, Play};
use crate::values::item::{Item, Pile, Tier};
use crate::values::ore::Ore;
use crate::values::place::Depth;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    /// Hiring this party, for the shallowest hazard.
    Contract(u8),
    Elevator(Depth),
    Pickaxe(Tier),
    Request(Request),
    Order(Ore),
    Tool(Tool),
    Building(Building),
    Charm(Charm),
    Upgrade(Upgrade),
}

/// What the player has chosen to be shown.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guide {
    pub pinned: Option<Need>,
    pub hides_echoes: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    NeedPinned { need: Option<Need> },
    EchoesShown { are_shown: bool },
}

/// Returns `None` for one that is done, or is not on offer yet.
pub fn cost(state: &State<Mine>, need: Need) -> Option<Cost> {
    let (live, flags, tuning) = (state.live(), state.flags(), state.tuning());
    match need {
        Need::Contract(party) => {
            let (depth, hazard) = flags.open_hazard()?;
            guild::offer(state, depth, hazard, party)
        }
        Need::Elevator(depth) => {
            let is_ruined = flags.milestones.contains(&depth) && !flags.elevators.contains(&depth);
            is_ruined.then(|| elevator::requirement(depth, tuning))
        }
        Need::Pickaxe(tier) => {
            (tier > live.pickaxe.tier && flags.knows(tier)).then(|| tools::forge_cost(tier, tuning))
        }
        Need::Request(request) => requests::cost(state, request),
        Need::Order(ore) => live
            .orders
            .open
            .iter()
            .find(|it| it.ore == ore)
            .map(|it| Cost::of(ore, it.count, 0)),
        Need::Tool(tool) => kit::cost(state, tool),
        Need::Building(building) => buildings::cost(state, building),
        Need::Charm(charm) => charms::cost(state, charm),
        Need::Upgrade(upgrade) => tools::upgrade_cost(state, upgrade),
    }
}

/// Returns all that is open, with what stands in the way down first.
pub fn all(state: &State<Mine>) -> Vec<(Need, Cost)> {
    let mut needs = Vec::from_iter((0..3).map(Need::Contract));
    needs.extend(
        state
            .flags()
            .milestones
            .iter()
            .rev()
            .map(|&it| Need::Elevator(it)),
    );
    needs.extend(Tier::ALL.map(Need::Pickaxe));
    needs.extend(Request::ALL.iter().map(|&it| Need::Request(it)));
    needs.extend(
        state
            .live()
            .orders
            .open
            .iter()
            .map(|it| Need::Order(it.ore)),
    );
    needs.extend(Tool::ALL.iter().map(|&it| Need::Tool(it)));
    needs.extend(Building::ALL.iter().map(|&it| Need::Building(it)));
    needs.extend(Charm::ALL.iter().map(|&it| Need::Charm(it)));
    needs.extend(Upgrade::ALL.iter().map(|&it| Need::Upgrade(it)));
    needs
        .into_iter()
        .filter_map(|it| Some((it, cost(state, it)?)))
        .collect()
}

/// How many the backpack and the storage have together.
pub fn owned(state: &State<Mine>, item: Item) -> u32 {
    let live = state.live();
    live.backpack
        .count(item)
        .saturating_add(live.storage.count(item))
}

/// Adds to a list of items the ingots and the ore that it takes to make those that are lacking.
pub fn with_materials(state: &State<Mine>, mut needed: Pile) -> Pile {
    // Gear is made of ingots, and ingots of ore.
    for is_gear in [true, false] {
        let to_make = needed
            .iter()
            .filter(|(item, _)| matches!(item, Item::Gear(..)) == is_gear);
        let materials = to_make.filter_map(|(item, count)| {
            let (material, each) = workshop::recipe(item, state.tuning())?;
            Some((
                material,
                count
                    .saturating_sub(owned(state, item))
                    .saturating_mul(each),
            ))
        });
        needed = needed.iter().chain(materials).collect();
    }
    needed
}

pub(crate) fn pin(game: &mut Play<'_>, need: Option<Need>) -> Result<(), Refusal> {
    require(need != game.state().live().guide.pinned, Refusal::NoChange)?;
    require(
        need.is_none_or(|it| cost(game.state(), it).is_some()),
        Refusal::NoSuchOffer,
    )?;
    game.emit(Event::NeedPinned { need });
    Ok(())
}

pub(crate) fn show_echoes(game: &mut Play<'_>, are_shown: bool) -> Result<(), Refusal> {
    require(
        are_shown == game.state().live().guide.hides_echoes,
        Refusal::NoChange,
    )?;
    game.emit(Event::EchoesShown { are_shown });
    Ok(())
}

pub(crate) fn apply(live: &mut Live, event: &Event) -> Result<(), Misfit> {
    match *event {
        Event::NeedPinned { need } => live.guide.pinned = need,
        Event::EchoesShown { are_shown } => live.guide.hides_echoes = !are_shown,
    }
    Ok(())
}
