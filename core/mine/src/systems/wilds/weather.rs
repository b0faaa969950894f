//! What the weather does in the Wilds: murk hides, stars fall, rain makes mud, and ash enrages. A respirator keeps off murk and ash.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Misfit, State, Tick};

use super::danger;
use super::health::{self, Harm};
use crate::content::scenery::Dressing;
use crate::systems::floor::terrain::Terrain;
use crate::systems::live::Live;
use crate::systems::miner::goods::{self, Holder, Source};
use crate::systems::miner::reach;
use crate::systems::{Mine, Play, Timer};
use crate::values::context::{Context, Spoil};
use crate::values::geometry::TilePos;
use crate::values::item::{Gear, Item};
use crate::values::place::Place;

/// How long a star's tiles are marked.
pub const STAR_TICKS: u32 = 100;
const SHARD_PERCENT: u32 = 30;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sky {
    /// Where the star that is falling will land.
    pub star: Option<TilePos>,
    /// When the last was sighted, and how many have been, which seeds the next.
    pub sighted: Tick,
    pub stars: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    StarSighted { at: TilePos },
    StarLanded { at: TilePos },
}

/// The context whose weather the miner is out in, if it changes play.
pub fn felt(state: &State<Mine>) -> Option<Context> {
    let live = state.live();
    live.wilds
        .sway
        .weather
        .filter(|_| live.place == Place::Wilds && danger::tuning(state).is_some())
}

/// As `felt`, for what a respirator keeps off.
pub fn breathed(state: &State<Mine>) -> Option<Context> {
    felt(state).filter(|_| danger::best(state, Gear::Respirator).is_none())
}

/// The share of their usual range at which creatures notice the miner.
pub(super) fn notice_percent(state: &State<Mine>) -> u32 {
    match felt(state) {
        Some(Context::Nest) => danger::figure(state, |it| it.murk_percent.get()),
        _ => 100,
    }
}

fn ash_percent(state: &State<Mine>, weather: Option<Context>) -> u32 {
    danger::figure(state, |it| it.ash_percent.get()) * u32::from(weather == Some(Context::Camp))
}

pub(super) fn ash_harm_percent(state: &State<Mine>) -> u32 {
    ash_percent(state, breathed(state))
}

pub(super) fn ash_bounty_percent(state: &State<Mine>) -> u32 {
    ash_percent(state, felt(state))
}

/// In rain, all but a trail and its verges is mud.
pub fn is_mud(state: &State<Mine>, terrain: &Terrain<'_>, at: TilePos) -> bool {
    let is_trail = |it: &TilePos| terrain.floor.dressing.get(it) == Some(&Dressing::Cobbles);
    felt(state) == Some(Context::Growth) && !is_trail(&at) && !at.sides().iter().any(is_trail)
}

/// A star strikes its own tile and the four beside it.
pub fn struck_by(star: TilePos) -> Vec<TilePos> {
    star.sides().into_iter().chain([star]).collect()
}

pub(super) fn deadline(state: &State<Mine>) -> Option<(Tick, Timer)> {
    let (live, sky) = (state.live(), state.live().venture.sky);
    let next = || {
        sky.sighted
            .max(live.arrived)
            .after(danger::figure(state, |it| it.star_seconds.ticks()))
    };
    let due = match sky.star {
        Some(_) => sky.sighted.after(STAR_TICKS),
        None => (felt(state) == Some(Context::Meteor) && !live.has_fallen()).then(next)?,
    };
    Some((due, Timer::StarFalls))
}

/// Sights a star near the miner, or lands the one that was sighted. Some leave a shard.
pub(crate) fn star(game: &mut Play<'_>) {
    let (state, miner) = (game.state(), reach::underfoot(game.view()));
    let sky = state.live().venture.sky;
    let mut dice = state
        .seed()
        .dice("star", &[sky.stars.into(), sky.star.is_some().into()]);
    let Some(at) = sky.star else {
        let terrain = Terrain::here(game.view());
        let near: Vec<_> = miner.square(3).filter(|&it| terrain.is_open(it)).collect();
        let at = dice.pick(&near).copied().unwrap_or(miner);
        return game.emit(Event::StarSighted { at });
    };
    let damage = state.tuning().wilds.combat.trap_damage.get();
    game.emit(Event::StarLanded { at });
    if dice.chance(SHARD_PERCENT) {
        let into = Holder::ground(Place::Wilds, at);
        game.emit(goods::Event::ItemsGained {
            item: Item::Spoil(Spoil::Starshard),
            count: 1,
            source: Source::Site(at),
            into,
        });
    }
    if struck_by(at).contains(&miner) {
        health::hurt(game, damage, Harm::Meteor);
    }
}

pub(crate) fn apply(live: &mut Live, tick: Tick, event: &Event) -> Result<(), Misfit> {
    let sky = &mut live.venture.sky;
    let fits = match *event {
        Event::StarSighted { at } => {
            (sky.sighted, sky.stars) = (tick, sky.stars.wrapping_add(1));
            sky.star.replace(at).is_none()
        }
        Event::StarLanded { at } => sky.star.take() == Some(at),
    };
    Misfit::unless(
        fits && live.place == Place::Wilds,
        "no such star is falling",
    )
}
