//! Items and coins. Each comes from a source event, moves between holders and ends in a sink
//! event, and the ledger counts both ends.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use sunstone_engine::{Masks, Misfit, State};

use crate::systems::input::{Refusal, require};
use crate::systems::live::Live;
use crate::systems::{Mine, Play};
use crate::values::geometry::TilePos;
use crate::values::item::{Item, Pile};
use crate::values::place::{Depth, Place};

/// Where an item or a coin came into the world.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Node(TilePos),
    Vein(TilePos),
    /// A pocket, a cart or a relic chest.
    Find(TilePos),
    Shop,
    Order,
    Workshop,
    /// A site or a dungeon's building, at this cairn.
    Site(TilePos),
    Bounty,
    /// The gift from a new character's meteor.
    Gift,
    /// A gift from support.
    Grant,
    Museum,
    Request,
    /// The strongbox on a cleared floor.
    Party,
}

/// What an item or a coin was used up for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sink {
    Repair,
    Torch,
    Plank,
    Lamppost,
    Elevator,
    Contract,
    Shop,
    Order,
    Craft,
    Forge,
    Upgrade,
    /// It was on a floor that was purged.
    Purge,
    Rescue,
    Support,
    Claim,
    Maintenance,
    Sacrifice,
    Tool,
    Charm,
    Building,
    Request,
}

/// Somewhere that items are kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    Backpack,
    Storage,
    Ground(Depth, TilePos),
    Dumbwaiter(Depth),
    /// The ground of the Wilds or of a dungeon.
    Outside(Place, TilePos),
}

impl Holder {
    /// Returns the holder for a ground tile of any place that has a mask.
    pub(crate) fn ground(place: Place, at: TilePos) -> Self {
        place
            .depth()
            .map_or(Self::Outside(place, at), |depth| Self::Ground(depth, at))
    }

    fn place(self) -> Option<Place> {
        match self {
            Self::Backpack | Self::Storage => None,
            Self::Ground(depth, _) | Self::Dumbwaiter(depth) => Some(Place::Floor(depth)),
            Self::Outside(place, _) => Some(place),
        }
    }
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
    CoinsGained {
        coins: u64,
        source: Source,
    },
    CoinsSpent {
        coins: u64,
        sink: Sink,
    },
}

