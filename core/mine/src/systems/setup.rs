//! A scenario's `[setup]`: a state to start from, without playing up to it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use sunstone_engine::{Edition, Emitter, Game, Misfit, Seed, State, Tick, View};

use super::flags::{self, Flags};
use super::floor::terrain::Terrain;
use super::journal::{self, Discovery};
use super::kit::charms;
use super::light::{sunstone, survey};
use super::live::Live;
use super::miner::movement::{self, Velocity};
use super::miner::tools::{self, Upgrade};
use super::travel::hazard;
use super::wilds::{passage, peril, site};
use super::{Mine, Play, balance, travel};
use crate::content::building::Building;
use crate::content::kit::{Charm, Tool};
use crate::content::tuning::Tuning;
use crate::values::geometry::{Direction, TilePos};
use crate::values::item::{Item, Supply, Tier};
use crate::values::place::{Depth, Place};

const MOST_SUNSTONES: u8 = 50;

/// Fields that are left out are as in a new game.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    /// The floor that the miner is on, or 0 for the town.
    depth: Option<u32>,
    /// `wilds`, or a dungeon. `depth` is then only the deepest floor that has been reached.
    place: Option<Place>,
    at: Option<TilePos>,
    facing: Option<Direction>,
    pickaxe: Option<Tier>,
    upgrades: BTreeMap<Upgrade, u8>,
    sunstones: Option<u8>,
    coins: u32,
    backpack: BTreeMap<Item, u32>,
    storage: BTreeMap<Item, u32>,
    blueprints: BTreeSet<Tier>,
    elevators: BTreeSet<Depth>,
    tools: BTreeSet<Tool>,
    /// As many are worn as fit, in this order.
    charms: Vec<Charm>,
    buildings: BTreeSet<Building>,
}

impl Setup {
    /// A miner on a floor, with the pickaxe that is meant for it, as many upgrades and sunstones as tiers before that, the
    /// elevators above, the tools on sale, and some supplies.
    pub fn equipped_for(depth: Depth, tuning: &Tuning) -> Self {
        let tier = balance::matched_tier(depth, tuning);
        let supplies = [
            (Supply::Torch, tuning.backpack.most_torches.get().min(6)),
            (Supply::Plank, tuning.backpack.stack.get().min(4)),
        ];
        Self {
            depth: Some(depth.get()),
            pickaxe: Some(tier),
            upgrades: Upgrade::ALL
                .iter()
                .map(|&it| (it, tier.index() as u8))
                .filter(|it| it.1 > 0)
                .collect(),
            sunstones: Some(tier.get().min(tuning.sunstone.most_owned.get()) as u8),
            coins: balance::node_value(depth, tuning)
                .scaled(50, 1)
                .round()
                .try_into()
                .unwrap_or(u32::MAX),
            backpack: supplies
                .into_iter()
                .map(|(supply, count)| (supply.into(), count))
                .collect(),
            blueprints: Tier::ALL
                .into_iter()
                .filter(|it| (2..=tier.get()).contains(&it.get()))
                .collect(),
            elevators: (1..depth.get())
                .filter_map(Depth::new)
                .filter(|it| it.is_milestone())
                .collect(),
            tools: tuning
                .discovery
                .iter()
                .flat_map(|it| &it.tools)
                .filter(|it| it.1.from_depth <= depth)
                .map(|it| *it.0)
                .collect(),
            ..Self::default()
        }
    }

    /// The state at tick 0. Every floor down to the deepest that it names counts as reached and safe.
    pub fn arrange(&self, seed: Seed, tuning: Tuning) -> Result<State<Mine>, Misfit> {
        self.check(&tuning)?;
        let depth = Depth::new(self.depth.unwrap_or(1));
        let reached = self.elevators.iter().chain(&depth).max();
        let flags = Flags {
            deepest: reached.map_or(0, |it| it.get()),
            blueprints: self.blueprints.clone(),
            ..Flags::default()
        };
        let live = self.possessions(&tuning)?;
        let editions = vec![Edition::new(Mine::RULES, tuning)];
        let start = State::from_parts(seed, editions, live, flags, Vec::new());
        let start = start.ok_or_else(|| Misfit::new("there is no tuning"))?;
        let state = Emitter::arrange(start, |game| self.travel(game, depth));

        let cache = Default::default();
        let view = View::new(&state, &cache, Tick(0));
        let is_open = self.at.is_none_or(|at| Terrain::here(view).is_open(at));
        Misfit::unless(
            is_open,
            "`at` is not open ground; `floor --seed` prints the map",
        )?;
        let state = Emitter::arrange(state, |game| self.stand(game));
        Mine::check_invariants(View::new(&state, &cache, Tick(0)))?;
        Ok(state)
    }

