//! What the progress bot is working toward, and what it still lacks for that.

use sunstone_engine::State;

use crate::content::building::Building;
use crate::content::kit::Tool;
use crate::content::request::Request;
use crate::generator;
use crate::systems::Mine;
use crate::systems::journal::needs::{self, Need, owned};
use crate::systems::miner::goods::Cost;
use crate::systems::miner::tools::{self, Upgrade};
use crate::systems::town::{guild, requests, shop};
use crate::systems::travel::elevator;
use crate::systems::travel::hazard::Hazard;
use crate::values::item::{Item, Pile, Tier};
use crate::values::ore::Ore;
use crate::values::place::Depth;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Project {
    Forge(Tier),
    Elevator(Depth),
    /// Hiring this party, from the contact for this hazard.
    Contract(Hazard, u8),
    /// A tool or a building.
    Wish(Need),
    Upgrade(Upgrade),
    /// There is nothing to build or pay for, so it just goes deeper.
    Deeper,
}

pub struct Plan {
    pub project: Project,
    pub cost: Cost,
    /// All that goes into the project and is not to be sold, from gear down to raw ore.
    pub needed: Pile,
    /// The ore that is still to be mined.
    pub ore_short: Pile,
    /// The coins that the project and its components cost.
    pub coins: u64,
}

impl Plan {
    pub fn of(state: &State<Mine>) -> Self {
        let (project, cost) = next_project(state);
        let (live, tuning) = (state.live(), state.tuning());
        let repairs = live.pickaxe.facts(tuning);
        let wanted = cost
            .items
            .iter()
            .chain([(repairs.ore.into(), repairs.repair_ore.get())]);
        let needed = needs::with_materials(state, wanted.collect());
        let short = |(item, count): (Item, u32)| (item, count.saturating_sub(owned(state, item)));
        let to_buy = needed
            .iter()
            .map(short)
            .filter_map(|(item, count)| match item {
                Item::Supply(supply) => Some(shop::price(supply, tuning)? * u64::from(count)),
                _ => None,
            });
        let coins = cost.coins.saturating_add(to_buy.sum());
        let ore_short = needed
            .iter()
            .filter(|(item, _)| matches!(item, Item::Ore(_)))
            .map(short)
            .collect();
        Self {
            project,
            cost,
            needed,
            ore_short,
            coins,
        }
    }

    pub fn lacks_blueprint(&self, state: &State<Mine>) -> bool {
        matches!(self.project, Project::Forge(tier) if !state.flags().knows(tier))
    }

    /// What it owns beyond its needs and what townspeople have asked for, which the shop would buy.
    pub fn surplus(&self, state: &State<Mine>) -> Pile {
        let live = state.live();
        let all: Pile = live.backpack.iter().chain(live.storage.iter()).collect();
        let sellable = all
            .iter()
            .filter(|&(item, _)| shop::value(item, state.tuning()).is_some());
        let asked = Request::ALL
            .iter()
            .filter_map(|&it| requests::cost(state, it));
        let promised = needs::with_materials(
            state,
            asked
                .flat_map(|it| Vec::from_iter(it.items.iter()))
                .collect(),
        );
        sellable
            .map(|(item, count)| {
                (
                    item,
                    count
                        .saturating_sub(self.needed.count(item))
                        .saturating_sub(promised.count(item)),
                )
            })
            .collect()
    }

    /// Whether a trip to town would now be enough to carry the project out.
    pub fn is_funded(&self, state: &State<Mine>) -> bool {
        let worth = |(item, count): (Item, u32)| {
            shop::value(item, state.tuning()).unwrap_or(0) * u64::from(count)
        };
        let coins = state
            .live()
            .coins
            .saturating_add(self.surplus(state).iter().map(worth).sum());
        self.project != Project::Deeper
            && self.ore_short.is_empty()
            && coins >= self.coins
            && !self.lacks_blueprint(state)
    }

    /// Returns the depth of the elevator to repair, if all its parts are in the backpack.
    pub fn delivery(&self, state: &State<Mine>) -> Option<Depth> {
        let is_packed = self
            .cost
            .items
            .iter()
            .all(|(item, count)| state.live().backpack.count(item) >= count);
        match self.project {
            Project::Elevator(depth) if is_packed => Some(depth),
            _ => None,
        }
    }

