//! Solves a dungeon from its map alone, with none of the rules' or the bots' code.

use std::collections::{BTreeMap, BTreeSet};

use sunstone_mine::content::feature::{Clue, Feature};
use sunstone_mine::content::floor::{Floor, Tile};
use sunstone_mine::values::geometry::{Direction, TilePos};
use sunstone_mine::values::grid::{Distances, Grid};

type Parts = Vec<(TilePos, Feature)>;

struct Solver<'a> {
    floor: &'a Floor,
    can_jump: bool,
    /// Where the miner can stand, with what has been opened and bridged, and every membrane as it starts.
    open: Grid<bool>,
}

fn is_beside(flood: &Distances, at: TilePos) -> bool {
    at.sides().into_iter().any(|it| flood.reaches(it))
}

impl Solver<'_> {
    fn flood(&self, from: TilePos, open: &Grid<bool>) -> Distances {
        let is_open = |at| open.get(at) == Some(true);
        self.floor.tiles.flood([from], |at| {
            let onward = Direction::CARDINAL.map(|way| {
                let next = at.toward(way);
                let is_a_gap = self.can_jump
                    && !is_open(next)
                    && matches!(self.floor.tile(next), Tile::Chasm | Tile::Magma);
                let jumps =
                    is_a_gap && !matches!(self.floor.features.get(&at), Some(Feature::Belt(_)));
                Some(if jumps { next.toward(way) } else { next }).filter(|&it| is_open(it))
            });
            onward.into_iter().flatten()
        })
    }

    /// Searches over the sets that have been swapped, and the gland that was squeezed last.
    fn valves(&self, parts: &Parts, flood: &Distances) -> bool {
        let glands = Vec::from_iter(parts.iter().filter_map(|it| match it.1 {
            Feature::Gland { set, .. } => Some((it.0, 1u8 << set)),
            _ => None,
        }));
        let side = |flood: &Distances, gland: TilePos| {
            gland.sides().into_iter().find(|&it| flood.reaches(it))
        };
        let mut stack = Vec::from_iter(
            glands
                .iter()
                .filter_map(|it| Some((it.1, side(flood, it.0)?))),
        );
        let (mut seen, mut plates) = (BTreeSet::new(), BTreeSet::new());
        while let Some((swapped, at)) = stack.pop() {
            if !seen.insert((swapped, at)) {
                continue;
            }
            let mut open = self.open.clone();
            for &(at, feature) in parts {
                if let Feature::Membrane {
                    set, starts_open, ..
                } = feature
                {
                    open.set(at, starts_open != (swapped >> set & 1 == 1));
                }
            }
            let flood = open.spread([at], 60, |it| open.get(it) == Some(true));
            plates.extend(
                parts
                    .iter()
                    .filter(|it| matches!(it.1, Feature::Plate { .. }) && flood.reaches(it.0))
                    .map(|it| it.0),
            );
            stack.extend(
                glands
                    .iter()
                    .filter_map(|it| Some((swapped ^ it.1, side(&flood, it.0)?))),
            );
        }
        plates.len()
            == parts
                .iter()
                .filter(|it| matches!(it.1, Feature::Plate { .. }))
                .count()
    }

    fn starlight(&self, parts: &Parts, (lens, shines): (TilePos, Direction)) -> bool {
        let mirrors = Vec::from_iter(
            parts
                .iter()
                .filter(|it| matches!(it.1, Feature::Mirror { .. }))
                .map(|it| it.0),
        );
        let crystals = parts
            .iter()
            .filter(|it| matches!(it.1, Feature::StarCrystal { .. }))
            .count();
        let lights_all = |turned: u32| {
            let (mut at, (mut east, mut south), mut lit) = (lens, shines.offset(), BTreeSet::new());
            for _ in 0..200 {
                at = at.offset(east, south);
                match self.floor.features.get(&at) {
                    Some(&Feature::Mirror { starts_rising, .. }) => {
                        let is_turned =
                            turned >> mirrors.iter().position(|&it| it == at).unwrap() & 1 == 1;
                        (east, south) = if starts_rising == is_turned {
                            (south, east)
                        } else {
                            (-south, -east)
                        };
                    }
                    Some(Feature::StarCrystal { .. }) => _ = lit.insert(at),
                    Some(it) if it.blocks(at, |_| false) => break,
                    _ if self.floor.tile(at).is_opaque() => break,
                    _ => {}
                }
            }
            lit.len() == crystals
        };
        assert!(!lights_all(0), "it is solved already");
        (1..1 << mirrors.len()).any(lights_all)
    }

    /// Whether a lock can be opened by a miner who can get to all of `flood`.
    fn opens(&self, parts: &Parts, flood: &Distances) -> bool {
        let has = |is_it: fn(&Feature) -> bool| parts.iter().any(|it| is_it(&it.1));
        if has(|it| matches!(it, Feature::Gland { .. })) {
            return self.valves(parts, flood);
        }
        let is_in_reach = |&(at, feature): &(TilePos, Feature)| match feature {
            Feature::Plate { .. } | Feature::Seedbed { .. } => flood.reaches(at),
            Feature::StarCrystal { .. } | Feature::Lens { .. } => true,
            _ => is_beside(flood, at),
        };
        let lens = parts.iter().find_map(|it| match it.1 {
            Feature::Lens { shines, .. } => Some((it.0, shines)),
            _ => None,
        });
        parts.iter().all(is_in_reach)
            && lens.is_none_or(|it| self.starlight(parts, it))
            && (!has(|it| matches!(it, Feature::Seedbed { .. })) || beds(parts, flood))
            && (!has(|it| matches!(it, Feature::FireBowl { .. }))
                || (has(|it| matches!(it, Feature::FireTablet { .. })) && fires(parts)))
            && (!has(|it| matches!(it, Feature::RiddleLever { .. })) || riddle(parts))
    }
}

