//! The pickaxe: swings, the damage they do, the ore they free and the wear they cost.

use serde::{Deserialize, Serialize};

use super::backpack::{self, Source};
use super::floor::terrain::Terrain;
use super::floor::{Node, Tile};
use super::geometry::{Direction, TilePos};
use super::input::{Refusal, require};
use super::light::survey;
use super::live::Live;
use super::tuning::{TierTuning, Tuning};
use super::{Mine, Play, Timer, generator, movement};
use crate::{Hundredths, Masks, Misfit, Tick, View};

named_enum! {
    /// Intact while the first pool lasts, critical while the second does, then impaired for good.
    Condition {
        Intact = "intact",
        Critical = "critical",
        Impaired = "impaired",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pickaxe {
    pub tier: u8,
    /// The size of each of the two pools.
    pub durability: Hundredths,
    pub primary: Hundredths,
    pub critical: Hundredths,
}

impl Pickaxe {
    pub(super) fn first(tuning: &Tuning) -> Self {
        let durability = tuning.pickaxe.tiers[0].durability.get();
        Self {
            tier: 1,
            durability,
            primary: durability,
            critical: durability,
        }
    }

    pub fn facts<'a>(&self, tuning: &'a Tuning) -> &'a TierTuning {
        &tuning.pickaxe.tiers[usize::from(self.tier.clamp(1, 5) - 1)]
    }

    pub fn condition(&self) -> Condition {
        if self.primary > Hundredths::ZERO {
            Condition::Intact
        } else if self.critical > Hundredths::ZERO {
            Condition::Critical
        } else {
            Condition::Impaired
        }
    }

    /// What one hit does to something that needs a pickaxe of `needed_tier`.
    pub fn damage(&self, needed_tier: u32, tuning: &Tuning) -> Hundredths {
        let factors = &tuning.pickaxe;
        let mut damage = self
            .facts(tuning)
            .damage
            .get()
            .times(match self.condition() {
                Condition::Intact => Hundredths::ONE,
                Condition::Critical => factors.critical_damage.get(),
                Condition::Impaired => factors.impaired_damage.get(),
            });
        if u32::from(self.tier) < needed_tier {
            damage = damage.times(factors.under_tier_damage.get());
        }
        damage.max(Hundredths(1))
    }

    /// The ore that a repair costs, by the share of both pools that is gone. Any wear costs one.
    pub fn repair_cost(&self, tuning: &Tuning) -> u32 {
        let whole = self.durability.plus(self.durability);
        let gone = whole.minus(self.primary).minus(self.critical);
        let full_price = Hundredths::whole(self.facts(tuning).repair_ore.get().into());
        let cost = full_price.scaled(gone.0, whole.0).round() as u32;
        cost.max((gone > Hundredths::ZERO).into())
    }
}

/// A swing in progress. The miner cannot move or turn until it ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Swing {
    pub target: TilePos,
    pub began: Tick,
    pub ticks: u16,
    pub landed: bool,
}

impl Swing {
    /// The head strikes halfway through. The rest is follow-through.
    pub fn lands(self) -> Tick {
        self.began.after(self.ticks / 2)
    }

    pub fn ends(self) -> Tick {
        self.began.after(self.ticks)
    }

