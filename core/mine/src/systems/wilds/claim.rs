//! The miner's claims. While its upkeep is paid, a claim keeps sites out of its glade and a fallen
//! dungeon standing.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Misfit, Tick};

use super::{glade, raid, rot};
use crate::content::tuning::KeepingTuning;
use crate::systems::Play;
use crate::systems::input::{Refusal, require};
use crate::systems::live::Live;
use crate::systems::miner::goods::{self, Cost, Sink};
use crate::values::item::Item;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// When its upkeep runs out. After that the stake stays, and does nothing until it is paid.
    pub lapses: Option<Tick>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    ClaimStaked { glade: u8, lapses: Tick },
    UpkeepPaid { glade: u8, lapses: Tick },
    ClaimLapsed { glade: u8 },
}

pub fn upkeep_cost(tuning: &KeepingTuning) -> Cost {
    Cost {
        coins: tuning.upkeep_coins.get().into(),
        ..Cost::default()
    }
}

/// Stakes a claim. Its first period of upkeep is included.
pub(super) fn stake(game: &mut Play<'_>) -> Result<(), Refusal> {
    let (number, glade) = glade::in_reach(game.view())?;
    require(glade.claim.is_none(), Refusal::NoChange)?;
    require(
        glade.is_empty() || glade.rot().is_some(),
        Refusal::Contested,
    )?;
    goods::use_one(game, Item::STAKE, Sink::Claim)?;
    let lapses = game
        .now()
        .after(game.state().tuning().wilds.keeping.upkeep_seconds.ticks());
    rot::begin_keeping(game, number);
    game.emit(Event::ClaimStaked {
        glade: number,
        lapses,
    });
    Ok(())
}

pub(super) fn pay_upkeep(game: &mut Play<'_>) -> Result<(), Refusal> {
    let (number, glade) = glade::in_reach(game.view())?;
    let (claim, tuning) = (
        glade.claim.ok_or(Refusal::NoSuchOffer)?,
        game.state().tuning().clone(),
    );
    require(
        glade.is_claimed() || glade.is_empty() || glade.rot().is_some(),
        Refusal::Contested,
    )?;
    goods::pay(game, &upkeep_cost(&tuning.wilds.keeping), Sink::Claim)?;
    let lapses = claim
        .lapses
        .unwrap_or(game.now())
        .after(tuning.wilds.keeping.upkeep_seconds.ticks());
    rot::begin_keeping(game, number);
    game.emit(Event::UpkeepPaid {
        glade: number,
        lapses,
    });
    Ok(())
}

/// Handles a claim's upkeep running out. From version 4 of the rules, a raid on that claim is then lost.
pub(crate) fn run_out(game: &mut Play<'_>, glade: u8) {
    let state = game.state();
    if state.rules() >= 4 && state.live().wilds.raid.is_some_and(|it| it.glade == glade) {
        raid::lose(game);
    } else {
        lapse(game, glade);
    }
}

pub(super) fn lapse(game: &mut Play<'_>, glade: u8) {
    if game.state().live().wilds.glade(glade).is_claimed() {
        game.emit(Event::ClaimLapsed { glade });
        rot::resume(game, glade);
    }
}

pub(crate) fn apply(live: &mut Live, event: &Event) -> Result<(), Misfit> {
    let (glade, lapses) = match *event {
        Event::ClaimStaked { glade, lapses } | Event::UpkeepPaid { glade, lapses } => {
            (glade, Some(lapses))
        }
        Event::ClaimLapsed { glade } => (glade, None),
    };
    let before = live.wilds.glade_mut(glade)?.claim.replace(Claim { lapses });
    Misfit::unless(
        before.is_none() == matches!(event, Event::ClaimStaked { .. }),
        "that does not follow from the glade's claim",
    )
}