fn beds(parts: &Parts, flood: &Distances) -> bool {
    fn walks(beds: &[TilePos], last: usize, bloomed: u32) -> bool {
        let is_next =
            |&it: &usize| bloomed >> it & 1 == 0 && beds[it].distance_squared(beds[last]) == 1;
        bloomed.count_ones() as usize == beds.len()
            || (0..beds.len())
                .filter(is_next)
                .any(|it| walks(beds, it, bloomed | 1 << it))
    }
    let beds = Vec::from_iter(parts.iter().map(|it| it.0));
    let is_at_the_edge = |&it: &usize| {
        beds[it]
            .sides()
            .iter()
            .any(|side| flood.reaches(*side) && !beds.contains(side))
    };
    (0..beds.len())
        .filter(is_at_the_edge)
        .any(|it| walks(&beds, it, 1 << it))
}

fn fires(parts: &Parts) -> bool {
    let bowls = Vec::from_iter(parts.iter().filter_map(|it| match it.1 {
        Feature::FireBowl { is_wanted, .. } => Some((it.0, is_wanted)),
        _ => None,
    }));
    let matches = |stoked: u32| {
        let flips = |at: TilePos| {
            (0..bowls.len())
                .filter(|&it| {
                    stoked >> it & 1 == 1 && [0, 9].contains(&bowls[it].0.distance_squared(at))
                })
                .count()
        };
        bowls
            .iter()
            .all(|&(at, is_wanted)| is_wanted == (flips(at) % 2 == 1))
    };
    !matches(0) && (1..1 << bowls.len()).any(matches)
}

/// Whether the clues leave just one order, which is the levers', and no fewer of them would.
fn riddle(parts: &Parts) -> bool {
    let (mut turns, mut clues) = ([0; 4], Vec::new());
    for &(_, feature) in parts {
        match feature {
            Feature::RiddleLever { sigil, turn, .. } => turns[usize::from(sigil)] = turn,
            Feature::RiddleTablet { clue, .. } => clues.push(clue),
            _ => {}
        }
    }
    let left =
        |without: usize| {
            let all = (0..=255u8)
                .map(|it| [it & 3, it >> 2 & 3, it >> 4 & 3, it >> 6])
                .filter(|it| BTreeSet::from(*it).len() == 4);
            let holds = |turns: &[u8; 4], clue: Clue| {
                let turn = |sigil: u8| turns[usize::from(sigil)];
                match clue {
                    Clue::Before(one, other) => turn(one) < turn(other),
                    Clue::JustBefore(one, other) => turn(other) == turn(one) + 1,
                    Clue::Apart(one, other) => turn(one).abs_diff(turn(other)) >= 2,
                    Clue::NotFirst(one) => turn(one) != 0,
                    Clue::NotLast(one) => turn(one) != 3,
                }
            };
            Vec::from_iter(all.filter(|it| {
                (0..clues.len()).all(|index| index == without || holds(it, clues[index]))
            }))
        };
    left(usize::MAX) == [turns] && (0..clues.len()).all(|it| left(it).len() > 1)
}

/// All that an empty-handed miner can get to, if the lock `jammed` never opens. A chasm can be bridged near lumber.
pub fn solve(floor: &Floor, can_jump: bool, jammed: Option<TilePos>) -> BTreeSet<TilePos> {
    let mut open = Grid::filled(floor.tiles.width(), floor.tiles.height(), false);
    let is_open = floor.openness();
    floor
        .tiles
        .positions()
        .for_each(|at| open.set(at, is_open(at)));
    let mut locks = BTreeMap::<TilePos, Parts>::new();
    for (&at, &feature) in &floor.features {
        open.set(at, is_open(at) && !feature.blocks(at, |_| false));
        if let Some(lock) = feature.lock().filter(|&it| Some(it) != jammed) {
            locks.entry(lock).or_default().push((at, feature));
        }
    }
    let mut lumber = Vec::from_iter(
        floor
            .features
            .iter()
            .filter(|it| *it.1 == Feature::Lumber)
            .map(|it| *it.0),
    );
    let mut solver = Solver {
        floor,
        can_jump,
        open,
    };
    loop {
        let flood = solver.flood(floor.entry, &solver.open);
        let mut opened = Vec::new();
        locks.retain(|&lock, parts| {
            let opens = solver.opens(parts, &flood);
            let membranes = parts
                .iter()
                .filter(|it| matches!(it.1, Feature::Membrane { .. }))
                .map(|it| it.0);
            opened.extend(membranes.chain([lock]).filter(|_| opens));
            !opens
        });
        for stack in lumber.extract_if(.., |at| is_beside(&flood, *at)) {
            opened.extend(stack.square(7).filter(|&it| floor.tile(it) == Tile::Chasm));
        }
        if opened.is_empty() {
            return floor
                .tiles
                .positions()
                .filter(|&at| flood.reaches(at))
                .collect();
        }
        opened.into_iter().for_each(|at| solver.open.set(at, true));
    }
}
