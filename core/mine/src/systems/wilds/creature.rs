//! Creatures and monsters. They exist only in the miner's place, and log nothing until they notice the miner.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Dice, Hundredths, Misfit, State, Tick, View};

use super::pattern::Attack;
use super::{journey, meteor};
use crate::content::feature::Feature;
use crate::content::tuning::{CombatTuning, FighterTuning};
use crate::systems::floor::terrain::Terrain;
use crate::systems::live::Live;
use crate::systems::{Mine, Play, Timer};
use crate::values::context::Context;
use crate::values::geometry::{Direction, Point, TilePos};

/// How long a creature takes to walk its patrol and come back.
pub(super) const BEAT_TICKS: u32 = 300;
/// One that has just appeared or calmed down notices nothing for this long.
pub(super) const DROWSY_TICKS: u32 = 60;
const STARTLED_TICKS: u32 = 24;
/// How long a lunge, or a shuffle to the middle of a tile, takes.
const GLIDE_TICKS: u32 = 8;
/// It chases a miner who is within this many tiles of its home, or right beside it.
const LEASH: Hundredths = Hundredths(800);
const BESIDE: Hundredths = Hundredths(260);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Guard,
    /// It belongs to the site or the dungeon in this glade.
    Roamer(u8),
    Raider,
    Monster,
    /// These three belong to a glade: the monster at its site, one of its camp's defenders, and a traveller from its dungeon.
    Young(u8),
    Defender(u8),
    Wanderer(u8),
    /// A monster has called it. It is no stronger at any depth.
    Helper,
}

impl Role {
    pub fn is_a_monster(self) -> bool {
        matches!(self, Self::Monster | Self::Young(_))
    }
}

