//! The Angry Triplets. Each keeps to its own level, and is faster while the player is on it.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use sunstone_engine::{Misfit, Tick};

use crate::body::Pose;
use crate::checkpoint::{self, Death};
use crate::geometry::{Spot, Way};
use crate::rolling::Move;
use crate::world::World;
use crate::{Live, Play};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Triplet {
    pub from: Spot,
    pub at: Spot,
    pub began: Tick,
    /// When its current roll lands, or `None` while it sleeps at home.
    pub lands: Option<Tick>,
}

/// The hiding time that the player has used. It is spent while on a step, and recovers while off one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Cover {
    pub is_on_step: bool,
    pub since: Tick,
    pub spent_ticks: u32,
}

impl Cover {
    pub fn spent(self, now: Tick, most: u32) -> u32 {
        match self.is_on_step {
            true => self
                .spent_ticks
                .saturating_add(now.since(self.since))
                .min(most),
            false => self.spent_ticks.saturating_sub(now.since(self.since)),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Triplets {
    pub each: [Triplet; 3],
    pub cover: Cover,
}

impl Triplets {
    pub fn asleep(world: &World) -> Self {
        let asleep = |at| Triplet {
            from: at,
            at,
            began: Tick(0),
            lands: None,
        };
        Self {
            each: world.arena.homes.map(asleep),
            cover: Cover::default(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// `to` is its current spot if it can get no nearer.
    TripletRolled {
        triplet: u8,
        to: Spot,
        lands: Tick,
    },
    TripletSlept {
        triplet: u8,
    },
    CoverChanged {
        is_on_step: bool,
        spent_ticks: u32,
    },
}

pub fn apply(live: &mut Live, now: Tick, event: &Event) -> Result<(), Misfit> {
    let (triplet, to, lands) = match *event {
        Event::TripletRolled { triplet, to, lands } => (triplet, Some(to), Some(lands)),
        Event::TripletSlept { triplet } => (triplet, None, None),
        Event::CoverChanged {
            is_on_step,
            spent_ticks,
        } => {
            live.triplets.cover = Cover {
                is_on_step,
                since: now,
                spent_ticks,
            };
            return Ok(());
        }
    };
    let it = live.triplets.each.get_mut(usize::from(triplet));
    let it = it.ok_or_else(|| Misfit::new("there are only three triplets"))?;
    let at = to.unwrap_or(it.at);
    let fits = at.z == it.at.z && at.square().distance(it.at.square()) <= 1;
    Misfit::unless(fits, "a triplet rolls one square, on its own level")?;
    *it = Triplet {
        from: it.at,
        at,
        began: now,
        lands,
    };
    Ok(())
}

pub fn is_in_arena(world: &World, at: Spot) -> bool {
    world.arena.zone.contains(at.square())
}

/// For each square that a triplet can be on, the rolls from it to every other on its level.
fn distances(world: &World) -> &BTreeMap<Spot, BTreeMap<Spot, u32>> {
    world.arena_distances.get_or_init(|| {
        let flood = |start: Spot| {
            let (mut found, mut queue) = (BTreeMap::new(), VecDeque::from([(start, 0)]));
            while let Some((at, rolls)) = queue.pop_front() {
                if is_in_arena(world, at)
                    && world.material(at).is_some()
                    && !found.contains_key(&at)
                {
                    found.insert(at, rolls);
                    queue.extend(Way::ALL.map(|way| (at.step(way), rolls + 1)));
                }
            }
            found
        };
        let all = world
            .arena
            .homes
            .into_iter()
            .flat_map(|home| flood(home).into_keys());
        all.map(|at| (at, flood(at))).collect()
    })
}

/// One roll toward the square of its level that is nearest to the target.
fn toward(world: &World, from: Spot, target: Spot) -> Option<Spot> {
    let around = distances(world).get(&from)?;
    let (goal, _) = around
        .iter()
        .min_by_key(|(at, rolls)| (at.square().distance(target.square()), **rolls))?;
    let from_goal = distances(world).get(goal)?;
    let steps = std::iter::once(from).chain(Way::ALL.map(|way| from.step(way)));
    let ranked = steps.filter_map(|at| {
        Some((
            from_goal.get(&at)?,
            at.x.abs_diff(goal.x).max(at.y.abs_diff(goal.y)),
            at,
        ))
    });
    ranked.min().map(|it| it.2)
}

/// Returns the player's spot, if the triplets can see the player.
pub fn visible_player(world: &World, live: &Live, now: Tick, hiding_ticks: u32) -> Option<Spot> {
    let cover = live.triplets.cover;
    let is_hidden = cover.is_on_step && cover.spent(now, hiding_ticks) < hiding_ticks;
    Some(live.standing.at)
        .filter(|&at| is_in_arena(world, at) && !is_hidden && !live.pose.is_dead())
}

/// Whether a move collides with a triplet: one that is at least half-way onto the target, or coming the other way.
pub fn is_met_by(game: &Play<'_>, taken: Move) -> bool {
    let now = game.now();
    game.state().live().triplets.each.iter().any(|it| {
        let is_there =
            it.from == it.at || now.since(it.began) >= it.lands.map_or(0, |lands| lands.since(now));
        (it.at == taken.to && is_there) || (it.from == taken.to && it.at == taken.from)
    })
}

/// After a landing, updates the hiding time and wakes sleeping triplets.
pub fn notice(game: &mut Play<'_>) {
    let world = World::of(game.state());
    let (live, most) = (
        game.state().live(),
        game.state().tuning().hiding_ticks.get(),
    );
    let (at, Triplets { each, cover }) = (live.standing.at, live.triplets);
    let is_on_step = world.arena.steps.contains(&at);
    if is_on_step != cover.is_on_step {
        game.emit(Event::CoverChanged {
            is_on_step,
            spent_ticks: cover.spent(game.now(), most),
        });
    }
    for (triplet, _) in (0..)
        .zip(each)
        .filter(|it| it.1.lands.is_none() && is_in_arena(world, at))
    {
        roll_on(game, triplet);
    }
}

pub fn on_timer(game: &mut Play<'_>, triplet: u8) {
    let live = game.state().live();
    let it = live.triplets.each[usize::from(triplet) % 3];
    let is_head_on = matches!(live.pose, Pose::Moving { taken, .. } if (taken.from, taken.to) == (it.at, it.from));
    if (it.at == live.standing.at || is_head_on)
        && !live.pose.is_dead()
        && !matches!(live.pose, Pose::Watching { .. })
    {
        checkpoint::die(game, Death::Caught);
    }
    roll_on(game, triplet);
}

fn roll_on(game: &mut Play<'_>, triplet: u8) {
    let world = World::of(game.state());
    let (live, tuning, index) = (
        game.state().live(),
        game.state().tuning(),
        usize::from(triplet) % 3,
    );
    let (at, home) = (live.triplets.each[index].at, world.arena.homes[index]);
    if at == home && !is_in_arena(world, live.standing.at) {
        return game.emit(Event::TripletSlept { triplet });
    }
    let seen = visible_player(world, live, game.now(), tuning.hiding_ticks.get());
    let percent = match seen.is_some_and(|it| it.z == at.z) {
        true => tuning.triplet_near_percent,
        false => tuning.triplet_far_percent,
    };
    let ticks = ((tuning.tip_ticks.get() + tuning.fall_ticks.get()) * 100).div_ceil(percent.get());
    // The triplets do not move during a cutscene.
    let to = toward(world, at, seen.unwrap_or(home))
        .filter(|_| !matches!(live.pose, Pose::Watching { .. }));
    game.emit(Event::TripletRolled {
        triplet,
        to: to.unwrap_or(at),
        lands: game.now().after(ticks),
    });
}
