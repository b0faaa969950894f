//! Spawns and removes the creatures in the miner's place.

use sunstone_engine::{Hundredths, View};

use super::creature::{self, Creature, Event, Role};
use super::glade::Glade;
use crate::content::feature::Feature;
use crate::systems::floor::terrain::Terrain;
use crate::systems::live::Live;
use crate::systems::{Mine, Play};
use crate::values::context::Context;
use crate::values::geometry::TilePos;
use crate::values::place::Place;

/// The creatures' starting tiles, as offsets from a cairn or a stake.
const POSTS: [(i32, i32); 6] = [(-4, 2), (3, 3), (-1, 4), (5, -1), (-5, -1), (1, 5)];

fn appear(game: &mut Play<'_>, context: Context, role: Role, at: TilePos) {
    let (live, combat) = (game.state().live(), &game.state().tuning().wilds.combat);
    let hp = match live.dungeon().filter(|_| role == Role::Monster) {
        Some(dungeon) => combat
            .monster
            .hp
            .get()
            .minus(dungeon.delve.monster_wounds)
            .max(Hundredths(1)),
        None => combat.creature.hp.get(),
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
            posts.extend(
                round()
                    .take(raid.raiders.into())
                    .map(|at| (raid.from.context, Role::Raider, at)),
            );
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
