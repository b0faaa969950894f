//! Checks across a tuning's values, beyond the range of each. The rules do not depend on these checks: they keep a
//! person from making a game that cannot be won.

use super::Tuning;

pub fn flaw(tuning: &Tuning) -> Option<String> {
    let hazards = &tuning.hazards;
    if tuning.torch.warning_seconds.get() >= tuning.torch.seconds.get() {
        return Some("torch.warning_seconds must be less than torch.seconds".to_owned());
    }
    if hazards.first_depth.is_milestone() || hazards.first_depth.get() < 2 {
        return Some("hazards.first_depth cannot be the first floor or a milestone".to_owned());
    }
    for ore in tuning.pickaxe.tiers.iter().map(|tier| tier.ore) {
        if !ore.is_metal() {
            return Some(format!(
                "pickaxe.tiers needs ingots of {ore}, which is no metal"
            ));
        }
        if tuning.ore(ore).curve.start().is_none() {
            return Some(format!(
                "pickaxe.tiers needs {ore}, but {ore} occurs on no floor"
            ));
        }
    }
    if hazards.materials.is_empty() || !hazards.materials.is_sorted_by_key(|row| row.from_depth) {
        return Some("hazards.materials is one or more rows, the shallowest first".to_owned());
    }
    for (index, row) in hazards.materials.iter().enumerate() {
        let depth = if index == 0 {
            hazards.first_depth
        } else {
            row.from_depth.max(hazards.first_depth)
        };
        if !row.metal.is_metal() {
            return Some(format!(
                "hazards.materials needs gear of {}, which is no metal",
                row.metal
            ));
        }
        let is_too_deep = |ore: &_| {
            tuning
                .ore(*ore)
                .curve
                .start()
                .is_none_or(|start| start >= depth)
        };
        if let Some(ore) = [row.metal, row.ore].into_iter().find(is_too_deep) {
            return Some(format!(
                "hazards.materials needs {ore}, but {ore} does not occur above {depth}"
            ));
        }
    }
    None
}
