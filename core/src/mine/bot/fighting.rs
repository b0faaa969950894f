//! The bots in a fight: out of the marked tiles first, and then a blow whenever there is time for one.

use super::Route;
use super::errand::head;
use crate::mine::floor::terrain::Terrain;
use crate::mine::input::Input;
use crate::mine::wilds::blow;
use crate::mine::wilds::creature::{Act, Creature, Role};
use crate::mine::{Mine, reach};
use crate::{Turn, View};

/// A swing at a monster is begun only if this much of its rest is left.
const OPENING_TICKS: u32 = 14;

/// Nothing, if nothing is after the miner.
pub fn turn(view: View<'_, Mine>) -> Option<Turn<Mine>> {
    let (live, here) = (view.state.live(), reach::underfoot(view));
    let awake = || {
        live.wilds
            .creatures
            .present
            .iter()
            .filter(|it| it.is_awake())
    };
    let foe = awake().min_by_key(|it| it.to.distance_squared(here))?;
    let is_marked = |at| {
        awake().any(|it| matches!(&it.act, Act::WindingUp { tiles, .. } if tiles.contains(&at)))
    };
    let terrain = Terrain::here(view);
    let toward = |goals: Vec<_>| {
        Route::near(&terrain, goals, here)
            .steer(view)
            .map(|it| it.0)
    };

    // Now and then it takes a creature's blow to land its own, or the two could dance for ever.
    let is_bold = foe.role != Role::Monster && (live.wilds.creatures.acts / 16).is_multiple_of(4);
    let has_time = |it: &Creature| {
        is_bold
            || match it.act {
                Act::WindingUp { .. } => {
                    it.role != Role::Monster && it.ends().since(view.now) > 2 * OPENING_TICKS
                }
                _ => it.role != Role::Monster || it.ends().since(view.now) >= OPENING_TICKS,
            }
    };
    if blow::quarry(view).is_some_and(has_time) && view.would_refuse(&Input::Swing).is_none() {
        return Some(Turn {
            input: Some(Input::Swing),
            wait_ticks: 1,
        });
    }
    let heading = match () {
        () if is_bold => toward(vec![foe.to]),
        () if is_marked(here) => toward(here.square(3).filter(|&at| !is_marked(at)).collect()),
        () if matches!(foe.act, Act::WindingUp { .. }) => None,
        () => toward(vec![foe.to]),
    };
    Some(head(view, heading))
}
