//! Searches over square and orientation, which show that all can be reached and nothing is a trap.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::items::{self, Slot};
use crate::rolling::PuzzleState;
use crate::works::Stop;

/// With a cube in one face, so that the search tells the six ways that it can point apart.
fn marked(standing: PuzzleState) -> Node {
    Node {
        standing,
        filled: 1,
        found: Some(standing.at),
        ticks_under_water: 0,
    }
}

/// Every node that can be reached without solving anything, and those where something has just been solved.
fn explore(start: Node) -> (Vec<Node>, Vec<Node>) {
    let (live, tuning) = (Live::default(), Default::default());
    let (mut search, mut within, mut beyond) = (
        Search::from(World::newest(), start, &live, &tuning),
        Vec::new(),
        Vec::new(),
    );
    while let Some((number, node)) = search.visit() {
        if node.standing.works.solved(World::newest())
            > start.standing.works.solved(World::newest())
        {
            beyond.push(node);
        } else {
            within.push(node);
            search.expand(number);
        }
    }
    (within, beyond)
}

fn all_solved() -> PuzzleState {
    PuzzleState::all_solved(World::newest())
}

#[test]
fn every_key_can_be_taken_to_its_switch_whichever_way_it_is_come_to() {
    for key in &World::newest().keys {
        let mut standing = all_solved();
        standing.works.lifts[usize::from(key.opens)] = Stop::Parked;
        for (at, is_bridge_swung) in [(key.at, false), (key.at, true)] {
            (standing.at, standing.works.is_bridge_swung) = (at, is_bridge_swung);
            let taken = crate::works::Dye {
                colour: key.colour,
                face: standing.faces.down,
            };
            standing.works.keys = [Some(taken), None];
            let (_, solved) = explore(Node {
                filled: 0,
                ..marked(standing)
            });
            // The bridge cannot be turned away from the bank that the player is on.
            let is_cut_off = [
                (crate::world::Colour::Crimson, true),
                (crate::world::Colour::Indigo, false),
            ];
            let is_possible = solved.iter().any(|it| it.standing.at == key.switch);
            assert!(
                is_possible || is_cut_off.contains(&(key.colour, is_bridge_swung)),
                "{:?}",
                key.colour
            );
        }
    }
}

#[test]
fn from_the_start_every_puzzle_can_be_solved_in_turn_and_no_place_is_ever_cut_off() {
    let finally: BTreeSet<_> = explore(Node {
        filled: 0,
        ..marked(all_solved())
    })
    .0
    .iter()
    .map(|it| it.standing.at)
    .collect();
    // The nearest first, and then the furthest first.
    for is_reversed in [false, true] {
        let mut node = Node {
            filled: 0,
            ..marked(PuzzleState::at_start(World::newest()))
        };
        while node.standing.works.solved(World::newest())
            < all_solved().works.solved(World::newest())
        {
            let (within, beyond) = explore(node);
            let mut drops = within
                .iter()
                .map(|it| it.standing.at)
                .filter(|&at| items::is_plain(World::newest(), at) && !at.is_wet());
            assert_eq!(drops.find(|at| !finally.contains(at)), None);
            let next = if is_reversed {
                beyond.last()
            } else {
                beyond.first()
            };
            node = *next.unwrap_or_else(|| panic!("stuck with {:?}", node.standing));
        }
    }
}

#[test]
fn every_cube_can_be_landed_on_with_any_face_and_every_slot_faced_with_any() {
    let (within, _) = explore(marked(all_solved()));
    for home in World::newest().homes {
        assert!(
            within
                .iter()
                .any(|it| it.standing.at == home && it.has_cube(Side::Down)),
            "{home:?}"
        );
    }
    let faced = within.iter().filter_map(|it| {
        Slot::beside(World::newest(), it.standing.at).filter(|slot| it.has_cube(slot.facing()))
    });
    assert_eq!(faced.collect::<BTreeSet<_>>().len(), 24);
}

#[test]
fn wherever_a_cube_can_lie_or_a_game_be_saved_there_is_a_way_home_alive() {
    let start = Node {
        filled: 0,
        ..marked(all_solved())
    };
    let (live, tuning, (within, _)) = (Live::default(), Default::default(), explore(start));
    let (search, mut leads_to) = (
        Search::from(World::newest(), start, &live, &tuning),
        BTreeMap::<_, Vec<_>>::new(),
    );
    for node in &within {
        for next in Way::ALL
            .into_iter()
            .filter_map(|way| search.step(*node, way))
        {
            leads_to
                .entry(next.signature())
                .or_default()
                .push(node.signature());
        }
    }
    let mut open: Vec<_> = within
        .iter()
        .filter(|it| it.standing.at == World::newest().start)
        .map(Node::signature)
        .collect();
    let mut safe = BTreeSet::new();
    while let Some(signature) = open.pop() {
        if safe.insert(signature) {
            open.extend(leads_to.get(&signature).into_iter().flatten());
        }
    }
    let traps = within
        .iter()
        .filter(|it| !safe.contains(&it.signature()) && !it.standing.at.is_submerged());
    assert_eq!(
        traps.map(|it| it.standing.at).collect::<BTreeSet<_>>(),
        BTreeSet::new()
    );
}

/// The fewest rolls from a key to its switch, and the fewest if any face would do.
fn rolls_to_solve(key: &crate::world::Key) -> (usize, usize) {
    let (world, live, tuning) = (World::newest(), Live::default(), Default::default());
    let fewest = |is_done: &dyn Fn(&Node) -> bool| {
        let with_bridge = |is_bridge_swung| {
            let mut standing = all_solved();
            standing.works.lifts[usize::from(key.opens)] = Stop::Parked;
            (standing.at, standing.works.is_bridge_swung) = (key.at, is_bridge_swung);
            standing.works.keys[0] = Some(crate::works::Dye {
                colour: key.colour,
                face: standing.faces.down,
            });
            let mut search = Search::from(
                world,
                Node {
                    filled: 0,
                    ..marked(standing)
                },
                &live,
                &tuning,
            );
            while let Some((number, node)) = search.visit() {
                if is_done(&node) {
                    return Some(search.route(number).len());
                }
                search.expand(number);
            }
            None
        };
        [false, true]
            .into_iter()
            .filter_map(with_bridge)
            .min()
            .unwrap()
    };
    (
        fewest(&|it| it.standing.works.is_open(key.opens)),
        fewest(&|it| it.standing.at == key.switch),
    )
}

#[test]
fn the_first_colour_puzzles_are_easy_and_no_later_one_is_solved_by_the_shortest_way() {
    use crate::world::Colour::{Blue, Indigo, Orange, Peach, Purple};
    let rolls: Vec<_> = World::newest()
        .keys
        .iter()
        .map(|it| (it.colour, rolls_to_solve(it)))
        .collect();
    for &(colour, (solved, straight)) in &rolls {
        match colour {
            Orange | Peach | Blue => assert!(solved <= 7, "{rolls:?}"),
            // These two keys are a long way from their switches.
            Purple | Indigo => assert!(solved > 30, "{rolls:?}"),
            _ => assert!(solved >= 11 && solved >= straight + 2, "{rolls:?}"),
        }
    }
}
