//! Walking. A walk is logged as straight legs, so nothing is logged between turns and collisions.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Misfit, State, Tick, View};

use super::{backpack, reach};
use crate::content::feature::Feature;
use crate::content::kit::Charm;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::{Refusal, require};
use crate::systems::kit::charms;
use crate::systems::light::survey;
use crate::systems::live::Live;
use crate::systems::wilds::brambles::Brambles;
use crate::systems::wilds::{danger, weather};
use crate::systems::{Mine, Play, Timer};
use crate::values::geometry::{Direction, Point, TilePos};
use crate::values::place::Place;

/// Half the side of the miner's square footprint. It leaves some clearance in a tunnel one tile wide.
pub const HALF_WIDTH: i32 = Point::PER_TILE * 3 / 10;
/// The longest that a leg can be. It is shorter than the window of recent events that a frame is drawn from, so the
/// camera can always find the previous leg.
const LONGEST_LEG_TICKS: u8 = 120;

/// A moving floor's speed, as a percentage of the miner's. It is slow enough to walk against on a diagonal.
const BELT_PERCENT: i32 = 50;

/// Points per tick, eastward and southward.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Velocity(pub i16, pub i16);

impl Velocity {
    pub const REST: Self = Self(0, 0);

    /// Returns a velocity of `speed` points per tick in `direction`. Diagonals are no faster.
    pub fn toward(direction: Direction, speed: i32) -> Self {
        // 181/256 is 1/√2 to four places.
        let part = if direction.is_diagonal() {
            (speed * 181 + 128) / 256
        } else {
            speed
        };
        let (dx, dy) = direction.offset();
        Self((dx * part) as i16, (dy * part) as i16)
    }

    pub fn carry(self, from: Point, ticks: u8) -> Point {
        from.offset(
            i32::from(self.0) * i32::from(ticks),
            i32::from(self.1) * i32::from(ticks),
        )
    }
}

/// A straight stretch of a walk, known to be free of collisions for all of its ticks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leg {
    pub from: Point,
    pub since: Tick,
    pub velocity: Velocity,
    pub ticks: u8,
}

impl Leg {
    pub fn position(&self, now: Tick) -> Point {
        let elapsed = u8::try_from(now.since(self.since)).unwrap_or(u8::MAX);
        self.velocity.carry(self.from, elapsed.min(self.ticks))
    }

    pub fn is_moving(&self) -> bool {
        self.velocity != Velocity::REST
    }

