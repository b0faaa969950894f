//! Checks across a tuning's values, beyond the range of each. The rules do not depend on these checks: they keep a
//! person from making a game that cannot be won.

use std::ops::RangeInclusive;

use super::Tuning;
use crate::values::ore::Ore;

/// Values that do not go together.
#[derive(Debug, Clone, PartialEq)]
pub struct Flaw {
    pub problem: String,
    /// How the keys of the curves start that could mend it, and the depths to look at.
    pub place: Option<(String, RangeInclusive<u32>)>,
}

impl Flaw {
    pub fn new(problem: impl Into<String>) -> Self {
        Self {
            problem: problem.into(),
            place: None,
        }
    }

    pub fn at(key: impl Into<String>, depths: RangeInclusive<u32>, problem: String) -> Self {
        Self {
            problem,
            place: Some((key.into(), depths)),
        }
    }

    pub fn of_ore(ore: Ore, depths: RangeInclusive<u32>, problem: String) -> Self {
        Self::at(format!("ores.{ore}.curve"), depths, problem)
    }
}

/// Returns all that a tuning file is refused for.
pub fn flaws(tuning: &Tuning) -> Vec<Flaw> {
    let (hazards, mut flaws) = (&tuning.hazards, Vec::new());
    if tuning.torch.warning_seconds.get() >= tuning.torch.seconds.get() {
        flaws.push(Flaw::new(
            "torch.warning_seconds must be less than torch.seconds",
        ));
    }
    if hazards.first_depth.is_milestone() || hazards.first_depth.get() < 2 {
        flaws.push(Flaw::new(
            "hazards.first_depth cannot be the first floor or a milestone",
        ));
    }
    for ore in tuning.pickaxe.tiers.iter().map(|tier| tier.ore) {
        if !ore.is_metal() {
            flaws.push(Flaw::new(format!(
                "pickaxe.tiers needs ingots of {ore}, which is no metal"
            )));
        } else if tuning.ore(ore).curve.start().is_none() {
            flaws.push(Flaw::of_ore(
                ore,
                1..=u32::MAX,
                format!("pickaxe.tiers needs {ore}, but {ore} occurs on no floor"),
            ));
        }
    }
    if hazards.materials.is_empty() || !hazards.materials.is_sorted_by_key(|row| row.from_depth) {
        flaws.push(Flaw::new(
            "hazards.materials is one or more rows, the shallowest first",
        ));
    }
    for (index, row) in hazards.materials.iter().enumerate() {
        let depth = if index == 0 {
            hazards.first_depth
        } else {
            row.from_depth.max(hazards.first_depth)
        };
        if !row.metal.is_metal() {
            flaws.push(Flaw::new(format!(
                "hazards.materials needs gear of {}, which is no metal",
                row.metal
            )));
        }
        for ore in [row.metal, row.ore] {
            if tuning
                .ore(ore)
                .curve
                .start()
                .is_none_or(|start| start >= depth)
            {
                let problem = format!(
                    "hazards.materials needs {ore}, but {ore} does not occur above {depth}, so it must start on L{} or sooner",
                    depth.get() - 1
                );
                flaws.push(Flaw::of_ore(ore, 1..=depth.get() - 1, problem));
            }
        }
    }
    flaws
}
