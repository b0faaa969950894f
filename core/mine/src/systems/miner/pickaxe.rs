//! Swinging the pickaxe: what it strikes, the damage it does and the ore it frees.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use sunstone_engine::{Hundredths, Masks, Misfit, State, Tick, View};

use super::goods::Source;
use super::tools::{self, wear};
use super::{backpack, movement};
use crate::content::floor::{Node, Tile};
use crate::content::kit::Charm;
use crate::content::tuning::Tuning;
use crate::systems::floor::finds::{self, Cache};
use crate::systems::floor::fixtures;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::Refusal;
use crate::systems::journal::trip;
use crate::systems::kit::{self, charms};
use crate::systems::light::{survey, torch};
use crate::systems::live::Live;
use crate::systems::wilds::{blow, rot};
use crate::systems::{Mine, Play, Timer};
use crate::values::geometry::TilePos;
use crate::values::ore::Sort;
use crate::values::place::Place;

/// A swing in progress. The miner cannot move or turn until it ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Swing {
    pub target: TilePos,
    pub began: Tick,
    pub ticks: u16,
    pub landed: bool,
}

impl Swing {
    /// Returns the tick at which the swing hits, halfway through it.
    pub fn lands(self) -> Tick {
        self.began.after(self.ticks / 2)
    }

    pub fn ends(self) -> Tick {
        self.began.after(self.ticks)
    }