    pub(super) fn deadline(self) -> (Tick, Timer) {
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
    PocketOpened {
        at: TilePos,
    },
    BedrockStruck {
        at: TilePos,
    },
    PickaxeWorn {
        by: Hundredths,
    },
    PickaxeDegraded {
        to: Condition,
    },
    PickaxeRepaired,
    SwingEnded,
}

/// The tile that a swing would strike. Facing a diagonal, a node comes before a wall, and the
/// corner tile counts only if there is a way to it, so that nothing is dug through a crack.
pub fn target(view: View<'_, Mine>) -> TilePos {
    let body = &view.state.live().body;
    let standing = body.position(view.now).tile();
    let ahead = standing.toward(body.facing);
    if !Direction::is_diagonal(body.facing) {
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
    let node = choices().find(|&at| terrain.node(at).is_some());
    node.or_else(|| choices().find(|&at| terrain.is_opaque(at)))
        .unwrap_or(beside[0])
}

pub fn swing_ticks(tuning: &Tuning) -> u16 {
    let pickaxe = &tuning.pickaxe;
    pickaxe
        .swing_seconds
        .ticks()
        .max(pickaxe.fastest_swing_seconds.ticks()) as u16
}

pub(super) fn swing(game: &mut Play<'_>) -> Result<(), Refusal> {
    require(
        game.state().live().place.depth().is_some(),
        Refusal::NotUnderground,
    )?;
    movement::hold_still(game);
    let ticks = swing_ticks(game.state().tuning());
    game.emit(Event::SwingBegan {
        target: target(game.view()),
        ticks,
    });
    Ok(())
}

pub(super) fn land(game: &mut Play<'_>) {
    let Some(Swing { target: at, .. }) = game.state().live().swing else {
        return;
    };
    let terrain = Terrain::here(game.view());
    match (terrain.node(at), terrain.tile(at)) {
        (Some(node), _) => strike_node(game, at, node),
        (None, Tile::Wall) => strike_wall(game, at),
        (None, Tile::Bedrock) => {
            game.emit(Event::BedrockStruck { at });
            wear(game, game.state().tuning().pickaxe.bedrock_wear.get());
        }
        (None, _) => game.emit(Event::SwingMissed),
    }
}

pub(super) fn recover(game: &mut Play<'_>) {
    game.emit(Event::SwingEnded);
    movement::carry_on(game);
}

fn strike_node(game: &mut Play<'_>, at: TilePos, node: Node) {
    let tuning = game.state().tuning().clone();
    let damage = game
        .state()
        .live()
        .pickaxe
        .damage(tuning.ore(node.ore).tier.get(), &tuning);
    let before = Terrain::here(game.view()).hp_left(at, node.hp);
    let hp_left = before.minus(damage);
    game.emit(Event::NodeStruck {
        at,
        damage,
        hp_left,
    });
    wear(game, node.hardness);
    if hp_left == Hundredths::ZERO {
        game.emit(Event::NodeMined { at });
    }
    let crossed = stage(before, node.hp)..stage(hp_left, node.hp);
    let count = stage_drops(node.abundance, &tuning)[crossed].iter().sum();
    backpack::gain(game, node.ore.into(), count, Source::Node(at));
}

fn strike_wall(game: &mut Play<'_>, at: TilePos) {
    let terrain = Terrain::here(game.view());
    let floor = terrain.floor.clone();
    let damage = game.state().live().pickaxe.damage(1, game.state().tuning());
    let hp_left = terrain.hp_left(at, floor.wall_hp).minus(damage);
    game.emit(Event::WallStruck {
        at,
        damage,
        hp_left,
    });
    wear(game, floor.wall_hardness);
    if hp_left == Hundredths::ZERO {
        game.emit(Event::WallDug { at });
        if floor.pockets.contains(&at) {
            open_pocket(game, at);
        }
        survey::record(game);
    }
}

/// A pocket holds a node's worth of one of the floor's ores, rolled as it is opened.
fn open_pocket(game: &mut Play<'_>, at: TilePos) {
    let state = game.state();
    let Some(depth) = state.live().place.depth() else {
        return;
    };
    let key = [depth.get().into(), at.key(), state.live().finds];
    let weights = generator::ore_weights(depth, state.tuning());
    let mut dice = state.seed().dice("pocket", &key);
    // The deeper of two rolls, so that a pocket is worth the digging.
    let ore = dice
        .weighted(&weights)
        .max(dice.weighted(&weights))
        .copied();
    let node = ore.map(|ore| generator::node_at_depth(ore, depth, state.tuning()));
    game.emit(Event::PocketOpened { at });
    if let Some(node) = node {
        backpack::gain(game, node.ore.into(), node.abundance, Source::Pocket(at));
    }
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

fn wear(game: &mut Play<'_>, by: Hundredths) {
    let before = game.state().live().pickaxe.condition();
    if before == Condition::Impaired {
        return;
    }
    game.emit(Event::PickaxeWorn { by });
    let to = game.state().live().pickaxe.condition();
    if to != before {
        game.emit(Event::PickaxeDegraded { to });
    }
}

pub(super) fn apply(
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
        Event::SwingMissed | Event::BedrockStruck { .. } => mark_landed(live)?,
        Event::NodeStruck { at, hp_left, .. } | Event::WallStruck { at, hp_left, .. } => {
            mark_landed(live)?;
            let mask = live.mask(masks)?;
            mask.check_covers(at)?;
            mask.hp_left.insert(at, hp_left);
        }
        Event::NodeMined { at } | Event::WallDug { at } => {
            let mask = live.mask(masks)?;
            let is_spent = mask.hp_left.remove(&at) == Some(Hundredths::ZERO);
            let is_node = matches!(event, Event::NodeMined { .. });
            let gone = if is_node {
                &mut mask.mined
            } else {
                &mut mask.dug
            };
            Misfit::unless(is_spent && gone.insert(at), "nothing there was struck down")?;
        }
        Event::PocketOpened { .. } => live.finds = live.finds.wrapping_add(1),
        Event::PickaxeWorn { by } => {
            let pickaxe = &mut live.pickaxe;
            let is_intact = pickaxe.condition() == Condition::Intact;
            let pool = if is_intact {
                &mut pickaxe.primary
            } else {
                &mut pickaxe.critical
            };
            *pool = pool.minus(by);
        }
        Event::PickaxeDegraded { to } => {
            Misfit::unless(
                live.pickaxe.condition() == to,
                "the pickaxe is in another condition",
            )?;
        }
        Event::PickaxeRepaired => {
            live.pickaxe.primary = live.pickaxe.durability;
            live.pickaxe.critical = live.pickaxe.durability;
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
