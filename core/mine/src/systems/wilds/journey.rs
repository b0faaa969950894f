//! Creatures that travel across the Wilds: wanderers from glade to glade, and raiders from their dungeon to a claim. A stretch of
//! the way is one event.

use sunstone_engine::{Dice, State, View};

use super::creature::{Act, BEAT_TICKS, Creature, Role};
use super::danger;
use crate::content::scenery::Dressing;
use crate::systems::Mine;
use crate::systems::floor::terrain::Terrain;
use crate::values::geometry::TilePos;

/// A raider that is this near its claim's stone has arrived. It is a squared distance, in tiles.
const ARRIVED: i32 = 20;

pub(super) fn travels(state: &State<Mine>, role: Role) -> bool {
    matches!(role, Role::Wanderer(_) | Role::Raider) && danger::tuning(state).is_some()
}

/// The tile in front of a glade's stone, which no building or tent covers.
pub(super) fn doorstep(cairn: TilePos) -> TilePos {
    cairn.offset(0, 3)
}

/// Returns a shortest walk, which keeps to a trail where that is no longer.
pub(super) fn way(terrain: &Terrain<'_>, from: TilePos, goal: TilePos) -> Vec<TilePos> {
    let steps = terrain.floor.tiles.reach(goal, |at| terrain.is_open(at));
    let nearer = |at: &TilePos| {
        let closer = at.sides().into_iter().filter(|&it| {
            steps.reaches(it) && steps.to(*at).is_none_or(|here| steps.to(it) < Some(here))
        });
        closer.min_by_key(|it| {
            (
                terrain.floor.dressing.get(it) != Some(&Dressing::Cobbles),
                it.distance_squared(goal),
            )
        })
    };
    std::iter::successors(Some(from), nearer).skip(1).collect()
}

/// Returns the next stretch of a creature's journey, where it ends and how long it takes, or `None` if it is to stay.
pub(super) fn go_on(
    view: View<'_, Mine>,
    creature: &Creature,
    dice: &mut Dice,
) -> Option<(Act, TilePos, u32)> {
    let (wilds, here) = (&view.state.live().wilds, creature.position(view.now).tile());
    let goal = match (creature.role, &creature.act) {
        (role, _) if !travels(view.state, role) => return None,
        (Role::Raider, _) => Some(wilds.glade(wilds.raid?.glade).cairn)
            .filter(|it| it.distance_squared(here) > ARRIVED)
            .map(doorstep)?,
        (_, &Act::Travelling { goal, .. }) if goal != here => goal,
        _ => {
            let others: Vec<_> = wilds
                .glades
                .iter()
                .map(|it| doorstep(it.cairn))
                .filter(|&it| it != here)
                .collect();
            *dice.pick(&others)?
        }
    };
    // A stretch ends within the time that perils are foreseen for.
    let step_ticks = view
        .state
        .tuning()
        .wilds
        .combat
        .creature
        .step_seconds
        .ticks();
    let mut path = way(&Terrain::here(view), here, goal);
    path.truncate((BEAT_TICKS / step_ticks).max(1) as usize);
    let (to, ticks) = (*path.last()?, path.len() as u32 * step_ticks);
    Some((Act::Travelling { path, goal }, to, ticks))
}
