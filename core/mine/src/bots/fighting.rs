//! The bots in a fight: they leave the tiles under attack first, and then swing whenever there is time.

use sunstone_engine::{Turn, View};

use super::Route;
use super::errand::head;
use crate::systems::Mine;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::Input;
use crate::systems::miner::reach;
use crate::systems::wilds::creature::{Act, Creature, Role};
use crate::systems::wilds::{WildsInput, blow, jump, monster};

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
    if awake().any(|it| it.role.is_a_monster()) && !view.state.tuning().is_classic() {
        return Some(duel(view, &Vec::from_iter(awake())));
    }
    let foe = awake().min_by_key(|it| it.to.distance_squared(here))?;
    let is_marked = |at| awake().any(|it| it.act.marked().contains(&at));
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

/// Against a monster that guards: it steps off marked tiles, jumps what is low, and strikes only what is open.
fn duel(view: View<'_, Mine>, foes: &[&Creature]) -> Turn<Mine> {
    let (terrain, here) = (Terrain::here(view), reach::underfoot(view));
    let act = |input| Turn {
        input: Some(input),
        wait_ticks: 1,
    };
    let toward = |goals: Vec<_>| {
        Route::near(&terrain, goals, here)
            .steer(view)
            .map(|it| it.0)
    };
    let can = |input| view.would_refuse(&input).is_none();
    let is_marked = |at| {
        foes.iter()
            .any(|it| !it.act.is_low() && it.act.marked().contains(&at))
    };
    let threat = foes
        .iter()
        .find(|it| it.role.is_a_monster() && !it.act.marked().is_empty());
    let is_due = |it: &&&Creature| {
        it.act.is_low() && it.ends().since(view.now) <= u32::from(jump::TICKS) / 2
    };
    if foes.iter().any(|it| is_due(&it)) && can(Input::Wilds(WildsInput::Jump)) {
        return act(Input::Wilds(WildsInput::Jump));
    }
    // A swing holds it still, so it swings only if the next attack can be left after that, or will miss as it is.
    let has_time = |it: &&Creature| match it.act {
        _ if !it.role.is_a_monster() => true,
        Act::Attacking { ref tiles, .. } if !tiles.contains(&here) => {
            it.ends().since(view.now) >= 2 * OPENING_TICKS
        }
        Act::Attacking { .. } => false,
        _ => it.ends().since(view.now) >= 2 * OPENING_TICKS,
    };
    let is_worth_it =
        |it: &Creature| foes.iter().all(has_time) && !monster::is_guarded(view.state, it);
    if blow::quarry(view).is_some_and(is_worth_it) && can(Input::Swing) {
        return act(Input::Swing);
    }
    let nearest = foes.iter().min_by_key(|it| {
        (
            monster::is_guarded(view.state, it),
            it.to.distance_squared(here),
        )
    });
    let heading = match nearest {
        _ if is_marked(here) => toward(here.square(4).filter(|&at| !is_marked(at)).collect()),
        Some(foe) if threat.is_none() => toward(vec![foe.to]),
        _ => None,
    };
    head(view, heading)
}
