//! Health, which matters only outside the gate: wounds, falling, camps, rescue, and the tempering
//! that a dungeon's spoils buy.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sunstone_engine::{Misfit, State, Tick, View};

use super::{danger, offering, passage, settlement, sway};
use crate::content::feature::Feature;
use crate::content::floor::Tile;
use crate::content::prop::Prop;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::{Refusal, require};
use crate::systems::live::Live;
use crate::systems::miner::goods::{self, Cost, Sink};
use crate::systems::miner::reach;
use crate::systems::miner::task::{self, Chore};
use crate::systems::travel::channel;
use crate::systems::{Mine, Play};
use crate::values::context::Spoil;
use crate::values::geometry::TilePos;
use crate::values::item::{Gear, Item};
use crate::values::place::Place;

/// A miner who has just woken cannot be hurt for this long.
pub(super) const WAKING_TICKS: u32 = 3 * Tick::PER_SECOND;

/// A settlement takes the ground within this squared distance of its stone, in tiles.
const SETTLED: i32 = 40;

named_enum! {
    /// What did the damage.
    Harm {
        Summoning = "summoning",
        Spikes = "spikes",
        Snare = "snare",
        Creature = "creature",
        Monster = "monster",
        Meteor = "meteor",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Camp {
    pub place: Place,
    pub fire: TilePos,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename = "Vigour")]
pub struct Health {
    /// The health that is missing.
    pub wounds: u32,
    /// The miner is immune to further hits until this tick.
    pub shielded_until: Tick,
    pub fell: Option<Tick>,
    /// The resurrection point.
    pub camp: Option<Camp>,
    pub tempers: BTreeMap<Spoil, u8>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    MinerHurt {
        damage: u32,
        by: Harm,
        shield_ticks: u32,
    },
    MinerFell,
    MinerWoke {
        wounds: u32,
        shield_ticks: u32,
    },
    MinerRescued,
    MinerHealed,
    CampMade(Camp),
    Tempered {
        spoil: Spoil,
        level: u8,
    },
}

/// Returns the total bonus from one kind of tempering, in percent.
pub fn temper_percent(state: &State<Mine>, spoil: Spoil) -> u32 {
    let level = state
        .live()
        .wilds
        .vigour
        .tempers
        .get(&spoil)
        .copied()
        .unwrap_or(0);
    u32::from(level) * state.tuning().wilds.health.temper_percent.get()
}

pub fn full(state: &State<Mine>) -> u32 {
    state.tuning().wilds.health.points.get() * (100 + temper_percent(state, Spoil::Heartwood)) / 100
}

pub fn left(state: &State<Mine>) -> u32 {
    full(state).saturating_sub(state.live().wilds.vigour.wounds)
}

/// Wounds the miner, unless they are still immune after the last hit.
pub(super) fn hurt(game: &mut Play<'_>, damage: u32, by: Harm) {
    if game.now() >= game.state().live().wilds.vigour.shielded_until {
        wound(game, damage, by);
    }
}

pub(super) fn wound(game: &mut Play<'_>, damage: u32, by: Harm) {
    let state = game.state();
    if state.live().has_fallen() {
        return;
    }
    let lessened = [
        temper_percent(state, Spoil::Chitin),
        danger::carried_percent(state, Gear::Armour),
        offering::warded_percent(state),
    ];
    let damage = lessened.into_iter().fold(damage, |damage, percent| {
        damage * 100u32.saturating_sub(percent) / 100
    });
    // No gear makes a miner proof against harm.
    let damage = damage
        .max(danger::tuning(state).map_or(0, |_| 1))
        .min(left(state));
    let shield_ticks = state.tuning().wilds.health.shield_seconds.ticks();
    game.emit(Event::MinerHurt {
        damage,
        by,
        shield_ticks,
    });
    channel::interrupt(game, false);
    if left(game.state()) == 0 {
        passage::break_off(game);
        game.emit(Event::MinerFell);
    }
}

pub(crate) fn heal(game: &mut Play<'_>) {
    if game.state().live().wilds.vigour.wounds > 0 {
        game.emit(Event::MinerHealed);
    }
}

/// Whether a camp is unusable: in a dungeon that is gone, inside the circle of a summoning or a dungeon, or among a settlement's tents.
pub fn is_void(live: &Live, camp: Camp) -> bool {
    let mut circles = (live.wilds.glades.iter()).filter(|it| {
        it.dungeon().is_some() || it.site().is_some_and(|site| site.summons.is_some())
    });
    match camp.place.lair() {
        Some(lair) => live.wilds.find(lair).is_none(),
        None => {
            let mut settlements = live
                .wilds
                .numbered()
                .filter(|it| settlement::stance(live, it.0).is_some());
            circles.any(|it| it.encircles(camp.fire.centre()))
                || settlements.any(|it| it.1.cairn.distance_squared(camp.fire) <= SETTLED)
        }
    }
}

/// The miner's camp, unless it is void.
pub fn resurrection_point(live: &Live) -> Option<Camp> {
    live.wilds.vigour.camp.filter(|&camp| !is_void(live, camp))
}

/// Returns where a campfire can be made: the hearth of an empty room in a dungeon, or any dry ground in the Wilds.
fn fire_in_reach(view: View<'_, Mine>) -> Option<TilePos> {
    let terrain = Terrain::here(view);
    if view.state.live().place == Place::Wilds {
        let mut near = reach::ahead(view).chain([reach::underfoot(view)]);
        return near.find(|&at| terrain.is_open(at) && terrain.tile(at) == Tile::Floor);
    }
    let hearths = terrain.features().filter(|it| it.1 == Feature::Hearth);
    reach::nearest(view, hearths.map(|it| it.0)).ok()
}

pub(super) fn make_camp(game: &mut Play<'_>) -> Result<(), Refusal> {
    let live = game.state().live();
    let fire = fire_in_reach(game.view()).ok_or(Refusal::NoCampSite)?;
    let camp = Camp {
        place: live.place,
        fire,
    };
    require(!is_void(live, camp), Refusal::NoCampSite)?;
    require(
        live.place != Place::Wilds || !sway::is_taken(live, fire),
        Refusal::Contested,
    )?;
    require(
        live.wilds.creatures.present.iter().all(|it| !it.is_awake()),
        Refusal::Hunted,
    )?;
    task::begin(
        game,
        Chore::Camping,
        game.state().tuning().wilds.health.camp_seconds.ticks(),
    );
    game.emit(Event::CampMade(camp));
    Ok(())
}

pub(super) fn wake(game: &mut Play<'_>) -> Result<(), Refusal> {
    require(game.state().live().has_fallen(), Refusal::NoChange)?;
    let camp = resurrection_point(game.state().live()).ok_or(Refusal::NoCamp)?;
    let terrain = Terrain::at(game.view(), camp.place);
    let beside = camp
        .fire
        .sides()
        .into_iter()
        .rfind(|&at| terrain.is_open(at));
    game.emit(Event::MinerWoke {
        wounds: full(game.state()) / 2,
        shield_ticks: WAKING_TICKS,
    });
    passage::go(game, camp.place, Some(beside.unwrap_or(camp.fire)));
    Ok(())
}

/// Returns the guild's rescue fee, capped at what the miner has.
pub fn rescue_cost(state: &State<Mine>) -> Cost {
    let fee = u64::from(state.tuning().wilds.health.rescue_fee.get());
    Cost {
        coins: fee.min(state.live().coins),
        ..Cost::default()
    }
}

pub(super) fn call_rescue(game: &mut Play<'_>) -> Result<(), Refusal> {
    require(game.state().live().has_fallen(), Refusal::NoChange)?;
    goods::pay(game, &rescue_cost(game.state()), Sink::Rescue)?;
    game.emit(Event::MinerRescued);
    passage::go_home(game);
    Ok(())
}

/// What the next level costs, if there is one.
pub fn temper_cost(state: &State<Mine>, spoil: Spoil) -> Option<Cost> {
    let level = state
        .live()
        .wilds
        .vigour
        .tempers
        .get(&spoil)
        .copied()
        .unwrap_or(0);
    let count = state
        .tuning()
        .wilds
        .health
        .temper_spoils
        .get(usize::from(level))?;
    Some(Cost::of(Item::Spoil(spoil), count.get(), 0))
}

pub(super) fn temper(game: &mut Play<'_>, spoil: Spoil) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Workshop])?;
    let cost = temper_cost(game.state(), spoil).ok_or(Refusal::NoSuchOffer)?;
    goods::pay(game, &cost, Sink::Upgrade)?;
    let level = game
        .state()
        .live()
        .wilds
        .vigour
        .tempers
        .get(&spoil)
        .map_or(1, |it| it + 1);
    game.emit(Event::Tempered { spoil, level });
    Ok(())
}

pub(crate) fn apply(live: &mut Live, tick: Tick, event: &Event) -> Result<(), Misfit> {
    let is_harm = matches!(event, Event::MinerHurt { .. } | Event::MinerFell);
    Misfit::unless(
        !is_harm || live.place.is_outside(),
        "nothing can hurt the miner there",
    )?;
    let is_rising = matches!(event, Event::MinerWoke { .. } | Event::MinerRescued);
    Misfit::unless(
        live.has_fallen() == is_rising,
        "the miner is not in that state",
    )?;
    let vigour = &mut live.wilds.vigour;
    match *event {
        Event::MinerHurt {
            damage,
            shield_ticks,
            ..
        } => {
            vigour.wounds = vigour.wounds.saturating_add(damage);
            vigour.shielded_until = tick.after(shield_ticks);
        }
        Event::MinerFell => vigour.fell = Some(tick),
        Event::MinerWoke {
            wounds,
            shield_ticks,
        } => {
            (vigour.wounds, vigour.fell, vigour.shielded_until) =
                (wounds, None, tick.after(shield_ticks));
        }
        Event::MinerRescued | Event::MinerHealed => (vigour.wounds, vigour.fell) = (0, None),
        Event::CampMade(camp) => vigour.camp = Some(camp),
        Event::Tempered { spoil, level } => _ = vigour.tempers.insert(spoil, level),
    }
    Ok(())
}
