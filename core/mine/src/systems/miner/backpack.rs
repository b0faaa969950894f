//! The backpack: what fits, what it weighs, and picking things up and putting them down.

use sunstone_engine::{State, View};

use super::goods::{Event, Holder, Source};
use super::reach;
use super::tools::Upgrade;
use crate::content::prop::Prop;
use crate::content::tuning::Tuning;
use crate::systems::input::{Refusal, require};
use crate::systems::town::shop;
use crate::systems::{Mine, Play};
use crate::values::geometry::TilePos;
use crate::values::item::{Item, Pile, Weight};
use crate::values::place::Place;

/// A container's contents, measured in slots.
pub struct Load<'a> {
    contents: &'a Pile,
    tuning: &'a Tuning,
    pub slots: u32,
    /// Whether torches take no slot, as in the backpack. In other containers they do.
    has_torch_loop: bool,
}

/// Whether the backpack holds no more than the most slots and the largest stacks of any tuning that
/// the game has been played under.
pub(crate) fn fits_the_widest_tuning(state: &State<Mine>) -> bool {
    let tunings = || state.editions().iter().map(|it| it.tuning.as_ref());
    let stacks = || tunings().map(|tuning| tuning.backpack.stack.get());
    let widest = Load {
        tuning: (tunings().max_by_key(|it| it.backpack.stack.get())).unwrap_or(state.tuning()),
        slots: (tunings().map(|it| backpack_slots(state, it)).max()).unwrap_or(0),
        ..Load::of(state)
    };
    // A partial stack can be topped up even in an overfull backpack. So each change of stack size between tunings can
    // add one slot for each kind of item.
    let resizes = stacks().zip(stacks().skip(1)).filter(|(a, b)| a != b);
    let topped_up = resizes.count() * widest.in_slots().count();
    widest.slots_used() as usize <= widest.slots as usize + topped_up
}

fn backpack_slots(state: &State<Mine>, tuning: &Tuning) -> u32 {
    let level = state.live().upgrades.level(Upgrade::Backpack);
    tuning.backpack.slots.get() + level * tuning.upgrades.backpack_slots.get()
}

impl<'a> Load<'a> {
    /// Returns the backpack's load.
    pub fn of(state: &'a State<Mine>) -> Self {
        let (live, tuning) = (state.live(), state.tuning().as_ref());
        Self {
            contents: &live.backpack,
            tuning,
            slots: backpack_slots(state, tuning),
            has_torch_loop: true,
        }
    }

    /// Returns the load of the dumbwaiter on the miner's floor.
    pub fn of_dumbwaiter(state: &'a State<Mine>) -> Option<Self> {
        let (contents, tuning) = (
            &state.masks().get(&state.live().place)?.dumbwaiter,
            state.tuning(),
        );
        Some(Self {
            contents,
            tuning,
            slots: tuning.backpack.dumbwaiter_slots.get(),
            has_torch_loop: false,
        })
    }

    fn stack(&self) -> u32 {
        self.tuning.backpack.stack.get()
    }

    /// Returns an item's weight class. Only ore has one.
    pub fn weight(&self, item: Item) -> Option<Weight> {
        match item {
            Item::Ore(ore) => Some(self.tuning.ore(ore).weight),
            _ => None,
        }
    }

    fn in_slots(&self) -> impl Iterator<Item = (Item, u32)> + use<'a> {
        let has_torch_loop = self.has_torch_loop;
        self.contents
            .iter()
            .filter(move |&(item, _)| !(has_torch_loop && item == Item::TORCH))
    }

    /// What each occupied slot holds: full stacks first, then the rest.
    pub fn stacks(&self) -> impl Iterator<Item = (Item, u32)> + use<'a> {
        let stack = self.stack();
        self.in_slots().flat_map(move |(item, count)| {
            (0..count.div_ceil(stack)).map(move |slot| (item, stack.min(count - slot * stack)))
        })
    }

    fn slots_holding(&self, wanted: impl Fn(Item) -> bool) -> u32 {
        let held = self.in_slots().filter(|&(item, _)| wanted(item));
        held.fold(0, |slots, (_, count)| {
            slots.saturating_add(count.div_ceil(self.stack()))
        })
    }

    pub fn count(&self, item: Item) -> u32 {
        self.contents.count(item)
    }

    pub fn slots_used(&self) -> u32 {
        self.slots_holding(|_| true)
    }

    /// How many more of an item would fit.
    pub fn room_for(&self, item: Item) -> u32 {
        let held = self.contents.count(item);
        if self.has_torch_loop && item == Item::TORCH {
            return self.tuning.backpack.most_torches.get().saturating_sub(held);
        }
        let top_up = (self.stack() - held % self.stack()) % self.stack();
        self.slots.saturating_sub(self.slots_used()) * self.stack() + top_up
    }

    /// Returns the slots that a weight class takes, and the most it can take without slowing the miner.
    pub fn share(&self, weight: Weight) -> (u32, u32) {
        let limits = &self.tuning.backpack;
        let percent = match weight {
            Weight::Light => limits.light_percent,
            Weight::Medium => limits.medium_percent,
            Weight::Heavy => limits.heavy_percent,
        };
        (
            self.slots_holding(|item| self.weight(item) == Some(weight)),
            self.slots * percent.get() / 100,
        )
    }

    pub fn is_burdensome(&self) -> bool {
        Weight::ALL
            .iter()
            .map(|&weight| self.share(weight))
            .any(|(used, free)| used > free)
    }
}

