//! What the pickaxe does outside the gate, to creatures, pillars and sites.

use sunstone_engine::{Hundredths, State, View};

use super::creature::{self, Act, Creature, Event, Role};
use super::{brambles, danger, device, health, monster, raid, rot, settlement, site};
use crate::content::feature::Feature;
use crate::systems::floor::terrain::Terrain;
use crate::systems::miner::movement::Velocity;
use crate::systems::miner::pickaxe;
use crate::systems::miner::tools::{self, Upgrades};
use crate::systems::{Mine, Play};
use crate::values::context::Spoil;
use crate::values::geometry::{Point, TilePos};
use crate::values::item::Gear;
use crate::values::place::Place;

/// A toppled pillar falls on a monster that is this near it.
pub const PILLAR_RADIUS: Hundredths = Hundredths(320);

/// Returns the damage multiplier, which is 1 for an intact pickaxe of tier 1. Higher tiers add
/// little, so that fights stay hard at any depth.
fn strength(state: &State<Mine>) -> Hundredths {
    let (pickaxe, tuning) = (&state.live().pickaxe, state.tuning());
    let sound = pickaxe.facts(tuning).damage.get();
    let share = pickaxe
        .damage(&Upgrades::default(), 1, tuning)
        .scaled(100, sound.0);
    let percent = 100 + (pickaxe.tier.get() - 1) * tuning.wilds.combat.tier_percent.get();
    share.scaled(percent.into(), 100)
}

/// The creature that a swing would strike now.
pub fn quarry<'a>(view: View<'a, Mine>) -> Option<&'a Creature> {
    let live = view.state.live();
    let Velocity(east, south) = Velocity::toward(live.body.facing, Point::PER_TILE * 3 / 4);
    let (miner, terrain) = (live.body.position(view.now), Terrain::here(view));
    let head = miner.offset(east.into(), south.into());
    let girth = |it: &Creature| Hundredths(if it.role.is_a_monster() { 175 } else { 130 });
    let near = live
        .wilds
        .creatures
        .present
        .iter()
        .filter(|it| head.is_within(girth(it), it.position(view.now)))
        .filter(|it| creature::is_in_sight(&terrain, it.position(view.now), miner));
    near.min_by_key(|it| head.distance_squared(it.position(view.now)))
}

/// Applies a swing to a creature, a pillar, a site or brambles, and returns whether it hit one.
pub(crate) fn land(game: &mut Play<'_>, at: TilePos) -> bool {
    let (terrain, live) = (Terrain::here(game.view()), game.state().live());
    let is_pillar = terrain.feature(at) == Some(Feature::Pillar) && !terrain.is_used(at);
    let struck = quarry(game.view()).map(|it| it.id);
    let glade = live
        .wilds
        .numbered()
        .find(|it| live.place == Place::Wilds && it.1.cairn == at);
    let site = glade.and_then(|(number, glade)| {
        Some((
            number,
            glade
                .site()
                .filter(|it| it.summons.is_none() && !live.venture.meteors.contains_key(&number))?,
        ))
    });
    let cut = brambles::in_the_way(game.view(), at);
    if !is_pillar && struck.is_none() && site.is_none() && cut.is_empty() {
        return false;
    }
    let (strength, tuning) = (strength(game.state()), game.state().tuning().clone());
    game.emit(pickaxe::Event::SwingConnected);
    tools::wear(game, tuning.wilds.combat.wear.get());
    match (struck, site) {
        _ if is_pillar => topple(game, at),
        (Some(id), _) => hit(game, id, tuning.wilds.combat.blow.get().times(strength)),
        (None, Some((number, site))) => site::strike(game, number, site, strength),
        (None, None) => brambles::cut(game, cut, strength),
    }
    true
}

fn hit(game: &mut Play<'_>, id: u32, plain: Hundredths) {
    let state = game.state();
    let percent = 100
        + health::temper_percent(state, Spoil::Starshard)
        + danger::carried_percent(state, Gear::Sword);
    let mut damage = plain.scaled(percent.into(), 100);
    if state
        .live()
        .wilds
        .creatures
        .get(id)
        .is_some_and(|it| monster::is_guarded(state, it))
    {
        damage = damage.scaled(
            danger::figure(state, |it| it.guarded_percent.get()).into(),
            100,
        );
        game.emit(monster::Event::BlowGlanced { id });
    }
    strike(game, id, damage);
}

fn topple(game: &mut Play<'_>, at: TilePos) {
    game.emit(device::Event::PillarToppled { at });
    let (state, tuning) = (game.state(), game.state().tuning().clone());
    let is_under = |it: &&Creature| {
        it.position(game.now())
            .is_within(PILLAR_RADIUS, at.centre())
    };
    if let Some(monster) = state.live().wilds.creatures.monster().filter(is_under) {
        let (id, combat) = (monster.id, &tuning.wilds.combat);
        let damage =
            monster::full_hp(state, monster).scaled(combat.pillar_percent.get().into(), 100);
        strike(game, id, damage);
        creature::hold(game, id, Act::Dazed, combat.monster.daze_seconds.ticks());
    }
}

/// Damages a creature, which dazes it and cancels its attack. A monster is not dazed, and only wakes.
pub(super) fn strike(game: &mut Play<'_>, id: u32, damage: Hundredths) {
    let Some(creature) = game.state().live().wilds.creatures.get(id).cloned() else {
        return;
    };
    let (damage, at) = (
        damage.max(Hundredths(1)),
        creature.position(game.now()).tile(),
    );
    let Creature { context, role, .. } = creature;
    let (hp_left, phase) = (
        creature.hp.minus(damage),
        monster::phase(game.state(), &creature),
    );
    game.emit(Event::CreatureStruck {
        id,
        at,
        damage,
        hp_left,
    });
    if hp_left > Hundredths::ZERO {
        let daze_ticks = game
            .state()
            .tuning()
            .wilds
            .combat
            .creature
            .daze_seconds
            .ticks();
        return match role {
            Role::Monster | Role::Young(_) => {
                if !creature.is_awake() {
                    creature::startle(game, id);
                }
                monster::feel(game, id, phase);
            }
            _ => creature::hold(game, id, Act::Dazed, daze_ticks),
        };
    }
    game.emit(Event::CreatureBeaten {
        id,
        context,
        role,
        at,
    });
    match (role, game.state().live().place.lair()) {
        (Role::Monster, Some(lair)) => rot::defeat(game, lair, false),
        (Role::Raider, _) => raid::beat_one(game),
        (Role::Young(glade), _) => site::beat_its_monster(game, glade, at),
        (Role::Defender(glade), _) => settlement::beat_one(game, glade),
        _ => {}
    }
}
