//! Doing what the townspeople ask.

use sunstone_engine::{Hundredths, State};

use super::{shop, workshop};
use crate::content::building::Building;
use crate::content::prop::Prop;
use crate::content::request::Request;
use crate::content::tuning::Tuning;
use crate::systems::input::Refusal;
use crate::systems::journal::{self, Discovery};
use crate::systems::kit::charms;
use crate::systems::miner::goods::{self, Cost, Sink, Source};
use crate::systems::miner::reach;
use crate::systems::{Mine, Play};
use crate::values::item::Item;

/// Whether this person lives in town yet.
pub fn is_present(state: &State<Mine>, person: Prop) -> bool {
    Building::kept_by(person).is_none_or(|it| state.flags().journal.is_built(it))
}

/// Returns `None` for one that is done, or has not been asked yet.
pub fn cost(state: &State<Mine>, request: Request) -> Option<Cost> {
    let (row, flags) = (request.row(), state.flags());
    let is_asked =
        !state.tuning().is_classic() && row.from <= flags.deepest && is_present(state, row.person);
    (is_asked && !flags.journal.has(Discovery::Request(request)))
        .then(|| Cost::of(row.wants.0, row.wants.1, 0))
}

pub fn asked_by(state: &State<Mine>, person: Prop) -> impl Iterator<Item = (Request, Cost)> {
    let own = Request::ALL
        .iter()
        .filter(move |it| it.row().person == person);
    own.filter_map(|&it| Some((it, cost(state, it)?)))
}

/// What the ore in one of an item would sell for.
fn worth(item: Item, tuning: &Tuning) -> u64 {
    match workshop::recipe(item, tuning) {
        Some((material, count)) => worth(material, tuning) * u64::from(count),
        None => shop::value(item, tuning).unwrap_or(0),
    }
}

pub fn coins_for(request: Request, tuning: &Tuning) -> u64 {
    let ((item, count), premium) = (
        request.row().wants,
        tuning.discovery.as_ref().map(|it| it.request_premium.get()),
    );
    Hundredths::whole(worth(item, tuning) * u64::from(count))
        .times(premium.unwrap_or_default())
        .round()
}

pub(crate) fn fill(game: &mut Play<'_>, request: Request) -> Result<(), Refusal> {
    reach::prop(game.view(), &[request.row().person])?;
    let cost = cost(game.state(), request).ok_or(Refusal::NoSuchOffer)?;
    goods::pay(game, &cost, Sink::Request)?;
    journal::record(game, Discovery::Request(request));
    let coins = coins_for(request, game.state().tuning());
    game.emit(goods::Event::CoinsGained {
        coins,
        source: Source::Request,
    });
    if let Some(charm) = request.row().charm {
        charms::give(game, charm);
    }
    Ok(())
}