    /// The ore that it is most short of.
    pub fn quarry(&self) -> Option<Ore> {
        match self.ore_short.iter().max_by_key(|&(_, count)| count)? {
            (Item::Ore(ore), _) => Some(ore),
            _ => None,
        }
    }

    /// Returns the floor to start on: the deepest entrance, unless the ore it needs is far commoner higher up.
    pub fn entrance(&self, state: &State<Mine>) -> Depth {
        let flags = state.flags();
        let limit = self
            .delivery(state)
            .or(flags.open_hazard().map(|(depth, _)| depth));
        // A milestone alone has too little ore, so there must be a few floors between it and the limit.
        let has_room =
            |depth: &Depth| limit.is_none_or(|limit| depth.get().saturating_add(3) < limit.get());
        let elevators = flags.elevators.iter().copied().filter(has_room);
        let ways: Vec<_> = [Depth::FIRST].into_iter().chain(elevators).collect();
        let Some(ore) = self.quarry().filter(|_| self.delivery(state).is_none()) else {
            return ways[ways.len() - 1];
        };
        let richness = |way: &Depth| {
            let last = way.get().saturating_add(8).min(flags.deepest);
            let floors = (way.get()..=last).filter_map(Depth::new);
            floors
                .map(|depth| share_percent(ore, depth, state))
                .max()
                .unwrap_or(0)
        };
        let best = ways.iter().map(richness).max().unwrap_or(0);
        ways.into_iter()
            .rfind(|way| richness(way) * 3 >= best * 2)
            .unwrap_or(Depth::FIRST)
    }
}

fn share_percent(ore: Ore, depth: Depth, state: &State<Mine>) -> u32 {
    let total: u32 = generator::ore_weights(depth, state.tuning())
        .iter()
        .map(|(_, weight)| weight)
        .sum();
    state.tuning().ore(ore).curve.whole(depth) * 100 / total.max(1)
}

fn next_project(state: &State<Mine>) -> (Project, Cost) {
    let (live, flags, tuning) = (state.live(), state.flags(), state.tuning());
    let elevator = || {
        let &depth = flags
            .milestones
            .last()
            .filter(|depth| !flags.elevators.contains(depth))?;
        Some((
            Project::Elevator(depth),
            elevator::requirement(depth, tuning),
        ))
    };
    let forge = || {
        let &tier = Tier::ALL.get(live.pickaxe.tier.index() + 1)?;
        (flags.deepest >= tools::band_start(tier, tuning))
            .then(|| (Project::Forge(tier), tools::forge_cost(tier, tuning)))
    };
    let contract = || {
        // It takes no contract during an invasion, which it ends by clearing the dungeon.
        let (depth, hazard) = flags.open_hazard().filter(|_| flags.invasion.is_none())?;
        // It tries each party in turn. In a classic game they differ only in price.
        let party = if tuning.is_classic() {
            0
        } else {
            (flags.clearances.len() % 3) as u8
        };
        Some((
            Project::Contract(hazard, party),
            guild::contract(depth, hazard, party, tuning)?,
        ))
    };
    // Once an elevator works, it buys upgrades until their levels match the pickaxe's tier: one every few floors of the tier's band.
    let upgrade = || {
        let tier = live.pickaxe.tier;
        let due =
            (tools::band_start(tier, tuning)..=flags.deepest).step_by(2 * tier.get() as usize);
        let is_behind = |upgrade: &&Upgrade| live.upgrades.level(**upgrade) < tier.get();
        let &upgrade = Upgrade::ALL
            .iter()
            .rev()
            .take(due.take(Upgrade::ALL.len()).count())
            .find(is_behind)
            .filter(|_| !flags.elevators.is_empty())?;
        Some((
            Project::Upgrade(upgrade),
            tools::upgrade_cost(state, upgrade)?,
        ))
    };
    let wish = || {
        let tools = Tool::ALL.iter().map(|&it| Need::Tool(it));
        let buildings = Building::ALL.iter().map(|&it| Need::Building(it));
        let mut wishes = tools
            .chain(buildings)
            .filter(|_| !flags.elevators.is_empty());
        wishes.find_map(|it| Some((Project::Wish(it), needs::cost(state, it)?)))
    };
    elevator()
        .or_else(forge)
        .or_else(contract)
        .or_else(wish)
        .or_else(upgrade)
        .unwrap_or((Project::Deeper, Cost::default()))
}