    pub(crate) fn deadline(&self) -> Option<(Tick, Timer)> {
        self.is_moving()
            .then(|| (self.since.after(self.ticks), Timer::LegEnds))
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Body {
    pub leg: Leg,
    /// Where the player is steering, whether or not the miner can go there.
    pub heading: Option<Direction>,
    pub facing: Direction,
}

impl Body {
    pub(crate) fn standing(at: TilePos, since: Tick) -> Self {
        let leg = Leg {
            from: at.centre(),
            since,
            velocity: Velocity::REST,
            ticks: 0,
        };
        Self {
            leg,
            heading: None,
            facing: Direction::South,
        }
    }

    pub fn position(&self, now: Tick) -> Point {
        self.leg.position(now)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// A new leg began. Its velocity may be zero.
    Moved {
        from: Point,
        velocity: Velocity,
        ticks: u8,
        heading: Option<Direction>,
    },
    /// The heading changed while the miner was locked in an action.
    Steered { heading: Option<Direction> },
}

pub(crate) fn steer(game: &mut Play<'_>, heading: Option<Direction>) -> Result<(), Refusal> {
    let live = game.state().live();
    require(live.body.heading != heading, Refusal::NoChange)?;
    if live.is_locked() {
        game.emit(Event::Steered { heading });
    } else {
        set_off(game, heading);
    }
    Ok(())
}

/// Plans the next leg, after the last has run out or an action has ended.
pub(crate) fn carry_on(game: &mut Play<'_>) {
    let body = &game.state().live().body;
    if body.heading.is_some() || body.leg.is_moving() {
        set_off(game, body.heading);
    }
}

/// Goes on after a jump, or is carried off by a moving floor.
pub(crate) fn walk_on(game: &mut Play<'_>) {
    set_off(game, game.state().live().body.heading);
}

/// Begins a new leg if an input has changed the miner's speed, or the way ahead.
pub(crate) fn adjust(game: &mut Play<'_>) {
    let view = game.view();
    let live = view.state.live();
    let Some(direction) = live.body.heading.filter(|_| !live.is_locked()) else {
        return;
    };
    let walker = Walker::new(view, Some(direction));
    let (leg, (velocity, ticks)) = (live.body.leg, walker.plan(live.body.position(view.now)));
    if velocity != leg.velocity
        || (leg.is_moving() && view.now.after(ticks) < leg.since.after(leg.ticks))
    {
        carry_on(game);
    }
}

/// Stops the miner for an action. The heading is kept, and the walk can go on afterwards.
pub(crate) fn hold_still(game: &mut Play<'_>) {
    let body = &game.state().live().body;
    if body.leg.is_moving() {
        begin_leg(game, body.heading, (Velocity::REST, 0));
    }
}

/// Stops the miner and clears the heading.
pub(crate) fn halt(game: &mut Play<'_>) {
    let body = &game.state().live().body;
    if body.heading.is_some() || body.leg.is_moving() {
        begin_leg(game, None, (Velocity::REST, 0));
    }
}

/// Starts a leg with no heading after the miner is placed, so that a moving floor carries them.
pub(crate) fn drift(game: &mut Play<'_>) {
    set_off(game, None);
}

/// Refuses on a moving floor, where actions that lock the miner in place cannot start.
pub fn check_footing(view: View<'_, Mine>) -> Result<(), Refusal> {
    let underfoot = Terrain::here(view).feature(reach::underfoot(view));
    require(
        !matches!(underfoot, Some(Feature::Belt(_))),
        Refusal::Unsteady,
    )
}

fn set_off(game: &mut Play<'_>, heading: Option<Direction>) {
    let from = game.state().live().body.position(game.now());
    let plan = Walker::new(game.view(), heading).plan(from);
    begin_leg(game, heading, plan);
}

fn begin_leg(game: &mut Play<'_>, heading: Option<Direction>, (velocity, ticks): (Velocity, u8)) {
    let from = game.state().live().body.position(game.now());
    game.emit(Event::Moved {
        from,
        velocity,
        ticks,
        heading,
    });
    if velocity == Velocity::REST {
        survey::catch_up(game);
    }
}

/// Whether a load can slow the miner here. In town it does so only in a classic game.
pub fn is_weighed(state: &State<Mine>) -> bool {
    state.live().place != Place::Base || state.tuning().is_classic()
}

/// The miner's speed, in points a tick.
pub fn speed(view: View<'_, Mine>) -> i32 {
    let tuning = view.state.tuning();
    let burdened = is_weighed(view.state) && backpack::Load::of(view.state).is_burdensome();
    let percent =
        100 - if burdened {
            tuning.backpack.slowdown_percent.get()
                * (100 - charms::percent(view.state, Charm::MuleShoe))
                / 100
        } else {
            0
        } + charms::percent(view.state, Charm::HareFoot);
    let per_second = Point::length(
        tuning
            .miner
            .tiles_per_second
            .get()
            .scaled(percent.into(), 100),
    );
    let ticks = Tick::PER_SECOND.cast_signed();
    (per_second + ticks / 2) / ticks
}

/// The tiles under the corners of the miner's footprint.
pub fn footprint(at: Point) -> [TilePos; 4] {
    [(-1, -1), (1, -1), (-1, 1), (1, 1)]
        .map(|(dx, dy)| at.offset(dx * HALF_WIDTH, dy * HALF_WIDTH).tile())
}

struct Walker<'a> {
    state: &'a State<Mine>,
    terrain: Terrain<'a>,
    brambles: Brambles<'a>,
    heading: Option<Direction>,
    speed: i32,
}

impl<'a> Walker<'a> {
    fn new(view: View<'a, Mine>, heading: Option<Direction>) -> Self {
        Self {
            state: view.state,
            terrain: Terrain::here(view),
            brambles: Brambles::of(view),
            heading,
            speed: speed(view),
        }
    }

    /// The velocity from here, and for how many ticks it stays the same.
    fn plan(&self, from: Point) -> (Velocity, u8) {
        let velocity = self.velocity_at(from);
        if velocity == Velocity::REST {
            return (velocity, 0);
        }
        let changes = |&ticks: &u8| self.velocity_at(velocity.carry(from, ticks)) != velocity;
        (
            velocity,
            (1..LONGEST_LEG_TICKS)
                .find(changes)
                .unwrap_or(LONGEST_LEG_TICKS),
        )
    }

    /// Returns the miner's own velocity, plus that of a moving floor if the sum does not collide.
    fn velocity_at(&self, at: Point) -> Velocity {
        let own = self
            .heading
            .map_or(Velocity::REST, |direction| self.stride(at, direction));
        let Some(Feature::Belt(way)) = self.terrain.feature(at.tile()) else {
            return own;
        };
        let drift = Velocity::toward(way, self.speed * BELT_PERCENT / 100);
        let glide = || {
            self.around_corner(at, way)
                .filter(|_| self.heading.is_none())
        };
        self.if_free(at, Velocity(own.0 + drift.0, own.1 + drift.1))
            .or_else(glide)
            .unwrap_or(own)
    }

    /// Returns the walking velocity: straight on if that is free, or else sliding along the wall or around the corner.
    fn stride(&self, at: Point, direction: Direction) -> Velocity {
        if let Some(straight_on) = self.step(at, direction) {
            return straight_on;
        }
        let (dx, dy) = direction.offset();
        let sidestep = if direction.is_diagonal() {
            let along = |dx, dy| self.step(at, Direction::of(dx, dy)?);
            along(dx, 0).or_else(|| along(0, dy))
        } else {
            self.around_corner(at, direction)
        };
        sidestep.unwrap_or(Velocity::REST)
    }

    /// When the tile straight ahead is open and only the footprint's corner collides, slides toward the middle of the
    /// lane. A miner who squarely faces a node or wall stays put, ready to swing at it.
    fn around_corner(&self, at: Point, direction: Direction) -> Option<Velocity> {
        if !self.terrain.is_open(at.tile().toward(direction)) {
            return None;
        }
        let (dx, dy) = direction.offset();
        let middle = at.tile().centre();
        self.step(
            at,
            Direction::of((middle.x - at.x) * dy.abs(), (middle.y - at.y) * dx.abs())?,
        )
    }

    fn step(&self, at: Point, direction: Direction) -> Option<Velocity> {
        self.if_free(at, Velocity::toward(direction, self.speed_on(at.tile())))
    }

    /// Brambles and mud slow the miner.
    fn speed_on(&self, at: TilePos) -> i32 {
        let percent =
            match danger::tuning(self.state).filter(|_| self.state.live().place == Place::Wilds) {
                Some(dangers) if self.brambles.cover(&self.terrain, at) => {
                    dangers.bramble_percent.get()
                }
                Some(dangers) if weather::is_mud(self.state, &self.terrain, at) => {
                    dangers.mud_percent.get()
                }
                _ => return self.speed,
            };
        (self.speed * percent.cast_signed() / 100).max(1)
    }

    fn if_free(&self, at: Point, velocity: Velocity) -> Option<Velocity> {
        let (standing_on, next) = (footprint(at), footprint(velocity.carry(at, 1)));
        let is_free = |tile: &TilePos| standing_on.contains(tile) || self.terrain.is_open(*tile);
        next.iter().all(is_free).then_some(velocity)
    }
}

pub(crate) fn apply(live: &mut Live, tick: Tick, event: &Event) -> Result<(), Misfit> {
    match *event {
        Event::Moved {
            from,
            velocity,
            ticks,
            heading,
        } => {
            let leg = Leg {
                from,
                since: tick,
                velocity,
                ticks,
            };
            let end: (i32, i32) = velocity.carry(from, ticks).into();
            Misfit::unless(Point::try_from(end).is_ok(), "the leg runs off the floor")?;
            live.body = Body {
                leg,
                heading,
                facing: heading.unwrap_or(live.body.facing),
            };
            if !live.place.is_open_air() {
                live.survey.follow(&leg);
            }
        }
        Event::Steered { heading } => live.body.heading = heading,
    }
    Ok(())
}