impl Event {
    /// Returns the place that spent items were taken from, which need not be where the miner is.
    pub(crate) fn place(&self) -> Option<Place> {
        match *self {
            Self::ItemsSpent { from, .. } => from.place(),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub gained: u64,
    pub spent: u64,
}

impl Account {
    fn post(&mut self, gained: u64, spent: u64) -> Result<(), Misfit> {
        let totals = self
            .gained
            .checked_add(gained)
            .zip(self.spent.checked_add(spent));
        (self.gained, self.spent) = totals.ok_or_else(|| Misfit::new("the ledger overflows"))?;
        Ok(())
    }

    fn balances(self, held: u64) -> bool {
        self.gained.checked_sub(self.spent) == Some(held)
    }
}

/// All that has ever been gained and spent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    pub coins: Account,
    pub items: BTreeMap<Item, Account>,
}

/// Every item in a backpack, the storage, a dumbwaiter or on the ground.
fn held(state: &State<Mine>) -> BTreeMap<Item, u64> {
    let live = state.live();
    let masks = state.masks().iter().map(|(_, mask)| mask);
    let below = masks.flat_map(|mask| mask.loot.values().chain([&mask.dumbwaiter]));
    let waiting = live
        .wilds
        .characters
        .waiting
        .values()
        .map(|it| &it.backpack);
    let piles = below.chain(waiting).chain([&live.backpack, &live.storage]);
    let mut held = BTreeMap::new();
    for (item, count) in piles.flat_map(Pile::iter) {
        *held.entry(item).or_default() += u64::from(count);
    }
    held
}

/// Returns the total coins of all characters.
fn coins(live: &Live) -> u64 {
    let waiting = live.wilds.characters.waiting.values();
    waiting.fold(live.coins, |sum, it| sum.saturating_add(it.coins))
}

pub(crate) fn holdings(state: &State<Mine>) -> BTreeMap<String, u64> {
    let items = held(state).into_iter();
    (items.map(|(item, count)| (item.to_string(), count)))
        .chain([("coins".to_owned(), coins(state.live()))])
        .collect()
}

/// Returns how many of an item, or of `coins`, each holder has.
pub(crate) fn holders(state: &State<Mine>, name: &str) -> Option<BTreeMap<String, u64>> {
    static ITEMS: LazyLock<BTreeMap<String, Item>> =
        LazyLock::new(|| Item::all().map(|it| (it.to_string(), it)).collect());
    let (live, mut holders) = (state.live(), BTreeMap::new());
    let mut add = |holder: fmt::Arguments<'_>, count: u64| {
        if count > 0 {
            holders.insert(holder.to_string(), count);
        }
    };
    let waiting = &live.wilds.characters.waiting;
    if name == "coins" {
        add(format_args!("purse"), live.coins);
        waiting
            .iter()
            .for_each(|(number, it)| add(format_args!("purse of character {number}"), it.coins));
        return Some(holders);
    }
    let item = *ITEMS.get(name)?;
    let count = |pile: &Pile| u64::from(pile.count(item));
    add(format_args!("backpack"), count(&live.backpack));
    add(format_args!("storage"), count(&live.storage));
    waiting.iter().for_each(|(number, it)| {
        add(
            format_args!("backpack of character {number}"),
            count(&it.backpack),
        )
    });
    for (place, mask) in state.masks().iter() {
        add(
            format_args!("dumbwaiter on {place}"),
            count(&mask.dumbwaiter),
        );
        add(
            format_args!("ground on {place}"),
            mask.loot.values().map(count).sum(),
        );
    }
    Some(holders)
}

/// Checks that what has been gained and not spent is exactly what is held somewhere.
pub(crate) fn check_ledger(state: &State<Mine>) -> Result<(), Misfit> {
    let live = state.live();
    Misfit::unless(
        live.ledger.coins.balances(coins(live)),
        "the coins do not match the ledger",
    )?;
    let mut held = held(state);
    for &item in live.ledger.items.keys() {
        held.entry(item).or_default();
    }
    let account = |item| live.ledger.items.get(item).copied().unwrap_or_default();
    match held
        .iter()
        .find(|(item, count)| !account(*item).balances(**count))
    {
        Some((item, count)) => Err(Misfit::new(format!(
            "{count} {item} are held, against {:?}",
            account(item)
        ))),
        None => Ok(()),
    }
}

/// What something costs.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Cost {
    pub items: Pile,
    pub coins: u64,
}

impl Cost {
    pub fn of(item: impl Into<Item>, count: u32, coins: u64) -> Self {
        Self {
            items: Pile::from_iter([(item.into(), count)]),
            coins,
        }
    }

    pub fn coins(coins: u64) -> Self {
        Self {
            coins,
            ..Self::default()
        }
    }

    pub fn is_met(&self, live: &Live) -> bool {
        self.coins <= live.coins
            && self
                .items
                .iter()
                .all(|(item, count)| count <= at_hand(live, item))
    }
}

/// How many of an item can be paid with: what is carried, and in town what is in storage too.
pub fn at_hand(live: &Live, item: Item) -> u32 {
    let stored = if live.place == Place::Base {
        live.storage.count(item)
    } else {
        0
    };
    live.backpack.count(item).saturating_add(stored)
}

