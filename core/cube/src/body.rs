//! The player's cube as a timed state machine: leaning, tipping, landing and waiting.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Misfit, Tick};

use crate::checkpoint::{self, Death};
use crate::faces::Orientation;
use crate::geometry::{Spot, Way};
use crate::people::Talk;
use crate::rolling::{AfterLanding, Cutscene, Gait, Move};
use crate::tuning::Tuning;
use crate::works::{self, Footing};
use crate::world::World;
use crate::{Live, Play, flags, items, notches, sections, triplets};

/// How long the camera takes to pan to a lift that has been opened, and to pan back.
pub const PAN_TICKS: u32 = 24;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pose {
    /// At rest. `wakes` is when a lift is to be called, or when one beside the player arrives.
    Resting {
        wakes: Option<Tick>,
    },
    Leaning {
        way: Way,
        began: Tick,
        tips: Tick,
    },
    /// Pulling back from a lean that would have taken `span` ticks to tip.
    Righting {
        way: Way,
        span: u32,
        rests: Tick,
    },
    Moving {
        taken: Move,
        was: Orientation,
        began: Tick,
        lands: Tick,
    },
    Watching {
        sight: Cutscene,
        began: Tick,
        ends: Tick,
    },
    Talking(Talk),
    Dying {
        death: Death,
        began: Tick,
        ends: Tick,
    },
    /// The camera pans from where the player died, and the cube is reassembled.
    Respawning {
        from: Spot,
        began: Tick,
        ends: Tick,
    },
}

impl Pose {
    pub fn ends(&self) -> Option<Tick> {
        match *self {
            Self::Resting { wakes } => wakes,
            Self::Talking(_) => None,
            Self::Leaning { tips: ends, .. }
            | Self::Righting { rests: ends, .. }
            | Self::Moving { lands: ends, .. }
            | Self::Watching { ends, .. }
            | Self::Dying { ends, .. }
            | Self::Respawning { ends, .. } => Some(ends),
        }
    }

