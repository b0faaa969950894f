//! What a creature does when its act ends: lands an attack, winds one up, chases, travels on or calms down.

use sunstone_engine::View;

use super::creature::{Act, Creature, Event, Role, beat, dice, is_in_sight};
use super::health::{self, Harm};
use super::{attack, danger, journey, monster};
use crate::systems::floor::terrain::Terrain;
use crate::systems::miner::reach;
use crate::systems::{Mine, Play};
use crate::values::geometry::TilePos;

const LONGEST_CHASE: u16 = 16;

/// Runs when a creature's act ends: lands the attack that it wound up, or else picks its next act.
pub(crate) fn act(game: &mut Play<'_>, id: u32) {
    let Some(creature) = game.state().live().wilds.creatures.get(id).cloned() else {
        return;
    };
    if matches!(creature.act, Act::Attacking { .. }) {
        return monster::land(game, &creature);
    }
    let Act::WindingUp { tiles, lands } = creature.act else {
        let (act, to, ticks) = decide(game.view(), &creature);
        return game.emit(Event::CreatureActed { id, act, to, ticks });
    };
    let tuning = game.state().tuning().clone();
    let (facts, is_hit) = (
        tuning.wilds.combat.of(creature.role),
        tiles.contains(&reach::underfoot(game.view())),
    );
    game.emit(Event::AttackLanded {
        context: creature.context,
        role: creature.role,
        tiles,
    });
    game.emit(Event::CreatureActed {
        id,
        act: Act::Recovering,
        to: lands,
        ticks: facts.recovery_seconds.ticks(),
    });
    if is_hit {
        let by = if creature.role == Role::Monster {
            Harm::Monster
        } else {
            Harm::Creature
        };
        health::hurt(game, danger::damage(game.state(), creature.role), by);
    }
}

fn decide(view: View<'_, Mine>, creature: &Creature) -> (Act, TilePos, u32) {
    let (live, terrain, here) = (view.state.live(), Terrain::here(view), creature.to);
    let (miner, facts) = (
        live.body.position(view.now),
        view.state.tuning().wilds.combat.of(creature.role),
    );
    let calm = || {
        journey::go_on(view, creature, &mut dice(view.state))
            .unwrap_or_else(|| (Act::Pacing, beat(view, creature.role, here), 0))
    };
    if !creature.is_awake()
        || live.has_fallen()
        || !creature.would_chase(view.state, here.centre(), miner)
    {
        return calm();
    }
    let has_runs = creature.role.is_a_monster() && danger::tuning(view.state).is_some();
    let attack = is_in_sight(&terrain, here.centre(), miner).then(|| match has_runs {
        true => monster::choose(view, creature, &mut dice(view.state)),
        false => attack::choose(creature, miner.tile(), &terrain, &mut dice(view.state))
            .map(|it| (it, facts.warning_seconds.ticks())),
    });
    match attack.flatten() {
        Some((attack, ticks)) => return (attack, here, ticks.max(1)),
        None if has_runs && !monster::can_walk(creature) => {
            return (Act::Stepping, here, facts.step_seconds.ticks());
        }
        None => {}
    }
    let to_miner = terrain
        .floor
        .tiles
        .spread([miner.tile()], LONGEST_CHASE, |at| terrain.is_open(at));
    let is_taken = |at: TilePos| {
        live.wilds
            .creatures
            .present
            .iter()
            .any(|it| it.is_awake() && it.to == at)
    };
    let nearer = here
        .sides()
        .into_iter()
        .filter_map(|at| Some((to_miner.to(at)?, at.distance_squared(miner.tile()), at)));
    let nearer: Vec<_> = nearer
        .filter(|it| to_miner.to(here).is_none_or(|steps| it.0 < steps))
        .collect();
    match nearer.iter().filter(|it| !is_taken(it.2)).min() {
        Some(&(.., at)) => (Act::Stepping, at, facts.step_seconds.ticks()),
        None if nearer.is_empty() => calm(),
        None => (Act::Stepping, here, facts.step_seconds.ticks()),
    }
}