/// Returns where dropped items go: the ground underfoot, or in town the storage.
pub(crate) fn overflow(view: View<'_, Mine>) -> Holder {
    match view.state.live().place {
        Place::Base => Holder::Storage,
        place => Holder::ground(place, reach::underfoot(view)),
    }
}

/// Adds new items to the backpack, as many as fit.
pub(crate) fn gain(game: &mut Play<'_>, item: Item, count: u32, source: Source) {
    let kept = count.min(Load::of(game.state()).room_for(item));
    for (count, into) in [
        (kept, Holder::Backpack),
        (count - kept, overflow(game.view())),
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

/// Moves every item of a pile.
pub(crate) fn move_all(game: &mut Play<'_>, pile: &Pile, from: Holder, into: Holder) {
    pile.iter().for_each(|(item, count)| {
        game.emit(Event::ItemsMoved {
            item,
            count,
            from,
            into,
        })
    });
}

/// Returns the nearest pile in reach, and whether any of it would fit. Piles with something that fits are preferred.
pub fn loot_in_reach(view: View<'_, Mine>) -> Result<(TilePos, bool), Refusal> {
    let loot = &view
        .state
        .masks()
        .get(&view.state.live().place)
        .ok_or(Refusal::OutOfReach)?
        .loot;
    let load = Load::of(view.state);
    let fitting = loot
        .iter()
        .filter(|(_, pile)| pile.iter().any(|(item, _)| load.room_for(item) > 0));
    match reach::nearest(view, fitting.map(|(&at, _)| at)) {
        Ok(at) => Ok((at, true)),
        Err(_) => Ok((reach::nearest(view, loot.keys().copied())?, false)),
    }
}

pub(crate) fn pick_up(game: &mut Play<'_>) -> Result<(), Refusal> {
    let (at, fits) = loot_in_reach(game.view())?;
    require(fits, Refusal::NoRoom)?;
    let place = game.state().live().place;
    let mask = game.state().masks().get(&place);
    let pile = mask
        .and_then(|mask| mask.loot.get(&at))
        .cloned()
        .unwrap_or_default();
    // Pick up the most valuable first, so that what was dropped to make room is not taken straight back.
    let mut items: Vec<_> = pile.iter().collect();
    let worth = |item| shop::value(item, game.state().tuning()).unwrap_or(u64::MAX);
    items.sort_by_key(|&(item, _)| std::cmp::Reverse(worth(item)));
    for (item, lying) in items {
        let count = lying.min(Load::of(game.state()).room_for(item));
        if count > 0 {
            game.emit(Event::ItemsMoved {
                item,
                count,
                from: Holder::ground(place, at),
                into: Holder::Backpack,
            });
        }
    }
    Ok(())
}

pub(crate) fn drop_items(game: &mut Play<'_>, item: Item, count: u32) -> Result<(), Refusal> {
    game.state().live().afield()?;
    put_into(game, item, count, overflow(game.view()))
}

fn put_into(game: &mut Play<'_>, item: Item, count: u32, into: Holder) -> Result<(), Refusal> {
    require(
        (1..=game.state().live().backpack.count(item)).contains(&count),
        Refusal::NotCarried,
    )?;
    game.emit(Event::ItemsMoved {
        item,
        count,
        from: Holder::Backpack,
        into,
    });
    Ok(())
}

/// The workshop's storage or a dumbwaiter, whichever is in reach, with what it holds.
pub fn container_in_reach<'a>(view: View<'a, Mine>) -> Result<(Holder, &'a Pile), Refusal> {
    reach::prop(view, &[Prop::Workshop, Prop::Dumbwaiter])?;
    let live = view.state.live();
    Ok(match (live.place, view.state.masks().get(&live.place)) {
        (Place::Floor(depth), Some(mask)) => (Holder::Dumbwaiter(depth), &mask.dumbwaiter),
        _ => (Holder::Storage, &live.storage),
    })
}

pub(crate) fn deposit(game: &mut Play<'_>, item: Item, count: u32) -> Result<(), Refusal> {
    let (into, _) = container_in_reach(game.view())?;
    let room = Load::of_dumbwaiter(game.state()).map_or(u32::MAX, |load| load.room_for(item));
    put_into(game, item, count, into)?;
    require(count <= room, Refusal::NoRoom)
}

pub(crate) fn withdraw(game: &mut Play<'_>, item: Item, count: u32) -> Result<(), Refusal> {
    let (from, held) = container_in_reach(game.view())?;
    require((1..=held.count(item)).contains(&count), Refusal::NotCarried)?;
    require(
        count <= Load::of(game.state()).room_for(item),
        Refusal::NoRoom,
    )?;
    game.emit(Event::ItemsMoved {
        item,
        count,
        from,
        into: Holder::Backpack,
    });
    Ok(())
}
