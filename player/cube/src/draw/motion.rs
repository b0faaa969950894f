//! Where a rigid cube is at any tick of a roll, a slide, a ride or a reaction.

use sunstone_canvas::noise::{ease, wave};
use sunstone_cube::Cube;
use sunstone_cube::body::Pose;
use sunstone_cube::faces::Orientation;
use sunstone_cube::geometry::Way;
use sunstone_cube::people::Reaction;
use sunstone_cube::rolling::{Gait, Move};
use sunstone_cube::tuning::Tuning;
use sunstone_cube::world::World;
use sunstone_engine::{Tick, View};

use super::space::{Brick, EAST, Point, SOUTH, UP, height};

/// The angle at which a cube meets the swing bridge's panel, in turns.
const CONTACT: f32 = 24.0 / 360.0;
/// The furthest that a cube can lean and still fall back.
const BALANCE: f32 = 45.0 / 360.0;
pub const REACTION_TICKS: u32 = 50;

/// Returns the progress from `began` to `ends`, from 0 to 1.
pub fn share(now: Tick, began: Tick, ends: Tick) -> f32 {
    (now.since(began) as f32 / ends.since(began).max(1) as f32).min(1.0)
}

/// Returns the angle, in turns, past which a move cannot be cancelled. A fall has the same as a roll, so that a lean tells nothing.
fn tipping(taken: Move, tuning: &Tuning) -> f32 {
    let (tip, fall) = (
        tuning.tip_ticks.get() as f32,
        tuning.fall_ticks.get() as f32,
    );
    match taken.gait {
        Gait::Push => CONTACT,
        _ => (0.25 * tip / (tip + fall)).min(BALANCE),
    }
}

fn tipped(taken: Move, turns: f32) -> Brick {
    Brick::on(taken.from).rolled(
        taken.way,
        (height(taken.to.z) - height(taken.from.z)).max(0.0),
        turns,
    )
}

/// Returns the cube's angle during a push. It nearly stops against the panel, and then accelerates.
pub fn pushing_turns(part: f32) -> f32 {
    CONTACT + (0.25 - CONTACT) * part * part
}

/// Returns the fraction of its distance that a slide or a ride has covered, with easing.
pub fn carried(gait: Gait, part: f32) -> f32 {
    match gait {
        Gait::Ride => ease(part),
        Gait::CastOff => part * part,
        Gait::Brake => part * (2.0 - part),
        _ => part,
    }
}

fn moving(taken: Move, (now, began, lands): (Tick, Tick, Tick), tuning: &Tuning) -> Brick {
    let (part, start) = (share(now, began, lands), tipping(taken, tuning));
    let whole = 0.25 * f32::from(taken.gait.quarter_turns());
    let way = Point::on(taken.to) - Point::on(taken.from);
    if taken.is_fatal() {
        let over = share(now, began, began.after(tuning.fall_ticks.get()));
        let falling = share(now, began.after(tuning.fall_ticks.get() * 2 / 3), lands);
        let brick = match taken.gait {
            Gait::Fall => tipped(taken, start + (whole - start) * over),
            _ => Brick::on(taken.from).moved(Point::toward(taken.way) * over),
        };
        return brick.moved(UP * (way.z * falling * falling));
    }
    match taken.gait {
        Gait::Push => tipped(taken, pushing_turns(part)),
        Gait::Roll | Gait::Climb | Gait::Drop => {
            // Rolling over a step that is less than a cube high misses the target slightly, so
            // spread the error over the move.
            let short = Brick::on(taken.to).middle - tipped(taken, whole).middle;
            tipped(taken, start + (whole - start) * part).moved(short * part)
        }
        gait => Brick::on(taken.from).moved(way * carried(gait, part)),
    }
}

/// The player's cube, and which face is on which of that box's sides.
pub fn player(view: View<'_, Cube>) -> (Brick, Orientation) {
    let (live, tuning, now) = (view.state.live(), view.state.tuning(), view.now);
    let lean = |way, part: f32| {
        live.standing
            .attempt(World::of(view.state), way)
            .map(|next| tipped(next, tipping(next, tuning) * part.min(1.0)))
    };
    let brick = match live.pose {
        Pose::Moving {
            taken,
            was,
            began,
            lands,
        } => return (moving(taken, (now, began, lands), tuning), was),
        Pose::Leaning { way, began, tips } => lean(way, share(now, began, tips)),
        Pose::Righting { way, span, rests } => {
            lean(way, rests.since(now) as f32 / span.max(1) as f32)
        }
        _ => None,
    };
    (
        brick.unwrap_or(Brick::on(live.standing.at)),
        live.standing.faces,
    )
}

/// Returns the cube's pose during a reaction. Each starts and ends on the cube's own square, and keeps it rigid.
pub fn reacting(brick: Brick, reaction: Reaction, facing: Way, part: f32) -> Brick {
    let arc = |part: f32| 4.0 * part * (1.0 - part);
    match reaction {
        Reaction::Nod => brick.rolled(facing, 0.0, 0.055 * arc((part * 2.0).fract())),
        Reaction::Shake => brick.turned(
            brick.middle,
            (EAST, SOUTH),
            0.07 * wave(part * 3.0) * arc(part),
        ),
        Reaction::Hop => brick.moved(UP * (0.6 * arc((part * 2.0).fract()))),
        Reaction::Flip => brick
            .turned(brick.middle, (UP, Point::toward(facing)), -ease(part))
            .moved(UP * (1.4 * arc(part))),
        Reaction::Spin => brick.turned(brick.middle, (EAST, SOUTH), ease(part)),
        Reaction::Shiver => {
            brick.moved((EAST - SOUTH) * (0.05 * wave(part * 11.0) * arc(part).sqrt()))
        }
    }
}