    pub(crate) fn deadline(self) -> (Tick, Timer) {
        if self.landed {
            (self.ends(), Timer::SwingEnds)
        } else {
            (self.lands(), Timer::SwingLands)
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    SwingBegan {
        target: TilePos,
        ticks: u16,
    },
    SwingMissed,
    NodeStruck {
        at: TilePos,
        damage: Hundredths,
        hp_left: Hundredths,
    },
    NodeMined {
        at: TilePos,
    },
    WallStruck {
        at: TilePos,
        damage: Hundredths,
        hp_left: Hundredths,
    },
    WallDug {
        at: TilePos,
    },
    BedrockStruck {
        at: TilePos,
    },
    SwingEnded,
    /// The swing hit a creature, a pillar or a site.
    SwingConnected,
}

/// Returns the tile that a swing would strike. On a diagonal, a node is preferred to a wall, and the corner tile counts
/// only if a tile beside it is open, so that nothing is dug through a diagonal gap.
pub fn target(view: View<'_, Mine>) -> TilePos {
    let body = &view.state.live().body;
    let standing = body.position(view.now).tile();
    let ahead = standing.toward(body.facing);
    if !body.facing.is_diagonal() {
        return ahead;
    }
    let terrain = Terrain::here(view);
    let beside = [
        TilePos::new(ahead.x, standing.y),
        TilePos::new(standing.x, ahead.y),
    ];
    let corner = beside
        .iter()
        .any(|&at| terrain.is_open(at))
        .then_some(ahead);
    let choices = || corner.into_iter().chain(beside);
    let node = choices().find(|&at| terrain.is_target(at));
    node.or_else(|| choices().find(|&at| terrain.is_opaque(at)))
        .unwrap_or(beside[0])
}

pub(crate) fn swing(game: &mut Play<'_>) -> Result<(), Refusal> {
    game.state().live().afield()?;
    movement::check_footing(game.view())?;
    movement::hold_still(game);
    let (state, fastest) = (
        game.state(),
        game.state().tuning().pickaxe.fastest_swing_seconds.ticks(),
    );
    let plain = u32::from(tools::swing_ticks(&state.live().upgrades, state.tuning()));
    let ticks =
        (plain * 100 / (100 + charms::percent(state, Charm::Woodpecker))).max(fastest) as u16;
    game.emit(Event::SwingBegan {
        target: target(game.view()),
        ticks,
    });
    Ok(())
}

pub(crate) fn land(game: &mut Play<'_>) {
    let Some(Swing { target: at, .. }) = game.state().live().swing else {
        return;
    };
    let live = game.state().live();
    let (place, is_warded) = (
        live.place,
        live.dungeon().is_some_and(|it| it.is_thriving()),
    );
    if place.is_outside() && blow::land(game, at) {
        return;
    }
    let terrain = Terrain::here(game.view());
    match (terrain.node(at), terrain.tile(at)) {
        (Some(node), _) => strike_node(game, at, node),
        (None, Tile::Wall) if !is_warded => strike_wall(game, at),
        // In the Wilds, bedrock stands for forest.
        (None, Tile::Wall | Tile::Bedrock) if place != Place::Wilds => {
            game.emit(Event::BedrockStruck { at });
            wear(game, game.state().tuning().pickaxe.bedrock_wear.get());
        }
        (None, _) => game.emit(Event::SwingMissed),
    }
}

pub(crate) fn recover(game: &mut Play<'_>) {
    game.emit(Event::SwingEnded);
    movement::carry_on(game);
}

fn damage(state: &State<Mine>, needed_tier: u32) -> Hundredths {
    state
        .live()
        .pickaxe
        .damage(&state.live().upgrades, needed_tier, state.tuning())
}

fn strike_node(game: &mut Play<'_>, at: TilePos, node: Node) {
    let tuning = game.state().tuning().clone();
    let needed_tier = tuning.ore(node.ore).tier.get();
    let star_iron = 100 + charms::percent(game.state(), Charm::StarIron);
    let damage = damage(game.state(), needed_tier).scaled(star_iron.into(), 100);
    let before = Terrain::here(game.view()).hp_left(at, node.hp);
    let hp_left = before.minus(damage);
    game.emit(Event::NodeStruck {
        at,
        damage,
        hp_left,
    });
    wear(game, node.hardness);
    drop_ore(game, (at, node), before, hp_left);
}

/// Gives the ore of each threshold that a node has crossed, and removes it if it has no hit points left.
fn drop_ore(
    game: &mut Play<'_>,
    (at, node): (TilePos, Node),
    before: Hundredths,
    hp_left: Hundredths,
) {
    if hp_left == Hundredths::ZERO {
        game.emit(Event::NodeMined { at });
    }

    let crossed = stage(before, node.hp)..stage(hp_left, node.hp);
    let count = stage_drops(abundance(game.state(), at, node), game.state().tuning())[crossed]
        .iter()
        .sum();
    let item = Terrain::here(game.view()).floor.yield_of(at, node);
    backpack::gain(game, item, count, Source::Node(at));
}

/// Returns a node's total yield, adjusted for the pickaxe's tier, the streak, charms and picked-over tiles.
fn abundance(state: &State<Mine>, at: TilePos, node: Node) -> u32 {
    let tuning = state.tuning();
    let factor = match state
        .live()
        .pickaxe
        .tier
        .get()
        .cmp(&tuning.ore(node.ore).tier.get())
    {
        Ordering::Less => tuning.pickaxe.under_tier_yield.get(),
        Ordering::Equal => Hundredths::ONE,
        Ordering::Greater => tuning.pickaxe.over_tier_yield.get(),
    };
    let charm = match node.ore.row().sort {
        Sort::Metal => charms::percent(state, Charm::SmithThumb),
        Sort::Gem => charms::percent(state, Charm::GemLoupe),
        Sort::Rock => 0,
    };
    let percent = 100 + charm + trip::bonus_percent(state);
    unless_picked_over(
        state,
        at,
        factor.scaled(u64::from(node.abundance) * u64::from(percent), 100),
    )
}

fn unless_picked_over(state: &State<Mine>, at: TilePos, mut ore: Hundredths) -> u32 {
    if state
        .masks()
        .get(&state.live().place)
        .is_some_and(|mask| mask.picked_over.contains(&at))
    {
        ore = ore.times(state.tuning().expedition.picked_over_yield.get());
    }
    ore.round().max(1) as u32
}

/// Strikes a wall. Any tier of pickaxe can dig one, at any depth.
fn strike_wall(game: &mut Play<'_>, at: TilePos) {
    let terrain = Terrain::here(game.view());
    let floor = terrain.floor.clone();
    let claw = 100 + charms::percent(game.state(), Charm::MoleClaw);
    let damage = damage(game.state(), 1).scaled(claw.into(), 100);
    let hp_left = terrain.hp_left(at, floor.wall_hp).minus(damage);
    game.emit(Event::WallStruck {
        at,
        damage,
        hp_left,
    });
    wear(game, floor.wall_hardness);
    if hp_left == Hundredths::ZERO {
        open_wall(game, at);
        survey::record_all(game);
    }
}

/// Breaks the node or the wall on a tile at once, with all that the pickaxe would have got from it.
pub(crate) fn shatter(game: &mut Play<'_>, at: TilePos) {
    let terrain = Terrain::here(game.view());
    if let Some(node) = terrain.node(at) {
        let before = terrain.hp_left(at, node.hp);
        game.emit(kit::Event::TileShattered { at });
        drop_ore(game, (at, node), before, Hundredths::ZERO);
    } else if terrain.tile(at) == Tile::Wall {
        game.emit(kit::Event::TileShattered { at });
        open_wall(game, at);
    }
}

fn open_wall(game: &mut Play<'_>, at: TilePos) {
    let floor = Terrain::here(game.view()).floor;
    torch::knock_down(game, at);
    fixtures::wreck_dumbwaiter(game, at);
    game.emit(Event::WallDug { at });
    if floor.pockets.contains(&at) {
        finds::open(game, Cache::Pocket, at);
    }
    if let Some(&(ore, count)) = floor.veins.get(&at) {
        let percent = 100 + charms::percent(game.state(), Charm::Mandible);
        let count = unless_picked_over(
            game.state(),
            at,
            Hundredths::ONE.scaled(u64::from(count * percent), 100),
        );
        backpack::gain(game, ore.into(), count, Source::Vein(at));
    }
    rot::harvest(game, at);
}

/// How many of the thresholds at 75, 50, 25 and 0 % have been reached.
pub fn stage(hp_left: Hundredths, full: Hundredths) -> usize {
    (0..4)
        .filter(|&quarters| hp_left.scaled(4, 1) <= full.scaled(quarters, 1))
        .count()
}

/// What each threshold drops. The last takes whatever rounding left, so no ore is lost.
pub fn stage_drops(abundance: u32, tuning: &Tuning) -> [u32; 4] {
    let [a, b, c] = tuning
        .nodes
        .stage_percents
        .map(|percent| abundance * percent.get() / 100);
    [a, b, c, abundance - a - b - c]
}

pub(crate) fn apply(
    live: &mut Live,
    masks: &mut Masks<Mine>,
    tick: Tick,
    event: &Event,
) -> Result<(), Misfit> {
    match *event {
        Event::SwingBegan { target, ticks } => {
            Misfit::unless(!live.is_locked(), "the miner is busy")?;
            live.swing = Some(Swing {
                target,
                began: tick,
                ticks,
                landed: false,
            });
        }
        Event::SwingMissed | Event::SwingConnected | Event::BedrockStruck { .. } => {
            mark_landed(live)?
        }
        Event::NodeStruck { at, hp_left, .. } | Event::WallStruck { at, hp_left, .. } => {
            mark_landed(live)?;
            let mask = live.mask(masks)?;
            mask.check_covers(at)?;
            mask.hp_left.insert(at, hp_left);
            mask.last_struck = Some(tick);
        }
        Event::NodeMined { at } | Event::WallDug { at } => {
            let mask = live.mask(masks)?;
            let is_spent = mask.hp_left.remove(&at) == Some(Hundredths::ZERO);
            let is_new = match event {
                Event::NodeMined { .. } => mask.mined.insert(at, tick).is_none(),
                _ => mask.dug.insert(at),
            };
            mask.scanned.remove(&at);
            Misfit::unless(is_spent && is_new, "nothing there was struck down")?;
        }
        Event::SwingEnded => {
            Misfit::unless(live.swing.take().is_some(), "no swing is under way")?;
        }
    }
    Ok(())
}

fn mark_landed(live: &mut Live) -> Result<(), Misfit> {
    let falling = live.swing.as_mut().filter(|swing| !swing.landed);
    falling
        .ok_or_else(|| Misfit::new("no swing is about to land"))?
        .landed = true;
    Ok(())
}