impl CombatTuning {
    pub fn of(&self, role: Role) -> &FighterTuning {
        if role.is_a_monster() {
            &self.monster
        } else {
            &self.creature
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Act {
    /// It patrols back and forth until it notices the miner.
    Pacing,
    Startled,
    Stepping,
    /// It will strike these tiles, which are shown, and end up on `lands`.
    WindingUp {
        tiles: Vec<TilePos>,
        lands: TilePos,
    },
    Recovering,
    Dazed,
    /// As `WindingUp`, for one of a monster's run of attacks. `then` is the rest of the run.
    Attacking {
        attack: Attack,
        tiles: Vec<TilePos>,
        lands: TilePos,
        then: Vec<Attack>,
    },
    /// A monster has missed, and its guard is down.
    Open,
    Roaring,
    /// It walks along `path`, on its way to `goal`, until it notices the miner.
    Travelling {
        path: Vec<TilePos>,
        goal: TilePos,
    },
}

impl Act {
    /// The tiles that are about to be struck.
    pub fn marked(&self) -> &[TilePos] {
        match self {
            Self::WindingUp { tiles, .. } | Self::Attacking { tiles, .. } => tiles,
            _ => &[],
        }
    }

    /// Whether it is the wind-up of an attack that has to be jumped.
    pub fn is_low(&self) -> bool {
        matches!(self, Self::Attacking { attack, .. } if attack.is_low())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Creature {
    pub id: u32,
    pub context: Context,
    pub role: Role,
    pub home: TilePos,
    pub hp: Hundredths,
    pub act: Act,
    /// It moves from `from` to `to` during the act, which began at `since`.
    pub from: Point,
    pub to: TilePos,
    pub since: Tick,
    pub ticks: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Creatures {
    pub present: Vec<Creature>,
    /// Counts of all creatures that have appeared and of all their acts, which seed their rolls.
    pub appeared: u32,
    pub acts: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    CreatureAppeared {
        id: u32,
        context: Context,
        role: Role,
        at: TilePos,
        to: TilePos,
        hp: Hundredths,
    },
    CreatureActed {
        id: u32,
        act: Act,
        to: TilePos,
        ticks: u32,
    },
    AttackLanded {
        context: Context,
        role: Role,
        tiles: Vec<TilePos>,
    },
    CreatureStruck {
        id: u32,
        at: TilePos,
        damage: Hundredths,
        hp_left: Hundredths,
    },
    CreatureBeaten {
        id: u32,
        context: Context,
        role: Role,
        at: TilePos,
    },
    /// It was removed without being beaten, as when its site or dungeon is gone.
    CreatureLeft {
        id: u32,
        context: Context,
        at: TilePos,
    },
}

impl Creature {
    pub fn is_awake(&self) -> bool {
        !matches!(self.act, Act::Pacing | Act::Travelling { .. })
    }

    pub fn ends(&self) -> Tick {
        self.since.after(self.ticks)
    }

    pub fn position(&self, now: Tick) -> Point {
        let elapsed = now.since(self.since);
        let (mut from, mut to) = (self.from, self.to.centre());
        let (done, whole) = match &self.act {
            Act::Travelling { path, .. } if !path.is_empty() => {
                let step = (self.ticks / path.len() as u32).max(1);
                let index = ((elapsed / step) as usize).min(path.len() - 1);
                // Only a forged log has a path that leaves the floor.
                let centre =
                    |at: TilePos| TilePos::new(at.x.clamp(0, 255), at.y.clamp(0, 255)).centre();
                (from, to) = (
                    index.checked_sub(1).map_or(from, |it| centre(path[it])),
                    centre(path[index]),
                );
                (elapsed - index as u32 * step, step)
            }
            Act::Pacing => {
                let phase = elapsed % BEAT_TICKS;
                (phase.min(BEAT_TICKS - phase), BEAT_TICKS / 2)
            }
            Act::Stepping => (elapsed, self.ticks.max(1)),
            _ => (elapsed, GLIDE_TICKS),
        };
        let done = i64::from(done.min(whole));
        let part = |span: i32| (i64::from(span) * done / i64::from(whole)) as i32;
        from.offset(part(to.x - from.x), part(to.y - from.y))
    }

    pub(super) fn would_chase(&self, state: &State<Mine>, here: Point, miner: Point) -> bool {
        let home = if journey::travels(state, self.role) {
            here
        } else {
            self.home.centre()
        };
        miner.is_within(LEASH, home) || miner.is_within(BESIDE, here)
    }

    /// Whether a pacing creature notices a miner at that point, which needs range and a line of sight.
    pub(super) fn notices(
        &self,
        state: &State<Mine>,
        now: Tick,
        miner: Point,
        terrain: &Terrain<'_>,
        range: Hundredths,
    ) -> bool {
        let here = self.position(now);
        !self.is_awake()
            && now.since(self.since) >= DROWSY_TICKS
            && miner.is_within(range, here)
            && self.would_chase(state, here, miner)
            && is_in_sight(terrain, here, miner)
    }
}

impl Creatures {
    pub fn get(&self, id: u32) -> Option<&Creature> {
        self.present.iter().find(|it| it.id == id)
    }

    pub fn monster(&self) -> Option<&Creature> {
        self.present.iter().find(|it| it.role == Role::Monster)
    }

    pub(super) fn deadline(&self) -> Option<(Tick, Timer)> {
        let busy = self.present.iter().filter(|it| it.act != Act::Pacing);
        busy.map(|it| (it.ends(), Timer::CreatureActs(it.id))).min()
    }
}

/// Whether there is a line of sight between two points: only ground, with no shut door, gate or building. Noticing,
/// attacking and striking all need one.
pub(super) fn is_in_sight(terrain: &Terrain<'_>, from: Point, to: Point) -> bool {
    let is_shut = |at: TilePos| match terrain.feature(at) {
        Some(
            it @ (Feature::Door
            | Feature::Gate
            | Feature::Foundation { .. }
            | Feature::Membrane { .. }),
        ) => it.blocks(at, |at| terrain.is_used(at)),
        _ => false,
    };
    (1..16)
        .map(|step| from.offset((to.x - from.x) * step / 16, (to.y - from.y) * step / 16))
        .all(|point| terrain.tile(point.tile()).is_walkable() && !is_shut(point.tile()))
}

pub(super) fn dice(state: &State<Mine>) -> Dice {
    let creatures = &state.live().wilds.creatures;
    state
        .seed()
        .dice("creature", &[creatures.appeared.into(), creatures.acts])
}

/// Returns the far end of a straight, open patrol of up to three tiles. A monster does not patrol.
pub(super) fn beat(view: View<'_, Mine>, role: Role, from: TilePos) -> TilePos {
    let (terrain, way) = (
        Terrain::here(view),
        Direction::CARDINAL[dice(view.state).below(4) as usize],
    );
    let tiles = std::iter::successors(Some(from.toward(way)), |at| Some(at.toward(way)));
    let most = if role.is_a_monster() { 0 } else { 3 };
    tiles
        .take(most)
        .take_while(|&at| terrain.is_open(at))
        .last()
        .unwrap_or(from)
}

/// Keeps a creature where it is, doing `act` for `ticks`.
pub(super) fn hold(game: &mut Play<'_>, id: u32, act: Act, ticks: u32) {
    if let Some(creature) = game.state().live().wilds.creatures.get(id) {
        let to = creature.position(game.now()).tile();
        game.emit(Event::CreatureActed { id, act, to, ticks });
    }
}

pub(super) fn startle(game: &mut Play<'_>, id: u32) {
    hold(game, id, Act::Startled, STARTLED_TICKS);
    if let Some(Role::Young(glade)) = game
        .state()
        .live()
        .wilds
        .creatures
        .get(id)
        .map(|it| it.role)
    {
        meteor::hasten(game, glade);
    }
}

pub(crate) fn apply(live: &mut Live, tick: Tick, event: &Event) -> Result<(), Misfit> {
    Misfit::unless(live.place.is_outside(), "no creature comes there")?;
    let creatures = &mut live.wilds.creatures;
    let index = |id: u32| {
        let index = creatures.present.iter().position(|it| it.id == id);
        index.ok_or_else(|| Misfit::new("there is no such creature"))
    };
    match *event {
        Event::CreatureAppeared {
            id,
            context,
            role,
            at,
            to,
            hp,
        } => {
            Misfit::unless(index(id).is_err(), "that creature is here already")?;
            creatures.appeared = id;
            creatures.present.push(Creature {
                id,
                context,
                role,
                home: at,
                hp,
                act: Act::Pacing,
                from: at.centre(),
                to,
                since: tick,
                ticks: 0,
            });
        }
        Event::CreatureActed {
            id,
            ref act,
            to,
            ticks,
        } => {
            let index = index(id)?;
            let creature = &mut creatures.present[index];
            creature.from = creature.position(tick);
            (creature.act, creature.to, creature.since, creature.ticks) =
                (act.clone(), to, tick, ticks);
            creatures.acts = creatures.acts.wrapping_add(1);
        }
        Event::AttackLanded { .. } => {}
        Event::CreatureStruck {
            id,
            damage,
            hp_left,
            ..
        } => {
            let index = index(id)?;
            creatures.present[index].hp = hp_left;
            if creatures.present[index].role == Role::Monster {
                let wounds = &mut live.delve_mut()?.monster_wounds;
                *wounds = wounds.plus(damage);
            }
        }
        Event::CreatureBeaten { id, .. } | Event::CreatureLeft { id, .. } => {
            _ = creatures.present.remove(index(id)?)
        }
    }
    Ok(())
}
