//! The kit: buying tools, and when each is at work or ready. `uses.rs` says what each one does.

pub mod charms;
pub mod uses;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sunstone_engine::{Masks, Misfit, State, Tick};

use super::input::{Refusal, require};
use super::journal::{self, Discovery};
use super::live::Live;
use super::miner::goods::{self, Cost, Sink};
use super::miner::reach;
use super::{Mine, Play, Timer};
use crate::content::kit::{Charm, Tool};
use crate::content::prop::Prop;
use crate::content::tuning::ToolTuning;
use crate::values::geometry::TilePos;

/// The last use of a tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Use {
    /// What it was aimed at: a cache, the charge's tile, the end of the bore, a node or the shaft.
    pub at: TilePos,
    pub began: Tick,
    pub ends: Tick,
    pub ready: Tick,
}

/// What the miner owns is in the journal.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kit {
    pub worn: BTreeSet<Charm>,
    pub uses: BTreeMap<Tool, Use>,
    pub is_fuse_lit: bool,
}

impl Kit {
    pub(crate) fn deadline(&self) -> Option<(Tick, Timer)> {
        let charge = self.is_fuse_lit.then(|| self.uses.get(&Tool::Charge))??;
        Some((charge.ends, Timer::ChargeBlows))
    }

    pub fn ready(&self, tool: Tool) -> Tick {
        self.uses.get(&tool).map_or(Tick(0), |it| it.ready)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    ToolUsed {
        tool: Tool,
        at: TilePos,
        ticks: u32,
        cooldown_ticks: u32,
    },
    ChargeBlew {
        at: TilePos,
    },
    /// A tool took all the hit points of a node or a wall.
    TileShattered {
        at: TilePos,
    },
    /// The lantern marked these walls, as the crystal would.
    SeamsShown {
        found: Vec<TilePos>,
    },
    CharmWorn {
        charm: Charm,
    },
    CharmTakenOff {
        charm: Charm,
    },
}

pub fn tuning(state: &State<Mine>, tool: Tool) -> Option<&ToolTuning> {
    state.tuning().discovery.as_ref()?.tools.get(&tool)
}

pub fn owns(state: &State<Mine>, tool: Tool) -> bool {
    state.flags().journal.has(Discovery::Tool(tool))
}

/// Returns a tool's use while it is at work. Only the lantern goes on from one floor to the next.
pub fn at_work(live: &Live, tool: Tool, now: Tick) -> Option<Use> {
    let is_here = |it: &Use| {
        live.place.depth().is_some() && (tool == Tool::Lantern || it.began >= live.arrived)
    };
    live.kit
        .uses
        .get(&tool)
        .copied()
        .filter(|it| now < it.ends && is_here(it))
}

/// Returns `None` for one that is owned, or is not for sale yet.
pub fn cost(state: &State<Mine>, tool: Tool) -> Option<Cost> {
    let price = tuning(state, tool)
        .filter(|it| it.from_depth.get() <= state.flags().deepest && !owns(state, tool))?;
    Some(Cost::coins(price.coins.get().into()))
}

pub(crate) fn buy(game: &mut Play<'_>, tool: Tool) -> Result<(), Refusal> {
    reach::prop(game.view(), &[Prop::Tinker])?;
    let cost = cost(game.state(), tool).ok_or(Refusal::NoSuchOffer)?;
    goods::pay(game, &cost, Sink::Tool)?;
    journal::record(game, Discovery::Tool(tool));
    Ok(())
}

pub(crate) fn use_tool(game: &mut Play<'_>, tool: Tool) -> Result<(), Refusal> {
    let state = game.state();
    state.live().underground()?;
    let figures = tuning(state, tool)
        .filter(|_| owns(state, tool))
        .ok_or(Refusal::NotCarried)?
        .clone();
    let kit = &state.live().kit;
    let is_burning = tool == Tool::Charge && kit.is_fuse_lit;
    require(
        game.now() >= kit.ready(tool) && !is_burning,
        Refusal::CoolingDown,
    )?;
    let (at, tiles) = uses::aim(game.view(), tool, &figures).ok_or(Refusal::NothingToWorkOn)?;
    let cooldown_ticks =
        figures.cooldown_seconds.ticks() * (100 - charms::percent(state, Charm::ShortFuse)) / 100;
    game.emit(Event::ToolUsed {
        tool,
        at,
        ticks: figures.seconds.ticks(),
        cooldown_ticks,
    });
    uses::work(game, tool, tiles);
    Ok(())
}

pub(crate) fn apply(
    live: &mut Live,
    masks: &mut Masks<Mine>,
    tick: Tick,
    event: &Event,
) -> Result<(), Misfit> {
    match *event {
        Event::ToolUsed {
            tool,
            at,
            ticks,
            cooldown_ticks,
        } => {
            live.mask(masks)?.check_covers(at)?;
            live.kit.is_fuse_lit |= tool == Tool::Charge;
            live.kit.uses.insert(
                tool,
                Use {
                    at,
                    began: tick,
                    ends: tick.after(ticks),
                    ready: tick.after(cooldown_ticks),
                },
            );
        }
        Event::ChargeBlew { .. } => {
            Misfit::unless(std::mem::take(&mut live.kit.is_fuse_lit), "no fuse is lit")?
        }
        Event::TileShattered { at } => {
            let mask = live.mask(masks)?;
            mask.check_covers(at)?;
            mask.hp_left.insert(at, Default::default());
            mask.last_struck = Some(tick);
        }
        Event::SeamsShown { ref found } => live.mask(masks)?.scanned.extend(found),
        Event::CharmWorn { charm } => {
            Misfit::unless(live.kit.worn.insert(charm), "that charm is worn already")?
        }
        Event::CharmTakenOff { charm } => {
            Misfit::unless(live.kit.worn.remove(&charm), "that charm is not worn")?
        }
    }
    Ok(())
}
