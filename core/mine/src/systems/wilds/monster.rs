//! A monster's fight outside a classic game. It keeps its guard up, makes runs of attacks, and is open only when the last of
//! a run has missed. At two thirds and one third of its hit points it roars, and its runs grow longer and quicker.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Dice, Hundredths, State, View};

use super::creature::{self, Act, Creature, Role};
use super::health::{self, Harm};
use super::pattern::{self, Attack, NEAR, REACH};
use super::{danger, spawning};
use crate::systems::floor::terrain::Terrain;
use crate::systems::miner::reach;
use crate::systems::{Mine, Play};
use crate::values::context::Context;
use crate::values::geometry::TilePos;
use crate::values::item::Gear;

/// How long the warnings of each phase are.
const WARNING_PERCENTS: [u32; 3] = [100, 93, 86];
/// The chance that a monster which can walk attacks from afar in place of a step.
const FAR_PERCENT: u32 = 40;
const ROAR_TICKS: u32 = 70;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The blow that follows met its guard.
    BlowGlanced { id: u32 },
    /// Phases are counted from 0.
    PhaseBegan { id: u32, phase: u8 },
}

/// A creature's hit points when it was unhurt. A dungeon's monster keeps those that it woke with.
pub fn full_hp(state: &State<Mine>, creature: &Creature) -> Hundredths {
    match state
        .live()
        .dungeon()
        .filter(|_| creature.role == Role::Monster && danger::tuning(state).is_some())
    {
        Some(dungeon) => creature.hp.plus(dungeon.delve.monster_wounds),
        None => danger::full_hp(state, creature.role),
    }
}

/// A young monster has only the first two.
pub fn phase(state: &State<Mine>, creature: &Creature) -> u8 {
    let (full, hp) = (full_hp(state, creature), creature.hp);
    match creature.role {
        Role::Monster => (1..=2)
            .filter(|&thirds| hp.scaled(3, 1) <= full.scaled(thirds, 1))
            .count() as u8,
        _ => u8::from(hp.scaled(2, 1) <= full),
    }
}

/// Whether its guard turns a blow aside.
pub fn is_guarded(state: &State<Mine>, creature: &Creature) -> bool {
    creature.role.is_a_monster()
        && danger::tuning(state).is_some()
        && !matches!(creature.act, Act::Open | Act::Dazed)
}

/// The Throned Star never leaves its throne.
pub(super) fn can_walk(creature: &Creature) -> bool {
    creature.context != Context::Meteor
}

fn wind_up(
    view: View<'_, Mine>,
    creature: &Creature,
    run: &[Attack],
    dice: &mut Dice,
) -> Option<(Act, u32)> {
    let (&attack, then) = run.split_first()?;
    let (terrain, here, miner) = (Terrain::here(view), creature.to, reach::underfoot(view));
    let covers = attack.covers(here, miner, dice);
    let is_marked = |&at: &TilePos| {
        here.distance_squared(at) <= REACH.pow(2) && terrain.is_open(at) && covers(at)
    };
    let tiles = here.square(REACH).filter(is_marked).collect();
    let can_pounce = attack.is_a_pounce()
        && terrain.is_open(miner)
        && creature::is_in_sight(&terrain, here.centre(), miner.centre());
    let warning = view
        .state
        .tuning()
        .wilds
        .combat
        .monster
        .warning_seconds
        .ticks();
    let ticks = warning * WARNING_PERCENTS[usize::from(phase(view.state, creature))] / 100;
    Some((
        Act::Attacking {
            attack,
            tiles,
            lands: if can_pounce { miner } else { here },
            then: then.to_vec(),
        },
        ticks,
    ))
}

/// Begins a run of attacks, unless it would rather come nearer.
pub(super) fn choose(
    view: View<'_, Mine>,
    creature: &Creature,
    dice: &mut Dice,
) -> Option<(Act, u32)> {
    let apart = creature.to.distance_squared(reach::underfoot(view));
    let is_keen = apart <= NEAR
        || (apart <= REACH.pow(2) && (!can_walk(creature) || dice.chance(FAR_PERCENT)));
    let runs = pattern::runs(creature.context, phase(view.state, creature)).iter();
    let fitting: Vec<_> = runs
        .filter(|run| is_keen && (apart <= NEAR || !run[0].is_short()))
        .collect();
    wind_up(view, creature, dice.pick(&fitting)?, dice)
}

/// Lands the attack that a monster has wound up, and goes on to the next of its run, to its guard or to an opening.
pub(super) fn land(game: &mut Play<'_>, creature: &Creature) {
    let Act::Attacking {
        attack,
        tiles,
        lands,
        then,
    } = creature.act.clone()
    else {
        return;
    };
    let (
        state,
        &Creature {
            id, context, role, ..
        },
    ) = (game.state(), creature);
    let is_in_the_air = state.live().venture.lands.is_some();
    let is_hit =
        tiles.contains(&reach::underfoot(game.view())) && !(attack.is_low() && is_in_the_air);
    let landed = Creature {
        to: lands,
        ..creature.clone()
    };
    let opening = danger::figure(state, |it| it.opening_seconds.ticks())
        * (100 + danger::carried_percent(state, Gear::Trinket))
        / 100;
    let (act, ticks) = match wind_up(game.view(), &landed, &then, &mut creature::dice(state)) {
        Some(next) => next,
        None if is_hit => (
            Act::Recovering,
            state.tuning().wilds.combat.monster.recovery_seconds.ticks() / 2,
        ),
        None => (Act::Open, opening),
    };
    let damage = danger::damage(state, role);
    game.emit(creature::Event::AttackLanded {
        context,
        role,
        tiles,
    });
    game.emit(creature::Event::CreatureActed {
        id,
        act,
        to: lands,
        ticks: ticks.max(1),
    });
    if is_hit {
        health::hurt(game, damage, Harm::Monster);
    }
}

/// After a wound: if it has begun a new phase, the monster roars, and the Broodmother and the Warlord call for help.
pub(super) fn feel(game: &mut Play<'_>, id: u32, before: u8) {
    let state = game.state();
    let Some(creature) = state
        .live()
        .wilds
        .creatures
        .get(id)
        .filter(|_| danger::tuning(state).is_some())
        .cloned()
    else {
        return;
    };
    let phase = phase(state, &creature);
    if phase > before {
        game.emit(Event::PhaseBegan { id, phase });
        // An offering wounds it from afar.
        if creature.to.distance_squared(reach::underfoot(game.view())) <= REACH.pow(2) {
            creature::hold(game, id, Act::Roaring, ROAR_TICKS);
            if creature.role == Role::Monster
                && matches!(creature.context, Context::Nest | Context::Camp)
            {
                spawning::call_for_help(game, &creature);
            }
        }
    }
}
