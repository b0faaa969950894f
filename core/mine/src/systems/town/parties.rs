//! The guild's parties, and the strongbox that each leaves on the floor that it has cleared.

use sunstone_engine::State;

use crate::generator;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::Refusal;
use crate::systems::journal::{self, Discovery, relics};
use crate::systems::miner::goods::{self, Source};
use crate::systems::miner::{backpack, reach};
use crate::systems::travel::elevator;
use crate::systems::travel::hazard::Hazard;
use crate::systems::{Mine, Play, balance};
use crate::values::geometry::TilePos;
use crate::values::item::Supply;
use crate::values::place::{Depth, Place};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reward {
    /// The dearest ore of that floor.
    Ore,
    /// Components for the next elevator.
    Parts,
    /// A relic, or coins if the region has none left to give.
    Relic,
    Coins,
}

pub struct PartyRow {
    pub hazard: Hazard,
    /// It works from this floor down, until the contact has deeper ones.
    pub from: u32,
    /// What it wants besides the contract's fee and materials.
    pub asks: (Supply, u32),
    pub leaves: Reward,
}

table! {
    /// A contact offers three at a time, which take the tuning's terms in this order. Their words are in the client's `story.txt`.
    Party: PartyRow {
        RetortCompany = "retort_company" { hazard: Hazard::Gas, from: 1, asks: (Supply::Fuel, 2), leaves: Reward::Ore },
        Apprentices = "apprentices" { hazard: Hazard::Gas, from: 1, asks: (Supply::Torch, 3), leaves: Reward::Relic },
        MasterDistillers = "master_distillers" { hazard: Hazard::Gas, from: 1, asks: (Supply::Fuel, 1), leaves: Reward::Parts },
        DeepWaders = "deep_waders" { hazard: Hazard::Flood, from: 1, asks: (Supply::Plank, 4), leaves: Reward::Relic },
        BucketLine = "bucket_line" { hazard: Hazard::Flood, from: 1, asks: (Supply::Plank, 8), leaves: Reward::Ore },
        TideCallers = "tide_callers" { hazard: Hazard::Flood, from: 1, asks: (Supply::Torch, 2), leaves: Reward::Coins },
        LanternGuard = "lantern_guard" { hazard: Hazard::Dermin, from: 1, asks: (Supply::Torch, 4), leaves: Reward::Parts },
        RawRecruits = "raw_recruits" { hazard: Hazard::Dermin, from: 1, asks: (Supply::Torch, 6), leaves: Reward::Coins },
        OldHands = "old_hands" { hazard: Hazard::Dermin, from: 1, asks: (Supply::Fuel, 1), leaves: Reward::Relic },
        OrderOfTheCanary = "order_of_the_canary" { hazard: Hazard::Gas, from: 101, asks: (Supply::Fuel, 3), leaves: Reward::Relic },
        BellowsSisters = "bellows_sisters" { hazard: Hazard::Gas, from: 101, asks: (Supply::Plank, 5), leaves: Reward::Coins },
        DoctorVapour = "doctor_vapour" { hazard: Hazard::Gas, from: 101, asks: (Supply::Torch, 2), leaves: Reward::Ore },
        SaltChoir = "salt_choir" { hazard: Hazard::Flood, from: 101, asks: (Supply::Fuel, 2), leaves: Reward::Parts },
        OtterCousins = "otter_cousins" { hazard: Hazard::Flood, from: 101, asks: (Supply::Plank, 10), leaves: Reward::Relic },
        MoonPullers = "moon_pullers" { hazard: Hazard::Flood, from: 101, asks: (Supply::Torch, 1), leaves: Reward::Ore },
        QuietCompany = "quiet_company" { hazard: Hazard::Dermin, from: 101, asks: (Supply::Torch, 5), leaves: Reward::Ore },
        BakersDozen = "bakers_dozen" { hazard: Hazard::Dermin, from: 101, asks: (Supply::Fuel, 4), leaves: Reward::Parts },
        DameHollin = "dame_hollin" { hazard: Hazard::Dermin, from: 101, asks: (Supply::Plank, 2), leaves: Reward::Relic },
    }
}

const PARTS: u32 = 2;

impl Party {
    /// Returns the party that `Input::Hire` with this index means.
    pub fn offered(depth: Depth, hazard: Hazard, index: u8) -> Option<Self> {
        let is_at_work =
            |three: &&[Self]| three[0].row().hazard == hazard && three[0].row().from <= depth.get();
        Self::ALL
            .chunks(3)
            .rfind(is_at_work)?
            .get(usize::from(index))
            .copied()
    }
}

/// Returns where the strongbox of a cleared floor is, and who left it. The ground round a ladder is always clear.
pub fn strongbox(
    state: &State<Mine>,
    terrain: &Terrain<'_>,
    place: Place,
) -> Option<(TilePos, Party)> {
    let party = state.flags().journal.party_on(place.depth()?)?;
    Some((terrain.floor.entry.offset(-1, 1), party))
}

pub(crate) fn open_strongbox(game: &mut Play<'_>) -> Result<(), Refusal> {
    let (view, depth) = (game.view(), game.state().live().underground()?);
    let is_shut = !view.state.flags().journal.has(Discovery::Strongbox(depth));
    let found =
        strongbox(view.state, &Terrain::here(view), Place::Floor(depth)).filter(|_| is_shut);
    let (at, party) = found.ok_or(Refusal::OutOfReach)?;
    reach::nearest(view, [at])?;
    let (tuning, relic) = (
        view.state.tuning().clone(),
        relics::next_at(view.state, depth),
    );
    let nodes = tuning
        .discovery
        .as_ref()
        .ok_or(Refusal::OutOfReach)?
        .party_reward_nodes
        .get();
    let present = generator::ore_weights(depth, &tuning)
        .into_iter()
        .filter(|it| it.1 > 0);
    let dearest = present
        .map(|it| it.0)
        .max_by_key(|&it| tuning.ore(it).price.get());
    let source = Source::Party;
    journal::record(game, Discovery::Strongbox(depth));
    match (party.row().leaves, dearest, relic) {
        (Reward::Ore, Some(ore), _) => {
            let count = generator::node_at_depth(ore, depth, &tuning).abundance * nodes;
            backpack::gain(game, ore.into(), count, source);
        }
        (Reward::Parts, ..) => backpack::gain(
            game,
            elevator::component(depth, &tuning).into(),
            PARTS,
            source,
        ),
        (Reward::Relic, _, Some(relic)) => journal::record(game, Discovery::Relic(relic)),
        _ => {
            let coins = balance::node_value(depth, &tuning)
                .scaled(2 * u64::from(nodes), 1)
                .round();
            game.emit(goods::Event::CoinsGained { coins, source });
        }
    }
    Ok(())
}