/// Pays from the backpack first, and then from storage.
pub(crate) fn pay(game: &mut Play<'_>, cost: &Cost, sink: Sink) -> Result<(), Refusal> {
    require(cost.is_met(game.state().live()), Refusal::CannotAfford)?;
    for (item, owed) in cost.items.iter() {
        let carried = owed.min(game.state().live().backpack.count(item));
        for (count, from) in [
            (carried, Holder::Backpack),
            (owed - carried, Holder::Storage),
        ] {
            if count > 0 {
                game.emit(Event::ItemsSpent {
                    item,
                    count,
                    from,
                    sink,
                });
            }
        }
    }
    if cost.coins > 0 {
        game.emit(Event::CoinsSpent {
            coins: cost.coins,
            sink,
        });
    }
    Ok(())
}

/// Uses up one of something that is carried.
pub(crate) fn use_one(
    game: &mut Play<'_>,
    item: impl Into<Item>,
    sink: Sink,
) -> Result<(), Refusal> {
    pay(game, &Cost::of(item, 1, 0), sink).map_err(|_| Refusal::NotCarried)
}

/// Records every item in a place as lost, before the place is purged.
pub(crate) fn write_off(game: &mut Play<'_>, place: Place) {
    let Some(mask) = game.state().masks().get(&place) else {
        return;
    };
    let ground = mask
        .loot
        .iter()
        .map(|(&at, pile)| (Holder::ground(place, at), pile));
    let dumbwaiter = place
        .depth()
        .map(|depth| (Holder::Dumbwaiter(depth), &mask.dumbwaiter));
    let losses: Vec<_> = (ground.chain(dumbwaiter))
        .flat_map(|(from, pile)| {
            pile.iter().map(move |(item, count)| Event::ItemsSpent {
                item,
                count,
                from,
                sink: Sink::Purge,
            })
        })
        .collect();
    losses.into_iter().for_each(|loss| game.emit(loss));
}

pub(crate) fn apply(live: &mut Live, masks: &mut Masks<Mine>, event: &Event) -> Result<(), Misfit> {
    match *event {
        Event::ItemsGained {
            item, count, into, ..
        } => {
            live.ledger
                .items
                .entry(item)
                .or_default()
                .post(count.into(), 0)?;
            change(live, masks, into, |pile| pile.add(item, count))
        }
        Event::ItemsMoved {
            item,
            count,
            from,
            into,
        } => {
            change(live, masks, from, |pile| pile.take(item, count))?;
            change(live, masks, into, |pile| pile.add(item, count))
        }
        Event::ItemsSpent {
            item, count, from, ..
        } => {
            live.ledger
                .items
                .entry(item)
                .or_default()
                .post(0, count.into())?;
            change(live, masks, from, |pile| pile.take(item, count))
        }
        Event::CoinsGained { coins, .. } => {
            live.coins = live.coins.saturating_add(coins);
            live.ledger.coins.post(coins, 0)
        }
        Event::CoinsSpent { coins, .. } => {
            let left = live.coins.checked_sub(coins);
            live.coins = left.ok_or_else(|| Misfit::new("more coins were spent than held"))?;
            live.ledger.coins.post(0, coins)
        }
    }
}

fn change(
    live: &mut Live,
    masks: &mut Masks<Mine>,
    holder: Holder,
    edit: impl FnOnce(&mut Pile) -> Result<(), Misfit>,
) -> Result<(), Misfit> {
    let (place, tile) = match holder {
        Holder::Backpack => return edit(&mut live.backpack),
        Holder::Storage => return edit(&mut live.storage),
        Holder::Ground(depth, at) => (Place::Floor(depth), Some(at)),
        Holder::Dumbwaiter(depth) => (Place::Floor(depth), None),
        Holder::Outside(place, at) => (place, Some(at)),
    };
    let mask = masks.get_mut(&place);
    let mask = mask.ok_or_else(|| Misfit::new("that floor is not in memory"))?;
    let Some(at) = tile else {
        return edit(&mut mask.dumbwaiter);
    };
    mask.check_covers(at)?;
    edit(mask.loot.entry(at).or_default())?;
    mask.loot.retain(|_, pile| !pile.is_empty());
    Ok(())
}
