//! Raising buildings, and what the depot and the observatory do. The others work where their figures are used.

use sunstone_engine::{State, View};

use crate::content::building::Building;
use crate::content::prop::Prop;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::{Refusal, require};
use crate::systems::journal::{self, Discovery};
use crate::systems::light::survey;
use crate::systems::miner::goods::{self, Cost, Holder, Sink};
use crate::systems::miner::{backpack, reach};
use crate::systems::{Mine, Play};
use crate::values::item::{Item, Pile};

/// Returns `None` for one that is built, or that nobody has thought of yet.
pub fn cost(state: &State<Mine>, building: Building) -> Option<Cost> {
    let (price, flags) = (
        state
            .tuning()
            .discovery
            .as_ref()?
            .buildings
            .get(&building)?,
        state.flags(),
    );
    (price.from_depth.get() <= flags.deepest && !flags.journal.is_built(building))
        .then(|| Cost::coins(price.coins.get().into()))
}

pub(crate) fn reach_keeper(view: View<'_, Mine>, building: Building) -> Result<(), Refusal> {
    reach::prop(view, &[building.row().keeper])?;
    require(
        view.state.flags().journal.is_built(building),
        Refusal::NotBuilt,
    )
}

pub(crate) fn build(game: &mut Play<'_>, building: Building) -> Result<(), Refusal> {
    reach::prop(game.view(), &[building.row().keeper])?;
    let cost = cost(game.state(), building).ok_or(Refusal::NoSuchOffer)?;
    goods::pay(game, &cost, Sink::Building)?;
    journal::record(game, Discovery::Building(building));
    Ok(())
}

/// With a depot, a working elevator takes the ore home, and the trip goes on.
pub(crate) fn send_freight(game: &mut Play<'_>) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Elevator])?;
    let (live, flags) = (game.state().live(), game.state().flags());
    require(
        flags.elevators.contains(&live.underground()?),
        Refusal::NoElevator,
    )?;
    require(flags.journal.is_built(Building::Depot), Refusal::NotBuilt)?;
    let ore = Pile::from_iter(
        live.backpack
            .iter()
            .filter(|it| matches!(it.0, Item::Ore(_))),
    );
    require(!ore.is_empty(), Refusal::NotCarried)?;
    backpack::move_all(game, &ore, Holder::Backpack, Holder::Storage);
    Ok(())
}

/// With an observatory, a floor's shaft, chests and landmark are on its map from the start.
pub(crate) fn chart_floor(game: &mut Play<'_>) {
    if game.state().flags().journal.is_built(Building::Observatory) {
        let floor = Terrain::here(game.view()).floor;
        let chests = floor
            .props
            .iter()
            .filter(|it| *it.1 == Prop::RelicChest)
            .map(|it| *it.0);
        let sights = chests
            .chain([floor.exit])
            .chain(floor.landmark.map(|it| it.0));
        survey::reveal(game, sights.flat_map(|it| it.square(2)).collect());
    }
}
