//! The backpack: what fits, what it weighs, and items moving in and out of it.

use serde::{Deserialize, Serialize};

use super::geometry::TilePos;
use super::input::{Refusal, require};
use super::item::{Item, Pile, Weight};
use super::live::{Live, nearest_in_reach};
use super::tuning::Tuning;
use super::{Mine, Play, movement};
use crate::{Masks, Misfit, State, View};

/// The backpack's contents, measured in slots.
pub struct Load<'a> {
    contents: &'a Pile,
    tuning: &'a Tuning,
}

impl<'a> Load<'a> {
    pub fn of(state: &'a State<Mine>) -> Self {
        Self {
            contents: &state.live().backpack,
            tuning: state.tuning(),
        }
    }

    pub fn slots(&self) -> u32 {
        self.tuning.backpack.slots.get()
    }

    fn stack(&self) -> u32 {
        self.tuning.backpack.stack.get()
    }

    pub fn weight(&self, item: Item) -> Weight {
        match item {
            Item::Ore(ore) => self.tuning.ore(ore).weight,
        }
    }

    /// What each occupied slot holds: full stacks first, then the rest.
    pub fn stacks(&self) -> impl Iterator<Item = (Item, u32)> + use<'a> {
        let stack = self.stack();
        self.contents.iter().flat_map(move |(item, count)| {
            (0..count.div_ceil(stack)).map(move |slot| (item, stack.min(count - slot * stack)))
        })
    }

    fn slots_holding(&self, wanted: impl Fn(Item) -> bool) -> u32 {
        let held = self.contents.iter().filter(|&(item, _)| wanted(item));
        held.fold(0, |slots, (_, count)| {
            slots.saturating_add(count.div_ceil(self.stack()))
        })
    }

    pub fn slots_used(&self) -> u32 {
        self.slots_holding(|_| true)
    }

    /// How many more of an item would fit.
    pub fn room_for(&self, item: Item) -> u32 {
        let top_up = (self.stack() - self.contents.count(item) % self.stack()) % self.stack();
        self.slots().saturating_sub(self.slots_used()) * self.stack() + top_up
    }

    /// The slots that a class takes, and the most it can take without slowing the miner.
    pub fn share(&self, weight: Weight) -> (u32, u32) {
        let limits = &self.tuning.backpack;
        let percent = match weight {
            Weight::Light => limits.light_percent,
            Weight::Medium => limits.medium_percent,
            Weight::Heavy => limits.heavy_percent,
        };
        (
            self.slots_holding(|item| self.weight(item) == weight),
            self.slots() * percent.get() / 100,
        )
    }

    pub fn is_burdensome(&self) -> bool {
        Weight::ALL
            .iter()
            .map(|&weight| self.share(weight))
            .any(|(used, free)| used > free)
    }
}

/// Where an item came into the world.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Node(TilePos),
    Pocket(TilePos),
}

/// What an item was used up for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sink {
    Repair,
}

/// Somewhere that items are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    Backpack,
    Storage,
    /// A tile of the floor that the miner is on.
    Ground(TilePos),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    ItemsGained {
        item: Item,
        count: u32,
        source: Source,
        into: Holder,
    },
    ItemsMoved {
        item: Item,
        count: u32,
        from: Holder,
        into: Holder,
    },
    ItemsSpent {
        item: Item,
        count: u32,
        from: Holder,
        sink: Sink,
    },
}

fn underfoot(view: View<'_, Mine>) -> Holder {
    Holder::Ground(view.state.live().body.position(view.now).tile())
}

/// Brings new items into the backpack. What does not fit falls at the miner's feet.
pub(super) fn gain(game: &mut Play<'_>, item: Item, count: u32, source: Source) {
    let kept = count.min(Load::of(game.state()).room_for(item));
    for (count, into) in [
        (kept, Holder::Backpack),
        (count - kept, underfoot(game.view())),
    ] {
        if count > 0 {
            game.emit(Event::ItemsGained {
                item,
                count,
                source,
                into,
            });
        }
    }
}

/// The nearest pile on the ground that is in reach.
pub fn loot_in_reach<'a>(view: View<'a, Mine>) -> Option<(TilePos, &'a Pile)> {
    let loot = &view.state.masks().get(&view.state.live().place)?.loot;
    let at = nearest_in_reach(view, loot.keys().copied())?;
    Some((at, loot.get(&at)?))
}

pub(super) fn pick_up(game: &mut Play<'_>) -> Result<(), Refusal> {
    let (at, pile) = loot_in_reach(game.view()).ok_or(Refusal::OutOfReach)?;
    let (from, into) = (Holder::Ground(at), Holder::Backpack);
    let mut took_any = false;
    for (item, lying) in pile.clone().iter() {
        let count = lying.min(Load::of(game.state()).room_for(item));
        if count > 0 {
            game.emit(Event::ItemsMoved {
                item,
                count,
                from,
                into,
            });
            took_any = true;
        }
    }
    require(took_any, Refusal::BackpackFull)?;
    movement::carry_on(game);
    Ok(())
}

pub(super) fn drop_items(game: &mut Play<'_>, item: Item, count: u32) -> Result<(), Refusal> {
    let live = game.state().live();
    require(live.place.depth().is_some(), Refusal::NotUnderground)?;
    require(
        (1..=live.backpack.count(item)).contains(&count),
        Refusal::NotCarried,
    )?;
    let into = underfoot(game.view());
    game.emit(Event::ItemsMoved {
        item,
        count,
        from: Holder::Backpack,
        into,
    });
    movement::carry_on(game);
    Ok(())
}

pub(super) fn apply(live: &mut Live, masks: &mut Masks<Mine>, event: &Event) -> Result<(), Misfit> {
    let (item, count, from, into) = match *event {
        Event::ItemsGained {
            item, count, into, ..
        } => (item, count, None, Some(into)),
        Event::ItemsMoved {
            item,
            count,
            from,
            into,
        } => (item, count, Some(from), Some(into)),
        Event::ItemsSpent {
            item, count, from, ..
        } => (item, count, Some(from), None),
    };
    match from {
        Some(Holder::Backpack) => live.backpack.take(item, count)?,
        Some(Holder::Storage) => live.storage.take(item, count)?,
        Some(Holder::Ground(at)) => live.mask(masks)?.pick_up(at, item, count)?,
        None => {}
    }
    match into {
        Some(Holder::Backpack) => live.backpack.add(item, count),
        Some(Holder::Storage) => live.storage.add(item, count),
        Some(Holder::Ground(at)) => live.mask(masks)?.put_down(at, item, count),
        None => Ok(()),
    }
}
