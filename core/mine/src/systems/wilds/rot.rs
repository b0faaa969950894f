//! A dungeon after its monster: it rots, or is pulled down, or is kept until the monster returns.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, Masks, Misfit, Tick};

use super::glade::{self, Delve, Fate, Glade, Occupant, Rot};
use super::{danger, jump, offering, passage, spawning, sway};
use crate::content::feature::Feature;
use crate::content::tuning::KeepingTuning;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::{Refusal, require};
use crate::systems::kit::charms;
use crate::systems::live::Live;
use crate::systems::miner::goods::{self, Cost, Sink, Source};
use crate::systems::miner::{backpack, movement};
use crate::systems::{Mine, Play, flags};
use crate::values::context::Lair;
use crate::values::geometry::TilePos;
use crate::values::item::Item;
use crate::values::ore::Ore;
use crate::values::place::Place;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    RotBegan {
        dungeon: Lair,
        crumbles: Tick,
        returns: Tick,
    },
    RotHastened {
        dungeon: Lair,
        crumbles: Tick,
    },
    /// The claim that paused the rot has lapsed.
    RotResumed {
        dungeon: Lair,
        crumbles: Tick,
    },
    DungeonMaintained {
        dungeon: Lair,
        crumbles: Tick,
    },
    /// The dungeon is now being kept, and its monster comes back at `returns` unless it gets a sacrifice.
    SpiritStirred {
        dungeon: Lair,
        returns: Tick,
    },
    SacrificeMade {
        dungeon: Lair,
        returns: Tick,
    },
    MonsterReturned {
        dungeon: Lair,
        culture_ticks: u32,
    },
    /// These seams, urns and pillars were restored.
    DungeonRestocked {
        dungeon: Lair,
        tiles: Vec<TilePos>,
    },
    /// The dungeon became a ruin, and its mask was purged.
    DungeonCrumbled {
        glade: u8,
        dungeon: Lair,
        was_demolished: bool,
    },
}

impl Event {
    pub(crate) fn dungeon(&self) -> Lair {
        match *self {
            Self::RotBegan { dungeon, .. }
            | Self::RotHastened { dungeon, .. }
            | Self::RotResumed { dungeon, .. }
            | Self::DungeonMaintained { dungeon, .. }
            | Self::SpiritStirred { dungeon, .. }
            | Self::SacrificeMade { dungeon, .. }
            | Self::MonsterReturned { dungeon, .. }
            | Self::DungeonRestocked { dungeon, .. }
            | Self::DungeonCrumbled { dungeon, .. } => dungeon,
        }
    }
}

/// Records a monster's defeat, whether it was beaten or appeased.
pub(super) fn defeat(game: &mut Play<'_>, dungeon: Lair, was_appeased: bool) {
    let (tuning, now) = (game.state().tuning().clone(), game.now());
    let (keeping, state) = (&tuning.wilds.keeping, game.state());
    let culture = state
        .live()
        .wilds
        .find(dungeon)
        .map_or(0, |it| it.1.culture);
    let has_dangers = danger::tuning(state).is_some();
    // Peace is the safe way, and pays half.
    let percent = if was_appeased && has_dangers {
        50
    } else {
        100 + offering::dared_percent(state)
    };
    let coins = Hundredths(danger::bounty(state, culture))
        .scaled(percent.into(), 100)
        .0;
    game.emit(flags::Event::MonsterDefeated {
        dungeon,
        was_appeased,
    });
    game.emit(Event::RotBegan {
        dungeon,
        crumbles: now.after(keeping.rot_seconds.ticks()),
        returns: now.after(keeping.sacrifice_seconds.ticks()),
    });
    game.emit(goods::Event::CoinsGained {
        coins,
        source: Source::Bounty,
    });
    if has_dangers && !was_appeased {
        take_trophy(game, dungeon, culture);
    }
    spawning::here(game);
    sway::end(game, dungeon);
}

/// A beaten monster leaves its charm the first time, and its context's spoil every time.
fn take_trophy(game: &mut Play<'_>, dungeon: Lair, culture: u32) {
    let (state, charm) = (game.state(), danger::trophy(dungeon.context));
    let count = state.tuning().wilds.dungeons.seam_spoils.get()
        * (100 + danger::extra_percent(state, culture))
        / 100;
    if !charms::owns(state, charm) {
        charms::give(game, charm);
    }
    backpack::gain(
        game,
        Item::Spoil(dungeon.context.row().spoil),
        count,
        Source::Bounty,
    );
}

fn fallen(glade: &Glade) -> Option<(Lair, Rot)> {
    Some((glade.dungeon()?.lair, glade.rot()?))
}

fn fallen_in_reach(game: &Play<'_>) -> Result<(u8, Lair, Rot), Refusal> {
    let (number, glade) = glade::in_reach(game.view())?;
    glade.dungeon().ok_or(Refusal::NoSuchOffer)?;
    let (lair, rot) = fallen(&glade).ok_or(Refusal::Contested)?;
    Ok((number, lair, rot))
}

