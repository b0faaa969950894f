//! Each context's mechanism, and the riddle of the four levers. A gland, a mirror, a bowl or a bed that is not as it was made
//! is marked as used in the mask. Once its gate is open, a puzzle stays as it is.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Masks, Misfit, View};

use super::device;
use super::health::{self, Harm};
use crate::content::feature::Feature;
use crate::systems::floor::terrain::Terrain;
use crate::systems::live::Live;
use crate::systems::miner::{movement, reach};
use crate::systems::{Mine, Play};
use crate::values::geometry::TilePos;

/// Stoking a fire flips those that are this far away in a straight line.
pub const FIRE_PITCH: i32 = 3;
const LONGEST_BEAM: usize = 200;

/// What is under way. Leaving the dungeon ends it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attempt {
    /// The seedbed that the miner stands on.
    pub bed: Option<TilePos>,
    pub is_out_of_turn: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    TabletRead {
        at: TilePos,
    },
    /// The miner worked the gland, the mirror or the bowl `at`, which changed these tiles.
    MechanismWorked {
        at: TilePos,
        flipped: Vec<TilePos>,
    },
    BedBloomed {
        at: TilePos,
    },
    RiddleLeverPulled {
        at: TilePos,
        is_in_turn: bool,
    },
    /// These beds wilted, these levers sprang back, or these glands swelled again.
    PuzzleReset {
        tiles: Vec<TilePos>,
    },
}

/// The parts of one gate's puzzle.
pub fn parts<'a>(
    terrain: &'a Terrain<'_>,
    gate: TilePos,
) -> impl Iterator<Item = (TilePos, Feature)> + 'a {
    terrain
        .features()
        .filter(move |it| it.1.lock() == Some(gate))
}

/// A mechanism is worked only from a tile beside it, so never through a wall.
pub(super) fn can_be_worked(
    view: View<'_, Mine>,
    terrain: &Terrain<'_>,
    at: TilePos,
    feature: Feature,
) -> bool {
    let is_workable = match feature {
        Feature::Gland { .. } | Feature::Mirror { .. } | Feature::FireBowl { .. } => true,
        Feature::RiddleLever { .. } | Feature::RiddleTablet { .. } | Feature::FireTablet { .. } => {
            !terrain.is_used(at)
        }
        _ => false,
    };
    is_workable
        && feature.lock().is_some_and(|it| !terrain.is_used(it))
        && reach::underfoot(view).distance_squared(at) <= 2
}

/// Returns the tiles that a lens's beam crosses, and the one that stops it, given which mirrors have been turned.
pub fn beam(
    terrain: &Terrain<'_>,
    lens: TilePos,
    is_turned: impl Fn(TilePos) -> bool,
) -> Vec<TilePos> {
    let Some(Feature::Lens { shines, .. }) = terrain.feature(lens) else {
        return Vec::new();
    };
    let (mut tiles, mut at, (mut east, mut south)) = (vec![lens], lens, shines.offset());
    while tiles.len() < LONGEST_BEAM {
        at = at.offset(east, south);
        tiles.push(at);
        match terrain.feature(at) {
            Some(Feature::Mirror { starts_rising, .. }) if starts_rising != is_turned(at) => {
                (east, south) = (-south, -east)
            }
            Some(Feature::Mirror { .. }) => (east, south) = (south, east),
            Some(Feature::StarCrystal { .. }) => {}
            feature
                if terrain.is_opaque(at)
                    || feature.is_some_and(|it| it.blocks(at, |at| terrain.is_used(at))) =>
            {
                break;
            }
            _ => {}
        }
    }
    tiles
}

/// Returns the bowls that stoking one flips, itself among them.
pub fn linked_fires(terrain: &Terrain<'_>, at: TilePos) -> Vec<TilePos> {
    let around = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]
        .map(|(east, south)| at.offset(east * FIRE_PITCH, south * FIRE_PITCH));
    around
        .into_iter()
        .filter(|&it| matches!(terrain.feature(it), Some(Feature::FireBowl { .. })))
        .collect()
}

/// Whether a puzzle of mirrors, fires or beds would be solved with these tiles marked as used.
pub fn is_solved(
    terrain: &Terrain<'_>,
    parts: &[(TilePos, Feature)],
    is_used: impl Fn(TilePos) -> bool,
) -> bool {
    let lens = parts.iter().find(|it| matches!(it.1, Feature::Lens { .. }));
    let lit = lens.map_or(Vec::new(), |it| beam(terrain, it.0, &is_used));
    parts.iter().all(|&(at, feature)| match feature {
        Feature::StarCrystal { .. } => lit.contains(&at),
        Feature::FireBowl { is_wanted, .. } => is_used(at) == is_wanted,
        Feature::Seedbed { .. } => is_used(at),
        _ => true,
    })
}

