//! The bots in a fight: they leave the tiles under attack first, and then swing whenever there is time.

use sunstone_engine::{Turn, View};

use super::Route;
use super::errand::head;
use crate::systems::Mine;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::Input;
use crate::systems::miner::reach;
use crate::systems::wilds::blow;
use crate::systems::wilds::creature::{Act, Creature, Role};

/// It swings at a monster only if at least this much of the monster's current act is left.
const OPENING_TICKS: u32 = 14;

/// Returns the bot's turn in a fight, or `None` if no creature is after the miner.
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

    // Now and then it accepts a hit to land its own, or the two could dodge each other forever.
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
