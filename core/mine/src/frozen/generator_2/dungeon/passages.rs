//! The passages between rooms, one kind for each context.

use sunstone_engine::Dice;

/// The cells of a passage that runs north from 0,0, and the tile where the next room's way in goes.
pub type Dug = (Vec<((i32, i32), char)>, (i32, i32));
pub type Passage = fn(&mut Dice) -> Dug;

/// It wriggles, and is never wider than two.
pub fn tunnel(dice: &mut Dice) -> Dug {
    let (length, side) = (dice.within(5..=7), if dice.chance(50) { 1 } else { -1 });
    let (mut cells, mut east) = (Vec::new(), 0);
    for step in 1..=length {
        cells.push(((east, -step), '.'));
        if step > 1 && step < length {
            east += if step <= length / 2 + 1 { side } else { -side };
            cells.push(((east, -step), '.'));
        }
    }
    (cells, (east, -length - 1))
}

/// It runs straight over the void, which widens to a diamond round it.
pub fn bridge(dice: &mut Dice) -> Dug {
    let length = 3 + 2 * dice.within(0..=1);
    let row = |step: i32| {
        let reach = step.min(length + 1 - step);
        (-reach..=reach).map(move |east| ((east, -step), if east == 0 { '.' } else { ':' }))
    };
    ((1..=length).flat_map(row).collect(), (0, -length - 1))
}

/// It drifts to one side, with water along a ragged bank.
pub fn stream(dice: &mut Dice) -> Dug {
    let (length, side) = (dice.within(3..=6), if dice.chance(50) { 1 } else { -1 });
    let (mut cells, mut east) = (Vec::new(), 0);
    for step in 1..=length {
        cells.push(((east, -step), '.'));
        cells.extend((1..=dice.within(1..=3)).map(|out| ((east + out * side, -step), '~')));
        east += side * i32::from(dice.chance(55));
    }
    (cells, (east, -length - 1))
}

/// It is straight, and three wide.
pub fn corridor(dice: &mut Dice) -> Dug {
    let length = dice.within(3..=6);
    let cells = (1..=length).flat_map(|step| (-1..=1).map(move |east| ((east, -step), '.')));
    (cells.collect(), (0, -length - 1))
}