    pub fn is_dead(&self) -> bool {
        matches!(self, Self::Dying { .. } | Self::Respawning { .. })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Steered {
        way: Option<Way>,
    },
    /// The platform will halt, and the cube will then roll that way.
    AskedToHalt {
        way: Way,
    },
    Leaned {
        way: Way,
        began: Tick,
        tips: Tick,
        is_over_a_drop: bool,
    },
    PulledBack {
        rests: Tick,
    },
    Bumped {
        way: Way,
    },
    Moved {
        taken: Move,
        lands: Tick,
    },
    /// A move ended, and the player survived it.
    Landed {
        gait: Gait,
    },
    Rested {
        wakes: Option<Tick>,
    },
    Watched {
        sight: Cutscene,
        ends: Tick,
    },
    Submerged {
        drowns: Tick,
    },
    Surfaced,
}

pub fn apply(live: &mut Live, now: Tick, event: &Event) -> Result<(), Misfit> {
    match *event {
        Event::Steered { way } => live.held = way,
        Event::AskedToHalt { way } => live.steps_off = Some(way),
        Event::Leaned {
            way, began, tips, ..
        } => live.pose = Pose::Leaning { way, began, tips },
        Event::PulledBack { rests } => {
            let Pose::Leaning { way, began, tips } = live.pose else {
                return Err(Misfit::new("the cube is not leaning"));
            };
            live.pose = Pose::Righting {
                way,
                span: tips.since(began),
                rests,
            };
        }
        Event::Bumped { .. } => {}
        Event::Moved { taken, lands } => {
            let fits = taken.from == live.standing.at && taken.to.is_in_world();
            Misfit::unless(
                fits,
                "the move is not from where the cube is to a place in the world",
            )?;
            live.pose = Pose::Moving {
                taken,
                was: live.standing.faces,
                began: now,
                lands,
            };
            live.steps_off = live.steps_off.filter(|_| taken.gait.is_aboard());
            live.standing.take(taken);
        }
        Event::Landed { .. } => live.pose = Pose::Resting { wakes: None },
        Event::Rested { wakes } => (live.pose, live.steps_off) = (Pose::Resting { wakes }, None),
        Event::Watched { sight, ends } => {
            live.pose = Pose::Watching {
                sight,
                began: now,
                ends,
            }
        }
        Event::Submerged { drowns } => live.drowns = Some(drowns),
        Event::Surfaced => live.drowns = None,
    }
    Ok(())
}

/// How long a move takes once it is past its tipping point.
pub fn ticks(taken: Move, tuning: &Tuning) -> u32 {
    let (roll, depth) = (
        tuning.fall_ticks.get(),
        u32::from(taken.from.z.abs_diff(taken.to.z)),
    );
    let dry = match taken.gait {
        _ if taken.is_fatal() => return roll + 3 * depth.isqrt() + 4,
        Gait::Climb | Gait::Drop => 2 * roll,
        Gait::Push => 5 * roll,
        Gait::CastOff | Gait::Brake => 28,
        Gait::Sail => 14,
        _ => roll,
    };
    match taken.from.is_wet() || taken.to.is_wet() {
        true => {
            (dry + tuning.tip_ticks.get()) * tuning.wading_percent.get() / 100
                - tuning.tip_ticks.get()
        }
        false => dry,
    }
}

pub fn steer(game: &mut Play<'_>, way: Option<Way>) {
    game.emit(Event::Steered { way });
    let (now, live) = (game.now(), game.state().live());
    match (live.pose, way) {
        (Pose::Resting { .. }, Some(_)) => carry_on(game),
        (
            Pose::Leaning {
                way: leaning,
                began,
                ..
            },
            _,
        ) if way != Some(leaning) => {
            game.emit(Event::PulledBack {
                rests: now.after(now.since(began)),
            });
        }
        // Steering the same way again while righting resumes the lean, which lets a player balance.
        (
            Pose::Righting {
                way: leaning,
                rests,
                ..
            },
            Some(way),
        ) if way == leaning => {
            lean(
                game,
                way,
                Tick(now.0.saturating_sub(rests.since(now).into())),
            );
        }
        (Pose::Moving { taken, .. }, Some(way))
            if taken.gait.is_aboard() && way == taken.way.opposite() =>
        {
            game.emit(Event::AskedToHalt { way });
        }
        _ => {}
    }
}

/// Returns when the lift on that side will arrive, if it is moving.
fn lift_arrives(game: &Play<'_>, way: Way) -> Option<Tick> {
    let live = game.state().live();
    let lift = World::of(game.state()).lift_at(live.standing.at.square().step(way))?;
    live.trips
        .get(&lift)
        .map(|it| it.ends)
        .filter(|&it| it > game.now())
}

/// Whether the cube hangs back before this move. On map 1 it does so over every deadly drop. Later it does not where that
/// would give an illusion away.
pub fn teeters(world: &World, next: Move) -> bool {
    next.is_fatal() && (world.version == 1 || !notches::is_illusory(world, next.from, next.way))
}

fn lean(game: &mut Play<'_>, way: Way, began: Tick) -> bool {
    let (state, is_moving) = (game.state(), lift_arrives(game, way).is_some());
    let Some(next) = state
        .live()
        .standing
        .attempt(World::of(game.state()), way)
        .filter(|_| !is_moving)
    else {
        if !is_moving {
            game.emit(Event::Bumped { way });
        }
        return false;
    };
    let (tuning, is_over_a_drop) = (state.tuning(), teeters(World::of(state), next));
    let span = if is_over_a_drop {
        tuning.teeter_ticks
    } else {
        tuning.tip_ticks
    };
    game.emit(Event::Leaned {
        way,
        began,
        tips: began.after(span.get()),
        is_over_a_drop,
    });
    true
}

/// Rolls in the held direction, or else rests.
pub fn carry_on(game: &mut Play<'_>) {
    if !(game.state().live().held).is_some_and(|way| lean(game, way, game.now())) {
        let standing = game.state().live().standing;
        let called = game.now().after(game.state().tuning().call_ticks.get());
        let wakes = |way| {
            lift_arrives(game, way).or(standing.call(World::of(game.state()), way).map(|_| called))
        };
        let wakes = Way::ALL.into_iter().filter_map(wakes).min();
        game.emit(Event::Rested { wakes });
    }
}

fn set_off(game: &mut Play<'_>, taken: Move) {
    let ride = World::of(game.state()).lift_at(taken.from.square());
    let trip = ride
        .filter(|_| taken.gait == Gait::Ride)
        .and_then(|it| game.state().live().trips.get(&it));
    let lands = trip.map_or(
        game.now().after(ticks(taken, game.state().tuning())),
        |it| it.ends,
    );
    game.emit(Event::Moved { taken, lands });
}

pub fn watch(game: &mut Play<'_>, sight: Cutscene) {
    let ticks = match sight {
        Cutscene::Lift(lift) => {
            let trip = game.state().live().trips.get(&lift);
            trip.map_or(0, |it| it.ends.since(game.now())) + 2 * PAN_TICKS
        }
        Cutscene::Block => 16,
        Cutscene::Bridge => 50,
        Cutscene::Reveal => 420,
        Cutscene::Ending => 660,
    };
    game.emit(Event::Watched {
        sight,
        ends: game.now().after(ticks),
    });
}

pub fn on_timer(game: &mut Play<'_>) {
    let world = World::of(game.state());
    let (pose, standing) = (game.state().live().pose, game.state().live().standing);
    match pose {
        Pose::Leaning { way, .. } => match standing.attempt(world, way) {
            Some(taken) => set_off(game, taken),
            None => carry_on(game),
        },
        Pose::Moving { taken, .. } => land(game, taken),
        Pose::Dying { .. } => checkpoint::respawn(game),
        Pose::Resting { .. } => {
            let is_still = |way: &Way| lift_arrives(game, *way).is_none();
            if let Some(call) = Way::ALL
                .into_iter()
                .filter(is_still)
                .find_map(|way| standing.call(world, way))
            {
                game.emit(call);
            }
            carry_on(game);
        }
        Pose::Respawning { .. } => {
            sections::enter(game);
            triplets::notice(game);
            carry_on(game);
        }
        Pose::Righting { .. } | Pose::Watching { .. } | Pose::Talking(_) => carry_on(game),
    }
}

fn land(game: &mut Play<'_>, last: Move) {
    let world = World::of(game.state());
    if last.is_fatal() {
        return checkpoint::die(game, Death::Fell);
    }
    if triplets::is_met_by(game, last) {
        return checkpoint::die(game, Death::Caught);
    }
    game.emit(Event::Landed { gait: last.gait });
    sections::enter(game);
    breathe(game);
    let (mut standing, steps_off) = (game.state().live().standing, game.state().live().steps_off);
    let after_landing = standing.land(world, last, &mut |event: works::Event| game.emit(event));
    items::pick_up(game);
    checkpoint::save(game);
    triplets::notice(game);
    let is_at_reveal =
        standing.works.footing(world, standing.at) == Some(Footing::Lift(world.reveal));
    match after_landing {
        AfterLanding::Move(next) if next.gait.is_aboard() && steps_off.is_some() => {
            set_off(
                game,
                Move {
                    gait: Gait::Brake,
                    ..next
                },
            );
        }
        AfterLanding::Move(next) => set_off(game, next),
        AfterLanding::Watch(sight) => watch(game, sight),
        AfterLanding::Rest if is_at_reveal && !game.state().flags().is_revealed => {
            game.emit(flags::Event::IllusionRevealed);
            watch(game, Cutscene::Reveal);
        }
        AfterLanding::Rest => match steps_off
            .and_then(|way| standing.attempt(world, way))
            .filter(|it| !it.is_fatal())
        {
            Some(off) => set_off(game, off),
            None => carry_on(game),
        },
    }
}

pub(crate) fn breathe(game: &mut Play<'_>) {
    let live = game.state().live();
    match (live.standing.at.is_submerged(), live.drowns) {
        (true, None) => {
            let drowns = game.now().after(game.state().tuning().breath_ticks.get());
            game.emit(Event::Submerged { drowns });
        }
        (false, Some(_)) => game.emit(Event::Surfaced),
        _ => {}
    }
}
