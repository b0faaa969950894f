//! Spawns and removes the creatures in the miner's place.

use sunstone_engine::{Hundredths, View};

use super::creature::{self, Creature, Event, Role};
use super::glade::Glade;
use super::settlement::{self, Stance};
use super::{danger, journey};
use crate::content::feature::Feature;
use crate::systems::floor::terrain::Terrain;
use crate::systems::live::Live;
use crate::systems::{Mine, Play};
use crate::values::context::Context;
use crate::values::geometry::TilePos;
use crate::values::place::Place;

/// The creatures' starting tiles, as offsets from a cairn or a stake.
const POSTS: [(i32, i32); 6] = [(-4, 2), (3, 3), (-1, 4), (5, -1), (-5, -1), (1, 5)];
/// A dungeon sends out one more wanderer at each of these.
const WANDERER_CULTURES: [u32; 2] = [1, 8];

fn appear(game: &mut Play<'_>, context: Context, role: Role, at: TilePos) -> u32 {
    let (live, full) = (game.state().live(), danger::full_hp(game.state(), role));
    let hp = match live.dungeon().filter(|_| role == Role::Monster) {
        Some(dungeon) => full.minus(dungeon.delve.monster_wounds).max(Hundredths(1)),
        None => full.max(Hundredths(1)),
    };
    let (id, to) = (
        live.wilds.creatures.appeared.wrapping_add(1),
        creature::beat(game.view(), role, at),
    );
    game.emit(Event::CreatureAppeared {
        id,
        context,
        role,
        at,
        to,
        hp,
    });
    let creature = game.state().live().wilds.creatures.get(id);
    if let Some((act, to, ticks)) =
        creature.and_then(|it| journey::go_on(game.view(), it, &mut creature::dice(game.state())))
    {
        game.emit(Event::CreatureActed { id, act, to, ticks });
    }
    id
}

/// Two of a monster's creatures come to its side.
pub(super) fn call_for_help(game: &mut Play<'_>, monster: &Creature) {
    let terrain = Terrain::here(game.view());
    let spots =
        [(-3, 0), (3, 0), (0, -3), (0, 3)].map(|(east, south)| monster.home.offset(east, south));
    for at in Vec::from_iter(spots.into_iter().filter(|&at| terrain.is_open(at)).take(2)) {
        let id = appear(game, monster.context, Role::Helper, at);
        creature::startle(game, id);
    }
}

/// Where the monster of a nest lies, and where that of a meteor has its throne.
pub fn young_seat(glade: &Glade) -> TilePos {
    glade.cairn.offset(-3, -1)
}

/// Returns the creatures that a glade has outside a classic game.
fn dangers_of(live: &Live, number: u8, glade: &Glade) -> Vec<(Context, Role, TilePos)> {
    let mut posts = Vec::new();
    match glade
        .site()
        .filter(|it| it.summons.is_none())
        .map(|it| it.context)
    {
        Some(context @ (Context::Nest | Context::Meteor)) => {
            posts.push((context, Role::Young(number), young_seat(glade)))
        }
        Some(context) if settlement::stance(live, number) == Some(Stance::Opposed) => {
            let defenders = POSTS.into_iter().take(settlement::DEFENDERS);
            posts.extend(defenders.map(|(east, south)| {
                (
                    context,
                    Role::Defender(number),
                    glade.cairn.offset(east, south),
                )
            }));
        }
        _ => {}
    }
    if let Some(dungeon) = glade.thriving() {
        let wanderers = (1..)
            .zip(WANDERER_CULTURES)
            .filter(|it| dungeon.culture >= it.1);
        posts.extend(wanderers.map(|(south, _)| {
            (
                dungeon.lair.context,
                Role::Wanderer(number),
                glade.cairn.offset(0, south),
            )
        }));
    }
    posts
}

