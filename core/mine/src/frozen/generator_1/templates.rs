//! Gives some pocket rooms a drawn layout.

use std::ops::RangeInclusive;

use sunstone_engine::Dice;

use super::drawing::Drawing;
use super::{Draft, nodes};
use crate::content::floor::Role;

/// A drawing with its name.
type Template = (&'static str, Drawing);

/// The drawn rooms, by the depths that they belong to. Tunnels stop at a template's rim, so all of
/// each rim is open ground.
const TEMPLATES: [(RangeInclusive<u32>, &[Template]); 5] = [
    (
        1..=u32::MAX,
        &drawings!["rooms": "colonnade", "crescent", "seam"],
    ),
    (1..=30, &drawings!["rooms": "siding"]),
    (1..=62, &drawings!["rooms": "grotto", "island", "spring"]),
    (58..=104, &drawings!["rooms": "fumaroles"]),
    (96..=u32::MAX, &drawings!["rooms": "ossuary"]),
];

const CAMPS: [Template; 2] = drawings!["rooms": "camp", "bivouac"];

/// A floor's camp, if it has one, goes in the first pocket room that it fits.
pub fn stamp(draft: &mut Draft<'_>, dice: &mut Dice) {
    let percent = draft.tuning.floors.template_percent.whole(draft.depth);
    let at_home = TEMPLATES
        .into_iter()
        .filter(|(depths, _)| depths.contains(&draft.depth.get()));
    let mut unused: Vec<_> = at_home
        .flat_map(|(_, drawings)| drawings)
        .copied()
        .collect();
    dice.shuffle(&mut unused);
    let has_camp = dice.chance(draft.tuning.floors.camp_percent.whole(draft.depth));
    let mut camp = Vec::from_iter(dice.pick(&CAMPS).copied().filter(|_| has_camp));

    for index in 0..draft.floor.rooms.len() {
        let room = draft.floor.rooms[index].clone();
        if room.role != Role::Pocket || (camp.is_empty() && !dice.chance(percent)) {
            continue;
        }
        let unused = if camp.is_empty() {
            &mut unused
        } else {
            &mut camp
        };
        let corner_for = |drawing: Drawing| {
            let (width, height) = drawing.size();
            let corner = room.centre.offset(-width / 2, -height / 2);
            let fits = width.max(height) / 2 <= room.radius + 1
                && draft.is_workable(corner)
                && draft.is_workable(corner.offset(width - 1, height - 1));
            fits.then_some(corner)
        };
        let fitting = unused
            .iter()
            .enumerate()
            .find_map(|(position, &(_, drawing))| Some((position, corner_for(drawing)?)));
        let Some((position, corner)) = fitting else {
            continue;
        };

        let (name, drawing) = unused.remove(position);
        draft.floor.rooms[index].template = Some(name);
        for (at, symbol) in drawing.stamp(&mut draft.floor, corner) {
            draft.kept.set(at, true);
            if symbol == 'o' {
                nodes::plant(draft, at, dice);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::floor::Tile;

    #[test]
    fn every_template_is_open_all_round_its_rim() {
        for &(name, drawing) in TEMPLATES.into_iter().flat_map(|(_, all)| all).chain(&CAMPS) {
            let mut floor = drawing.to_floor();
            for (at, symbol) in drawing.stamp(&mut floor, Default::default()) {
                let on_rim = at
                    .sides()
                    .iter()
                    .any(|&side| floor.tile(side) == Tile::Void);
                assert!(!on_rim || ".~m".contains(symbol), "{name} at {at}");
            }
        }
    }
}
