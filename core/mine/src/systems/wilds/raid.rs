//! Raids on the miner's claims. One is announced, and then waits for the miner to come out.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Misfit, Tick};

use super::creature::Role;
use super::{claim, journey, spawning};
use crate::systems::floor::terrain::Terrain;
use crate::systems::live::Live;
use crate::systems::{Play, Timer};
use crate::values::context::Lair;
use crate::values::place::Place;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Raid {
    pub glade: u8,
    pub from: Lair,
    /// How many are left to beat.
    pub raiders: u8,
    pub announced: Tick,
    /// The delay before it begins, from when the miner is in the Wilds and has been warned.
    pub warning_ticks: u32,
    /// Once it has begun, when the claim is lost.
    pub ends: Option<Tick>,
}

impl Raid {
    pub fn deadline(self, live: &Live) -> Option<(Tick, Timer)> {
        let begins = self.announced.max(live.arrived).after(self.warning_ticks);
        match self.ends {
            Some(ends) => Some((ends, Timer::RaidEnds)),
            None => (live.place == Place::Wilds).then_some((begins, Timer::RaidBegins)),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    RaidAnnounced {
        glade: u8,
        from: Lair,
        raiders: u8,
        warning_ticks: u32,
    },
    RaidBegan {
        ticks: u32,
    },
    RaiderBeaten,
    /// The raiders were beaten, or their monster was.
    RaidRepelled,
    RaidLost,
}

/// Announces a raid on a paid-up claim outside the dungeon's own glade, unless there is a raid already.
pub(super) fn announce(game: &mut Play<'_>, from: Lair, culture: u32) {
    let (wilds, tuning) = (
        &game.state().live().wilds,
        &game.state().tuning().wilds.sway,
    );
    let claims: Vec<_> = wilds
        .numbered()
        .filter(|(_, it)| it.is_claimed() && it.thriving().is_none())
        .collect();
    let mut dice = game
        .state()
        .seed()
        .dice("raid", &[from.number.into(), culture.into()]);
    if let Some(&(glade, _)) = dice.pick(&claims).filter(|_| wilds.raid.is_none()) {
        let (raiders, warning_ticks) = (
            tuning.raiders.get() as u8,
            tuning.raid_warning_seconds.ticks(),
        );
        game.emit(Event::RaidAnnounced {
            glade,
            from,
            raiders,
            warning_ticks,
        });
    }
}

pub(crate) fn begin(game: &mut Play<'_>) {
    let (state, wilds) = (game.state(), &game.state().live().wilds);
    let march = wilds
        .raid
        .filter(|_| journey::travels(state, Role::Raider))
        .and_then(|raid| {
            let [from, to] = [wilds.find(raid.from)?.0, raid.glade]
                .map(|it| journey::doorstep(wilds.glade(it).cairn));
            Some(journey::way(&Terrain::here(game.view()), from, to).len() as u32)
        });
    let tuning = &state.tuning().wilds;
    let ticks = tuning.sway.raid_seconds.ticks()
        + march.unwrap_or(0) * tuning.combat.creature.step_seconds.ticks();
    game.emit(Event::RaidBegan { ticks });
    spawning::here(game);
}

pub(super) fn beat_one(game: &mut Play<'_>) {
    game.emit(Event::RaiderBeaten);
    if game
        .state()
        .live()
        .wilds
        .raid
        .is_some_and(|raid| raid.raiders == 0)
    {
        game.emit(Event::RaidRepelled);
    }
}

pub(super) fn call_off(game: &mut Play<'_>, from: Lair) {
    if game
        .state()
        .live()
        .wilds
        .raid
        .is_some_and(|raid| raid.from == from)
    {
        game.emit(Event::RaidRepelled);
    }
}

/// Ends a raid as lost. The claim loses its remaining upkeep, and nothing else.
pub(crate) fn lose(game: &mut Play<'_>) {
    let Some(raid) = game.state().live().wilds.raid else {
        return;
    };
    game.emit(Event::RaidLost);
    claim::lapse(game, raid.glade);
    spawning::in_the_wilds(game);
}

pub(crate) fn apply(live: &mut Live, tick: Tick, event: &Event) -> Result<(), Misfit> {
    let wilds = &mut live.wilds;
    match (event, &mut wilds.raid) {
        (
            &Event::RaidAnnounced {
                glade,
                from,
                raiders,
                warning_ticks,
            },
            None,
        ) => {
            wilds.glade_mut(glade)?;
            wilds.raid = Some(Raid {
                glade,
                from,
                raiders,
                announced: tick,
                warning_ticks,
                ends: None,
            });
        }
        (&Event::RaidBegan { ticks }, Some(raid)) => raid.ends = Some(tick.after(ticks)),
        (Event::RaiderBeaten, Some(raid)) => raid.raiders = raid.raiders.saturating_sub(1),
        (Event::RaidRepelled | Event::RaidLost, Some(_)) => wilds.raid = None,
        _ => return Err(Misfit::new("that does not follow from the raid there is")),
    }
    Ok(())
}