/// Returns the creatures that belong in the miner's place, each with its starting tile.
fn posts(view: View<'_, Mine>) -> Vec<(Context, Role, TilePos)> {
    let (live, terrain) = (view.state.live(), Terrain::here(view));
    let mut posts = Vec::new();
    if let Some(dungeon) = live.dungeon().filter(|it| it.is_thriving()) {
        posts.extend(
            terrain
                .features()
                .filter_map(|(at, feature)| match feature {
                    Feature::Post => Some((dungeon.lair.context, Role::Guard, at)),
                    Feature::Throne => Some((dungeon.lair.context, Role::Monster, at)),
                    _ => None,
                }),
        );
    }
    for (number, glade) in live.wilds.numbered().filter(|_| live.place == Place::Wilds) {
        let round = || {
            POSTS
                .into_iter()
                .map(|(east, south)| glade.cairn.offset(east, south))
        };
        if let Some(dungeon) = glade.thriving() {
            let count = (1 + dungeon.culture / 4).min(4) as usize;
            posts.extend(
                round()
                    .take(count)
                    .map(|at| (dungeon.lair.context, Role::Roamer(number), at)),
            );
        }
        if let Some(raid) = live
            .wilds
            .raid
            .filter(|it| it.glade == number && it.ends.is_some())
        {
            // They set out from their dungeon, unless they have had time to get here.
            let is_early = raid.ends.is_some_and(|it| {
                it.since(view.now) > view.state.tuning().wilds.sway.raid_seconds.ticks()
            });
            let home = live
                .wilds
                .find(raid.from)
                .filter(|_| is_early && journey::travels(view.state, Role::Raider));
            let from = home.map_or(glade.cairn, |it| live.wilds.glade(it.0).cairn);
            let raiders = POSTS.into_iter().take(raid.raiders.into());
            posts.extend(
                raiders.map(|(east, south)| {
                    (raid.from.context, Role::Raider, from.offset(east, south))
                }),
            );
        }
        if danger::tuning(view.state).is_some() {
            posts.extend(dangers_of(live, number, &glade));
        }
    }
    posts
}

fn send_away(game: &mut Play<'_>, is_to_go: impl Fn(&Live, &Creature) -> bool) {
    let live = game.state().live();
    let present = live.wilds.creatures.present.iter();
    let leaving: Vec<_> = present
        .filter(|it| is_to_go(live, it))
        .map(|it| Event::CreatureLeft {
            id: it.id,
            context: it.context,
            at: it.position(game.now()).tile(),
        })
        .collect();
    leaving.into_iter().for_each(|event| game.emit(event));
}

/// Removes the creatures in a glade's circle, so that none is trapped in the new building.
pub(super) fn clear_circle(game: &mut Play<'_>, glade: &Glade) {
    let now = game.now();
    send_away(game, |_, it| {
        glade.encircles(it.position(now)) || glade.encircles(it.to.centre())
    });
}

/// Removes creatures whose role is no longer needed, and spawns others until each role has its number.
pub(super) fn here(game: &mut Play<'_>) {
    if game.state().live().place == Place::Wilds {
        settlement::update(game);
    }
    let posts = posts(game.view());
    let wanted = |role: Role| posts.iter().filter(|post| post.1 == role).count();
    send_away(game, |live, it| {
        let defends_a_site =
            matches!(it.role, Role::Roamer(glade) if live.wilds.glade(glade).site().is_some());
        !defends_a_site && wanted(it.role) == 0
    });
    for &(context, role, at) in &posts {
        let present = game.state().live().wilds.creatures.present.iter();
        let homes: Vec<_> = present
            .filter(|it| it.role == role)
            .map(|it| it.home)
            .collect();
        if homes.len() < wanted(role) && !homes.contains(&at) {
            appear(game, context, role, at);
        }
    }
}

/// Updates the creatures only if the miner is in the Wilds, so that a dungeon's beaten guards do not respawn.
pub(super) fn in_the_wilds(game: &mut Play<'_>) {
    if game.state().live().place == Place::Wilds {
        here(game);
    }
}

/// May spawn a defender for a nest or a camp that was struck, if it has none already.
pub(super) fn rouse_defender(game: &mut Play<'_>, glade: u8, context: Context) {
    let (wilds, role) = (&game.state().live().wilds, Role::Roamer(glade));
    let Some(site) = wilds.glade(glade).site() else {
        return;
    };
    let mut dice = game
        .state()
        .seed()
        .dice("defender", &[glade.into(), site.ripens.0]);
    if wilds.creatures.present.iter().all(|it| it.role != role) && dice.chance(40) {
        let (east, south) = POSTS[dice.below(3) as usize];
        appear(
            game,
            context,
            role,
            wilds.glade(glade).cairn.offset(east, south),
        );
    }
}
