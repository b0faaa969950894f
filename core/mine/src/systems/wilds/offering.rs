//! Offerings at a dungeon's altar. They are few and can buy four things, of which no monster need accept all.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, State, View};

use super::device::{Event, Plea};
use super::glade::Dungeon;
use super::settlement::Stance;
use super::{blow, danger, monster, rot};
use crate::content::feature::Feature;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::{Refusal, require};
use crate::systems::miner::goods::{self, Sink};
use crate::systems::miner::reach;
use crate::systems::{Mine, Play};
use crate::values::context::Context;
use crate::values::geometry::TilePos;
use crate::values::item::Item;

/// How many wards count in one dungeon, and how many dares.
pub const MOST_FAVOURS: u8 = 3;

/// What offerings have bought in one dungeon, until its monster falls.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Favour {
    pub wards: u8,
    pub dares: u8,
}

/// That of the dungeon where the miner is.
pub fn favour(state: &State<Mine>) -> Favour {
    let live = state.live();
    live.place
        .lair()
        .and_then(|it| live.venture.favours.get(&it).copied())
        .unwrap_or_default()
}

pub(super) fn warded_percent(state: &State<Mine>) -> u32 {
    u32::from(favour(state).wards.min(MOST_FAVOURS))
        * danger::figure(state, |it| it.ward_percent.get())
}

pub fn dared_percent(state: &State<Mine>) -> u32 {
    u32::from(favour(state).dares.min(MOST_FAVOURS))
        * danger::figure(state, |it| it.dare_percent.get())
}

/// Whether a dungeon's monster listens to a plea. The Warlord makes peace only with one who supported his camp.
pub fn is_accepted(state: &State<Mine>, dungeon: &Dungeon, plea: Plea) -> bool {
    let live = state.live();
    let stance = live
        .wilds
        .find(dungeon.lair)
        .and_then(|it| live.venture.stances.get(&it.0));
    match (dungeon.lair.context, plea) {
        _ if danger::tuning(state).is_none() => matches!(plea, Plea::Appease | Plea::Oppose),
        (Context::Nest, Plea::Dare)
        | (Context::Meteor, Plea::Appease)
        | (Context::Growth, Plea::Oppose) => false,
        (Context::Camp, Plea::Appease) => stance == Some(&Stance::Supported),
        _ => true,
    }
}

pub fn altar_in_reach(view: View<'_, Mine>) -> Result<TilePos, Refusal> {
    let terrain = Terrain::here(view);
    reach::nearest(
        view,
        terrain
            .features()
            .filter(|it| it.1 == Feature::Altar)
            .map(|it| it.0),
    )
}

/// Enough appeasing defeats the monster. Opposing wounds it, but never kills it.
pub(super) fn offer(game: &mut Play<'_>, plea: Plea) -> Result<(), Refusal> {
    altar_in_reach(game.view())?;
    let (state, tuning) = (game.state(), game.state().tuning().clone());
    let dungeon = state.live().dungeon().filter(|it| it.is_thriving());
    let (dungeon, monster) = dungeon
        .zip(state.live().wilds.creatures.monster().cloned())
        .ok_or(Refusal::NoChange)?;
    require(is_accepted(state, &dungeon, plea), Refusal::Spurned)?;
    let (combat, was_found) = (&tuning.wilds.combat, dungeon.delve.offerings > 0);
    let damage: Hundredths =
        monster::full_hp(state, &monster).scaled(combat.opposition_percent.get().into(), 100);
    let is_of_use = match plea {
        Plea::Appease => true,
        Plea::Oppose => damage < monster.hp,
        Plea::Ward => favour(state).wards < MOST_FAVOURS,
        Plea::Dare => favour(state).dares < MOST_FAVOURS,
    };
    require(is_of_use, Refusal::NoChange)?;
    if !was_found {
        goods::use_one(game, Item::VOTIVE, Sink::Sacrifice)?;
    }
    game.emit(Event::OfferingMade { plea, was_found });
    match plea {
        Plea::Oppose => blow::strike(game, monster.id, damage),
        Plea::Appease if u32::from(dungeon.delve.appeasements) + 1 >= combat.appeasements.get() => {
            rot::defeat(game, dungeon.lair, true)
        }
        _ => {}
    }
    Ok(())
}
