//! Hollows the rooms out of the rock.

use sunstone_engine::Dice;

use super::Draft;
use super::noise::Noise;
use crate::content::floor::{Role, Tile};

/// Each room without a template becomes a stretched, leaning oval with a wandering edge.
pub fn carve(draft: &mut Draft<'_>, dice: &mut Dice) {
    let raggedness = draft
        .tuning
        .floors
        .raggedness
        .whole(draft.depth)
        .cast_signed();
    let noise = Noise::new(draft, 3, dice);
    for room in draft.floor.rooms.clone() {
        if room.template.is_some() {
            continue;
        }
        let stretch = dice.within(if room.role == Role::Hall {
            105..=125
        } else {
            85..=130
        });
        let lean = dice.within(-35..=35);
        for at in room.centre.square(room.radius * 2) {
            let (dx, dy) = (at.x - room.centre.x, at.y - room.centre.y);
            let across = (dx * 100 + dy * lean) * 100 / stretch;
            let down = dy * stretch;
            let percent_of_radius = (across.pow(2) + down.pow(2)).isqrt() / room.radius;
            let edge = |noise: i32| (100 + noise * raggedness / 150).max(50);
            // Most of the square is beyond what any noise could reach.
            if percent_of_radius <= edge(100) && percent_of_radius <= edge(noise.at(at)) {
                draft.carve(at);
            }
        }
    }
}

/// Clears the ground around the ladder and the shaft, and keeps it clear.
pub fn clear_anchors(draft: &mut Draft<'_>, _: &mut Dice) {
    for at in draft
        .floor
        .entry
        .square(1)
        .chain(draft.floor.exit.square(1))
    {
        draft.floor.tiles.set(at, Tile::Floor);
        draft.kept.set(at, true);
    }
}

/// Leaves lone columns of rock standing in the open.
pub fn raise_pillars(draft: &mut Draft<'_>, dice: &mut Dice) {
    let strength = draft.tuning.floors.pillars.whole(draft.depth) as usize;
    let ground = draft.shuffled_ground(dice);
    for &at in &ground[..ground.len() * strength / 1200] {
        if at.square(2).all(|near| draft.is_bare(near)) {
            draft.floor.tiles.set(at, Tile::Wall);
            if dice.chance(40) {
                draft
                    .floor
                    .tiles
                    .set(at.sides()[dice.below(4) as usize], Tile::Wall);
            }
        }
    }
}
