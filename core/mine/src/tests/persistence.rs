//! Which floors are remembered, and for how long.

use sunstone_engine::{Cause, Edition};

use super::scene::{Scene, depth};
use crate::content::floor::Tile;
use crate::systems::Event;
use crate::systems::floor::mask::Mask;
use crate::systems::input::{Input, Refusal};
use crate::systems::miner::goods::{self, Sink};
use crate::values::ore::Ore;
use crate::values::place::Place;

fn in_memory(mine: &Scene) -> Vec<u32> {
    mine.view()
        .state
        .masks()
        .iter()
        .map(|(place, _)| place.depth().unwrap().get())
        .collect()
}

/// Digs a wall and drops an ore, and gives the mask with both in it.
fn leave_marks(mine: &mut Scene) -> Mask {
    let floor = mine.terrain().floor;
    let under_wall = |at: &crate::values::geometry::TilePos| {
        floor.is_open(*at) && floor.tile(at.offset(0, 1)) == Tile::Wall
    };
    let spot = floor.tiles.positions().find(under_wall).unwrap();
    mine.put_at(spot).give(Ore::Iron, 1).does(Input::Drop {
        item: Ore::Iron.into(),
        count: 1,
    });
    while !mine.terrain().is_open(spot.offset(0, 1)) {
        mine.swing();
    }
    mine.terrain().mask.unwrap().clone()
}

fn still_has(mine: &Scene, marks: &Mask) -> bool {
    let mask = mine.terrain().mask.unwrap();
    assert_eq!(mask.origin, marks.origin);
    (&mask.dug, &mask.loot) == (&marks.dug, &marks.loot)
}

#[test]
fn shafts_work_both_ways_and_only_from_beside_them() {
    let mut mine = Scene::generated(1);
    assert_eq!(mine.send(Input::Descend), Err(Refusal::OutOfReach));
    mine.travel_to(2);
    assert_eq!(
        mine.position().tile(),
        mine.terrain().floor.entry.offset(0, 1)
    );
    mine.does(Input::Ascend);
    assert_eq!(
        mine.position().tile(),
        mine.terrain().floor.exit.offset(0, 1)
    );
    assert_eq!(mine.send(Input::Ascend), Err(Refusal::OutOfReach));
    assert_eq!(mine.travel_to(0).live().place, Place::Base);
    assert_eq!(in_memory(&mine), []);
}

#[test]
fn the_sixth_floor_purges_the_first_which_comes_back_pristine() {
    let mut mine = Scene::generated(1);
    let marks = leave_marks(&mut mine);
    assert!(still_has(mine.travel_to(5).travel_to(1), &marks));
    assert_eq!(in_memory(mine.travel_to(6)), [2, 3, 4, 5, 6]);
    assert!(!still_has(mine.travel_to(1), &marks));
    assert!(mine.mask(1).unwrap().dug.is_empty() && mine.mask(1).unwrap().loot.is_empty());
}

#[test]
fn the_floor_that_goes_is_the_least_recently_visited() {
    let mut mine = Scene::generated(1);
    // L3 came into memory before L7, but L7 has gone longer without a visit.
    assert_eq!(in_memory(mine.travel_to(7).travel_to(2)), [2, 3, 4, 5, 6]);
}

#[test]
fn a_milestone_takes_no_place_in_the_buffer_and_outlasts_the_expedition() {
    let mut mine = Scene::generated(2);
    let marks = leave_marks(mine.travel_to(10));
    assert_eq!(in_memory(&mine), [5, 6, 7, 8, 9, 10]);
    assert_eq!(in_memory(mine.travel_to(17)), [10, 13, 14, 15, 16, 17]);
    assert_eq!(in_memory(mine.go_home()), [10]);
    assert!(still_has(mine.travel_to(10), &marks));
}

#[test]
fn returning_forgets_the_other_floors_and_keeps_the_flags() {
    let mut mine = Scene::generated(3);
    let marks = leave_marks(mine.travel_to(11));
    mine.give(Ore::Silver, 4).go_home();
    let flags = mine.view().state.flags().clone();
    assert_eq!(
        (flags.deepest, Vec::from_iter(flags.milestones.clone())),
        (11, vec![depth(10)])
    );
    assert_eq!(
        (
            mine.live().expedition.clone(),
            mine.live().backpack.count(Ore::Silver) >= 4
        ),
        (None, true)
    );
    assert!(!still_has(mine.travel_to(11), &marks));
    assert_eq!(*mine.view().state.flags(), flags);
}

#[test]
fn a_floor_in_memory_keeps_the_tuning_it_was_made_with() {
    let mut mine = Scene::generated(1);
    let before = mine.travel_to(10).terrain().floor;
    let narrow = Edition::new(1, "floors.width = [[1, 50]]".parse().unwrap());
    mine.run(Cause::Upgrade(narrow)).unwrap();
    assert_eq!(
        mine.go_home().travel_to(9).terrain().floor.tiles.width(),
        50
    );
    assert_eq!(mine.travel_to(10).terrain().floor, before);
}

#[test]
fn what_lies_on_a_purged_floor_is_written_off() {
    let mut mine = Scene::generated(1);
    leave_marks(&mut mine);
    let before = mine.live().ledger.items[&Ore::Iron.into()];
    assert_eq!(
        mine.travel_to(6).live().ledger.items[&Ore::Iron.into()].spent,
        before.spent + 1
    );
    assert!(mine.saw(|event| matches!(
        event,
        Event::Goods(goods::Event::ItemsSpent {
            sink: Sink::Purge,
            ..
        })
    )));
}

#[test]
fn on_a_milestone_nodes_grow_back_at_the_start_of_an_expedition_after_15_minutes() {
    let mut mine = Scene::generated(2);
    let marks = leave_marks(mine.start_at(10));
    let floor = mine.terrain().floor;
    let mut minable = floor
        .nodes
        .keys()
        .copied()
        .filter(|at| floor.is_open(at.offset(0, -1)));
    let (covered, bare) = (minable.next().unwrap(), minable.next().unwrap());
    for at in [covered, bare] {
        mine.put_at(at.offset(0, -1));
        while !mine.terrain().is_open(at) {
            mine.swing();
        }
    }
    mine.put_at(covered).give(Ore::Iron, 1).does(Input::Drop {
        item: Ore::Iron.into(),
        count: 1,
    });

    let marker = Input::PlaceMarker(crate::values::geometry::Direction::North);
    assert_eq!(mine.put_at(bare).send(marker), Err(Refusal::Occupied));
    assert!(mine.wait(14 * 3600).start_at(10).terrain().is_open(bare));
    assert!(
        mine.wait(3600)
            .travel_to(11)
            .travel_to(10)
            .terrain()
            .is_open(bare),
        "not within an expedition"
    );
    assert_eq!(
        mine.start_at(10).terrain().node(bare),
        Some(floor.nodes[&bare])
    );
    let mask = mine.mask(10).unwrap();
    assert!(
        mine.terrain().is_open(covered)
            && mask.loot.contains_key(&covered)
            && mask.dug == marks.dug
    );
}

#[test]
fn the_deepest_floor_of_all_plays_and_has_nothing_below_it() {
    let mut mine = Scene::new(1, "hazards.percent_per_floor = 0", None);
    mine.start_at(4_294_967_290).travel_to(u32::MAX);
    assert_eq!(
        mine.put_at(mine.terrain().floor.exit).send(Input::Descend),
        Err(Refusal::Bottom)
    );
    mine.walk(crate::values::geometry::Direction::South, 600)
        .swing()
        .go_home();
    assert_eq!(mine.flags().deepest, u32::MAX);
}
