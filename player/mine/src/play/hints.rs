//! Tutorial hints, each shown when it first applies, and only once.

use crate::play::actions;
use sunstone_app::controls::Action;
use sunstone_engine::{Tick, View};
use sunstone_mine::Mine;
use sunstone_mine::content::feature::Feature;
use sunstone_mine::systems::floor::terrain::Terrain;
use sunstone_mine::systems::input::Input;
use sunstone_mine::systems::light::sunstone::Glow;
use sunstone_mine::systems::miner::goods;
use sunstone_mine::systems::miner::tools::Condition;
use sunstone_mine::systems::wilds::{WildsInput, brambles, health, jump};
use sunstone_mine::values::item::Item;
use sunstone_mine::values::place::Place;

use crate::draw::goal::ore_gathered;

/// How long a hint is shown unless it `waits`, and the gap before the next.
const SHOWN_TICKS: u32 = 9 * Tick::PER_SECOND;
const QUIET_TICKS: u32 = 2 * Tick::PER_SECOND;
/// The hints for early play are not shown after this long.
const EARLY_TICKS: u64 = 20 * 60 * Tick::PER_SECOND as u64;

pub struct Hint {
    pub keys: &'static [Action],
    pub words: &'static str,
    applies: fn(View<'_, Mine>) -> bool,
    /// Whether it stays for as long as it applies, and does not time out.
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
    mut tiles: impl Iterator<Item = sunstone_mine::values::geometry::TilePos>,
) -> bool {
    let miner = view.state.live().body.position(view.now).tile();
    tiles.any(|at| at.distance_squared(miner) <= 9)
}

/// Whether the miner is outside the gate, has not fallen, and has never beaten a monster.
fn is_new_to_wilds(view: View<'_, Mine>) -> bool {
    view.state.live().place.is_outside()
        && !view.state.live().has_fallen()
        && view.state.flags().victories.is_empty()
}

fn is_hunted(view: View<'_, Mine>, by_a_monster: bool) -> bool {
    let mut present = view.state.live().wilds.creatures.present.iter();
    is_new_to_wilds(view)
        && present.any(|it| it.is_awake() && it.role.is_a_monster() == by_a_monster)
}

fn is_new_to(view: View<'_, Mine>, is_wanted: fn(Feature) -> bool) -> bool {
    is_new_to_wilds(view)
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
const HINTS: [Hint; 26] = [
    Hint {
        waits: true,
        ..hint(
            &[Action::UP, Action::LEFT, Action::DOWN, Action::RIGHT],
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
            &[actions::SWING],
            "Walk up to a glinting rock, and hold this to mine it",
            |view| is_early_below(view) && ore_gathered(view) == 0,
        )
    },
    hint(
        &[actions::SWAP_SUNSTONE],
        "changes to your spare sunstone",
        |view| {
            let stones = &view.state.live().sunstones;
            is_early_below(view) && stones.0.len() > 1 && stones.glow() <= Glow::Dim
        },
    ),
    hint(
        &[actions::RETURN],
        "Your sunstone is fading. This takes you home, with all you carry",
        |view| is_early_below(view) && view.state.live().sunstones.glow() <= Glow::Dim,
    ),
    hint(
        &[],
        "A cracked pickaxe is weaker. The workshop in town repairs it",
        |view| is_early_below(view) && view.state.live().pickaxe.condition() != Condition::Intact,
    ),
    hint(
        &[actions::RETURN],
        "takes you to town from anywhere, if you keep still",
        |view| is_new_at(view, 3) && view.state.live().expeditions == 1,
    ),
    hint(
        &[actions::MAP],
        "opens the map of all that you have seen",
        |view| is_new_at(view, 1) && ore_gathered(view) >= 5,
    ),
    hint(
        &[actions::SWING],
        "digs through walls too. A cracked one hides something",
        |view| is_early_below(view) && is_near(view, Terrain::here(view).pockets()),
    ),
    hint(
        &[actions::CRYSTAL],
        "sets down your crystal, which finds ore within the walls",
        |view| is_new_at(view, 2) && view.state.live().crystal.ready == Tick(0),
    ),
    hint(
        &[actions::MARKER],
        "leaves a glowing arrow, to find your way back",
        |view| is_new_at(view, 4),
    ),
    hint(
        &[actions::TORCH],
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
        &[Action::USE],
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
        &[actions::SWING],
        "Lure it near a pillar, and strike the pillar",
        |view| is_hunted(view, true) && view.state.live().place != Place::Wilds,
    ),
    hint(
        &[actions::JOURNAL],
        "opens your journal: what you need, and what you have found",
        |view| {
            let flags = view.state.flags();
            !view.state.tuning().is_classic()
                && view.state.live().place.depth().is_some()
                && flags.deepest == 10
                && flags.elevators.is_empty()
        },
    ),
    hint(
        &[],
        "Each floor further down adds to your streak: more ore, until you go home",
        |view| {
            is_new_at(view, 4)
                && view
                    .state
                    .live()
                    .trips
                    .current
                    .as_ref()
                    .is_some_and(|it| it.streak > 0)
        },
    ),
    hint(
        &[actions::SWING],
        "fights back. Step off the red tiles before they fill",
        |view| is_hunted(view, false),
    ),
    hint(
        &[actions::TORCH],
        "makes camp: it heals you, and you can wake there",
        |view| {
            is_new_to_wilds(view)
                && view.state.live().place == Place::Wilds
                && health::left(view.state) < health::full(view.state)
                && view
                    .would_refuse(&Input::Wilds(WildsInput::MakeCamp))
                    .is_none()
        },
    ),
    hint(
        &[actions::MAP],
        "shows each site, and how far it has spread",
        |view| {
            is_new_to_wilds(view)
                && view.state.live().place == Place::Wilds
                && view.state.live().wilds.dungeons_summoned == 0
        },
    ),
    hint(
        &[actions::JUMP, actions::SWAP_SUNSTONE],
        "Either jumps the way that you are walking",
        |view| {
            let (terrain, miner) = (
                Terrain::here(view),
                view.state.live().body.position(view.now).tile(),
            );
            is_new_to_wilds(view)
                && jump::is_allowed(view)
                && miner.square(1).any(|at| jump::is_a_gap(terrain.tile(at)))
        },
    ),
    hint(
        &[actions::SWING],
        "cuts brambles, and pushes their growth back",
        |view| {
            is_new_to_wilds(view)
                && !brambles::in_the_way(view, view.state.live().body.position(view.now).tile())
                    .is_empty()
        },
    ),
    hint(&[], "Spikes glow just before they rise", |view| {
        is_new_to(view, |it| matches!(it, Feature::Spikes { .. }))
    }),
    hint(&[], "Hairline cracks give a hidden trap away", |view| {
        is_new_to(view, |it| it == Feature::Snare)
    }),
    hint(
        &[Action::USE],
        "takes planks from the stack. Face the gap to lay one",
        |view| is_new_to(view, |it| it == Feature::Lumber),
    ),
    hint(
        &[Action::USE],
        "Camp at this hearth, to heal and to wake here after a fall",
        |view| is_new_to(view, |it| it == Feature::Hearth),
    ),
];

/// Which hints have been shown since the game was opened, and the current one.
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
