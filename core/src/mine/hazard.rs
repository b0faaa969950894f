//! Hazards: floors that the guild closes until a party has been hired to clear them.

use super::floor::Prop;
use super::input::Refusal;
use super::place::Depth;
use super::tuning::HazardTuning;
use super::{Mine, Play, flags};
use crate::State;

named_enum! {
    /// They differ in their cues, their contact and their materials. All three bar the way alike.
    Hazard {
        Gas = "gas",
        Flood = "flood",
        Dermin = "dermin",
    }
}

impl Hazard {
    /// Who at the guild deals with it.
    pub fn contact(self) -> Prop {
        match self {
            Self::Gas => Prop::Alchemist,
            Self::Flood => Prop::Aarinaq,
            Self::Dermin => Prop::Adventurer,
        }
    }
}

/// The chance of a hazard on the `floors`th new floor since the last.
pub fn chance_percent(floors: u32, tuning: &HazardTuning) -> u32 {
    floors
        .saturating_sub(tuning.safe_floors.get())
        .saturating_mul(tuning.percent_per_floor.get())
}

/// Decides the floor below one that has just been reached, so that its cues can be seen there.
pub(super) fn roll_below(game: &mut Play<'_>, reached: Depth) {
    let (state, tuning) = (game.state(), &game.state().tuning().hazards);
    let Some(depth) = reached.below().filter(|&depth| depth >= tuning.first_depth) else {
        return;
    };
    let floors = state.flags().floors_since_hazard.saturating_add(1);
    // With the count of expeditions in the key, the seed alone does not say where hazards are.
    let key = [depth.get(), floors, state.live().expeditions].map(u64::from);
    let mut dice = state.seed().dice("hazard", &key);
    let strikes = depth == tuning.first_depth || dice.chance(chance_percent(floors, tuning));
    if !strikes || depth.is_milestone() {
        return game.emit(flags::Event::FloorFoundSafe { depth });
    }
    let curves = [
        (Hazard::Gas, &tuning.gas),
        (Hazard::Flood, &tuning.flood),
        (Hazard::Dermin, &tuning.dermin),
    ];
    let weights = curves.map(|(hazard, curve)| (hazard, curve.whole(depth)));
    let hazard = dice.weighted(&weights).copied().unwrap_or(Hazard::Gas);
    game.emit(flags::Event::HazardFound { depth, hazard });
}

/// The hazard that closes the floor below the miner's.
pub fn below(state: &State<Mine>) -> Option<Hazard> {
    state
        .flags()
        .hazards
        .get(&state.live().place.depth()?.below()?)
        .copied()
}

/// Every way onto a floor goes through this.
pub fn check_gate(state: &State<Mine>, depth: Depth) -> Result<(), Refusal> {
    match state.flags().open_hazard() {
        Some((closed, _)) if closed <= depth => Err(Refusal::Hazard(closed)),
        _ => Ok(()),
    }
}