fn open_if_solved(game: &mut Play<'_>, gate: TilePos) {
    let terrain = Terrain::here(game.view());
    if is_solved(&terrain, &Vec::from_iter(parts(&terrain, gate)), |at| {
        terrain.is_used(at)
    }) {
        game.emit(device::Event::GateOpened { at: gate });
        movement::adjust(game);
    }
}

/// Undoes the unsolved puzzles' parts of one kind.
fn reset(game: &mut Play<'_>, is_its: impl Fn(Feature) -> bool) {
    let terrain = Terrain::here(game.view());
    let is_undone = |&(at, it): &(TilePos, Feature)| {
        is_its(it) && terrain.is_used(at) && it.lock().is_some_and(|gate| !terrain.is_used(gate))
    };
    let tiles: Vec<_> = terrain
        .features()
        .filter(is_undone)
        .map(|it| it.0)
        .collect();
    if !tiles.is_empty() || game.state().live().venture.attempt != Attempt::default() {
        game.emit(Event::PuzzleReset { tiles });
    }
}

/// On entering a dungeon. Otherwise a miner who fell in a maze of valves could find its first one shut.
pub(super) fn begin_again(game: &mut Play<'_>) {
    reset(game, |it| {
        matches!(
            it,
            Feature::Gland { .. } | Feature::Seedbed { .. } | Feature::RiddleLever { .. }
        )
    });
}

/// Ends the attempt that is under way, at the beds or at the levers.
pub(super) fn give_up(game: &mut Play<'_>) {
    reset(game, |it| {
        matches!(it, Feature::Seedbed { .. } | Feature::RiddleLever { .. })
    });
}

/// A step onto a bed in bloom, or across a corner, wilts them all, and a new walk begins there.
pub(super) fn tread(game: &mut Play<'_>, at: TilePos, gate: TilePos) {
    let last = game.state().live().venture.attempt.bed;
    if last.is_some_and(|it| it.distance_squared(at) > 1) || Terrain::here(game.view()).is_used(at)
    {
        give_up(game);
    }
    game.emit(Event::BedBloomed { at });
    open_if_solved(game, gate);
}

pub(super) fn work(game: &mut Play<'_>, at: TilePos, feature: Feature) {
    let terrain = Terrain::here(game.view());
    match feature {
        Feature::Gland { switch, .. } => game.emit(Event::MechanismWorked {
            at,
            flipped: vec![switch],
        }),
        Feature::Mirror { gate, .. } | Feature::FireBowl { gate, .. } => {
            let flipped = if matches!(feature, Feature::Mirror { .. }) {
                vec![at]
            } else {
                linked_fires(&terrain, at)
            };
            game.emit(Event::MechanismWorked { at, flipped });
            open_if_solved(game, gate);
        }
        Feature::RiddleLever { gate, turn, .. } => {
            let levers =
                parts(&terrain, gate).filter(|it| matches!(it.1, Feature::RiddleLever { .. }));
            let (pulled, left): (Vec<_>, Vec<_>) = levers.partition(|it| terrain.is_used(it.0));
            game.emit(Event::RiddleLeverPulled {
                at,
                is_in_turn: pulled.len() == usize::from(turn),
            });
            match (
                left.len(),
                game.state().live().venture.attempt.is_out_of_turn,
            ) {
                (2.., _) => {}
                (_, false) => game.emit(device::Event::GateOpened { at: gate }),
                // Darts, so that guessing has a price.
                (_, true) => {
                    give_up(game);
                    health::hurt(
                        game,
                        game.state().tuning().wilds.combat.trap_damage.get(),
                        Harm::Snare,
                    );
                }
            }
        }
        _ => game.emit(Event::TabletRead { at }),
    }
}

pub(crate) fn apply(live: &mut Live, masks: &mut Masks<Mine>, event: &Event) -> Result<(), Misfit> {
    Misfit::unless(live.place.lair().is_some(), "the miner is in no dungeon")?;
    let (used, attempt) = (&mut live.mask(masks)?.used, &mut live.venture.attempt);
    let fits = match *event {
        Event::TabletRead { at } => used.insert(at),
        Event::MechanismWorked { ref flipped, .. } => {
            flipped.iter().all(|at| used.remove(at) || used.insert(*at))
        }
        Event::BedBloomed { at } => {
            attempt.bed = Some(at);
            used.insert(at)
        }
        Event::RiddleLeverPulled { at, is_in_turn } => {
            attempt.is_out_of_turn |= !is_in_turn;
            used.insert(at)
        }
        Event::PuzzleReset { ref tiles } => {
            *attempt = Attempt::default();
            tiles.iter().all(|at| used.remove(at))
        }
    };
    Misfit::unless(
        fits,
        "that does not follow from what has been done in the dungeon",
    )
}
