//! Short lessons, each shown when it first matters and gone once it has been learnt.

use sunstone::mine::goal::ore_gathered;
use sunstone_core::mine::floor::Feature;
use sunstone_core::mine::floor::terrain::Terrain;
use sunstone_core::mine::input::Input;
use sunstone_core::mine::item::Item;
use sunstone_core::mine::light::sunstone::Glow;
use sunstone_core::mine::place::Place;
use sunstone_core::mine::tools::Condition;
use sunstone_core::mine::wilds::creature::Role;
use sunstone_core::mine::wilds::{Deed, health};
use sunstone_core::mine::{Mine, goods};
use sunstone_core::{Tick, View};

use crate::client::controls::Action;

/// How long one stays that has no deed to end it, and the quiet before the next.
const SHOWN_TICKS: u32 = 9 * Tick::PER_SECOND;
const QUIET_TICKS: u32 = 2 * Tick::PER_SECOND;
/// After this much play, only a first time is worth a word.
const EARLY_TICKS: u64 = 20 * 60 * Tick::PER_SECOND as u64;

pub struct Hint {
    pub keys: &'static [Action],
    pub words: &'static str,
    applies: fn(View<'_, Mine>) -> bool,
    /// It stays for as long as it applies.
    waits: bool,
}

fn is_early_below(view: View<'_, Mine>) -> bool {
    view.now.0 < EARLY_TICKS && view.state.live().place.depth().is_some()
}

fn is_new_at(view: View<'_, Mine>, depth: u32) -> bool {
    let is_there = view
        .state
        .live()
        .place
        .depth()
        .is_some_and(|it| it.get() == depth);
    is_early_below(view) && is_there && view.state.flags().deepest == depth
}

fn is_near(
    view: View<'_, Mine>,
    mut tiles: impl Iterator<Item = sunstone_core::mine::geometry::TilePos>,
) -> bool {
    let miner = view.state.live().body.position(view.now).tile();
    tiles.any(|at| at.distance_squared(miner) <= 9)
}

/// Outside the gate, and yet to beat a monster.
fn is_green(view: View<'_, Mine>) -> bool {
    view.state.live().place.is_outside()
        && !view.state.live().has_fallen()
        && view.state.flags().victories.is_empty()
}

fn is_hunted(view: View<'_, Mine>, by_a_monster: bool) -> bool {
    let mut present = view.state.live().wilds.creatures.present.iter();
    is_green(view) && present.any(|it| it.is_awake() && (it.role == Role::Monster) == by_a_monster)
}

fn is_new_to(view: View<'_, Mine>, is_wanted: fn(Feature) -> bool) -> bool {
    is_green(view)
        && is_near(
            view,
            Terrain::here(view)
                .features()
                .filter(|it| is_wanted(it.1))
                .map(|it| it.0),
        )
}

const fn hint(
    keys: &'static [Action],
    words: &'static str,
    applies: fn(View<'_, Mine>) -> bool,
) -> Hint {
    Hint {
        keys,
        words,
        applies,
        waits: false,
    }
}

/// The first that applies is shown.
const HINTS: [Hint; 22] = [
    Hint {
        waits: true,
        ..hint(
            &[Action::Up, Action::Left, Action::Down, Action::Right],
            "to walk",
            |view| {
                let body = &view.state.live().body;
                let has_stayed = body
                    .position(view.now)
                    .tile()
                    .distance_squared(Terrain::here(view).floor.entry)
                    < 6;
                is_new_at(view, 1) && has_stayed && ore_gathered(view) == 0
            },
        )
    },
    Hint {
        waits: true,
        ..hint(
            &[Action::Swing],
            "Walk up to a glinting rock, and hold this to mine it",
            |view| is_early_below(view) && ore_gathered(view) == 0,
        )
    },
    hint(
        &[Action::SwapSunstone],
        "changes to your spare sunstone",
        |view| {
            let stones = &view.state.live().sunstones;
            is_early_below(view) && stones.0.len() > 1 && stones.glow() <= Glow::Dim
        },
    ),
    hint(
        &[Action::Return],
        "Your sunstone is fading. This takes you home, with all you carry",
        |view| is_early_below(view) && view.state.live().sunstones.glow() <= Glow::Dim,
    ),
    hint(
        &[],
        "A cracked pickaxe is weaker. The workshop in town repairs it",
        |view| is_early_below(view) && view.state.live().pickaxe.condition() != Condition::Intact,
    ),
    hint(
        &[Action::Return],
        "takes you to town from anywhere, if you keep still",
        |view| is_new_at(view, 3) && view.state.live().expeditions == 1,
    ),
    hint(
        &[Action::Map],
        "opens the map of all that you have seen",
        |view| is_new_at(view, 1) && ore_gathered(view) >= 5,
    ),
    hint(
        &[Action::Swing],
        "digs through walls too. A cracked one hides something",
        |view| is_early_below(view) && is_near(view, Terrain::here(view).pockets()),
    ),
    hint(
        &[Action::Crystal],
        "sets down your crystal, which finds ore within the walls",
        |view| is_new_at(view, 2) && view.state.live().crystal.ready == Tick(0),
    ),
    hint(
        &[Action::Marker],
        "leaves a glowing arrow, to find your way back",
        |view| is_new_at(view, 4),
    ),
    hint(
        &[Action::Torch],
        "puts a torch on the wall beside you",
        |view| {
            let live = view.state.live();
            let spent = live
                .ledger
                .items
                .get(&Item::TORCH)
                .map_or(0, |it: &goods::Account| it.spent);
            live.place.depth().is_some() && live.backpack.count(Item::TORCH) > 0 && spent == 0
        },
    ),
    hint(
        &[Action::Use],
        "Walk up to someone to talk. The arrow shows who can help",
        |view| {
            let live = view.state.live();
            live.place == Place::Base && live.ledger.coins.gained == 0
        },
    ),
    hint(
        &[],
        "The game saves all the time. You can quit whenever you like",
        |view| is_new_at(view, 1) && view.now.0 > 90 * u64::from(Tick::PER_SECOND),
    ),
    hint(
        &[],
        "The south gate leads to the Wilds. They will wait until you are ready",
        |view| {
            let live = view.state.live();
            live.place == Place::Base && live.wilds.glades.is_empty() && live.expeditions > 1
        },
    ),
    hint(
        &[Action::Swing],
        "Lure it near a pillar, and strike the pillar",
        |view| is_hunted(view, true),
    ),
    hint(
        &[Action::Swing],
        "fights back. Step off the red tiles before they fill",
        |view| is_hunted(view, false),
    ),
    hint(
        &[Action::Torch],
        "makes camp: it heals you, and you can wake there",
        |view| {
            is_green(view)
                && view.state.live().place == Place::Wilds
                && health::left(view.state) < health::full(view.state)
                && view.would_refuse(&Input::Wilds(Deed::MakeCamp)).is_none()
        },
    ),
    hint(
        &[Action::Map],
        "shows each site, and how far it has spread",
        |view| {
            is_green(view)
                && view.state.live().place == Place::Wilds
                && view.state.live().wilds.dungeons_summoned == 0
        },
    ),
    hint(&[], "Spikes glow just before they rise", |view| {
        is_new_to(view, |it| matches!(it, Feature::Spikes { .. }))
    }),
    hint(&[], "Hairline cracks give a hidden trap away", |view| {
        is_new_to(view, |it| it == Feature::Snare)
    }),
    hint(
        &[Action::Use],
        "takes planks from the stack. Face the gap to lay one",
        |view| is_new_to(view, |it| it == Feature::Lumber),
    ),
    hint(
        &[Action::Use],
        "Camp at this hearth, to heal and to wake here after a fall",
        |view| is_new_to(view, |it| it == Feature::Hearth),
    ),
];

/// Which have had their turn in this sitting.
#[derive(Default)]
pub struct Hints {
    done: [bool; HINTS.len()],
    current: Option<usize>,
    since: Tick,
}

impl Hints {
    pub fn update(&mut self, view: View<'_, Mine>) {
        let age = view.now.since(self.since);
        match self.current {
            Some(index)
                if !(HINTS[index].applies)(view) || (!HINTS[index].waits && age > SHOWN_TICKS) =>
            {
                (self.done[index], self.current, self.since) = (true, None, view.now);
            }
            None if age > QUIET_TICKS || self.since == Tick(0) => {
                self.current =
                    (0..HINTS.len()).find(|&it| !self.done[it] && (HINTS[it].applies)(view));
                self.since = self.current.map_or(self.since, |_| view.now);
            }
            _ => {}
        }
    }

    pub fn current(&self) -> Option<&'static Hint> {
        const ALL: &[Hint] = &HINTS;
        self.current.map(|index| &ALL[index])
    }
}