    fn check(&self, tuning: &Tuning) -> Result<(), Misfit> {
        Misfit::unless(
            self.place.is_none_or(Place::is_outside),
            "`place` is wilds or a dungeon such as nest-1; for the mine and the town, give `depth`",
        )?;
        let has_no_kit =
            self.tools.is_empty() && self.charms.is_empty() && self.buildings.is_empty();
        Misfit::unless(
            has_no_kit || !tuning.is_classic(),
            "`tools`, `charms` and `buildings` need `generator = 2`",
        )?;
        let levels = tuning.upgrades.levels.len();
        Misfit::unless(
            self.upgrades.values().all(|&it| usize::from(it) <= levels),
            &format!("an upgrade has at most {levels} levels"),
        )?;
        Misfit::unless(
            self.elevators.iter().all(|it| it.is_milestone()),
            "only every tenth floor has an elevator",
        )?;
        Misfit::unless(
            self.sunstones
                .is_none_or(|it| (1..=MOST_SUNSTONES).contains(&it)),
            &format!("`sunstones` is from 1 to {MOST_SUNSTONES}"),
        )
    }

    fn possessions(&self, tuning: &Tuning) -> Result<Live, Misfit> {
        let mut live = Live::new(tuning);
        live.upgrades.0.clone_from(&self.upgrades);
        (live.coins, live.ledger.coins.gained) = (self.coins.into(), self.coins.into());
        let piles = [
            (&self.backpack, &mut live.backpack),
            (&self.storage, &mut live.storage),
        ];
        for (wanted, pile) in piles {
            for (&item, &count) in wanted.iter().filter(|(_, count)| **count > 0) {
                pile.add(item, count)?;
                live.ledger.items.entry(item).or_default().gained += u64::from(count);
            }
        }
        Ok(live)
    }

    fn travel(&self, game: &mut Play<'_>, depth: Option<Depth>) {
        tools::fit_head(game, self.pickaxe.unwrap_or(Tier::FIRST));
        (1..self.sunstones.unwrap_or(1)).for_each(|_| sunstone::acquire(game));
        for &depth in &self.elevators {
            travel::drop_in(game, depth);
            game.emit(flags::Event::ElevatorRepaired { depth });
        }
        for &tool in &self.tools {
            journal::record(game, Discovery::Tool(tool));
        }
        for &building in &self.buildings {
            journal::record(game, Discovery::Building(building));
        }
        self.charms.iter().for_each(|&it| charms::give(game, it));
        // The first hazard is certain, so it is there for a start on the floor above.
        let first_hazard = game.state().tuning().hazards.first_depth;
        if let Some(above) = first_hazard
            .above()
            .filter(|it| it.get() == game.state().flags().deepest)
        {
            hazard::roll_below(game, above);
        }
        // Always enter the mine once, or the opening timer would send the miner there.
        travel::drop_in(game, depth.unwrap_or(Depth::FIRST));
        if depth.is_none() || self.place.is_some() {
            travel::end_expedition(game);
        }
        if let Some(place) = self.place {
            passage::go(game, Place::Wilds, None);
            if let Some(lair) = place.lair() {
                site::conjure(game, lair);
                passage::go(game, place, None);
            }
        }
    }

    fn stand(&self, game: &mut Play<'_>) {
        let body = &game.state().live().body;
        let from = self.at.map_or(body.leg.from, TilePos::centre);
        for heading in [self.facing, None] {
            game.emit(movement::Event::Moved {
                from,
                velocity: Velocity::REST,
                ticks: 0,
                heading,
            });
        }
        survey::catch_up(game);
        if self.place.is_some() {
            survey::record(game);
            movement::drift(game);
        }
        peril::predict_next(game);
    }
}
