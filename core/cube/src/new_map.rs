//! Moving a game to another version of the map.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use sunstone_engine::Misfit;

use crate::body::{self, Pose};
use crate::geometry::{EDGE, Spot};
use crate::items::{self, Whereabouts};
use crate::world::{CUBES, World};
use crate::{Live, Play};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// Where the player and the Item Cubes are on the new map.
    MapChanged {
        at: Spot,
        cubes: Box<[Whereabouts; CUBES]>,
    },
}

pub fn apply(live: &mut Live, Event::MapChanged { at, cubes }: &Event) -> Result<(), Misfit> {
    Misfit::unless(at.is_in_world(), "that is no place in the world")?;
    (live.standing.at, live.cubes) = (*at, **cubes);
    Ok(())
}

/// Returns the nearest plain, dry ground that can be rolled to and is not `taken`.
fn nearest(world: &World, from: Spot, taken: &BTreeSet<Spot>) -> Spot {
    let is_free = |it: &&Spot| items::is_plain(world, **it) && !it.is_wet() && !taken.contains(it);
    let apart = |it: &&Spot| {
        it.square().distance(from.square()) * u32::from(EDGE.cast_unsigned())
            + 2 * u32::from(it.z.abs_diff(from.z))
    };
    let free = world.reachable().iter().filter(is_free);
    free.min_by_key(apart).copied().unwrap_or(world.start)
}

/// Moves whatever the new map has no place for. A cube at its old home goes to its new one.
pub(crate) fn settle(game: &mut Play<'_>) {
    let (state, live) = (game.state(), game.state().live());
    let [.., before, after] = state.editions() else {
        return;
    };
    if before.tuning.map == after.tuning.map {
        return;
    }
    let (old, new) = (World::numbered(before.tuning.map.get()), World::of(state));
    let mut cubes = live.cubes;
    let place = |it: &Whereabouts| match *it {
        Whereabouts::Lying(at) => Some(at),
        Whereabouts::Carried { unsaved_from, .. } => unsaved_from,
        Whereabouts::Deposited(_) => None,
    };
    let mut taken: BTreeSet<_> = cubes.iter().filter_map(place).collect();
    for (number, cube) in cubes.iter_mut().enumerate() {
        let (Whereabouts::Lying(at)
        | Whereabouts::Carried {
            unsaved_from: Some(at),
            ..
        }) = cube
        else {
            continue;
        };
        if *at == old.homes[number] {
            *at = new.homes[number];
        } else if !(items::is_plain(new, *at) && new.reachable().contains(at)) {
            *at = nearest(new, *at, &taken);
            taken.insert(*at);
        }
    }

    let (here, pose) = (live.standing.at, live.pose);
    let has_changed = |at: Spot| old.column(at.square()) != new.column(at.square());
    let is_cut_off = old.reachable().contains(&here) && !new.reachable().contains(&here);
    let is_moved = !pose.is_dead()
        && (is_cut_off || (has_changed(here) && live.standing.works.footing(new, here).is_none()));
    let at = if is_moved {
        nearest(new, here, &BTreeSet::new())
    } else {
        here
    };
    game.emit(Event::MapChanged {
        at,
        cubes: Box::new(cubes),
    });
    // A talk ends too, since the new map's people have other pages.
    if is_moved || matches!(pose, Pose::Talking(_)) {
        body::breathe(game);
        body::carry_on(game);
    }
}
