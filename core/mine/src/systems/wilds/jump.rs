//! The jump, which exists only outside the gate. It clears one tile of chasm, and all that lies on the ground. Its landing is
//! found before it starts, so it falls short of a gap that is too wide, and never into it.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Misfit, Tick, View};

use super::danger;
use crate::content::floor::Tile;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::{Refusal, require};
use crate::systems::live::Live;
use crate::systems::miner::movement::{self, Velocity};
use crate::systems::{Mine, Play};
use crate::values::geometry::{Point, TilePos};

pub const TICKS: u8 = 30;
/// In points a tick. It carries 2.4 tiles, which clears a gap of one but not of two.
const SPEED: i32 = 82;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Jumped { ticks: u8 },
    JumpEnded,
}

pub fn is_allowed(view: View<'_, Mine>) -> bool {
    view.state.live().place.is_outside() && danger::tuning(view.state).is_some()
}

pub fn is_a_gap(tile: Tile) -> bool {
    matches!(tile, Tile::Chasm | Tile::Magma)
}

/// Returns the velocity of the longest jump that ends on open ground, in the way that the miner is steering.
pub fn plan(view: View<'_, Mine>) -> Velocity {
    let (body, terrain) = (&view.state.live().body, Terrain::here(view));
    let (Some(way), from) = (body.heading, body.position(view.now)) else {
        return Velocity::REST;
    };
    let is_passable = |at| terrain.is_open(at) || is_a_gap(terrain.tile(at));
    let is_safe = |velocity: &Velocity| {
        // In the air the miner may brush past a corner, but not squeeze between two.
        let flies = |ticks| {
            let [before, at] = [ticks - 1, ticks].map(|it| velocity.carry(from, it).tile());
            is_passable(at)
                && (is_passable(TilePos::new(before.x, at.y))
                    || is_passable(TilePos::new(at.x, before.y)))
        };
        movement::footprint(velocity.carry(from, TICKS))
            .iter()
            .all(|&at| terrain.is_open(at))
            && (1..=TICKS).all(flies)
    };
    // A straight jump may drift to the middle of its lane, so that a single stone is easy to hit.
    let (middle, (east, south)): (Point, _) = (from.tile().centre(), way.offset());
    let drift = |apart: i32, along: i32| {
        (if along == 0 {
            apart / i32::from(TICKS)
        } else {
            0
        }) as i16
    };
    let (drift_east, drift_south) = (
        drift(middle.x - from.x, east),
        drift(middle.y - from.y, south),
    );
    let mut choices = (1..=SPEED)
        .rev()
        .map(|speed| Velocity::toward(way, speed))
        .flat_map(|it| [it, Velocity(it.0 + drift_east, it.1 + drift_south)]);
    choices.find(is_safe).unwrap_or(Velocity::REST)
}

pub(super) fn jump(game: &mut Play<'_>) -> Result<(), Refusal> {
    require(is_allowed(game.view()), Refusal::NotOutside)?;
    movement::check_footing(game.view())?;
    let (body, velocity) = (game.state().live().body.clone(), plan(game.view()));
    game.emit(Event::Jumped { ticks: TICKS });
    game.emit(movement::Event::Moved {
        from: body.position(game.now()),
        velocity,
        ticks: TICKS,
        heading: body.heading,
    });
    Ok(())
}

/// Puts a miner who is in the air down where they would have landed. It is for whatever is about to change the ground, too.
pub(crate) fn finish(game: &mut Play<'_>) {
    let live = game.state().live();
    if let Some(lands) = live.venture.lands {
        let (from, heading) = (live.body.position(lands), live.body.heading);
        game.emit(movement::Event::Moved {
            from,
            velocity: Velocity::REST,
            ticks: 0,
            heading,
        });
        game.emit(Event::JumpEnded);
    }
}

pub(crate) fn land(game: &mut Play<'_>) {
    finish(game);
    movement::walk_on(game);
}

pub(crate) fn apply(live: &mut Live, tick: Tick, event: &Event) -> Result<(), Misfit> {
    match *event {
        Event::Jumped { ticks } => {
            Misfit::unless(
                live.place.is_outside() && !live.is_locked(),
                "the miner cannot jump now",
            )?;
            live.venture.lands = Some(tick.after(ticks));
            Ok(())
        }
        Event::JumpEnded => Misfit::unless(
            live.venture.lands.take().is_some(),
            "the miner is not in the air",
        ),
    }
}