/// Handles a wall that was dug out of a fallen dungeon, which yields stone.
pub(crate) fn harvest(game: &mut Play<'_>, wall: TilePos) {
    let Some(dungeon) = game.state().live().dungeon() else {
        return;
    };
    let (Some(rot), tuning) = (dungeon.rot(), game.state().tuning().clone()) else {
        return;
    };
    let keeping = &tuning.wilds.keeping;
    backpack::gain(
        game,
        Ore::Stone.into(),
        keeping.wall_stone.get(),
        Source::Vein(wall),
    );
    let left = rot
        .crumbles
        .since(game.now())
        .saturating_sub(keeping.wall_seconds.ticks());
    game.emit(Event::RotHastened {
        dungeon: dungeon.lair,
        crumbles: game.now().after(left),
    });
}

/// Call before an action that may start keeping a dungeon. It gives the player a full period before
/// the monster returns.
pub(super) fn begin_keeping(game: &mut Play<'_>, number: u8) {
    let glade = game.state().live().wilds.glade(number);
    let returns = game.now().after(
        game.state()
            .tuning()
            .wilds
            .keeping
            .sacrifice_seconds
            .ticks(),
    );
    if let Some((dungeon, _)) =
        fallen(&glade).filter(|(_, rot)| !glade.is_kept() && rot.returns < returns)
    {
        game.emit(Event::SpiritStirred { dungeon, returns });
    }
}

pub(super) fn resume(game: &mut Play<'_>, number: u8) {
    if let Some((dungeon, rot)) = fallen(&game.state().live().wilds.glade(number)) {
        let afresh = game
            .now()
            .after(game.state().tuning().wilds.keeping.rot_seconds.ticks());
        game.emit(Event::RotResumed {
            dungeon,
            crumbles: afresh.max(rot.crumbles),
        });
    }
}

pub fn maintenance_cost(tuning: &KeepingTuning) -> Cost {
    Cost::of(Ore::Stone, tuning.maintenance_stone.get(), 0)
}

pub(super) fn maintain(game: &mut Play<'_>) -> Result<(), Refusal> {
    let ((number, dungeon, rot), tuning) = (fallen_in_reach(game)?, game.state().tuning().clone());
    goods::pay(
        game,
        &maintenance_cost(&tuning.wilds.keeping),
        Sink::Maintenance,
    )?;
    begin_keeping(game, number);
    let crumbles = rot
        .crumbles
        .max(game.now())
        .after(tuning.wilds.keeping.maintenance_seconds.ticks());
    game.emit(Event::DungeonMaintained { dungeon, crumbles });
    Ok(())
}

/// Delays the monster's return by `spells` periods, for one votive each.
pub(super) fn sacrifice(game: &mut Play<'_>, spells: u8) -> Result<(), Refusal> {
    let (number, dungeon, rot) = fallen_in_reach(game)?;
    require(spells > 0, Refusal::NoChange)?;
    require(
        game.state().live().wilds.glade(number).is_kept(),
        Refusal::NotKept,
    )?;
    goods::pay(
        game,
        &Cost::of(Item::VOTIVE, spells.into(), 0),
        Sink::Sacrifice,
    )?;
    let ticks = game
        .state()
        .tuning()
        .wilds
        .keeping
        .sacrifice_seconds
        .ticks();
    let returns = rot.returns.after(u64::from(ticks) * u64::from(spells));
    game.emit(Event::SacrificeMade { dungeon, returns });
    Ok(())
}

pub(super) fn demolish(game: &mut Play<'_>) -> Result<(), Refusal> {
    let (number, ..) = fallen_in_reach(game)?;
    let cairn = game.state().live().wilds.glade(number).cairn;
    crumble(game, number, true);
    let stone = game.state().tuning().wilds.keeping.demolition_stone.get();
    backpack::gain(game, Ore::Stone.into(), stone, Source::Site(cairn));
    Ok(())
}

/// Destroys a dungeon. A miner who is inside is moved to its door, unhurt.
pub(crate) fn crumble(game: &mut Play<'_>, number: u8, was_demolished: bool) {
    let glade = game.state().live().wilds.glade(number);
    let Some((dungeon, _)) = fallen(&glade) else {
        return;
    };
    if game.state().live().place == Place::Dungeon(dungeon) {
        passage::go(game, Place::Wilds, Some(glade.cairn.offset(0, 1)));
    }
    goods::write_off(game, Place::Dungeon(dungeon));
    game.emit(Event::DungeonCrumbled {
        glade: number,
        dungeon,
        was_demolished,
    });
    movement::adjust(game);
}

