//! Hazards: floors that the guild closes until a party has been hired to clear them.

use sunstone_engine::State;

use crate::content::prop::Prop;
use crate::content::tuning::HazardTuning;
use crate::systems::input::Refusal;
use crate::systems::{Mine, Play, flags};
use crate::values::place::Depth;

named_enum! {
    /// The kinds differ in their warning signs, guild contact and materials. All three close a floor in the same way.
    Hazard {
        Gas = "gas",
        Flood = "flood",
        Dermin = "dermin",
    }
}

impl Hazard {
    /// Returns the guild contact who deals with it.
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

/// Rolls whether the floor below a newly reached one has a hazard, so that its warning signs show a floor early.
pub(crate) fn roll_below(game: &mut Play<'_>, reached: Depth) {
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

/// Refuses if an open hazard closes this depth. Every way of entering a floor calls this.
pub fn check_gate(state: &State<Mine>, depth: Depth) -> Result<(), Refusal> {
    match state.flags().open_hazard() {
        Some((closed, _)) if closed <= depth => Err(Refusal::Hazard(closed)),
        _ => Ok(()),
    }
}
