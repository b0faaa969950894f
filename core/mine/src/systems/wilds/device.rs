//! A dungeon's devices: keys and doors, plates, levers, lumber and urns. Using one marks
//! its tile as used in the mask.

use serde::{Deserialize, Serialize};
use sunstone_engine::{Masks, Misfit, View};

pub use super::offering::altar_in_reach;
use super::puzzle;
use crate::content::feature::Feature;
use crate::systems::floor::terrain::Terrain;
use crate::systems::input::{Refusal, require};
use crate::systems::live::Live;
use crate::systems::miner::{movement, reach};
use crate::systems::{Mine, Play};
use crate::values::geometry::TilePos;

/// How many planks the miner takes from a stack of lumber, which never runs out.
const ARMFUL: u8 = 4;

named_enum! {
    /// What an offering is for.
    Plea {
        Appease = "appease",
        Oppose = "oppose",
        Ward = "ward",
        Dare = "dare",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    KeyTaken {
        at: TilePos,
    },
    DoorUnlocked {
        at: TilePos,
    },
    PlatePressed {
        at: TilePos,
    },
    LeverPulled {
        at: TilePos,
    },
    /// A lever was pulled out of order, so these levers were reset.
    LeversReset {
        levers: Vec<TilePos>,
    },
    GateOpened {
        at: TilePos,
    },
    SnareSprung {
        at: TilePos,
    },
    PillarToppled {
        at: TilePos,
    },
    LumberTaken {
        planks: u8,
    },
    LumberUsed,
    OfferingFound {
        at: TilePos,
    },
    /// `was_found` is true for an offering from an urn, and false for a votive.
    OfferingMade {
        plea: Plea,
        was_found: bool,
    },
}

/// How many keys the miner holds whose doors are still locked.
pub fn keys_held(terrain: &Terrain<'_>) -> usize {
    let is_held = |&(at, feature): &_| matches!(feature, Feature::Key { door } if terrain.is_used(at) && !terrain.is_used(door));
    terrain.features().filter(is_held).count()
}

pub fn has_key_to(terrain: &Terrain<'_>, door: TilePos) -> bool {
    terrain
        .features()
        .any(|(at, feature)| feature == Feature::Key { door } && terrain.is_used(at))
}

/// Returns the plates or the levers of a gate, each with whether it has been used.
fn controls(terrain: &Terrain<'_>, of: TilePos) -> Vec<(TilePos, bool)> {
    let is_its = |feature| matches!(feature, Feature::Plate { gate } | Feature::Lever { gate, .. } if gate == of);
    let all = terrain.features().filter(|it| is_its(it.1));
    all.map(|(at, _)| (at, terrain.is_used(at))).collect()
}

/// The nearest thing in reach that [`WildsInput::Handle`](super::WildsInput::Handle) is for.
pub fn in_reach(view: View<'_, Mine>) -> Result<(TilePos, Feature), Refusal> {
    use Feature::{Door, Key, Lever, Lumber, Urn};
    let terrain = Terrain::here(view);
    let unused = terrain.features().filter(|&(at, it)| {
        (matches!(it, Key { .. } | Door | Lever { .. } | Lumber | Urn) && !terrain.is_used(at))
            || puzzle::can_be_worked(view, &terrain, at, it)
    });
    let at = reach::nearest(view, unused.map(|it| it.0))?;
    Ok((at, terrain.feature(at).ok_or(Refusal::OutOfReach)?))
}

pub(super) fn handle(game: &mut Play<'_>) -> Result<(), Refusal> {
    let ((at, feature), terrain) = (in_reach(game.view())?, Terrain::here(game.view()));
    match feature {
        Feature::Key { .. } => game.emit(Event::KeyTaken { at }),
        Feature::Urn => game.emit(Event::OfferingFound { at }),
        Feature::Door => {
            require(has_key_to(&terrain, at), Refusal::Locked)?;
            game.emit(Event::DoorUnlocked { at });
        }
        Feature::Lever { gate, turn, .. } => {
            let pulled = controls(&terrain, gate).into_iter().filter(|it| it.1);
            let mut levers: Vec<_> = pulled.map(|it| it.0).collect();
            game.emit(Event::LeverPulled { at });
            if levers.len() == usize::from(turn) {
                open_if_solved(game, gate);
            } else {
                levers.push(at);
                game.emit(Event::LeversReset { levers });
            }
        }
        Feature::Lumber => {
            let held = game.state().live().dungeon().map(|it| it.delve.planks);
            require(held < Some(ARMFUL), Refusal::ArmsFull)?;
            game.emit(Event::LumberTaken { planks: ARMFUL });
        }
        _ => puzzle::work(game, at, feature),
    }
    Ok(())
}

pub(super) fn press(game: &mut Play<'_>, at: TilePos) {
    let feature = Terrain::here(game.view()).feature(at);
    game.emit(Event::PlatePressed { at });
    if let Some(Feature::Plate { gate }) = feature {
        open_if_solved(game, gate);
    }
}

fn open_if_solved(game: &mut Play<'_>, gate: TilePos) {
    if controls(&Terrain::here(game.view()), gate)
        .iter()
        .all(|it| it.1)
    {
        game.emit(Event::GateOpened { at: gate });
        movement::adjust(game);
    }
}

/// Spends one of the dungeon's own planks, if the miner has one.
pub(crate) fn use_lumber(game: &mut Play<'_>) -> bool {
    let has_some = game
        .state()
        .live()
        .dungeon()
        .is_some_and(|it| it.delve.planks > 0);
    if has_some {
        game.emit(Event::LumberUsed);
    }
    has_some
}

pub(crate) fn apply(live: &mut Live, masks: &mut Masks<Mine>, event: &Event) -> Result<(), Misfit> {
    let mask = live.mask(masks)?;
    if let (
        Event::OfferingMade {
            plea: plea @ (Plea::Ward | Plea::Dare),
            ..
        },
        Some(lair),
    ) = (event, live.place.lair())
    {
        let favour = live.venture.favours.entry(lair).or_default();
        let count = if *plea == Plea::Ward {
            &mut favour.wards
        } else {
            &mut favour.dares
        };
        *count = count.saturating_add(1);
    }
    let delve = live.delve_mut()?;
    let take_one = |count: &mut u8| count.checked_sub(1).map(|left| *count = left).is_some();
    let fits = match *event {
        Event::KeyTaken { at }
        | Event::DoorUnlocked { at }
        | Event::PlatePressed { at }
        | Event::LeverPulled { at }
        | Event::GateOpened { at }
        | Event::SnareSprung { at }
        | Event::PillarToppled { at } => mask.used.insert(at),
        Event::LeversReset { ref levers } => levers.iter().all(|at| mask.used.remove(at)),
        Event::LumberTaken { planks } => std::mem::replace(&mut delve.planks, planks) < planks,
        Event::LumberUsed => take_one(&mut delve.planks),
        Event::OfferingFound { at } => {
            delve.offerings = delve.offerings.saturating_add(1);
            mask.used.insert(at)
        }
        Event::OfferingMade { plea, was_found } => {
            delve.appeasements = delve
                .appeasements
                .saturating_add((plea == Plea::Appease).into());
            !was_found || take_one(&mut delve.offerings)
        }
    };
    Misfit::unless(
        fits,
        "that does not follow from what has been done in the dungeon",
    )
}
