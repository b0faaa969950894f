//! Turns the symbols of gates and their mechanisms into features, and puts each hint in another room than its puzzle.
//! `maps/README.md` has the legend.

use std::collections::BTreeMap;

use sunstone_engine::Dice;

use super::{Part, riddle};
use crate::content::feature::Feature;
use crate::values::geometry::TilePos;

/// Those that generator 1 does not know, or knows as something else.
pub const SYMBOLS: &str = "MVvpachJKRjkrLs/\\zw?![";
/// Stoking a fire flips those that are this far away in a straight line.
const FIRE_PITCH: i32 = 3;

impl Part {
    fn all(&self, wanted: char) -> Vec<TilePos> {
        self.cells
            .iter()
            .filter(|it| it.1 == wanted)
            .map(|it| it.0)
            .collect()
    }

    fn first(&self, wanted: char) -> Option<TilePos> {
        self.all(wanted).first().copied()
    }

    /// Returns the feature of a symbol that works this part's gate `M`.
    fn mechanism(&self, at: TilePos, symbol: char, fires: &[TilePos]) -> Option<Feature> {
        let gate = self.first('M')?;
        // The first gland of a set is the one that is marked as used.
        let valve = |letters: &str| {
            let set = letters.find(symbol)?;
            Some((set as u8, self.first(['a', 'c', 'h'][set])?))
        };
        let membrane = |letters, starts_open| {
            valve(letters).map(|(set, switch)| Feature::Membrane {
                gate,
                switch,
                set,
                starts_open,
            })
        };
        match symbol {
            'p' => Some(Feature::Plate { gate }),
            'L' => Some(Feature::Lens {
                gate,
                shines: self.north,
            }),
            's' => Some(Feature::StarCrystal { gate }),
            '/' | '\\' => Some(Feature::Mirror {
                gate,
                starts_rising: symbol == '/',
            }),
            'z' => Some(Feature::Seedbed { gate }),
            'w' => Some(Feature::FireBowl {
                gate,
                is_wanted: fires.contains(&at),
            }),
            'a' | 'c' | 'h' => {
                valve("ach").map(|(set, switch)| Feature::Gland { gate, switch, set })
            }
            _ => membrane("JKR", false).or(membrane("jkr", true)),
        }
    }

    /// Returns the bowls that burn after half of them have been stoked, so that the pattern can be made.
    fn fires(&self, dice: &mut Dice) -> Vec<TilePos> {
        let mut bowls = self.all('w');
        dice.shuffle(&mut bowls);
        let stoked = &bowls[..bowls.len().div_ceil(2)];
        let flips = |at: &TilePos| {
            stoked
                .iter()
                .filter(|it| [0, FIRE_PITCH.pow(2)].contains(&it.distance_squared(*at)))
                .count()
        };
        bowls
            .iter()
            .copied()
            .filter(|at| flips(at) % 2 == 1)
            .collect()
    }
}

pub fn install(parts: &[Part], dice: &mut Dice) -> BTreeMap<TilePos, Feature> {
    let (mut features, mut hints) = (BTreeMap::new(), Vec::new());
    for (number, part) in parts.iter().enumerate() {
        let fires = part.fires(dice);
        features.extend(
            part.cells
                .iter()
                .filter_map(|&(at, symbol)| Some((at, part.mechanism(at, symbol, &fires)?))),
        );
        features.extend(
            "MV".chars()
                .filter_map(|it| Some((part.first(it)?, Feature::Gate))),
        );
        if let Some(gate) = part.first('M').filter(|_| !fires.is_empty()) {
            match part.first('!') {
                Some(at) => _ = features.insert(at, Feature::FireTablet { gate }),
                None => hints.push((number, Feature::FireTablet { gate })),
            }
        }
        if let Some(gate) = part.first('V') {
            let mut order = [0, 1, 2, 3];
            dice.shuffle(&mut order);
            let levers = part.all('v');
            features.extend((0..).zip(order).map(|(turn, sigil)| {
                (
                    levers[usize::from(sigil)],
                    Feature::RiddleLever { gate, sigil, turn },
                )
            }));
            hints.extend(
                riddle::clues(order, dice)
                    .map(|clue| (number, Feature::RiddleTablet { gate, clue })),
            );
        }
    }

    let slots = parts
        .iter()
        .enumerate()
        .flat_map(|(number, part)| part.all('?').into_iter().map(move |at| (number, at)));
    let mut slots: Vec<_> = slots.collect();
    dice.shuffle(&mut slots);
    let mut counts = vec![0; parts.len()];
    for (puzzle, hint) in hints {
        // A hint lies only behind rooms that come before its puzzle in the plan, so no two puzzles wait for each other.
        let is_before = |index: &usize| parts[slots[*index].0].behind.iter().all(|&it| it < puzzle);
        if let Some(index) = (0..slots.len())
            .filter(is_before)
            .min_by_key(|&it| counts[slots[it].0])
        {
            let (number, at) = slots.remove(index);
            counts[number] += 1;
            features.insert(at, hint);
        }
    }
    features
}