/// Brings the monster back, and restores the urns and pillars. Doors stay open.
pub(crate) fn bring_back(game: &mut Play<'_>, number: u8) {
    let Some((dungeon, _)) = fallen(&game.state().live().wilds.glade(number)) else {
        return;
    };
    let culture_ticks = game.state().tuning().wilds.sway.culture_seconds.ticks();
    if game.state().live().place == Place::Dungeon(dungeon) {
        jump::finish(game);
    }
    game.emit(Event::MonsterReturned {
        dungeon,
        culture_ticks,
    });
    restock(game, dungeon, |terrain, at, feature| {
        matches!(feature, Feature::Urn | Feature::Pillar) && terrain.is_used(at)
    });
    if [Place::Wilds, Place::Dungeon(dungeon)].contains(&game.state().live().place) {
        spawning::here(game);
    }
    movement::adjust(game);
}

/// Regrows the seams of a kept dungeon.
pub(super) fn regrow(game: &mut Play<'_>, dungeon: Lair) {
    let (wilds, now) = (&game.state().live().wilds, game.now());
    let ticks = game.state().tuning().wilds.keeping.regrowth_seconds.ticks();
    if wilds
        .find(dungeon)
        .is_some_and(|(number, _)| wilds.glade(number).is_kept())
    {
        restock(game, dungeon, |terrain, at, _| {
            terrain
                .mask
                .and_then(|mask| mask.mined.get(&at))
                .is_some_and(|&mined| now.since(mined) >= ticks)
        });
    }
}

/// Restores features, except under the miner or under dropped items.
fn restock(
    game: &mut Play<'_>,
    dungeon: Lair,
    is_due: impl Fn(&Terrain<'_>, TilePos, Feature) -> bool,
) {
    let (place, live) = (Place::Dungeon(dungeon), game.state().live());
    let (terrain, feet) = (
        Terrain::at(game.view(), place),
        movement::footprint(live.body.position(game.now())),
    );
    let is_clear = |at: TilePos, feature: Feature| {
        let is_under = (live.place == place && feet.contains(&at))
            || terrain.mask.is_some_and(|mask| mask.loot.contains_key(&at));
        feature == Feature::Urn || !is_under
    };
    let due = terrain
        .features()
        .filter(|&(at, feature)| is_due(&terrain, at, feature) && is_clear(at, feature));
    let tiles: Vec<_> = due.map(|(at, _)| at).collect();
    if !tiles.is_empty() {
        game.emit(Event::DungeonRestocked { dungeon, tiles });
    }
}

fn rot_mut(live: &mut Live, dungeon: Lair) -> Result<&mut Rot, Misfit> {
    match &mut live.wilds.dungeon_mut(dungeon)?.fate {
        Fate::Fallen(rot) => Ok(rot),
        Fate::Thriving { .. } => Err(Misfit::new("that dungeon's monster lives")),
    }
}

pub(crate) fn apply(
    live: &mut Live,
    masks: &mut Masks<Mine>,
    tick: Tick,
    event: &Event,
) -> Result<(), Misfit> {
    match *event {
        Event::RotBegan {
            dungeon,
            crumbles,
            returns,
        } => {
            live.venture.favours.remove(&dungeon);
            let dungeon = live.wilds.dungeon_mut(dungeon)?;
            Misfit::unless(dungeon.is_thriving(), "that dungeon has fallen")?;
            dungeon.fate = Fate::Fallen(Rot {
                crumbles,
                is_maintained: false,
                returns,
            });
        }
        Event::RotHastened { dungeon, crumbles } | Event::RotResumed { dungeon, crumbles } => {
            rot_mut(live, dungeon)?.crumbles = crumbles
        }
        Event::DungeonMaintained { dungeon, crumbles } => {
            let rot = rot_mut(live, dungeon)?;
            (rot.crumbles, rot.is_maintained) = (crumbles, true);
        }
        Event::SpiritStirred { dungeon, returns } | Event::SacrificeMade { dungeon, returns } => {
            rot_mut(live, dungeon)?.returns = returns
        }
        Event::MonsterReturned {
            dungeon,
            culture_ticks,
        } => {
            rot_mut(live, dungeon)?;
            let dungeon = live.wilds.dungeon_mut(dungeon)?;
            (dungeon.culture, dungeon.delve) = (0, Delve::default());
            dungeon.fate = Fate::Thriving {
                next_culture: tick.after(culture_ticks),
            };
        }
        Event::DungeonRestocked { dungeon, ref tiles } => {
            let mask = passage::mask(masks, Place::Dungeon(dungeon))?;
            let were_spent = tiles
                .iter()
                .all(|at| mask.used.remove(at) || mask.mined.remove(at).is_some());
            Misfit::unless(were_spent, "those were not used up")?;
        }
        Event::DungeonCrumbled { glade, dungeon, .. } => {
            let place = Place::Dungeon(dungeon);
            Misfit::unless(live.place != place, "the miner is in that dungeon")?;
            let glade = live.wilds.glade_mut(glade)?;
            Misfit::unless(
                fallen(glade).is_some_and(|it| it.0 == dungeon),
                "that dungeon is not rotting there",
            )?;
            glade.occupant = Occupant::Ruin;
            masks.remove(&place);
            passage::mask(masks, Place::Wilds)?
                .used
                .remove(&glade.cairn);
        }
    }
    Ok(())
}
