//! The riddle of four levers: three clues that leave one order, and of which none can be spared.

use sunstone_engine::Dice;

use crate::content::feature::Clue;

fn holds(clue: Clue, order: [u8; 4]) -> bool {
    let turn = |sigil: u8| order.iter().position(|&it| it == sigil).unwrap_or(0);
    match clue {
        Clue::Before(one, other) => turn(one) < turn(other),
        Clue::JustBefore(one, other) => turn(one) + 1 == turn(other),
        Clue::Apart(one, other) => turn(one).abs_diff(turn(other)) > 1,
        Clue::NotFirst(one) => turn(one) > 0,
        Clue::NotLast(one) => turn(one) < 3,
    }
}

pub fn clues(order: [u8; 4], dice: &mut Dice) -> [Clue; 3] {
    let orders = (0..=255u8).map(|bits| [0, 2, 4, 6].map(|shift| bits >> shift & 3));
    let orders: Vec<_> = orders
        .filter(|it| (0..4).all(|sigil| it.contains(&sigil)))
        .collect();
    let left = |clues: &[Clue]| {
        orders
            .iter()
            .filter(|&&it| clues.iter().all(|&clue| holds(clue, it)))
            .count()
    };
    let pairs = (0..16).map(|it| (it / 4, it % 4));
    let all = pairs.flat_map(|(one, other)| match one == other {
        true => vec![Clue::NotFirst(one), Clue::NotLast(one)],
        false => vec![
            Clue::Before(one, other),
            Clue::JustBefore(one, other),
            Clue::Apart(one, other),
        ],
    });
    let true_ones: Vec<_> = all.filter(|&it| holds(it, order)).collect();
    let is_a_riddle = |&[a, b, c]: &[Clue; 3]| {
        left(&[a, b, c]) == 1 && [[a, b], [a, c], [b, c]].iter().all(|it| left(it) > 1)
    };
    let tries =
        (0..500).map(|_| [(); 3].map(|()| true_ones[dice.below(true_ones.len() as u32) as usize]));
    tries
        .into_iter()
        .find(is_a_riddle)
        .unwrap_or([0, 1, 2].map(|it| Clue::Before(order[it], order[it + 1])))
}
