//! The meteor that a throned monster calls down on its glade. Until it has fallen there is nothing there to mine.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, Misfit, Tick};

use super::danger;
use super::health::{self, Harm};
use crate::systems::live::Live;
use crate::systems::{Play, Timer};
use crate::values::place::Place;

/// It hurts a miner who is this near the glade's stone.
pub const IMPACT_RADIUS: Hundredths = Hundredths(250);
/// How long its shadow is seen.
pub const WARNING_TICKS: u32 = 4 * Tick::PER_SECOND;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    MeteorCalled { glade: u8, falls: Tick },
    MeteorFell { glade: u8 },
}

/// A new site's meteor comes half-way to its summoning.
pub(super) fn call(game: &mut Play<'_>, glade: u8, ripens: Tick) {
    if danger::tuning(game.state()).is_some() {
        let falls = game.now().after(ripens.since(game.now()) / 2);
        game.emit(Event::MeteorCalled { glade, falls });
    }
}

/// The monster has seen the miner, and will not wait.
pub(super) fn hasten(game: &mut Play<'_>, glade: u8) {
    let falls = game.now().after(WARNING_TICKS);
    if game
        .state()
        .live()
        .venture
        .meteors
        .get(&glade)
        .is_some_and(|&it| it > falls)
    {
        game.emit(Event::MeteorCalled { glade, falls });
    }
}

pub(super) fn deadline(live: &Live) -> Option<(Tick, Timer)> {
    live.venture
        .meteors
        .iter()
        .map(|(&glade, &falls)| (falls, Timer::MeteorFalls(glade)))
        .min()
}

pub(crate) fn fall(game: &mut Play<'_>, glade: u8) {
    game.emit(Event::MeteorFell { glade });
    let live = game.state().live();
    if live.place == Place::Wilds
        && live
            .body
            .position(game.now())
            .is_within(IMPACT_RADIUS, live.wilds.glade(glade).cairn.centre())
    {
        health::wound(
            game,
            game.state().tuning().wilds.sites.summoning_damage.get() / 2,
            Harm::Meteor,
        );
    }
}

pub(crate) fn apply(live: &mut Live, event: &Event) -> Result<(), Misfit> {
    match *event {
        Event::MeteorCalled { glade, falls } => {
            live.wilds.glade_mut(glade)?;
            live.venture.meteors.insert(glade, falls);
            Ok(())
        }
        Event::MeteorFell { glade } => Misfit::unless(
            live.venture.meteors.remove(&glade).is_some(),
            "no meteor was called there",
        ),
    }
}
