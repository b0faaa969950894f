//! Gives some pocket rooms a drawn layout.

use super::{Draft, nodes};
use crate::Dice;
use crate::mine::floor::Role;
use crate::mine::floor::drawing::Drawing;

macro_rules! templates {
    ($($name:literal),*) => {
        [$(($name, Drawing(include_str!(concat!("../../../assets/rooms/", $name, ".txt"))))),*]
    };
}

/// Tunnels stop at a template's rim, so all of each rim is open ground.
const TEMPLATES: [(&str, Drawing); 6] = templates![
    "colonnade",
    "crescent",
    "grotto",
    "island",
    "seam",
    "spring"
];

pub fn stamp(draft: &mut Draft<'_>, dice: &mut Dice) {
    let percent = draft.tuning.floors.template_percent.whole(draft.depth);
    let mut unused = TEMPLATES.to_vec();
    dice.shuffle(&mut unused);

    for index in 0..draft.floor.rooms.len() {
        let room = draft.floor.rooms[index].clone();
        if room.role != Role::Pocket || !dice.chance(percent) {
            continue;
        }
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
    use crate::mine::floor::Tile;

    #[test]
    fn every_template_is_open_all_round_its_rim() {
        for (name, drawing) in TEMPLATES {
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
